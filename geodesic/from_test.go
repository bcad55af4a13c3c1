package geodesic_test

import (
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/geodesic"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

func TestFromHasTheOraclesBits(t *testing.T) {
	for _, n := range []int{8, 60, 700} {
		eachSpecimen(t, n, func(t *testing.T, s specimen) {
			t.Helper()
			rng := synth.Rand(3)
			for _, count := range []int{1, 45} {
				sources := draw(count, func() int { return rng.IntN(n) })
				dist := testkit.Must(s.From(t.Context(), sources, &geodesic.Options{Workers: 2}))(t)
				for row, source := range sources {
					testkit.Near(t, "distances", dist.RawRowView(row), s.oracle(source), 0)
				}
			}
		})
	}
}

// A large graph of few hops is swept with fewer guides.
func TestManySourcesOnALargeRandomGraph(t *testing.T) {
	if testing.Short() {
		t.Skip("the graph is large")
	}
	const n = 140_000
	rng := synth.Rand(1)
	m := testkit.Must(geodesic.New(randomGraph(t, rng, n, 3*n), draw(n, rng.Float64)))(t)
	sources := rng.Perm(n)[:30]
	together := testkit.Must(m.From(t.Context(), sources, &geodesic.Options{Workers: 2}))(t)
	for row := 0; row < len(sources); row += 3 {
		if alone := testkit.Must(m.From(t.Context(), sources[row:row+1], nil))(t); !slices.Equal(together.RawRowView(row), alone.RawRowView(0)) {
			t.Errorf("the distances from %d depend on the other sources", sources[row])
		}
	}
}

func TestSeparateTriangles(t *testing.T) {
	g := testkit.Must(graph.FromLists([][]int{{1}, {2}, {0}, {4}, {5}, {3}}))(t)
	m := testkit.Must(geodesic.New(g, nil))(t)
	dist := testkit.Must(m.From(t.Context(), []int{4, 0}, nil))(t)
	testkit.Near(t, "distances", dist.RawMatrix().Data, []float64{inf, inf, inf, 1, 0, 1, 0, 1, 1, inf, inf, inf}, 0)
}

func TestWeightsAreLengthsOnlyWhenAsked(t *testing.T) {
	g := testkit.Must(graph.FromEdges(3, []int{0, 1, 2, 1}, []int{1, 0, 1, 1}, []float64{5, 3, 4, 9}))(t)
	byWeight, byScale := testkit.Must(geodesic.NewLengths(g, nil))(t), testkit.Must(geodesic.New(g, []float64{1, 2, 7}))(t)
	testkit.Near(t, "by weight", testkit.Must(byWeight.From(t.Context(), []int{0}, nil))(t).RawRowView(0), []float64{0, 3, 7}, 0)
	testkit.Near(t, "by scale", testkit.Must(byScale.From(t.Context(), []int{0}, nil))(t).RawRowView(0), []float64{0, 1, 8}, 0)
}

func TestAllPairsIsAMetric(t *testing.T) {
	const n = 75
	eachSpecimen(t, n, func(t *testing.T, s specimen) {
		t.Helper()
		dist := testkit.Must(s.AllPairs(t.Context(), nil))(t)
		if !mat.Equal(dist, dist.T()) {
			t.Error("not symmetric")
		}
		for u := range n {
			for v, want := range s.oracle(u) {
				if !agree(dist.At(u, v), want) {
					t.Fatalf("d(%d, %d) = %v, want %v", u, v, dist.At(u, v), want)
				}
				for w := range n {
					if detour := dist.At(u, w) + dist.At(w, v); detour < want && !agree(detour, want) {
						t.Fatalf("%d to %d is shorter by way of %d", u, v, w)
					}
				}
			}
		}
	})
}

func TestRenumberingPermutesDistances(t *testing.T) {
	const n = 3000
	near, number := nearestGraph(t, synth.Mixture(n, 2, 4), 8), synth.Rand(5).Perm(n)
	lists, scale := make([][]int, n), make([]float64, n)
	for v := range n {
		for _, u := range near.Graph.AppendOut(nil, v) {
			lists[number[v]] = append(lists[number[v]], number[u])
		}
		scale[number[v]] = near.Radii[v]
	}
	before := testkit.Must(geodesic.New(near.Graph, near.Radii))(t)
	after := testkit.Must(geodesic.New(testkit.Must(graph.FromLists(lists))(t), scale))(t)
	want := testkit.Must(before.From(t.Context(), upTo(40), nil))(t)
	got := testkit.Must(after.From(t.Context(), number[:40], nil))(t)
	got.PermuteCols(number, false)
	if !mat.Equal(got, want) {
		t.Error("distances depend on the numbering")
	}
}

func TestWorkersChangeNoBit(t *testing.T) {
	eachSpecimen(t, 5000, func(t *testing.T, s specimen) {
		t.Helper()
		one, eight := &geodesic.Options{Workers: 1}, &geodesic.Options{Workers: 8}
		if !mat.Equal(testkit.Must(s.From(t.Context(), upTo(20), one))(t), testkit.Must(s.From(t.Context(), upTo(20), eight))(t)) {
			t.Error("From differs")
		}
		a, b := testkit.Must(s.Landmarks(t.Context(), 9, one))(t), testkit.Must(s.Landmarks(t.Context(), 9, eight))(t)
		if !slices.EqualFunc(a, b, func(x, y geodesic.Cover) bool {
			return slices.Equal(x.Landmarks, y.Landmarks) && mat.Equal(x.Dist, y.Dist)
		}) {
			t.Error("Landmarks differs")
		}
	})
}

func TestSixteenGoroutinesShareAMetric(t *testing.T) {
	const n = 400
	near := nearestGraph(t, synth.Mixture(n, 2, 6), 8)
	m := testkit.Must(geodesic.New(near.Graph, near.Radii))(t)
	ask := func() (answers []float64) {
		dist, _ := m.From(t.Context(), upTo(30), nil)
		for v := range 50 {
			d, _ := m.Distance(v, n-1-v)
			nearest, _ := m.Nearest(v, 20)
			answers = append(answers, d, float64(nearest[19].Vertex))
		}
		return append(answers, dist.RawMatrix().Data...)
	}
	want := ask()
	var group sync.WaitGroup
	for range 16 {
		group.Go(func() {
			if !slices.Equal(ask(), want) {
				t.Error("answers differ")
			}
		})
	}
	group.Wait()
}

func TestProgressRisesToOne(t *testing.T) {
	eachSpecimen(t, 300, func(t *testing.T, s specimen) {
		t.Helper()
		var seen []float64
		opt := &geodesic.Options{Progress: func(_ string, fraction float64) { seen = append(seen, fraction) }}
		testkit.Must(s.AllPairs(t.Context(), opt))(t)
		if !slices.IsSorted(seen) || seen[0] != 0 || seen[len(seen)-1] != 1 {
			t.Errorf("progress was %v", seen)
		}
	})
}
