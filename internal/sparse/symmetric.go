package sparse

import (
	"sync/atomic"

	"github.com/latentgraph/latentgraph/internal/pages"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// Find returns the position in Col of the arc v→u, if the canonical m has it.
func (m *Matrix) Find(v, u int) (arc int, ok bool) {
	arc = m.Start[v] + countBelow(m.Row(v), int32(u))
	return arc, arc < m.Start[v+1] && int(m.Col[arc]) == u
}

// IsSymmetric reports whether the canonical m equals its transpose, weights
// included, in linear time. On most directed graphs it answers at once.
func (m *Matrix) IsSymmetric(team *parallel.Team) bool {
	const trials = 16
	n := m.Len()
	for v := 0; v < n; v += n/trials + 1 {
		if last := m.Start[v+1] - 1; m.Degree(v) > 0 {
			if twin, ok := m.Find(int(m.Col[last]), v); !ok || m.WeightAt(twin) != m.WeightAt(last) {
				return false
			}
		}
	}
	var broken atomic.Bool
	team.For(n, parallel.Chunks(n, countingBlocks(team, n, len(m.Col))), func(_, lo, hi int) {
		if !m.haveTwins(lo, hi) {
			broken.Store(true)
		}
	})
	return !broken.Load()
}

// haveTwins reports whether every arc that leaves [lo, hi) has its opposite.
// Tails ascend, so each opposite must be the next unread arc of its row.
func (m *Matrix) haveTwins(lo, hi int) bool {
	next := pages.Make[int](m.Len())
	for u := range next {
		next[u] = m.Start[u] + countBelow(m.Row(u), int32(lo))
	}
	col := m.Col
	for v := lo; v < hi; v++ {
		weights := m.RowWeights(v)
		for i, u := range m.Row(v) {
			twin := next[u]
			next[u]++
			if twin == len(col) || int(col[twin]) != v || weights != nil && m.Weight[twin] != weights[i] {
				return false
			}
		}
	}
	for u, end := range next {
		if end > m.Start[u+1] {
			return false
		}
	}
	return true
}

// countBelow is a binary search of an ascending row that does not branch on it.
func countBelow(row []int32, limit int32) int {
	if len(row) == 0 || limit == 0 {
		return 0
	}
	first := 0
	for size := len(row); size > 1; size -= size / 2 {
		first += size / 2 & -bit(row[first+size/2] < limit)
	}
	return first + bit(row[first] < limit)
}

// bit compiles to a flag read, which keeps unpredictable branches out of loops.
func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}
