package multilevel

import "math"

// A product of two numbers between these limits is a normal float64.
const (
	tiny = 1e-150
	huge = 1e150
)

// inRange is false for NaN too.
func inRange(v float64) bool { return v >= tiny && v <= huge }

// An arithmetic says how a float64 stands for a positive number: as itself,
// which is fast, or as its logarithm, which cannot overflow. Both keep order.
type arithmetic bool

const (
	linear      arithmetic = false
	logarithmic arithmetic = true
)

// of returns the representation of v.
func (a arithmetic) of(v float64) float64 {
	if a == linear {
		return v
	}
	return Log(v)
}

// all returns the representations of values: values itself if they are the same.
func (a arithmetic) all(values []float64) []float64 {
	if a == linear || values == nil {
		return values
	}
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = Log(v)
	}
	return logs
}

// value undoes of.
func (a arithmetic) value(v float64) float64 {
	if a == linear {
		return v
	}
	return math.Exp(v)
}

func (a arithmetic) zero() float64 {
	if a == linear {
		return 0
	}
	return math.Inf(-1)
}

func (a arithmetic) one() float64 {
	if a == linear {
		return 1
	}
	return 0
}

func (a arithmetic) mul(x, y float64) float64 {
	if a == linear {
		return x * y
	}
	return x + y
}

func (a arithmetic) div(x, y float64) float64 {
	if a == linear {
		return x / y
	}
	return x - y
}

func (a arithmetic) add(x, y float64) float64 {
	if a == linear {
		return x + y
	}
	return addLogs(x, y)
}

// holds reports whether v is safe to compute with.
func (a arithmetic) holds(v float64) bool { return a == logarithmic || inRange(v) }

// logRatio returns log(x/y), to seven digits.
func (a arithmetic) logRatio(x, y float64) float64 {
	if a == logarithmic {
		return x - y
	}
	if z := (x - y) / (x + y); z*z < 0.01 {
		return z * (2 + z*z*(2.0/3+z*z*(2.0/5)))
	}
	return math.Log(x / y)
}

// grow returns x·exp(step), with step honoured to seven digits.
func (a arithmetic) grow(x, step float64) float64 {
	if a == logarithmic {
		return x + step
	}
	if square := step * step; square < 0.01 {
		return x + x*(12*step)/(12-6*step+square)
	}
	return x * math.Exp(step)
}

func addLogs(x, y float64) float64 {
	if x < y {
		x, y = y, x
	}
	if y-x > -40 { // false for two zeros, whose difference is NaN
		return x + math.Log(1+math.Exp(y-x))
	}
	return x
}

// Log is math.Log, but right for subnormal numbers on every architecture.
func Log(v float64) float64 {
	if v < 0x1p-1000 {
		return math.Log(v*0x1p100) - 100*math.Ln2
	}
	return math.Log(v)
}

func fill(dst []float64, v float64) {
	for i := range dst {
		dst[i] = v
	}
}
