package synth

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Distances returns the distance between every two rows of points, in the given
// norm: 2 is Euclidean, and 1 fits no Euclidean space.
func Distances(points *mat.Dense, norm float64) *mat.Dense {
	n, _ := points.Dims()
	dist := mat.NewDense(n, n, nil)
	for i := range n {
		for j := range n {
			dist.Set(i, j, floats.Distance(points.RawRowView(i), points.RawRowView(j), norm))
		}
	}
	return dist
}
