package sparse

import (
	"math"

	"github.com/latentgraph/latentgraph/internal/parallel"
)

// Union returns the unweighted matrix of the arcs that are in a or in b, which
// are canonical and of one size.
func Union(team *parallel.Team, a, b *Matrix) *Matrix {
	n := a.Len()
	sizes := make([]int, n+1)
	team.For(n, rowGrain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			sizes[v+1] = a.Degree(v) + b.Degree(v) - Common(a.Row(v), b.Row(v))
		}
	})
	m := Allocate(sizes, false)
	team.For(n, rowGrain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			unite(m.Row(v), a.Row(v), b.Row(v))
		}
	})
	return m
}

// Undirected returns the unweighted matrix of the arcs of m in both directions.
func (m *Matrix) Undirected(team *parallel.Team) *Matrix {
	return Union(team, m, m.Pattern().Transpose(team))
}

// Common returns the number of entries that two ascending rows share.
func Common(a, b []int32) int {
	common := 0
	for i, j := 0, 0; i < len(a) && j < len(b); {
		x, y := a[i], b[j]
		common += bit(x == y)
		i += bit(x <= y)
		j += bit(y <= x)
	}
	return common
}

func unite(dst, a, b []int32) {
	i, j, at := 0, 0, 0
	for ; i < len(a) && j < len(b); at++ {
		x, y := a[i], b[j]
		dst[at] = min(x, y)
		i += bit(x <= y)
		j += bit(y <= x)
	}
	at += copy(dst[at:], a[i:])
	copy(dst[at:], b[j:])
}

// Combine returns the matrix with the entries weigh(a_ij, b_ij), where a and b
// are canonical and of one size, and a missing arc has the weight 0. It asks
// only about arcs that are in one of them, and leaves out those that weigh 0.
// The result always stores its weights; see SettleWeights.
func Combine(team *parallel.Team, a, b *Matrix, weigh func(x, y float64) float64) *Matrix {
	return Generate(team, a.Len(), true, func(v int, row *Row) {
		i, iEnd, j, jEnd := a.Start[v], a.Start[v+1], b.Start[v], b.Start[v+1]
		for i < iEnd || j < jEnd {
			p, x := a.entry(i, iEnd)
			q, y := b.entry(j, jEnd)
			inA, inB := bit(p <= q), bit(q <= p)
			if w := weigh(x*float64(inA), y*float64(inB)); w != 0 {
				row.Add(min(p, q), w)
			}
			i, j = i+inA, j+inB
		}
	})
}

// entry returns an arc, or one that follows all others at the end of its row.
func (m *Matrix) entry(arc, end int) (head int32, weight float64) {
	if arc == end {
		return math.MaxInt32, 0
	}
	return m.Col[arc], m.WeightAt(arc)
}
