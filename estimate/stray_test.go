package estimate_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"testing"

	"github.com/latentgraph/latentgraph/estimate"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/rankstat"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

func TestTrustedSparesGraphsWithoutTriangles(t *testing.T) {
	const side = 30
	rng := synth.Rand(1)
	for name, list := range map[string]func(v int) []int{
		"tree":   func(v int) []int { return []int{v / 2} },
		"random": func(int) []int { return rng.Perm(side * side)[:8] },
		"lattice": func(v int) []int {
			return []int{v/side*side + (v+1)%side, v/side*side + (v+side-1)%side, (v + side) % (side * side), (v + side*side - side) % (side * side)}
		},
	} {
		lists := make([][]int, side*side)
		for v := range lists {
			lists[v] = slices.DeleteFunc(list(v), func(u int) bool { return u == v })
		}
		g := fromLists(t, lists)
		if trusted := testkit.Must(estimate.Trusted(t.Context(), g, nil))(t); trusted.NumArcs() != g.NumArcs() {
			t.Errorf("%s: %d of %d arcs are trusted", name, trusted.NumArcs(), g.NumArcs())
		}
	}
}

func TestDensityBeatsTheWalkInManyDimensions(t *testing.T) {
	for _, ranked := range []bool{false, true} {
		near := testkit.Must(graph.Nearest(t.Context(), synth.Mixture(1500, 10, 2), 15, &graph.Options{Ranked: ranked}))(t)
		walk := rankstat.Spearman(fit(t, near.Graph, 10, nil).Scale, near.Radii)
		got := rankstat.Spearman(testkit.Must(estimate.Density(t.Context(), near.Graph, 10, nil))(t).Scale, near.Radii)
		if t.Logf("ranked %v: %.3f against the walk's %.3f", ranked, got, walk); 1-got > (1-walk)/2 {
			t.Error("want half of the walk's shortfall")
		}
	}
}

func TestRanksIgnoreWeightsThatFollowPopularity(t *testing.T) {
	g := testkit.Must(graph.KNN(t.Context(), synth.Gaussian(1000, 8, 3), 12, nil))(t)
	var from, to []int
	inDegree := make([]float64, g.Len())
	for v := range g.Len() {
		for _, u := range g.AppendOut(nil, v) {
			from, to = append(from, v), append(to, u)
			inDegree[u]++
		}
	}
	weights := make([]float64, len(to))
	for i, u := range to {
		weights[i] = inDegree[u]
	}
	ranked := testkit.Must(estimate.Ranks(t.Context(), testkit.Must(graph.FromEdges(g.Len(), from, to, weights))(t), nil))(t)
	for i := range from {
		if ranked.Weight(from[i], to[i]) != 1 {
			t.Fatal("the heads' in-degrees passed for an order")
		}
	}
}

func ExampleTrusted() {
	// Each of 100 items on a line lists the eight nearest. Item 10 also lists item 90.
	lists := make([][]int, 100)
	for v := range lists {
		for u := max(0, v-4); u <= min(99, v+4); u++ {
			lists[v] = append(lists[v], u)
		}
	}
	lists[10] = append(lists[10], 90)
	g, err := graph.FromLists(lists)
	if err != nil {
		log.Fatal(err)
	}
	trusted, err := estimate.Trusted(context.Background(), g, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(trusted.AppendOut(nil, 10))
	// Output: [6 7 8 9 11 12 13 14]
}

func ExampleMergeCopies() {
	// Vertices 0 to 7 are one point, and list three of its first four copies.
	g, err := graph.FromLists([][]int{{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}, {0, 1, 2}, {0, 1, 2}, {0, 1, 2}, {0, 1, 2}, {0, 1, 9}, {0, 1, 8}})
	if err != nil {
		log.Fatal(err)
	}
	merged, original, err := estimate.MergeCopies(context.Background(), g, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(original, merged.AppendOut(nil, 8))
	// Output: [0 0 0 0 0 0 0 0 8 9] [0 9]
}

// In a small graph of short lists, a sound arc without support has no shorter detour than a stray.
func TestSmallGraphsKeepTheirShortLists(t *testing.T) {
	for _, c := range []struct{ n, dim, k int }{{100, 5, 5}, {500, 10, 4}, {1500, 20, 5}} {
		g := testkit.Must(graph.KNN(t.Context(), synth.Gaussian(c.n, c.dim, 81), c.k, nil))(t)
		if kept := testkit.Must(estimate.Trusted(t.Context(), g, nil))(t).NumArcs(); 100*kept < 99*g.NumArcs() {
			t.Errorf("%+v: %d of %d arcs are kept", c, kept, g.NumArcs())
		}
	}
}
