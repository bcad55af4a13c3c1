package sparse

import (
	"slices"
	"sync/atomic"

	"github.com/latentgraph/latentgraph/internal/parallel"
)

// Transpose returns m with every arc reversed. Its rows ascend even if m's do not.
func (m *Matrix) Transpose(team *parallel.Team) *Matrix {
	n := m.Len()
	grain := max(parallel.Chunks(n, countingBlocks(team, n, len(m.Col))), 1)
	cursors := make([][]int, parallel.Chunks(n, grain))
	team.For(n, grain, func(_, lo, hi int) {
		count := make([]int, n)
		for _, u := range m.Col[m.Start[lo]:m.Start[hi]] {
			count[u]++
		}
		cursors[lo/grain] = count
	})
	t := layOut(team, n, cursors, m.Weight != nil)
	team.For(n, grain, func(_, lo, hi int) {
		cursor, col := cursors[lo/grain], t.Col
		for v := lo; v < hi; v++ {
			weights := m.RowWeights(v)
			for i, u := range m.Row(v) {
				at := cursor[u]
				cursor[u]++
				col[at] = int32(v)
				if weights != nil {
					t.Weight[at] = weights[i]
				}
			}
		}
	})
	return t
}

// Find returns the position in Col of the arc v→u, if the canonical m has it.
func (m *Matrix) Find(v, u int) (arc int, ok bool) {
	i, ok := slices.BinarySearch(m.Row(v), int32(u))
	return m.Start[v] + i, ok
}

// IsSymmetric reports whether the canonical m equals its transpose, weights
// included. It stops at the first arc that says no.
func (m *Matrix) IsSymmetric(team *parallel.Team) bool {
	// If every arc that leads down has its twin, and as many lead up, all have.
	var (
		broken  atomic.Bool
		balance atomic.Int64
	)
	team.For(m.Len(), rowGrain, func(_, lo, hi int) {
		excess := 0
		for v := lo; v < hi && !broken.Load(); v++ {
			down, loop := m.Find(v, v)
			excess += (down - m.Start[v]) - (m.Start[v+1] - down - bit(loop))
			for arc := m.Start[v]; arc < down; arc++ {
				if twin, ok := m.Find(int(m.Col[arc]), v); !ok || m.WeightAt(twin) != m.WeightAt(arc) {
					broken.Store(true)
					return
				}
			}
		}
		balance.Add(int64(excess))
	})
	return !broken.Load() && balance.Load() == 0
}

// bit compiles to a flag read, which keeps unpredictable branches out of loops.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
