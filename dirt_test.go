package latentgraph_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/latentgraph/latentgraph"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/rankstat"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/mds"
)

// coordsError returns the Procrustes error of a model, which must have found the true number of axes.
func coordsError(t *testing.T, truth *mat.Dense, m *latentgraph.Model) float64 {
	t.Helper()
	dim := float64(truth.RawMatrix().Cols)
	if axes := m.Coords().RawMatrix().Cols; float64(axes) != dim || math.Abs(m.Dim()-dim) > 0.15*dim {
		t.Fatalf("got the dimension %.2f and %d axes, want %v; %v", m.Dim(), axes, dim, m.Fit())
	}
	return testkit.Must(mds.Procrustes(truth, m.Coords(), nil))(t).Residual
}

// TestAccuracyWithDirtAndRanks logs the table in docs/recovery.md.
func TestAccuracyWithDirtAndRanks(t *testing.T) {
	skipWhenShort(t)
	const n, k = 6000, 16
	clouds := []func(n, dim int, seed uint64) *mat.Dense{synth.Mixture, synth.Cube, synth.Gaussian}
	for dim := 2; dim <= 3; dim++ {
		errs := map[string][]float64{}
		for draw := range cmp.Or(*draws, 1) {
			seed := uint64(500 + draw)
			points := clouds[draw%len(clouds)](n, dim, seed)
			long := rankedLists(t, points, 2*k)
			clean := synth.Miss(long, 0, k, seed)
			for name, out := range map[string][][]int{
				"clean": clean, "1% rewired": synth.Rewire(clean, 0.01, seed), "5% rewired": synth.Rewire(clean, 0.05, seed),
				"20% rewired": synth.Rewire(clean, 0.2, seed), "hubs": synth.Promote(clean, 0.3, 5, seed), "junk": synth.Junk(clean, 0.02, seed),
				"missed": synth.Miss(clean, 0.3, k, seed), "missed and refilled": synth.Miss(long, 0.3, k, seed),
			} {
				errs[name] = append(errs[name], coordsError(t, points, recoverLists(t, out, nil)))
			}
			ranked := testkit.Must(latentgraph.Recover(t.Context(), testkit.Must(graph.FromRanked(clean))(t), nil))(t)
			errs["ranked"] = append(errs["ranked"], coordsError(t, points, ranked))
		}
		clean := stat.Mean(errs["clean"], nil)
		for name, most := range map[string]float64{
			"clean": 0.03, "1% rewired": 1.5 * clean, "5% rewired": 0.04, "20% rewired": 0.06, "hubs": 0.03, "junk": 0.03,
			"missed": 0.05, "missed and refilled": 0.05, "ranked": clean / 2,
		} {
			mean := stat.Mean(errs[name], nil)
			t.Logf("d = %d, %s: mean %.4f, worst %.4f", dim, name, mean, slices.Max(errs[name]))
			if mean > most {
				t.Errorf("d = %d, %s: the error is %.4f, want at most %.4f", dim, name, mean, most)
			}
		}
	}
}

// In these graphs many true arcs have no neighbour in common, and the layout tears without them.
func TestShortListsAreNotTakenForStrays(t *testing.T) {
	skipWhenShort(t)
	plane, space := synth.Cube(3000, 2, 61), synth.Cube(3000, 3, 62)
	for _, c := range []struct {
		name   string
		points *mat.Dense
		graph  *graph.CSR
	}{
		{"5 nearest in the plane", plane, testkit.Must(graph.KNN(t.Context(), plane, 5, nil))(t)},
		{"5 nearest in space", space, testkit.Must(graph.KNN(t.Context(), space, 5, nil))(t)},
		{"a radius that holds 9", plane, testkit.Must(graph.Radius(t.Context(), plane, math.Sqrt(9/(3000*math.Pi)), nil))(t)},
	} {
		m := testkit.Must(latentgraph.Recover(t.Context(), c.graph, nil))(t)
		largest := testkit.Must(graph.WeakComponents(c.graph))(t).Largest()
		residual := testkit.Must(mds.Procrustes(rows(c.points, largest), rows(m.Coords(), largest), nil))(t).Residual
		if residual > 0.1 || m.Fit().Strays > 15 {
			t.Errorf("%s: the error is %.3f; %v", c.name, residual, m.Fit())
		}
		if scale := m.Scale(); m.Fit().Symmetric && slices.ContainsFunc(largest, func(v int) bool { return scale[v] != scale[largest[0]] }) {
			t.Errorf("%s: the scale is not constant", c.name)
		}
	}
}

