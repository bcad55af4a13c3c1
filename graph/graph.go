package graph

import (
	"context"

	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// MaxVertices is the most vertices that a graph can have, 2³¹ − 2. Only memory
// limits the number of arcs.
//
// So that a wrong count cannot claim much memory, [FromEdges], [FromMatrix] and
// [Compile] also give [ErrTooLarge] for over 2²⁷ vertices more than twice the
// arcs. Compile counts both as it reads them.
const MaxVertices = sparse.MaxVertices

// A Graph is a directed graph on the vertices 0 to Len()-1. An undirected graph
// lists each edge from both ends. The module reads a Graph once, from one
// goroutine, with [Compile].
type Graph interface {
	// Len returns the number of vertices.
	Len() int
	// AppendOut appends the heads of the arcs that leave v to dst, in any
	// order, and returns the extended slice.
	AppendOut(dst []int, v int) []int
}

// A Weighted graph gives each arc an affinity: the larger the weight, the
// closer its ends. Weights are finite and not negative, and 0 means no arc.
type Weighted interface {
	Graph
	// AppendWeights appends the weights of the arcs that leave v to dst, in
	// the order of AppendOut, and returns the extended slice.
	AppendWeights(dst []float64, v int) []float64
}

// A CSR is an immutable graph in compressed sparse rows, safe to share between
// goroutines. It takes 8 bytes a vertex and 4 an arc, and 8 more an arc unless
// every weight is 1. The zero value and nil have no vertices.
type CSR struct{ handle }

type handle = sparse.Handle

func newCSR(m *sparse.Matrix) *CSR { return &CSR{sparse.Hold(m)} }

// rows returns the arrays of c, which may be nil.
func (c *CSR) rows() *sparse.Matrix {
	if c == nil {
		return new(sparse.Matrix)
	}
	return sparse.Of(c)
}

// Len returns the number of vertices.
func (c *CSR) Len() int { return c.rows().Len() }

// NumArcs returns the number of arcs. An undirected edge is two, and a loop one.
func (c *CSR) NumArcs() int { return len(c.rows().Col) }

// IsWeighted reports whether any arc has a weight other than 1.
func (c *CSR) IsWeighted() bool { return c.rows().Weight != nil }

// IsSymmetric reports whether the graph is undirected: whether every arc has
// an opposite of the same weight. It compares randomly keyed 64-bit hashes, in
// one pass, so a wrong yes is as unlikely as their collision.
func (c *CSR) IsSymmetric() bool {
	team := fullTeam()
	defer team.Close()
	return c.rows().IsSymmetric(team)
}

// OutDegree returns the number of arcs that leave v, or 0 if v is not a vertex.
func (c *CSR) OutDegree(v int) int {
	if !isVertex(v, c.Len()) {
		return 0
	}
	return c.rows().Degree(v)
}

// Weight returns the weight of the arc from→to, or 0 if there is no such arc,
// in O(log degree) time.
func (c *CSR) Weight(from, to int) float64 {
	m := c.rows()
	if isVertex(from, m.Len()) && isVertex(to, m.Len()) {
		if arc, ok := m.Find(from, to); ok {
			return m.WeightAt(arc)
		}
	}
	return 0
}

// AppendOut appends the heads of the arcs that leave v to dst, in ascending
// order. It appends nothing if v is not a vertex.
func (c *CSR) AppendOut(dst []int, v int) []int {
	if !isVertex(v, c.Len()) {
		return dst
	}
	return c.rows().AppendOut(dst, v)
}

// AppendWeights appends the weights of the arcs that leave v to dst, in the
// order of AppendOut. In an unweighted graph each is 1.
func (c *CSR) AppendWeights(dst []float64, v int) []float64 {
	if m := c.rows(); isVertex(v, m.Len()) {
		for arc := m.Start[v]; arc < m.Start[v+1]; arc++ {
			dst = append(dst, m.WeightAt(arc))
		}
	}
	return dst
}

// fullTeam returns the workers of a call that is linear in its input, and so
// takes neither a context nor options.
func fullTeam() *parallel.Team { return parallel.NewTeam(context.Background(), 0) }
