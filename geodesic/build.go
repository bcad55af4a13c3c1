package geodesic

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// vertexGrain is the chunk size of loops that do a little work for each arc.
const vertexGrain = 2048

// arrange numbers the vertices component by component, so that neighbours are
// close in memory.
func (m *Metric) arrange(team *parallel.Team) {
	n := m.arcs.Len()
	label, count := m.arcs.WeakComponents(team)
	m.bounds = make([]int32, count+1)
	for _, c := range label {
		m.bounds[c+1]++
	}
	for c := range count {
		m.bounds[c+1] += m.bounds[c]
	}
	m.vertex, m.members, m.places = make([]int32, n), make([]int32, n), make([]place, n)
	next := slices.Clone(m.bounds)
	for v, c := range label {
		m.members[next[c]] = int32(v)
		next[c]++
	}
	copy(next, m.bounds)
	for _, v := range m.arcs.LocalOrder() {
		c := label[v]
		m.vertex[next[c]], m.places[v] = v, place{c, next[c] - m.bounds[c]}
		next[c]++
	}
}

// join makes an edge of each arc, or of the shorter of two opposite arcs.
func (m *Metric) join(team *parallel.Team, arcs *sparse.Matrix, scale []float64) {
	out := arcs.Permute(team, m.vertex)
	in := out.Transpose(team)
	length := func(half *sparse.Matrix, arc int, tail int32) float64 {
		if scale != nil {
			return scale[m.vertex[tail]]
		}
		return half.Weight[arc]
	}
	m.edges = *sparse.Generate(team, arcs.Len(), true, func(v int, row *sparse.Row) {
		first := int32(v) - m.places[m.vertex[v]].local
		i, iEnd, j, jEnd := out.Start[v], out.Start[v+1], in.Start[v], in.Start[v+1]
		for i < iEnd || j < jEnd {
			u, shortest := int32(math.MaxInt32), math.Inf(1)
			if i < iEnd {
				u = out.Col[i]
			}
			if j < jEnd && in.Col[j] <= u {
				u = in.Col[j]
				shortest = length(in, j, u)
				j++
			}
			if i < iEnd && out.Col[i] == u {
				shortest = min(shortest, length(out, i, int32(v)))
				i++
			}
			row.Add(u-first, shortest)
		}
	})
}
