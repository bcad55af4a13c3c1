package spectral

import (
	"math"

	"github.com/latentgraph/latentgraph/internal/dense"
	"github.com/latentgraph/latentgraph/internal/eigen"
	"github.com/latentgraph/latentgraph/internal/kernel"
)

// singularAxes returns the leading singular triplets of M. The eigenvectors of
// MMᵀ are the quick way to them, but squaring loses the values that are far
// below the first.
func (f *fit) singularAxes(forward, backward factor, count int) (axes, error) {
	gram := newOperator(f.team, forward.root, backward, forward)
	pairs, err := eigen.Solve(f.team, gram, count, f.solverOptions("singular vectors"))
	if err != nil {
		return axes{}, err
	}
	transposed := newOperator(f.team, forward.root, backward)
	if f.opt.Tolerance*pairs.Values[count-1] <= eigen.ResidualFloor*pairs.Values[0] {
		return f.smallSingularAxes(dilation{newOperator(f.team, backward.root, forward), transposed}, count)
	}
	found := axes{values: pairs.Values, left: pairs.Vectors, right: dense.New(gram.Len(), count)}
	transposed.buffers = gram.buffers
	transposed.Multiply(found.right, found.left)
	f.team.For(count, 1+4*vertexGrain/gram.Len(), func(_, lo, hi int) {
		for j := lo; j < hi; j++ {
			found.values[j] = math.Sqrt(found.values[j])
			dense.Scale(found.right.Slice(j, j+1), 1/found.values[j])
		}
	})
	return found, nil
}

// A dilation is the symmetric matrix with M above its diagonal and Mᵀ below.
// Its eigenvalues are ±σ, with the eigenvectors (u, ±v)/√2.
type dilation struct{ matrix, transposed *operator }

func (d dilation) Len() int { return 2 * d.matrix.Len() }

func (d dilation) Multiply(dst, src dense.Block) {
	n := d.matrix.Len()
	d.matrix.Multiply(dst.Band(0, n), src.Band(n, 2*n))
	d.transposed.Multiply(dst.Band(n, 2*n), src.Band(0, n))
}

func (f *fit) smallSingularAxes(d dilation, count int) (axes, error) {
	opt := f.solverOptions("small singular values")
	opt.Tolerance /= math.Sqrt2 // either half may hold all of a residual
	pairs, err := eigen.Solve(f.team, d, count, opt)
	if err != nil {
		return axes{}, err
	}
	n := d.matrix.Len()
	found := axes{values: pairs.Values, left: pairs.Vectors.Band(0, n), right: pairs.Vectors.Band(n, 2*n)}
	for j, value := range found.values {
		if value <= 0 {
			found.values[j] = 0
			continue
		}
		sign := eigen.Sign(found.left.Col(j))
		for _, side := range []dense.Block{found.left, found.right} {
			dense.Scale(side.Slice(j, j+1), sign/math.Sqrt(kernel.Dot(side.Col(j), side.Col(j))))
		}
	}
	return found, nil
}
