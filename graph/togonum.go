package graph

import (
	gonumgraph "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/latentgraph/latentgraph/internal/fault"
)

// ToGonum returns a read-only view of g for gonum's algorithms, in which vertex
// v is the node with ID v and iteration is in ascending order. It stores the
// transpose of g. Note that gonum's path searches read weights as costs.
func ToGonum(g Graph) (gonumgraph.WeightedDirected, error) {
	c, err := Compile(g)
	if err != nil {
		return nil, err
	}
	team := fullTeam()
	defer team.Close()
	return directedView{gonumView{c}, gonumView{newCSR(c.rows().Pattern().Transpose(team))}}, nil
}

// GonumUndirected joins gonum's two undirected interfaces, neither of which
// includes the other.
type GonumUndirected interface {
	gonumgraph.Undirected
	gonumgraph.WeightedUndirected
}

// ToGonumUndirected is [ToGonum] for gonum's undirected algorithms. It stores
// nothing, and returns an error unless g is symmetric.
func ToGonumUndirected(g Graph) (GonumUndirected, error) {
	c, err := Compile(g)
	if err != nil {
		return nil, err
	}
	if !c.IsSymmetric() {
		return nil, fault.Invalidf("graph: the graph is not symmetric; use ToGonum, or Symmetrize it first")
	}
	return undirectedView{gonumView{c}}, nil
}

type gonumView struct{ c *CSR }

func (g gonumView) has(id int64) bool { return isVertex(id, g.c.Len()) }

func (g gonumView) Node(id int64) gonumgraph.Node {
	if !g.has(id) {
		return nil
	}
	return simple.Node(id)
}

func (g gonumView) Nodes() gonumgraph.Nodes {
	if g.c.Len() == 0 {
		return gonumgraph.Empty
	}
	return iterator.NewImplicitNodes(0, g.c.Len(), func(id int) gonumgraph.Node { return simple.Node(id) })
}

func (g gonumView) From(id int64) gonumgraph.Nodes {
	if !g.has(id) || g.c.OutDegree(int(id)) == 0 {
		return gonumgraph.Empty
	}
	row := g.c.rows().Row(int(id))
	return iterator.NewImplicitNodes(0, len(row), func(i int) gonumgraph.Node { return simple.Node(row[i]) })
}

func (g gonumView) Weight(from, to int64) (w float64, ok bool) {
	if !g.has(from) || !g.has(to) {
		return 0, false
	}
	w = g.c.Weight(int(from), int(to))
	return w, w != 0 || from == to
}

func (g gonumView) hasArc(from, to int64) bool {
	w, _ := g.Weight(from, to)
	return w != 0
}

func (g gonumView) HasEdgeBetween(x, y int64) bool { return g.hasArc(x, y) || g.hasArc(y, x) }

func (g gonumView) Edge(from, to int64) gonumgraph.Edge { return g.WeightedEdge(from, to) }

func (g gonumView) WeightedEdge(from, to int64) gonumgraph.WeightedEdge {
	w, _ := g.Weight(from, to)
	if w == 0 {
		return nil
	}
	return simple.WeightedEdge{F: simple.Node(from), T: simple.Node(to), W: w}
}

type directedView struct {
	gonumView
	reversed gonumView
}

func (g directedView) HasEdgeFromTo(from, to int64) bool { return g.hasArc(from, to) }
func (g directedView) To(id int64) gonumgraph.Nodes      { return g.reversed.From(id) }

type undirectedView struct{ gonumView }

func (g undirectedView) EdgeBetween(x, y int64) gonumgraph.Edge { return g.Edge(x, y) }

func (g undirectedView) WeightedEdgeBetween(x, y int64) gonumgraph.WeightedEdge {
	return g.WeightedEdge(x, y)
}
