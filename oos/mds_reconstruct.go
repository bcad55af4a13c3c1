package oos

import "math"

// restoreRadius moves a projection p, held in y, to the global minimum of
//
//	2 Σ s_j (y_j − p_j)² + (yᵀy − β)²
//
// for descending spreads s and β = radius2. As in a trust-region step, that has
// y_j = p_j s_j / (s_j + λ), where λ = yᵀy − β is no less than −min s. Above
// that bound yᵀy − β − λ falls steadily, so it has at most one root.
func restoreRadius(y, spreads []float64, radius2 float64) {
	last := len(y) - 1
	// In terms of t = λ + min s, the pole is at 0, where floats are densest.
	at := func(axis int, t float64) float64 {
		if y[axis] == 0 {
			return 0
		}
		return y[axis] * (spreads[axis] / (spreads[axis] - spreads[last] + t))
	}
	surplus := func(t float64) float64 {
		sum := spreads[last] - t - radius2
		for axis := range y {
			x := at(axis, t)
			sum += x * x
		}
		return sum
	}

	// Without a root, λ is at its bound and the narrowest axis makes up what
	// the radius lacks, unless that is mere rounding.
	if lack := -surplus(0); lack >= 0 {
		for axis := range y {
			y[axis] = at(axis, 0)
		}
		if lack > 1e-13*(radius2+spreads[0]) {
			y[last] = math.Sqrt(lack)
		}
		return
	}
	// Floats order as their bits do, so 63 halvings find the root to the last one.
	below, above := uint64(0), math.Float64bits(math.MaxFloat64)
	for above-below > 1 {
		if middle := below + (above-below)/2; surplus(math.Float64frombits(middle)) > 0 {
			below = middle
		} else {
			above = middle
		}
	}
	projection := y[last]
	for axis := range y {
		y[axis] = at(axis, math.Float64frombits(above))
	}
	// Rounding must not choose between two mirror images.
	if math.Abs(projection) < 1e-12*math.Abs(y[last]) {
		y[last] = math.Abs(y[last])
	}
}
