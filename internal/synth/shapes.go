package synth

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Region draws from the square [−1, 1]² with a density proportional to the
// given function, which is at most 1.
func Region(n int, seed uint64, density func(x, y float64) float64) *mat.Dense {
	return Points(n, 2, seed, func(rng *rand.Rand, p []float64) {
		for ok := false; !ok; ok = rng.Float64() < density(p[0], p[1]) {
			p[0], p[1] = 2*rng.Float64()-1, 2*rng.Float64()-1
		}
	})
}

// Sphere draws unevenly from the part of the unit sphere above the height floor.
func Sphere(n int, floor float64, seed uint64) *mat.Dense {
	return Points(n, 3, seed, func(rng *rand.Rand, p []float64) {
		for ok := false; !ok; ok = p[2] >= floor && rng.Float64() < 0.65+0.35*p[0] {
			normal(rng, p, 1)
			floats.Scale(1/floats.Norm(p, 2), p)
		}
	})
}

// SwissRoll draws from a sheet rolled up in three dimensions, and also returns
// the points as they lie on the unrolled sheet.
func SwissRoll(n int, seed uint64) (rolled, flat *mat.Dense) {
	var sheet []float64
	rolled = Points(n, 3, seed, func(rng *rand.Rand, p []float64) {
		t := 1.5 * math.Pi * (1 + 2*rng.Float64())
		p[0], p[1], p[2] = t*math.Cos(t), 21*rng.Float64(), t*math.Sin(t)
		sheet = append(sheet, (t*math.Hypot(1, t)+math.Asinh(t))/2, p[1])
	})
	return rolled, mat.NewDense(n, 2, sheet)
}
