package sparse

import (
	"github.com/latentgraph/latentgraph/internal/pages"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// Transpose returns m with every arc reversed. Its rows ascend even if m's do not.
func (m *Matrix) Transpose(team *parallel.Team) *Matrix {
	n := m.Len()
	grain := max(parallel.Chunks(n, countingBlocks(team, n, len(m.Col))), 1)
	cursors := make([][]int, parallel.Chunks(n, grain))
	team.For(n, grain, func(_, lo, hi int) {
		count := pages.Make[int](n)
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