// TestAccuracyWithShortDirtyLists logs the table in docs/recovery.md.
func TestAccuracyWithShortDirtyLists(t *testing.T) {
	skipWhenShort(t)
	for _, c := range []struct {
		dim, k int
		share  float64
	}{{2, 6, 0.01}, {2, 6, 0.05}, {3, 5, 0.01}, {3, 5, 0.05}} {
		var errs []float64
		for draw := range cmp.Or(*draws, 2) {
			seed := uint64(800 + draw)
			points := synth.Cube(3000, c.dim, seed)
			clean := rankedLists(t, points, c.k)
			// Nothing shows where a piece lies that only strays join to the rest.
			largest := testkit.Must(graph.WeakComponents(testkit.Must(graph.FromLists(clean))(t)))(t).Largest()
			coords := recoverLists(t, synth.Rewire(clean, c.share, seed), nil).Coords()
			errs = append(errs, testkit.Must(mds.Procrustes(rows(points, largest), rows(coords, largest), nil))(t).Residual)
		}
		mean := stat.Mean(errs, nil)
		t.Logf("%+v: mean %.3f, worst %.3f", c, mean, slices.Max(errs))
		if mean > 0.15 {
			t.Errorf("%+v: the error is %.3f", c, mean)
		}
	}
}

// If one arc of a junk list were trusted, the walk would carry density along it from afar.
func TestJunkListsBendNoLayout(t *testing.T) {
	skipWhenShort(t)
	const seed = 7300
	points := synth.Mixture(6000, 2, seed)
	junk := synth.Junk(rankedLists(t, points, 16), 0.02, seed)
	if e := coordsError(t, points, recoverLists(t, junk, nil)); e > 0.03 {
		t.Errorf("the error is %.4f", e)
	}
}

func TestPromotedItemsMayFillMostOfAList(t *testing.T) {
	points := synth.Cube(3000, 2, 31)
	clean := rankedLists(t, points, 15)
	for _, c := range []struct {
		chance float64
		hubs   int
	}{{1, 10}, {0.3, 20}} {
		if e := coordsError(t, points, recoverLists(t, synth.Promote(clean, c.chance, c.hubs, 1), nil)); e > 0.05 {
			t.Errorf("%+v: the error is %.4f", c, e)
		}
	}
}

func TestNoiseEarnsNoAxes(t *testing.T) {
	sparse := knnScene(t, synth.Mixture(3000, 2, 0), 100).thinned(t, func(float64) float64 { return 0.1 })
	if m := testkit.Must(latentgraph.Recover(t.Context(), sparse.g, nil))(t); m.Coords().RawMatrix().Cols != 2 {
		t.Errorf("got %d axes and %v", m.Coords().RawMatrix().Cols, m.Fit())
	}
}

// Each first guess is too low, or is dropped, and the search must come back to the right number.
func TestTheSearchEndsAtTheTrueAxes(t *testing.T) {
	skipWhenShort(t)
	slab := synth.Cube(3000, 3, 63)
	for v := range 3000 {
		slab.Set(v, 0, 0.15*slab.At(v, 0))
	}
	for name, c := range map[string]struct {
		points *mat.Dense
		k      int
	}{"a thin slab": {slab, 12}, "5 dimensions": {synth.Cube(1000, 5, 64), 15}, "7 dimensions": {synth.Cube(3000, 7, 65), 15}} {
		t.Run(name, func(t *testing.T) {
			coords := recoverLists(t, rankedLists(t, c.points, c.k), nil).Coords()
			if got, want := coords.RawMatrix().Cols, c.points.RawMatrix().Cols; got != want {
				t.Fatalf("got %d axes, want %d", got, want)
			}
			if e := testkit.Must(mds.Procrustes(c.points, coords, nil))(t).Residual; e > 0.1 {
				t.Errorf("the error is %.3f", e)
			}
		})
	}
}

// A rough layout in many axes would remember the held-out arcs if it saw them, and no refinement could match its score.
func TestManyAxesAreRefined(t *testing.T) {
	skipWhenShort(t)
	points := synth.Cube(3000, 10, 67)
	long := rankedLists(t, points, 30)
	found := func(opt *latentgraph.Options) (count int) {
		for v, list := range rankedLists(t, recoverLists(t, synth.Miss(long, 0, 8, 1), opt).Coords(), 30) {
			count += len(slices.DeleteFunc(list, func(u int) bool { return !slices.Contains(long[v], u) }))
		}
		return count
	}
	if refined, rough := found(nil), found(&latentgraph.Options{NoRefine: true, Axes: 16}); float64(refined) < 1.1*float64(rough) {
		t.Errorf("the layout keeps %d of the true neighbours, and a rough one %d", refined, rough)
	}
}

