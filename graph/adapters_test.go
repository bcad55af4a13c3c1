package graph_test

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	gonumgraph "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/network"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

// An arcList is a user's own graph: arcs in any order, with repeats and zeros.
type arcList struct {
	n        int
	from, to []int
	weights  []float64
}

func (a arcList) Len() int { return a.n }

func (a arcList) AppendOut(dst []int, v int) []int { return appendLeaving(dst, a.to, a.from, v) }

type weightedArcList struct{ arcList }

func (a weightedArcList) AppendWeights(dst []float64, v int) []float64 {
	return appendLeaving(dst, a.weights, a.from, v)
}

func appendLeaving[T int | float64](dst, values []T, from []int, v int) []T {
	for i, value := range values {
		if from[i] == v {
			dst = append(dst, value)
		}
	}
	return dst
}

func randomArcList(n, arcs int, weighted bool) arcList {
	rng, a := synth.Rand(uint64(n)), arcList{n: n}
	for i := range n + arcs {
		// Opening with a loop on each vertex makes keys appear in order.
		from, to := i, i
		if i >= n {
			from, to = rng.IntN(n), rng.IntN(n)
		}
		a.from, a.to = append(a.from, from), append(a.to, to)
		if weighted {
			a.weights = append(a.weights, float64(rng.IntN(4))/2)
		}
	}
	return a
}

func (a arcList) dense() *mat.Dense {
	m := mat.NewDense(a.n, a.n, nil)
	for i, v := range a.from {
		if a.weights == nil {
			m.Set(v, a.to[i], 1)
		} else {
			m.Set(v, a.to[i], m.At(v, a.to[i])+a.weights[i])
		}
	}
	return m
}

// checkAdjacency checks every method of c against an adjacency matrix.
func checkAdjacency(t *testing.T, c *graph.CSR, want mat.Matrix) {
	t.Helper()
	n, _ := want.Dims()
	arcs, weighted := 0, false
	for v := range n {
		heads, weights := []int{-1}, []float64{-1}
		for u := range n {
			if w := want.At(v, u); c.Weight(v, u) != w {
				t.Fatalf("arc %d→%d has weight %v, want %v", v, u, c.Weight(v, u), w)
			} else if w != 0 {
				heads, weights = append(heads, u), append(weights, w)
				arcs, weighted = arcs+1, weighted || w != 1
			}
		}
		if !slices.Equal(c.AppendOut([]int{-1}, v), heads) || !slices.Equal(c.AppendWeights([]float64{-1}, v), weights) || c.OutDegree(v) != len(heads)-1 {
			t.Fatalf("vertex %d has %v and %v, want %v and %v", v, c.AppendOut(nil, v), c.AppendWeights(nil, v), heads[1:], weights[1:])
		}
	}
	got := fmt.Sprint(c.Len(), c.NumArcs(), c.IsWeighted(), c.IsSymmetric())
	if want := fmt.Sprint(n, arcs, weighted, mat.Equal(want, want.T())); got != want {
		t.Fatalf("vertices, arcs, weighted, symmetric: got %s, want %s", got, want)
	}
}

func graphOnly[K any](c *graph.CSR, _ K, err error) (*graph.CSR, error) { return c, err }

func viaGonum(id func(v int) int) func(a arcList) (*graph.CSR, error) {
	return func(a arcList) (*graph.CSR, error) {
		plain, weighted := multi.NewDirectedGraph(), multi.NewWeightedDirectedGraph()
		for i, v := range a.from {
			from, to := multi.Node(id(v)), multi.Node(id(a.to[i]))
			if a.weights == nil {
				plain.SetLine(plain.NewLine(from, to))
			} else {
				weighted.SetWeightedLine(weighted.NewWeightedLine(from, to, a.weights[i]))
			}
		}
		if a.weights == nil {
			return graphOnly(graph.FromGonum(plain))
		}
		return graphOnly(graph.FromGonum(weighted))
	}
}

func viaLists(build func([][]int) (*graph.CSR, error), padding ...int) func(arcList) (*graph.CSR, error) {
	return func(a arcList) (*graph.CSR, error) {
		lists := make([][]int, a.n)
		for v := range lists {
			lists[v] = slices.Concat(padding, a.AppendOut(nil, v), padding)
		}
		return build(lists)
	}
}

