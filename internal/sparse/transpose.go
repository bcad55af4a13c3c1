package sparse

import "github.com/latentgraph/latentgraph/internal/parallel"

// Transpose returns m with every arc reversed. Its rows ascend even if m's do not.
func (m *Matrix) Transpose(team *parallel.Team) *Matrix {
	n := m.Len()
	// Each block of tails has its own counters, so no more blocks than the
	// mean degree keeps them smaller than the result.
	blocks := max(1, min(team.Size(), len(m.Col)/(n+1), n/rowGrain))
	grain := max(parallel.Chunks(n, blocks), 1)
	offsets := make([][]int32, parallel.Chunks(n, grain))
	team.For(n, grain, func(_, lo, hi int) {
		count := make([]int32, n)
		for _, u := range m.Col[m.Start[lo]:m.Start[hi]] {
			count[u]++
		}
		offsets[lo/grain] = count
	})
	start := make([]int, n+1)
	team.For(n, 8*rowGrain, func(_, lo, hi int) {
		for _, count := range offsets {
			for u := lo; u < hi; u++ {
				count[u], start[u+1] = int32(start[u+1]), start[u+1]+int(count[u])
			}
		}
	})
	t := Allocate(start, m.Weight != nil)
	team.For(n, grain, func(_, lo, hi int) {
		offset := offsets[lo/grain]
		for v := lo; v < hi; v++ {
			for arc := m.Start[v]; arc < m.Start[v+1]; arc++ {
				u := m.Col[arc]
				at := start[u] + int(offset[u])
				offset[u]++
				t.Col[at] = int32(v)
				if t.Weight != nil {
					t.Weight[at] = m.Weight[arc]
				}
			}
		}
	})
	return t
}
