// Package synth draws the seeded point clouds that tests and benchmarks share.
// Points come in random order, so vertex numbers carry no locality.
package synth

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// Rand returns the generator for a seed.
func Rand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0x5eed)) }

// Points returns n points in dim dimensions, each filled by draw.
func Points(n, dim int, seed uint64, draw func(rng *rand.Rand, x []float64)) *mat.Dense {
	rng := Rand(seed)
	points := mat.NewDense(n, dim, nil)
	for i := range n {
		draw(rng, points.RawRowView(i))
	}
	return points
}

// Cube draws uniformly from the unit cube.
func Cube(n, dim int, seed uint64) *mat.Dense {
	return Points(n, dim, seed, func(rng *rand.Rand, x []float64) {
		for j := range x {
			x[j] = rng.Float64()
		}
	})
}

// Gaussian draws from the standard normal distribution.
func Gaussian(n, dim int, seed uint64) *mat.Dense {
	return Points(n, dim, seed, func(rng *rand.Rand, x []float64) { normal(rng, x, 1) })
}

// Mixture draws from three overlapping Gaussians of unequal weight and width.
func Mixture(n, dim int, seed uint64) *mat.Dense {
	return Points(n, dim, seed, func(rng *rand.Rand, x []float64) {
		switch u := rng.Float64(); {
		case u < 0.5:
			normal(rng, x, 1)
		case u < 0.8:
			normal(rng, x, 0.5)
			x[0] += 2.5
		default:
			normal(rng, x, 0.7)
			x[0] -= 0.5
			x[min(1, dim-1)] -= 2.4
		}
	})
}

// Clusters draws from count unit Gaussians whose centres lie gap apart on a line.
func Clusters(n, dim, count int, gap float64, seed uint64) *mat.Dense {
	return Points(n, dim, seed, func(rng *rand.Rand, x []float64) {
		normal(rng, x, 1)
		x[0] += gap * float64(rng.IntN(count))
	})
}

// HeavyTails draws from Student's t distribution with three degrees of freedom.
func HeavyTails(n, dim int, seed uint64) *mat.Dense {
	return Points(n, dim, seed, func(rng *rand.Rand, x []float64) {
		a, b, c := rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()
		normal(rng, x, math.Sqrt(3/(a*a+b*b+c*c)))
	})
}

func normal(rng *rand.Rand, x []float64, width float64) {
	for j := range x {
		x[j] = width * rng.NormFloat64()
	}
}