// The rough layout of a strip is flipped in places, and one from patches is bent.
func TestAStripComesOutStraight(t *testing.T) {
	skipWhenShort(t)
	points := synth.Points(5000, 2, 77, func(rng *rand.Rand, x []float64) { x[0], x[1] = 20*rng.Float64(), rng.Float64() })
	if e := coordsError(t, points, recoverLists(t, rankedLists(t, points, 16), nil)); e > 0.05 {
		t.Errorf("the error is %.3f", e)
	}
}

func TestRanksRefineACurvedSpace(t *testing.T) {
	points := synth.Sphere(1000, -1, 66)
	m := testkit.Must(latentgraph.Recover(t.Context(), testkit.Must(graph.FromRanked(rankedLists(t, points, 15)))(t), nil))(t)
	if e := testkit.Must(mds.Procrustes(points, m.Coords(), nil))(t).Residual; e > 0.03 {
		t.Errorf("the error is %.3f; %v", e, m.Fit())
	}
}

func TestStrayArcsAreTheLongOnes(t *testing.T) {
	points := synth.Cube(1500, 2, 21)
	clean := rankedLists(t, points, 12)
	dirty := synth.Junk(synth.Promote(synth.Rewire(clean, 0.02, 1), 0.3, 2, 2), 0.01, 3)
	// This vertex is a hub and has a junk list too, so nothing shows where it lies.
	const promotedJunk = 430
	dirty[7] = synth.Rand(4).Perm(1500)
	for _, opt := range []*latentgraph.Options{nil, {NoRefine: true}} {
		m := recoverLists(t, dirty, opt)
		strays, density := m.StrayArcs(), m.LogDensity()
		for v, list := range dirty {
			length := func(u int) float64 { return floats.Distance(points.RawRowView(v), points.RawRowView(u), 2) }
			for _, u := range list {
				radii, aside := length(u)/length(clean[v][11]), strays.Weight(v, u) > 0
				if u == promotedJunk {
					continue
				}
				if radii > 4 && !aside || radii <= 1 && aside && opt == nil && slices.Equal(list[:3], clean[v][:3]) {
					t.Errorf("options %+v: arc %d→%d is %.1f radii long, and set aside: %v", opt, v, u, radii, aside)
				}
			}
			if v != 7 && math.Abs(density[v]-median(density)) > 2.5 {
				t.Errorf("vertex %d of a uniform square has the log density %.1f, and the median is %.1f", v, density[v], median(density))
			}
		}
		if m.Fit().Strays != strays.NumArcs() {
			t.Errorf("%v, with %d in the list", m.Fit(), strays.NumArcs())
		}
	}
	if plain := recoverLists(t, dirty, &latentgraph.Options{Plain: true}); plain.StrayArcs().NumArcs() > 0 {
		t.Error("the paper's pipeline set arcs aside")
	}
}

func TestClustersJoinedOnlyByStraysLieApart(t *testing.T) {
	points := synth.Clusters(1500, 2, 2, 100, 22)
	m := recoverLists(t, synth.Rewire(rankedLists(t, points, 12), 0.01, 1), nil)
	var sides [2][]int
	for v := range m.Len() {
		side := int(math.Round(points.At(v, 0) / 100))
		sides[side] = append(sides[side], v)
	}
	for _, side := range sides {
		if e := testkit.Must(mds.Procrustes(rows(points, side), rows(m.Coords(), side), nil))(t).Residual; e > 0.08 {
			t.Errorf("a cluster has the error %v; %v", e, m.Fit())
		}
	}
	d, p := testkit.Must(m.Distance(sides[0][0], sides[1][0]))(t), testkit.Must(m.Place(sides[1][:1]))(t)
	if m.Fit().Components != 1 || math.IsInf(d, 1) || p.Component != 0 {
		t.Errorf("got %v, the distance %v and the placement %+v", m.Fit(), d, p)
	}
}