var adapters = map[string]func(a arcList) (*graph.CSR, error){
	"Compile": func(a arcList) (*graph.CSR, error) {
		if a.weights == nil {
			return graph.Compile(a)
		}
		return graph.Compile(weightedArcList{a})
	},
	"FromEdges": func(a arcList) (*graph.CSR, error) { return graph.FromEdges(a.n, a.from, a.to, a.weights) },
	"FromKeys": func(a arcList) (*graph.CSR, error) {
		labels := func(vertices []int) []string { return strings.Fields(strings.Trim(fmt.Sprint(vertices), "[]")) }
		return graphOnly(graph.FromKeys(labels(a.from), labels(a.to), a.weights))
	},
	"FromMatrix":             func(a arcList) (*graph.CSR, error) { return graph.FromMatrix(a.dense()) },
	"FromMatrix, transposed": func(a arcList) (*graph.CSR, error) { return graph.FromMatrix(mat.DenseCopyOf(a.dense().T()).T()) },
	"FromGonum":              viaGonum(func(v int) int { return v - 3 }),
	"FromGonum, sparse IDs":  viaGonum(func(v int) int { return v*v*7 + 5 }),
	"FromLists":              viaLists(graph.FromLists[int]),
	"FromPaddedLists":        viaLists(graph.FromPaddedLists[int], -1),
}

// adaptersFor returns the adapters that can carry a list.
func adaptersFor(a arcList) map[string]func(arcList) (*graph.CSR, error) {
	able := maps.Clone(adapters)
	if a.weights != nil {
		delete(able, "FromLists")
		delete(able, "FromPaddedLists")
	}
	return able
}

func TestAdaptersConform(t *testing.T) {
	for _, size := range [][2]int{{1, 0}, {5, 8}, {60, 900}, {150, 17_000}} {
		for _, weighted := range []bool{false, true} {
			a := randomArcList(size[0], size[1], weighted)
			for name, adapt := range adaptersFor(a) {
				t.Run(fmt.Sprint(name, size, weighted), func(t *testing.T) { checkAdjacency(t, testkit.Must(adapt(a))(t), a.dense()) })
			}
		}
	}
}

func TestAdaptersNameTheArcWithABadWeight(t *testing.T) {
	for _, weights := range [][2]float64{{0, -1}, {0, math.NaN()}, {0, math.Inf(1)}, {math.MaxFloat64, math.MaxFloat64}} {
		a := arcList{3, []int{0, 1, 1}, []int{1, 2, 2}, []float64{1, weights[0], weights[1]}}
		for name, adapt := range adaptersFor(a) {
			arc := cmp.Or(map[string]string{"FromGonum": "-2→-1", "FromGonum, sparse IDs": "12→33"}[name], "1→2")
			if c, err := adapt(a); c != nil || !errors.Is(err, graph.ErrInvalid) || !strings.Contains(err.Error(), arc) {
				t.Errorf("%s, weights %v: got %v", name, weights, err)
			}
		}
	}
}

func TestViewsLeadBack(t *testing.T) {
	a := randomArcList(30, 100, true)
	c := testkit.Must(adapters["Compile"](a))(t)
	matrix := testkit.Must(graph.ToMatrix(c))(t)
	checkAdjacency(t, c, matrix)
	checkAdjacency(t, testkit.Must(graph.FromMatrix(matrix))(t), a.dense())
	checkAdjacency(t, testkit.Must(graph.FromMatrix(matrix.T()))(t), a.dense().T())

	directed := testkit.Must(graph.ToGonum(c))(t)
	checkAdjacency(t, testkit.Must(graphOnly(graph.FromGonum(directed)))(t), a.dense())
	symmetric := testkit.Must(graph.Symmetrize(c, graph.Sum))(t)
	undirected := testkit.Must(graph.ToGonumUndirected(symmetric))(t)
	checkAdjacency(t, testkit.Must(graphOnly(graph.FromGonum(undirected)))(t), testkit.Must(graph.ToMatrix(symmetric))(t))
}

