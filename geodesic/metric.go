package geodesic

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A Metric is an undirected graph with a length on every edge. It is immutable
// and safe to share between goroutines.
//
// It holds 24 bytes an edge and 24 a vertex, and refers to the arcs of the
// compiled graph that it was made from. Queries draw scratch space, 16 bytes a
// vertex for each search, from a pool: only one that finds the pool empty does
// work in proportion to the graph.
type Metric struct {
	arcs *sparse.Matrix // as the caller gave them, for the Jaccard index

	// Inside, the vertices of a component are consecutive and in a local order.
	// The heads in edges count from the first vertex of their component.
	edges   sparse.Matrix
	bounds  []int32 // component c occupies [bounds[c], bounds[c+1])
	vertex  []int32 // the caller's number of each inner vertex
	members []int32 // the same, ascending within each component
	places  []place // of each of the caller's vertices

	searches sync.Pool
}

// A place is a vertex's component, and its inner number within that.
type place struct{ component, local int32 }

// New returns the metric in which arc i→j has the length scale[i]. The graph is
// read as undirected: of two opposite arcs, the shorter counts. Weights and
// loops play no part. A nil scale gives every arc the length 1, so that
// distances count hops.
//
// Scales must be finite and not negative. The cost is linear in the arcs.
func New(g graph.Graph, scale []float64) (*Metric, error) {
	c, err := graph.Compile(g)
	if err != nil {
		return nil, err
	}
	if scale == nil {
		scale = slices.Repeat([]float64{1}, c.Len())
	}
	if len(scale) != c.Len() {
		return nil, fault.Invalidf("geodesic: there are %d scales for %d vertices; give one for each vertex", len(scale), c.Len())
	}
	if v := firstBadLength(scale, c.Len()); v >= 0 {
		return nil, fault.Invalidf("geodesic: vertex %d has the scale %v; "+lengthRule, v, scale[v], longest(c.Len()))
	}
	return build(g, sparse.Of(c).Pattern(), scale), nil
}

// NewLengths returns the metric in which the arcs have the given lengths, in
// the order of the compiled graph: by tail, then by head, each arc once. With
// nil lengths, each arc's weight is its length. The graph is read as
// undirected: of two opposite arcs, the shorter counts.
//
// Lengths must be finite and not negative. Unlike a weight, a length may be 0,
// as between two copies of a point. The cost is linear in the arcs.
func NewLengths(g graph.Graph, lengths []float64) (*Metric, error) {
	c, err := graph.Compile(g)
	if err != nil {
		return nil, err
	}
	arcs := *sparse.Of(c)
	if lengths != nil {
		if len(lengths) != len(arcs.Col) {
			return nil, fault.Invalidf("geodesic: there are %d lengths for %d arcs; give one for each arc of the compiled graph", len(lengths), len(arcs.Col))
		}
		arcs.Weight = lengths
	}
	if arcs.Weight == nil {
		return build(g, &arcs, slices.Repeat([]float64{1}, c.Len())), nil
	}
	if arc := firstBadLength(arcs.Weight, c.Len()); arc >= 0 {
		next, _ := slices.BinarySearch(arcs.Start, arc+1)
		return nil, fault.Invalidf("geodesic: arc %d→%d has the length %v; "+lengthRule, next-1, arcs.Col[arc], arcs.Weight[arc], longest(c.Len()))
	}
	return build(g, &arcs, nil), nil
}

// Len returns the number of vertices.
func (m *Metric) Len() int {
	if m == nil {
		return 0
	}
	return len(m.places)
}

const lengthRule = "it must lie between 0 and %.3g"

// longest returns the greatest length with which no path among n vertices can
// overflow, and so pass for no path at all.
func longest(n int) float64 { return math.MaxFloat64 / float64(4*n) }

func firstBadLength(lengths []float64, n int) int {
	limit := longest(n)
	return slices.IndexFunc(lengths, func(length float64) bool { return !(length >= 0 && length <= limit) })
}

// build takes the lengths from scale or, if that is nil, from the weights of
// arcs, which are those of g.
func build(g graph.Graph, arcs *sparse.Matrix, scale []float64) *Metric {
	limited, _ := g.(sparse.Limited)
	team := parallel.NewTeam(context.Background(), limited.Workers)
	defer team.Close()
	m := &Metric{arcs: arcs.Pattern()}
	m.arrange(team)
	m.join(team, arcs, scale)
	return m
}

// A component is a view of one weak component, with its vertices numbered from 0.
type component struct {
	sparse.Matrix
	vertex  []int32 // the caller's number of each vertex
	members []int32 // the same, ascending
}

func (m *Metric) components() int { return max(len(m.bounds)-1, 0) }

func (m *Metric) component(index int32) component {
	lo, hi := m.bounds[index], m.bounds[index+1]
	edges := m.edges
	edges.Start = edges.Start[lo : hi+1]
	return component{edges, m.vertex[lo:hi], m.members[lo:hi]}
}

// size returns the number of vertices in a component.
func (m *Metric) size(index int32) int { return int(m.bounds[index+1] - m.bounds[index]) }