func TestOrderCountsOnlyWhereTheGraphBearsItOut(t *testing.T) {
	points := synth.Gaussian(600, 3, 23)
	out, rng := rankedLists(t, points, 15), synth.Rand(1)
	weigh := func(weight func(v, u int) float64) *latentgraph.Model {
		var from, to []int
		var weights []float64
		for v, list := range out {
			for _, u := range list {
				from, to, weights = append(from, v), append(to, u), append(weights, weight(v, u))
			}
		}
		return testkit.Must(latentgraph.Recover(t.Context(), testkit.Must(graph.FromEdges(len(out), from, to, weights))(t), nil))(t)
	}
	distance := func(v, u int) float64 { return floats.Distance(points.RawRowView(v), points.RawRowView(u), 2) }
	ranked, bare := testkit.Must(latentgraph.Recover(t.Context(), testkit.Must(graph.FromRanked(out))(t), nil))(t), recoverLists(t, out, nil)
	if !ranked.Fit().Ranked || bare.Fit().Ranked {
		t.Fatalf("ranked lists gave %v, and bare ones %v", ranked.Fit(), bare.Fit())
	}
	testkit.Near(t, "distances", everything(weigh(distance)), everything(ranked), 0)
	testkit.Near(t, "affinities", everything(weigh(func(v, u int) float64 { return math.Exp(-distance(v, u)) })), everything(ranked), 0)
	testkit.Near(t, "noise", everything(weigh(func(int, int) float64 { return 1 + rng.Float64() })), everything(bare), 0)
	for v, list := range out {
		nearest := testkit.Must(ranked.Nearest(v, 20))(t)
		for i, found := range nearest {
			if i < 10 && found.Vertex != list[i] || found.Distance < nearest[max(i-1, 0)].Distance || len(nearest) != 20 {
				t.Fatalf("vertex %d lists %v, but its nearest are %v", v, list, nearest)
			}
		}
	}
}

func TestSortedAndRepeatedData(t *testing.T) {
	t.Run("grid in row order", func(t *testing.T) {
		skipWhenShort(t)
		points := mat.NewDense(1600, 2, nil)
		for v := range 1600 {
			points.SetRow(v, []float64{float64(v % 40), float64(v / 40)})
		}
		row := mat.Col(nil, 1, points)
		for _, k := range []int{6, 10, 15, 16} {
			m := testkit.Must(latentgraph.Recover(t.Context(), knnScene(t, points, k).g, nil))(t)
			e, slope := coordsError(t, points, m), stat.Covariance(m.LogDensity(), row, nil)/stat.StdDev(row, nil)
			t.Logf("k = %d: error %.4f, and the log density rises by %.2f over a standard deviation of the rows", k, e, slope)
			if e > 0.3/float64(k) || math.Abs(slope) > 0.1 {
				t.Errorf("k = %d: the grid is distorted, or its density is not flat", k)
			}
		}
	})
	t.Run("lattice", func(t *testing.T) {
		points := mat.NewDense(2500, 2, nil)
		for v := range 2500 {
			points.SetRow(v, []float64{float64(v % 50), float64(v / 50)})
		}
		m := testkit.Must(latentgraph.Recover(t.Context(), testkit.Must(graph.Radius(t.Context(), points, 1.1, nil))(t), nil))(t)
		if e := coordsError(t, points, m); e > 0.015 {
			t.Errorf("the error is %v; %v", e, m.Fit())
		}
	})
	t.Run("rounded to a tenth", func(t *testing.T) {
		skipWhenShort(t)
		points := synth.Gaussian(3000, 2, 26)
		points.Apply(func(_, _ int, x float64) float64 { return math.Round(10*x) / 10 }, points)
		m := testkit.Must(latentgraph.Recover(t.Context(), knnScene(t, points, 10).g, nil))(t)
		if e := coordsError(t, points, m); e > 0.1 {
			t.Errorf("the error is %v; %v", e, m.Fit())
		}
	})
	t.Run("binary rows", func(t *testing.T) {
		points := synth.Points(900, 300, 24, func(rng *rand.Rand, x []float64) {
			for _, i := range rng.Perm(300)[:4] {
				x[i] = 1
			}
		})
		m, numbers := testkit.Must(latentgraph.Recover(t.Context(), knnScene(t, points, 30).g, &latentgraph.Options{NoRefine: true}))(t), make([]float64, 900)
		if r := rankstat.Spearman(m.LogDensity(), floats.Span(numbers, 0, 1)); math.Abs(r) > 0.12 {
			t.Errorf("density correlates %v with the row number", r)
		}
	})
	t.Run("200 copies", func(t *testing.T) {
		points := synth.Cube(1200, 2, 25)
		for v := 1000; v < 1200; v++ {
			points.SetRow(v, points.RawRowView(0))
		}
		m := testkit.Must(latentgraph.Recover(t.Context(), knnScene(t, points, 15).g, nil))(t)
		e, density := coordsError(t, points, m), m.LogDensity()
		t.Logf("error %.4f", e)
		if e > 0.03 || density[1100] != slices.Max(density) || !m.Fit().Good() {
			t.Errorf("the error is %v, and a copy has the log density %v of at most %v; %v", e, density[1100], slices.Max(density), m.Fit())
		}
	})
}

