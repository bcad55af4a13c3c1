package estimate_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/latentgraph/latentgraph/estimate"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

func modes(tb testing.TB, g graph.Graph, height []float64, persistence float64) *estimate.Clusters {
	tb.Helper()
	return testkit.Must(estimate.Modes(tb.Context(), g, height, &estimate.Options{Persistence: persistence}))(tb)
}

func TestModesOfAProfile(t *testing.T) {
	g := fromLists(t, [][]int{{1}, {2}, {3}, {4}, {5}, {6}, {7}, {}, {}})
	height, inf := []float64{9, 1, 5, 4, 6, 6, 2, 3, 0}, math.Inf(1)
	for persistence, want := range map[float64]estimate.Clusters{
		0.5: {Cluster: []int{1, 1, 2, 0, 0, 0, 0, 3, 4}, Sizes: []int{4, 2, 1, 1, 1}, Archetypes: []int{4, 0, 2, 7, 8}, Persistence: []float64{5, inf, 1, 1, inf}},
		2:   {Cluster: []int{1, 1, 0, 0, 0, 0, 0, 0, 2}, Sizes: []int{6, 2, 1}, Archetypes: []int{4, 0, 8}, Persistence: []float64{5, inf, inf}},
		inf: {Cluster: []int{0, 0, 0, 0, 0, 0, 0, 0, 1}, Sizes: []int{8, 1}, Archetypes: []int{0, 8}, Persistence: []float64{inf, inf}},
	} {
		if got := modes(t, g, height, persistence); !reflect.DeepEqual(*got, want) {
			t.Errorf("persistence %v: got %v, want %v", persistence, *got, want)
		}
	}
}

// A peak's persistence is the least descent with which a search finds a higher vertex.
func TestPersistenceAgainstASearch(t *testing.T) {
	const n, threshold = 300, 0.2
	g := testkit.Must(graph.Symmetrize(knn(t, synth.Cube(n, 2, 1), 3), graph.Either))(t)
	height := synth.Cube(n, 1, 2).RawMatrix().Data
	want := map[int]float64{}
	for peak := range n {
		seen, rim, lowest := map[int]bool{peak: true}, []int{peak}, height[peak]
		for want[peak] = math.Inf(1); len(rim) > 0; {
			v := slices.MaxFunc(rim, func(a, b int) int { return int(math.Copysign(1, height[a]-height[b])) })
			if lowest = min(lowest, height[v]); height[v] > height[peak] {
				want[peak] = height[peak] - lowest
				break
			}
			seen[v] = true
			rim = slices.DeleteFunc(g.AppendOut(rim, v), func(u int) bool { return seen[u] })
		}
		if want[peak] < threshold {
			delete(want, peak)
		}
	}
	clusters, got := modes(t, g, height, threshold), map[int]float64{}
	for c, peak := range clusters.Archetypes {
		got[peak] = clusters.Persistence[c]
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for v, c := range clusters.Cluster {
		if height[v] > height[clusters.Archetypes[c]] {
			t.Errorf("vertex %d is higher than its archetype", v)
		}
	}
}

func TestThreeGaussiansGiveThreeModes(t *testing.T) {
	if testing.Short() {
		t.Skip("needs large graphs")
	}
	const gap = 5.5
	for _, c := range []struct{ n, k, dim int }{{3000, 40, 1}, {900, 15, 2}, {6000, 16, 2}, {3000, 50, 2}, {3000, 12, 3}, {3000, 20, 5}} {
		points := synth.Clusters(c.n, c.dim, 3, gap, 9)
		g := knn(t, points, c.k)
		r := fit(t, g, float64(c.dim), nil)
		clusters := modes(t, g, r.LogDensity, 0)
		if slices.Max(r.Component) > 0 || len(clusters.Sizes) != 3 {
			t.Fatalf("%v: %d components, and modes of sizes %v", c, slices.Max(r.Component)+1, clusters.Sizes)
		}
		strays := 0
		for v, cluster := range clusters.Cluster {
			if math.Abs(points.At(v, 0)-points.At(clusters.Archetypes[cluster], 0)) > 0.7*gap {
				strays++
			}
		}
		if strays > c.n/100 {
			t.Errorf("%v: %d vertices are far from their modes", c, strays)
		}
	}
}

func TestAFlatDensityHasOneMode(t *testing.T) {
	for dim := 2; dim <= 3; dim++ {
		g := knn(t, synth.Cube(4000, dim, 9), 16)
		if sizes := modes(t, g, fit(t, g, float64(dim), nil).LogDensity, 0).Sizes; len(sizes) != 1 {
			t.Errorf("d = %d: modes of sizes %v", dim, sizes)
		}
	}
}