func TestGonumViewAnswersAsGonumDoes(t *testing.T) {
	own := simple.NewWeightedDirectedGraph(0, 0)
	own.AddNode(simple.Node(4))
	for _, arc := range [][3]int{{0, 1, 2}, {1, 0, 3}, {1, 2, 1}, {2, 3, 5}, {0, 3, 1}} {
		own.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(arc[0]), T: simple.Node(arc[1]), W: float64(arc[2])})
	}
	view := testkit.Must(graph.ToGonum(testkit.Must(graphOnly(graph.FromGonum(own)))(t)))(t)
	describe := func(g gonumgraph.WeightedDirected, x, y int64) string {
		w, ok := g.Weight(x, y)
		return fmt.Sprint(g.Node(x), g.From(x).Len(), g.To(x).Len(), g.HasEdgeBetween(x, y), g.HasEdgeFromTo(x, y),
			g.Edge(x, y) == nil, g.WeightedEdge(x, y), w, ok || x == y)
	}
	for x := int64(-1); x < 6; x++ {
		for y := int64(-1); y < 6; y++ {
			if got, want := describe(view, x, y), describe(own, x, y); got != want {
				t.Errorf("%d, %d: got %s, want %s", x, y, got, want)
			}
		}
	}
	got, want := network.PageRank(view, 0.85, 1e-12), network.PageRank(own, 0.85, 1e-12)
	testkit.Near(t, "PageRank", []float64{got[0], got[3]}, []float64{want[0], want[3]}, 1e-9)
	if parts := topo.TarjanSCC(view); len(parts) != 4 {
		t.Errorf("gonum finds the strong components %v, want 4", parts)
	}
}

func TestFromGonumSortsIDs(t *testing.T) {
	g := simple.NewUndirectedGraph()
	g.SetEdge(simple.Edge{F: simple.Node(30), T: simple.Node(7)})
	g.AddNode(simple.Node(1000))
	for range 20 {
		c, ids, err := graph.FromGonum(g)
		if err != nil || !slices.Equal(ids, []int64{7, 30, 1000}) {
			t.Fatalf("got %v, %v", ids, err)
		}
		checkAdjacency(t, c, mat.NewDense(3, 3, []float64{0, 1, 0, 1, 0, 0, 0, 0, 0}))
	}
}

func TestFromMatrixReadsEveryLayout(t *testing.T) {
	values := []float64{1, 2, 0, 4, 5, 6, 7, 0, 9}
	for _, a := range []mat.Matrix{
		mat.NewSymDense(3, values),
		mat.NewTriDense(3, mat.Lower, values),
		mat.NewTriDense(3, mat.Upper, values).TTri(),
		mat.NewBandDense(3, 3, 1, 1, values),
		mat.NewSymBandDense(3, 2, values),
		mat.NewDiagDense(9, values),
		mat.NewDense(3, 3, values).Slice(1, 3, 0, 2),
	} {
		checkAdjacency(t, testkit.Must(graph.FromMatrix(a))(t), a)
	}
}

func TestFromKeysNumbersByFirstAppearance(t *testing.T) {
	rng := synth.Rand(1)
	from, to, seen := make([]int64, 40_000), make([]int64, 40_000), map[int64]bool{}
	var want []int64
	for i := range from {
		from[i], to[i] = rng.Int64N(30_000)<<20, rng.Int64N(30_000)<<20
		for _, key := range []int64{from[i], to[i]} {
			if !seen[key] {
				want, seen[key] = append(want, key), true
			}
		}
	}
	if _, keys, err := graph.FromKeys(from, to, nil); err != nil || !slices.Equal(keys, want) {
		t.Errorf("got %d keys and %v, want %d in order", len(keys), err, len(want))
	}
}

func TestPaddingInUnsignedLists(t *testing.T) {
	c := testkit.Must(graph.FromPaddedLists([][]uint32{{1, math.MaxUint32}, {}}))(t)
	checkAdjacency(t, c, mat.NewDense(2, 2, []float64{0, 1, 0, 0}))
	lists := make([][]uint8, 256)
	lists[0] = []uint8{255}
	if c := testkit.Must(graph.FromPaddedLists(lists))(t); c.Weight(0, 255) != 1 {
		t.Error("vertex 255 was taken for padding")
	}
}
