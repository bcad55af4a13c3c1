package kernel

import "math"

// HingeLanes is the number of balls that Hinge treats at once. Entry i of its
// slices belongs to lane i mod HingeLanes.
const HingeLanes = 8

// Norms sets dst[i] to the length of the vector whose entries are axes[i],
// axes[len(dst)+i] and so on. len(dst) must be a multiple of HingeLanes.
func Norms(dst, axes []float64) {
	if len(dst) == 0 {
		return
	}
	if len(dst)%HingeLanes != 0 || len(axes) == 0 || len(axes)%len(dst) != 0 {
		panic("kernel: Norms needs whole lanes and whole axes")
	}
	best.norms(dst, axes)
}

// HingeSums holds three sums for each lane: of e², of e·r, and of r² where e ≠ 0.
type HingeSums [3 * HingeLanes]float64

// Hinge takes each distance r to e = r·inverse − target, or to 0 unless that has
// the sign of side, which is ±1. It adds to the sums, and sets tension to e/r,
// which stays finite at r = 0. len(dist) must be a multiple of HingeLanes.
func Hinge(sums *HingeSums, tension, dist []float64, inverse *[HingeLanes]float64, target, side float64) {
	best.hinge(sums[:], tension[:len(dist)], dist, inverse[:], target, side, 1e100, 1)
}

func normsGo(dst, axes []float64) {
	for i := range dst {
		var sum float64
		for j := i; j < len(axes); j += len(dst) {
			sum += axes[j] * axes[j]
		}
		dst[i] = math.Sqrt(sum)
	}
}

// hingeGo takes its constants as arguments, for the assembly's sake.
func hingeGo(sums, tension, dist, inverse []float64, target, side, big, one float64) {
	for i, r := range dist {
		lane := i % HingeLanes
		excess := r*inverse[lane] - target
		if tension[i] = 0; side*excess > 0 {
			sums[lane] += excess * excess
			sums[HingeLanes+lane] += excess * r
			sums[2*HingeLanes+lane] += r * r
			tension[i] = excess * big / (r*big + one)
		}
	}
}
