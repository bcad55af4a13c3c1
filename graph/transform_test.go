package graph_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

func tabulate(n int, entry func(i, j int) float64) *mat.Dense {
	m := mat.NewDense(n, n, nil)
	m.Apply(func(i, j int, _ float64) float64 { return entry(i, j) }, m)
	return m
}

func TestTransformsAgreeWithDense(t *testing.T) {
	for _, weighted := range []bool{false, true} {
		list := randomArcList(25, 200, weighted)
		a, c := list.dense(), testkit.Must(adapters["FromEdges"](list))(t)
		checkAdjacency(t, testkit.Must(graph.Transpose(c))(t), a.T())
		for rule, weigh := range map[graph.Rule]func(x, y float64) float64{
			graph.Either: math.Max,
			graph.Mutual: math.Min,
			graph.Mean:   func(x, y float64) float64 { return (x + y) / 2 },
			graph.Sum:    func(x, y float64) float64 { return x + y },
		} {
			want := tabulate(list.n, func(i, j int) float64 { return weigh(a.At(i, j), a.At(j, i)) })
			checkAdjacency(t, testkit.Must(graph.Symmetrize(c, rule))(t), want)
		}
		kept := []int{24, 3, 9, 0, 17, 4}
		want := tabulate(len(kept), func(i, j int) float64 { return a.At(kept[i], kept[j]) })
		checkAdjacency(t, testkit.Must(graph.Subgraph(c, kept))(t), want)
		checkAdjacency(t, c, a)
	}
}

func TestMeanKeepsExtremeWeights(t *testing.T) {
	const tiny, huge = math.SmallestNonzeroFloat64, math.MaxFloat64
	c := testkit.Must(graph.FromEdges(3, []int{0, 1, 2}, []int{1, 2, 1}, []float64{tiny, huge, huge}))(t)
	checkAdjacency(t, testkit.Must(graph.Symmetrize(c, graph.Mean))(t), mat.NewDense(3, 3, []float64{0, tiny, 0, tiny, 0, huge, 0, huge, 0}))
}

func TestAStoredZeroJoinsNothing(t *testing.T) {
	c := testkit.Must(graph.FromEdges(6, []int{0, 1, 2, 3, 4, 5, 2}, []int{1, 2, 0, 4, 5, 3, 3}, []float64{1, 1, 1, 1, 1, 1, 0}))(t)
	parts := testkit.Must(graph.WeakComponents(c))(t)
	if !slices.Equal(parts.Component, []int{0, 0, 0, 1, 1, 1}) || !slices.Equal(parts.Sizes, []int{3, 3}) || !slices.Equal(parts.Largest(), []int{0, 1, 2}) {
		t.Errorf("got %+v", parts)
	}
}

func TestComponentsOfAmazonDVDs(t *testing.T) {
	c := testkit.Must(graphOnly(graph.ReadFile(testkit.Data(t, "amazon-dvd/arcs.csv"), nil)))(t)
	weak, strong := testkit.Must(graph.WeakComponents(c))(t).Largest(), testkit.Must(graph.StrongComponents(c))(t).Largest()
	if len(weak) != 14_436 || len(strong) != 2661 {
		t.Errorf("the largest components have %d and %d vertices, want 14436 and 2661", len(weak), len(strong))
	}
}
