package geodesic_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/geodesic"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

var inf = math.Inf(1)

// A specimen is a metric beside its edges in a form that an oracle can read.
type specimen struct {
	*geodesic.Metric
	graph *graph.CSR
	edges []map[int]float64
}

func newSpecimen(m *geodesic.Metric, g *graph.CSR, length func(tail, arc int) float64) specimen {
	edges := make([]map[int]float64, g.Len())
	for v := range edges {
		edges[v] = map[int]float64{}
	}
	arc := 0
	for v := range edges {
		for _, u := range g.AppendOut(nil, v) {
			if old, ok := edges[v][u]; !ok || length(v, arc) < old {
				edges[v][u], edges[u][v] = length(v, arc), length(v, arc)
			}
			arc++
		}
	}
	return specimen{m, g, edges}
}

func withScale(t *testing.T, g *graph.CSR, scale []float64) specimen {
	t.Helper()
	return newSpecimen(testkit.Must(geodesic.New(g, scale))(t), g, func(tail, _ int) float64 { return scale[tail] })
}

func withLengths(t *testing.T, g *graph.CSR, lengths []float64) specimen {
	t.Helper()
	return newSpecimen(testkit.Must(geodesic.NewLengths(g, lengths))(t), g, func(_, arc int) float64 { return lengths[arc] })
}

// oracle is the Bellman-Ford algorithm.
func (s specimen) oracle(source int) []float64 {
	dist := slices.Repeat([]float64{inf}, len(s.edges))
	dist[source] = 0
	for todo := []int{source}; len(todo) > 0; todo = todo[1:] {
		for u, length := range s.edges[todo[0]] {
			if d := dist[todo[0]] + length; d < dist[u] {
				dist[u], todo = d, append(todo, u)
			}
		}
	}
	return dist
}

func randomGraph(t *testing.T, rng *rand.Rand, n, arcs int) *graph.CSR {
	t.Helper()
	return testkit.Must(graph.FromEdges(n, draw(arcs, func() int { return rng.IntN(n) }), draw(arcs, func() int { return rng.IntN(n) }), nil))(t)
}

func pathGraph(t *testing.T, order []int) *graph.CSR {
	t.Helper()
	return testkit.Must(graph.FromEdges(len(order), order[:len(order)-1], order[1:], nil))(t)
}

func draw[T any](count int, next func() T) []T {
	values := make([]T, count)
	for i := range values {
		values[i] = next()
	}
	return values
}

func upTo(n int) []int {
	i := -1
	return draw(n, func() int { i++; return i })
}

func nearestGraph(t *testing.T, points mat.Matrix, k int) *graph.Neighbors {
	t.Helper()
	return testkit.Must(graph.Nearest(t.Context(), points, k, nil))(t)
}

// eachSpecimen runs a test on graphs of n vertices, of every awkward kind.
func eachSpecimen(t *testing.T, n int, test func(t *testing.T, s specimen)) {
	t.Helper()
	rng := synth.Rand(uint64(n))
	plane, line := nearestGraph(t, synth.Mixture(n, 2, 1), 6), nearestGraph(t, synth.Mixture(n, 1, 2), 4)
	sparse, tangle := randomGraph(t, rng, n, n*2/3), randomGraph(t, rng, n, 3*n)
	star := testkit.Must(graph.FromEdges(n, make([]int, n), upTo(n), nil))(t)
	for _, kind := range []struct {
		name string
		specimen
	}{
		{"plane by scale", withScale(t, plane.Graph, plane.Radii)},
		{"plane by length", withLengths(t, plane.Graph, plane.Lengths)},
		{"plane by hops", withScale(t, plane.Graph, slices.Repeat([]float64{1}, n))},
		{"broken line", withLengths(t, line.Graph, line.Lengths)},
		{"path", withScale(t, pathGraph(t, rng.Perm(n)), draw(n, rng.Float64))},
		{"star", withLengths(t, star, draw(n, rng.Float64))},
		{"many components", withScale(t, sparse, draw(n, rng.ExpFloat64))},
		{"zero lengths", withLengths(t, tangle, draw(tangle.NumArcs(), func() float64 { return float64(rng.IntN(4)) }))},
		{"all zero", withScale(t, tangle, make([]float64, n))},
		{"wild lengths", withLengths(t, plane.Graph, draw(plane.Graph.NumArcs(), func() float64 { return math.Exp(30 * rng.NormFloat64()) }))},
	} {
		t.Run(kind.name, func(t *testing.T) { test(t, kind.specimen) })
	}
}

// agree reports whether two distances differ by no more than rounding.
func agree(a, b float64) bool { return a == b || math.Abs(a-b) <= 1e-13*min(a, b) }
