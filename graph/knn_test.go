package graph_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

func minkowski(points *mat.Dense, norm float64) func(i, j int) float64 {
	return func(i, j int) float64 { return floats.Distance(points.RawRowView(i), points.RawRowView(j), norm) }
}

// checkNearest checks the first vertices against a stable sort of all others.
func checkNearest(t *testing.T, found *graph.Neighbors, k int, distance func(i, j int) float64) {
	t.Helper()
	n := found.Graph.Len()
	for v := range min(n, 40) {
		others, dist := make([]int, n), make([]float64, n)
		for u := range n {
			others[u], dist[u] = u, distance(v, u)
		}
		others = slices.Delete(others, v, v+1)
		slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(dist[a], dist[b]) })
		radius, want := dist[others[k-1]], slices.Sorted(slices.Values(others[:k]))
		if got := found.Graph.AppendOut(nil, v); !slices.Equal(got, want) {
			t.Fatalf("vertex %d has the neighbours %v, want %v", v, got, want)
		}
		var lengths []float64
		for _, u := range want {
			lengths = append(lengths, dist[u])
		}
		testkit.Near(t, "lengths and radius", append(slices.Clone(found.Lengths[v*k:][:k]), found.Radii[v]), append(lengths, radius), 1e-13*radius)
	}
}

func TestNearestAgreesWithSorting(t *testing.T) {
	for _, size := range [][3]int{{2, 1, 1}, {50, 2, 49}, {2000, 2, 16}, {900, 1, 300}, {1000, 10, 5}, {700, 256, 8}} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			points, k := synth.Mixture(size[0], size[1], 1), size[2]
			found := testkit.Must(graph.Nearest(t.Context(), points, k, nil))(t)
			checkNearest(t, found, k, minkowski(points, 2))
			checkSameGraph(t, testkit.Must(graph.KNN(t.Context(), mat.DenseCopyOf(points.T()).T(), k, nil))(t), found.Graph)
		})
	}
}

func TestNearestAtExtremeScales(t *testing.T) {
	for _, scale := range []float64{1e-300, 1e-170, 1e170, 1e300} {
		points := synth.Gaussian(100, 3, 1)
		points.Scale(scale, points)
		found := testkit.Must(graph.Nearest(t.Context(), points, 4, nil))(t)
		checkNearest(t, found, 4, minkowski(points, 2))
		checkSameGraph(t, testkit.Must(graph.Radii(t.Context(), points, found.Radii, nil))(t), found.Graph)
	}
}

func TestNearestOfASlicedMatrix(t *testing.T) {
	points := synth.Gaussian(80, 6, 1).Slice(5, 75, 1, 4)
	checkNearest(t, testkit.Must(graph.Nearest(t.Context(), points, 3, nil))(t), 3, minkowski(mat.DenseCopyOf(points), 2))
}

func TestNearestFunc(t *testing.T) {
	for _, distance := range []func(i, j int) float64{
		minkowski(synth.Cube(300, 4, 1), 1),
		func(i, j int) float64 { return float64((i + 3*j) % 5) }, // asymmetric, with many ties
	} {
		checkNearest(t, testkit.Must(graph.NearestFunc(t.Context(), 300, distance, 7, nil))(t), 7, distance)
	}
	far := testkit.Must(graph.NearestFunc(t.Context(), 3, func(_, _ int) float64 { return math.Inf(1) }, 1, nil))(t)
	checkAdjacency(t, far.Graph, mat.NewDense(3, 3, []float64{0, 1, 0, 1, 0, 0, 1, 0, 0}))
}

func TestKNNBreaksTiesByIndex(t *testing.T) {
	c := testkit.Must(graph.KNN(t.Context(), mat.NewVecDense(4, []float64{0, 0, 0, 5}), 2, nil))(t)
	checkSameGraph(t, c, testkit.Must(graph.FromLists([][]int{{1, 2}, {0, 2}, {0, 1}, {0, 1}}))(t))
}

func TestRenumberingPointsRenumbersKNN(t *testing.T) {
	const n = 500
	points, order := synth.HeavyTails(n, 3, 1), synth.Rand(2).Perm(n)
	moved := mat.NewDense(n, 3, nil)
	for i, v := range order {
		moved.SetRow(i, points.RawRowView(v))
	}
	want := testkit.Must(graph.Subgraph(testkit.Must(graph.KNN(t.Context(), points, 9, nil))(t), order))(t)
	checkSameGraph(t, testkit.Must(graph.KNN(t.Context(), moved, 9, nil))(t), want)
}

func TestWeigh(t *testing.T) {
	found := testkit.Must(graph.Nearest(t.Context(), mat.NewVecDense(3, []float64{0, 1, 4}), 2, nil))(t)
	c := testkit.Must(found.Weigh(func(_, _ int, length float64) float64 { return 4 - length }))(t)
	checkAdjacency(t, c, mat.NewDense(3, 3, []float64{0, 3, 0, 3, 0, 1, 0, 1, 0}))
	checkAdjacency(t, found.Graph, mat.NewDense(3, 3, []float64{0, 1, 1, 1, 0, 1, 1, 1, 0}))
}
