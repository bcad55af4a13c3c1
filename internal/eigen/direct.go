// This file solves a small problem by writing the operator out and decomposing it
// whole, in O(n³) time.

package eigen

import (
	"cmp"
	"math"

	"github.com/latentgraph/latentgraph/internal/dense"
	"github.com/latentgraph/latentgraph/internal/kernel"
)

// isSmall reports whether the dense method is the faster, or the Lanczos basis
// would not fit well inside the space.
func isSmall(n, k, excluded int) bool { return n-excluded <= max(smallProblem, 2*capacity(n, k)) }

// factorize writes the operator out and decomposes it.
func (p *problem) factorize() (*Result, error) {
	const batch = 16 // columns in one product
	n := p.op.Len()
	matrix, axes := dense.New(n, n), dense.New(n, batch)
	for lo := 0; lo < n && p.team.Err() == nil; lo += batch {
		hi := min(lo+batch, n)
		dense.Clear(axes)
		for j := lo; j < hi; j++ {
			axes.Col(j - lo)[j] = 1
		}
		p.op.Multiply(matrix.Slice(lo, hi), axes.Slice(0, hi-lo))
	}
	p.liftExcluded(matrix)
	if err := p.small.Factorize(p.team, matrix); err != nil {
		return nil, overflow(err)
	}
	for _, i := range p.byRank(p.small.Values)[p.Exclude.Cols:] {
		p.norm = max(p.norm, math.Abs(p.small.Values[i]))
	}
	if math.IsInf(p.norm, 0) {
		return nil, errOverflow
	}
	order := p.byRank(p.small.Values)[p.Exclude.Cols:] // again, as the order depends on the norm
	result := &Result{Values: make([]float64, p.k), Vectors: matrix.Slice(0, p.k)}
	for j := range result.Values {
		result.Values[j] = p.rounded(p.small.Values[order[j]])
	}
	return result, p.small.Vectors(p.team, result.Vectors, order[:p.k])
}

// liftExcluded raises the excluded eigenvalue by three times the Frobenius norm. That
// puts it above all others in magnitude, so that its vectors come first and can be skipped.
func (p *problem) liftExcluded(matrix dense.Block) {
	if p.Exclude.Cols == 0 {
		return
	}
	var squares float64
	for j := range matrix.Cols {
		squares += kernel.Dot(matrix.Col(j), matrix.Col(j))
	}
	lift := 3 * cmp.Or(math.Sqrt(squares), 1)
	for e := range p.Exclude.Cols {
		vector := p.Exclude.Col(e)
		for j, entry := range vector {
			kernel.Axpy(matrix.Col(j), lift*entry, vector)
		}
	}
}
