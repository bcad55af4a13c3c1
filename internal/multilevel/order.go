package multilevel

import (
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// survey reports whether m expands, so that it may mix fast, and returns a better
// order for its vertices or nil. Renumbering pays on a graph of low dimension,
// and on any but a random one once a vector is too long for the cache.
func survey(m *sparse.Matrix) (expands bool, order []int32) {
	const cachedVertices = 50_000
	n, root := m.Len(), 0
	for v := range min(n, 64) { // the first may lead nowhere
		if m.Degree(root) < min(m.Degree(v), len(m.Col)/n) {
			root = v
		}
	}
	growth := m.Growth(root, min(n/8, 4096))
	if expands = growth >= 1.5; !expands || n > cachedVertices && growth < float64(len(m.Col)/n)/2 {
		order = m.LocalOrder()
	}
	return expands, order
}

// relabel is Permute without sorting the rows, which would take most of its time.
func relabel(team *parallel.Team, m *sparse.Matrix, order []int32) *sparse.Matrix {
	position, sizes := make([]int32, len(order)), make([]int, len(order)+1)
	team.For(len(order), 4*vectorGrain, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			position[order[i]], sizes[i+1] = int32(i), m.Degree(int(order[i]))
		}
	})
	out := sparse.Allocate(sizes, m.Weight != nil)
	team.For(len(order), vectorGrain/2, func(_, lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(out.Row(i), m.Row(int(order[i])))
			copy(out.RowWeights(i), m.RowWeights(int(order[i])))
		}
		heads := out.Col[out.Start[lo]:out.Start[hi]]
		for k, u := range heads {
			heads[k] = position[u]
		}
	})
	return out
}
