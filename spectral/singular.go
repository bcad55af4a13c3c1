package spectral

import (
	"math"

	"github.com/latentgraph/latentgraph/internal/dense"
	"github.com/latentgraph/latentgraph/internal/eigen"
	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// singularAxes returns the leading singular triplets of M. The eigenvectors of
// MMᵀ or MᵀM are the quick way to them, but squaring loses the values that are
// far below the first.
func (f *fit) singularAxes(forward, backward factor, count int) (axes, error) {
	n, near, far := forward.arcs.Len(), forward, backward
	// A vertex with no arcs out is 0 on the left, and likewise on the right.
	// Leaving such vertices out shortens the solver's vectors.
	support, other := forward.support(), backward.support()
	swapped := len(other) < len(support)-n/16
	if swapped {
		near, far, support = far, near, other
	}
	gram := newOperator(f.team, near.root, far, near)
	if len(support) < n-n/16 && len(support) >= count {
		gram.restrict(support)
	}
	pairs, err := eigen.Solve(f.team, gram, count, f.solverOptions("singular vectors"))
	if err != nil {
		return axes{}, err
	}
	if f.opt.Tolerance*pairs.Values[count-1] <= eigen.ResidualFloor*pairs.Values[0] {
		return f.smallSingularAxes(dilation{newOperator(f.team, backward.root, forward), newOperator(f.team, forward.root, backward)}, count)
	}
	found := axes{values: pairs.Values, left: pairs.Vectors, right: dense.New(n, count)}
	if gram.Len() < n {
		found.left = spreadOut(f.team, pairs.Vectors, support, n)
	}
	across := newOperator(f.team, near.root, far)
	across.buffers = gram.buffers
	across.Multiply(found.right, found.left)
	f.team.For(count, 1+4*vertexGrain/n, func(_, lo, hi int) {
		for j := lo; j < hi; j++ {
			found.values[j] = math.Sqrt(found.values[j])
			dense.Scale(found.right.Slice(j, j+1), 1/found.values[j])
			if swapped && eigen.Sign(found.right.Col(j)) < 0 {
				dense.Scale(found.left.Slice(j, j+1), -1)
				dense.Scale(found.right.Slice(j, j+1), -1)
			}
		}
	})
	if swapped {
		found.left, found.right = found.right, found.left
	}
	return found, nil
}

// support returns the vertices whose rows are not zero.
func (a factor) support() []int32 {
	vertices := make([]int32, 0, a.arcs.Len())
	for v := range a.arcs.Len() {
		if a.arcs.Degree(v) > 0 || a.diagonal != nil && a.diagonal[v] != 0 {
			vertices = append(vertices, int32(v))
		}
	}
	return vertices
}

// spreadOut returns n rows: those of b at the given places, and zeros elsewhere.
func spreadOut(team *parallel.Team, b dense.Block, places []int32, n int) dense.Block {
	whole := dense.New(n, b.Cols)
	team.For(b.Cols, 1+4*vertexGrain/n, func(_, lo, hi int) {
		for j := lo; j < hi; j++ {
			column := whole.Col(j)
			for i, x := range b.Col(j) {
				column[places[i]] = x
			}
		}
	})
	return whole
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
