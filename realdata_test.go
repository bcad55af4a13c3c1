package latentgraph_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph"
	"github.com/latentgraph/latentgraph/estimate"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/dataset"
	"github.com/latentgraph/latentgraph/internal/rankstat"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

// withoutOrder returns the arcs of g without their weights.
func withoutOrder(t *testing.T, g *graph.CSR) *graph.CSR {
	t.Helper()
	return testkit.Must(graph.FromLists(lists(g.Len(), func(v int) []int { return g.AppendOut(nil, v) })))(t)
}

// TestRealImages logs the table in docs/recovery.md.
func TestRealImages(t *testing.T) {
	skipWhenShort(t)
	for _, set := range []struct {
		name       string
		read       func(n int) (*mat.Dense, []int, error)
		n          int
		ranked     bool
		leastScale float64
	}{
		{"USPS", dataset.USPS, dataset.DigitCount, false, 0.98},
		{"USPS, ranked", dataset.USPS, dataset.DigitCount, true, 0.99},
		{"Fashion-MNIST, ranked", dataset.Fashion, dataset.FashionTestCount, true, 0.975},
	} {
		t.Run(set.name, func(t *testing.T) {
			pixels, _, err := set.read(set.n)
			testkit.Check(t, err)
			near := testkit.Must(graph.Nearest(t.Context(), pixels, 15, &graph.Options{Ranked: set.ranked}))(t)
			m := testkit.Must(latentgraph.Recover(t.Context(), near.Graph, nil))(t)
			scale := rankstat.Spearman(m.Scale(), near.Radii)
			t.Logf("%d axes, Spearman %.3f; %v", m.Coords().RawMatrix().Cols, scale, m.Fit())
			if scale < set.leastScale || m.Fit().Arcs < 0.85 || !m.Fit().Good() {
				t.Errorf("want a Spearman of %v, and 85%% of the arcs", set.leastScale)
			}
		})
	}
}

// Strays make the first guess at the dimension far too low, so the scale must rest on the layout's.
func TestRealImagesWithStrays(t *testing.T) {
	skipWhenShort(t)
	pixels, _, err := dataset.USPS(dataset.DigitCount)
	testkit.Check(t, err)
	for _, c := range []struct {
		k                 int
		share, leastScale float64
	}{{15, 0.05, 0.98}, {15, 0.2, 0.95}, {8, 0.2, 0.8}, {5, 0.03, 0.9}, {4, 0.01, 0.9}} {
		near := testkit.Must(graph.Nearest(t.Context(), pixels, c.k, nil))(t)
		clean := lists(near.Graph.Len(), func(v int) []int { return near.Graph.AppendOut(nil, v) })
		m := recoverLists(t, synth.Rewire(clean, c.share, 2), nil)
		scale := rankstat.Spearman(m.Scale(), near.Radii)
		t.Logf("lists of %d, %.0f%% rewired: %d axes, Spearman %.3f; %v", c.k, 100*c.share, m.Coords().RawMatrix().Cols, scale, m.Fit())
		if scale < c.leastScale {
			t.Errorf("want a Spearman of %v", c.leastScale)
		}
	}
}

// TestRealDensityTracksPopularity logs the table in docs/recovery.md.
func TestRealDensityTracksPopularity(t *testing.T) {
	skipWhenShort(t)
	for name, c := range map[string]*dataset.Catalogue{"YouTube": testkit.Must(dataset.YouTube(false))(t), "DVDs": testkit.Must(dataset.AmazonDVDs())(t)} {
		g := withoutOrder(t, testkit.Must(graph.FromRanked(c.Lists))(t))
		m, inDegree := testkit.Must(latentgraph.Recover(t.Context(), g, nil))(t), make([]float64, g.Len())
		for v := range g.Len() {
			for _, u := range g.AppendOut(nil, v) {
				inDegree[u]++
			}
		}
		withPopularity := func(values []float64) float64 {
			var known []float64
			for v, popularity := range c.Popularity {
				if !math.IsNaN(popularity) {
					known = append(known, values[v])
				}
			}
			return rankstat.Spearman(known, slices.DeleteFunc(slices.Clone(c.Popularity), math.IsNaN))
		}
		density, degree := withPopularity(m.LogDensity()), withPopularity(inDegree)
		t.Logf("%s: density %.3f, in-degree %.3f, %d axes; %v", name, density, degree, m.Coords().RawMatrix().Cols, m.Fit())
		if density < degree || m.Fit().Components != len(testkit.Must(graph.WeakComponents(g))(t).Sizes) {
			t.Errorf("%s: want density ahead of in-degree, and every component counted", name)
		}
	}
}

// So few arcs are held out of this graph that no single step in the axes is a clear gain.
func TestRealShortListsGetManyAxes(t *testing.T) {
	skipWhenShort(t)
	g := withoutOrder(t, testkit.Must(graph.FromRanked(testkit.Must(dataset.YouTube(false))(t).Lists))(t))
	m := testkit.Must(latentgraph.Recover(t.Context(), g, &latentgraph.Options{Seed: 1}))(t)
	if axes := m.Coords().RawMatrix().Cols; axes < 16 {
		t.Errorf("got %d axes and %v", axes, m.Fit())
	}
}

// Many true arcs of these short lists have no support, and some are all that holds a cluster to the rest.
func TestRealCatalogueStaysWhole(t *testing.T) {
	g, _, err := graph.ReadFile(testkit.Data(t, "amazon-dvd/arcs.csv"), nil)
	testkit.Check(t, err)
	trusted := testkit.Must(estimate.Trusted(t.Context(), g, nil))(t)
	if got, want := testkit.Must(graph.WeakComponents(trusted))(t).Sizes, testkit.Must(graph.WeakComponents(g))(t).Sizes; !slices.Equal(got, want) {
		t.Errorf("got %d components, want %d", len(got), len(want))
	}
}

// No layout meets most of these arcs, so a refinement that went on would move every vertex.
func TestRealPoorFitStaysInPlace(t *testing.T) {
	skipWhenShort(t)
	g, _, err := graph.ReadFile(testkit.Data(t, "word-association/arcs.csv"), nil)
	testkit.Check(t, err)
	first := testkit.Must(latentgraph.Recover(t.Context(), g, nil))(t)
	again := testkit.Must(latentgraph.Recover(t.Context(), g, &latentgraph.Options{Start: first}))(t)
	var moves mat.Dense
	moves.Sub(again.Coords(), first.Coords())
	if moved := mat.Norm(&moves, 2) / mat.Norm(first.Coords(), 2); moved > 0.01 {
		t.Errorf("the layout moved by %.3f of its size", moved)
	}
}
