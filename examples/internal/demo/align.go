package demo

import (
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/mds"
)

// Align moves, turns and scales the leading axes of coords onto the truth, since arcs
// show neither position, orientation nor size. It also returns the Procrustes error.
func Align(truth, coords *mat.Dense) (aligned *mat.Dense, residual float64, err error) {
	n, dim := truth.Dims()
	leading := mat.NewDense(n, dim, nil)
	leading.Copy(coords)
	alignment, err := mds.Procrustes(truth, leading, nil)
	if err != nil {
		return nil, 0, err
	}
	aligned, err = alignment.Apply(leading)
	return aligned, alignment.Residual, err
}
