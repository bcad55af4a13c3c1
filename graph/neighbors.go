package graph

import (
	"slices"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// Neighbors is a nearest-neighbour graph with the distances behind it. They are
// not the graph's weights, since a weight is an affinity and 0 means no arc.
type Neighbors struct {
	// Graph has an arc from each point to each of its k nearest.
	Graph *CSR
	// Lengths[v*k+i] is the distance from v to the i-th vertex that
	// Graph.AppendOut lists for it.
	Lengths []float64
	// Radii[v] is the distance from v to the farthest of its k neighbours.
	Radii []float64
}

// Weigh returns the graph in which each arc has the weight that affinity gives
// it, such as the heat kernel exp(−length²/t) of Laplacian eigenmaps.
func (n *Neighbors) Weigh(affinity func(from, to int, length float64) float64) (*CSR, error) {
	if n == nil || affinity == nil {
		return nil, fault.Invalidf("graph: the neighbours or the affinity function is nil")
	}
	arcs := n.Graph.rows()
	if len(n.Lengths) != len(arcs.Col) {
		return nil, fault.Invalidf("graph: there are %d arcs but %d lengths", len(arcs.Col), len(n.Lengths))
	}
	m := &sparse.Matrix{Start: slices.Clone(arcs.Start), Col: slices.Clone(arcs.Col), Weight: make([]float64, len(arcs.Col))}
	for v := range m.Len() {
		for arc := m.Start[v]; arc < m.Start[v+1]; arc++ {
			u := int(m.Col[arc])
			if m.Weight[arc] = affinity(v, u, n.Lengths[arc]); !sparse.IsWeight(m.Weight[arc]) {
				return nil, weightError(v, u, m.Weight[arc])
			}
		}
	}
	team := fullTeam()
	defer team.Close()
	return finish(m, m.Canonicalize(team))
}
