package demo

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Mixture is a density whose first coordinate comes from one of the listed
// distributions, each as likely. Any other coordinates are standard normal.
type Mixture []interface {
	Prob(x float64) float64
	Quantile(p float64) float64
}

// TwoGaussians returns a mixture of a narrow bump and a wide one.
func TwoGaussians() Mixture {
	return Mixture{distuv.Normal{Mu: -1.5, Sigma: 0.6}, distuv.Normal{Mu: 1.5, Sigma: 1}}
}

// Sample returns n points and the logarithm of the density at each.
func (m Mixture) Sample(n, dim int, seed uint64) (points *mat.Dense, logDensity []float64) {
	random := rand.New(rand.NewPCG(seed, uint64(n)))
	points, logDensity = mat.NewDense(n, dim, nil), make([]float64, n)
	for i := range n {
		x := m[random.IntN(len(m))].Quantile(random.Float64())
		points.Set(i, 0, x)
		p := 0.0
		for _, part := range m {
			p += part.Prob(x) / float64(len(m))
		}
		logDensity[i] = math.Log(p)
		for j := 1; j < dim; j++ {
			points.Set(i, j, random.NormFloat64())
			logDensity[i] += distuv.UnitNormal.LogProb(points.At(i, j))
		}
	}
	return points, logDensity
}

// Level returns logDensity shifted to the mean of reference. A graph does not show
// its unit of length, so its density is known only up to such a shift.
func Level(logDensity, reference []float64) []float64 {
	shift := stat.Mean(reference, nil) - stat.Mean(logDensity, nil)
	return Map(logDensity, func(x float64) float64 { return x + shift })
}
