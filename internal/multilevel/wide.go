package multilevel

import (
	"math"
	"slices"
)

const (
	wideBase = 0x1p256
	logBase  = 256 * math.Ln2
)

// A wide is the number value·wideBase^exponent. Unlike a logarithm it keeps all
// its digits at any size, so errors do not pile up along a long drifting chain.
type wide struct {
	value    float64
	exponent int
}

func (a arithmetic) widen(v float64) wide {
	if a == linear || math.IsInf(v, -1) {
		return wide{value: a.value(v)}
	}
	exponent := math.Round(v / logBase)
	return wide{math.Exp(v - exponent*logBase), int(exponent)}
}

// normal brings a positive, finite value within a factor wideBase of 1.
func (w wide) normal() wide {
	for w.value > wideBase {
		w = wide{w.value / wideBase, w.exponent + 1}
	}
	for w.value < 1/wideBase && w.value > 0 {
		w = wide{w.value * wideBase, w.exponent - 1}
	}
	return w
}

func (w wide) mul(v wide) wide { return wide{w.value * v.value, w.exponent + v.exponent} }
func (w wide) div(v wide) wide { return wide{w.value / v.value, w.exponent - v.exponent} }

func (w wide) add(v wide) wide {
	switch {
	case w.value == 0:
		return v
	case v.value == 0:
		return w
	case w.exponent == v.exponent:
		return wide{w.value + v.value, w.exponent}
	}
	if w, v = w.normal(), v.normal(); w.exponent < v.exponent {
		w, v = v, w
	}
	return wide{w.value + wide{v.value, v.exponent - w.exponent}.float(), w.exponent}
}

func (w wide) float() float64 {
	if w.exponent == 0 {
		return w.value
	}
	return math.Ldexp(w.value, 256*max(-8, min(w.exponent, 8)))
}

func (w wide) in(a arithmetic) float64 {
	if a == linear {
		return w.float()
	}
	return math.Log(w.value) + float64(w.exponent)*logBase
}

// narrow returns normal wides, up to a factor, as plain numbers if linear
// arithmetic holds them and else as logarithms, most precise for the largest.
func narrow(x []wide) (values []float64, logs bool) {
	unit := wide{value: 1, exponent: slices.MaxFunc(x, func(v, w wide) int { return v.exponent - w.exponent }).exponent}
	values = make([]float64, len(x))
	if storeWides(linear, values, x, unit) {
		return values, false
	}
	return values, storeWides(logarithmic, values, x, unit)
}

// storeWides writes x/unit, and reports whether the arithmetic holds it.
func storeWides(a arithmetic, dst []float64, x []wide, unit wide) (safe bool) {
	for i := range x {
		if dst[i] = x[i].div(unit).in(a); !a.holds(dst[i]) {
			return false
		}
	}
	return true
}