func TestFragments(t *testing.T) {
	var all [][]int
	for c := range 100 {
		for _, list := range rankedLists(t, synth.Gaussian(60, 2, uint64(c)), 10) {
			for i := range list {
				list[i] += 60 * c
			}
			all = append(all, list)
		}
	}
	m := recoverLists(t, all, nil)
	if math.Abs(m.Dim()-2) > 0.3 || m.Fit().Components != 100 || !strings.Contains(m.Fit().String(), "100 components") {
		t.Errorf("got the dimension %v and %v", m.Dim(), m.Fit())
	}
	density := recoverLists(t, [][]int{{1, 2}, {0, 2}, {1, 3}, {2, 4}, {3, 5}, {3, 4}, {}}, nil).LogDensity()
	if floats.MinIdx(density) != 6 {
		t.Errorf("the lone vertex is not the least dense: %v", density)
	}
}

func TestADimensionBeyondReachIsALowerBound(t *testing.T) {
	ball := synth.Points(2048, 50, 26, func(rng *rand.Rand, x []float64) {
		for i := range x {
			x[i] = rng.NormFloat64()
		}
		floats.Scale(math.Pow(rng.Float64(), 1.0/50)/floats.Norm(x, 2), x)
	})
	m := testkit.Must(latentgraph.Recover(t.Context(), knnScene(t, ball, 15).g, &latentgraph.Options{NoRefine: testing.Short()}))(t)
	if !m.Fit().DimIsLowerBound || !strings.Contains(m.Fit().String(), "lower bound") {
		t.Errorf("got the dimension %v and %v", m.Dim(), m.Fit())
	}
}

func TestAHubMakesNoGoodFit(t *testing.T) {
	const n = 3000
	rng := synth.Rand(27)
	for _, hub := range []int{0, 1} {
		for name, list := range map[string]func() []int{
			"random":       func() []int { return []int{rng.IntN(n), rng.IntN(n), rng.IntN(n), rng.IntN(n), rng.IntN(n)} },
			"star":         func() []int { return []int{hub} },
			"outward star": func() []int { return nil },
		} {
			out := lists(n, func(int) []int { return list() })
			out[hub] = rng.Perm(n)
			if fit := recoverLists(t, out, nil).Fit(); fit.Good() || fit.Cause == latentgraph.NoCause || !strings.HasSuffix(fit.String(), fmt.Sprint(fit.Cause)) {
				t.Errorf("%s with the hub %d: %v", name, hub, fit)
			}
		}
	}
}

// Arcs go by popularity alone. The hubs' own lists are easy to predict, and must not pass for geometry.
func TestPopularityIsNoGeometry(t *testing.T) {
	const n = 4000
	for seed := range uint64(4) {
		rng := synth.Rand(seed)
		model := graph.BlockModel{Block: make([]int, n), Activity: make([]float64, n), Probability: mat.NewDense(1, 1, []float64{10.0 / n}), Directed: true}
		for v := range n {
			model.Activity[v] = 0.5 / math.Sqrt(1-rng.Float64())
		}
		g := testkit.Must(model.Sample(t.Context(), &graph.Options{Seed: seed}))(t)
		if fit := testkit.Must(latentgraph.Recover(t.Context(), g, nil))(t).Fit(); fit.Cause != latentgraph.NotGeometric {
			t.Errorf("seed %d: %v", seed, fit)
		}
	}
}

func TestNumberingChangesNoVerdict(t *testing.T) {
	skipWhenShort(t)
	g := knnScene(t, synth.Mixture(1500, 9, 28), 10).g
	m, order := testkit.Must(latentgraph.Recover(t.Context(), g, nil))(t), synth.Rand(1).Perm(1500)
	shuffled := testkit.Must(latentgraph.Recover(t.Context(), testkit.Must(graph.Subgraph(g, order))(t), nil))(t)
	if m.Fit() != shuffled.Fit() || !mat.Equal(rows(m.Coords(), order), shuffled.Coords()) {
		t.Errorf("got %v, and when renumbered %v", m.Fit(), shuffled.Fit())
	}
}
