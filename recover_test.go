package latentgraph_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph"
	"github.com/latentgraph/latentgraph/estimate"
	"github.com/latentgraph/latentgraph/geodesic"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/mds"
)

func lists(n int, out func(v int) []int) [][]int {
	all := make([][]int, n)
	for v := range all {
		all[v] = out(v)
	}
	return all
}

func recoverLists(t *testing.T, out [][]int, opt *latentgraph.Options) *latentgraph.Model {
	t.Helper()
	return testkit.Must(latentgraph.Recover(t.Context(), testkit.Must(graph.FromLists(out))(t), opt))(t)
}

func TestPlainIsThePapersPipeline(t *testing.T) {
	s := knnScene(t, synth.Mixture(400, 2, 1), 20)
	first := testkit.Must(estimate.FromGraph(t.Context(), s.g, 2, &estimate.Options{Plain: true}))(t)
	dist := testkit.Must(testkit.Must(geodesic.New(s.g, first.Scale))(t).AllPairs(t.Context(), nil))(t)
	layout := testkit.Must(mds.Classical(t.Context(), dist, 2, nil))(t)

	m := s.recover(t, latentgraph.Options{Plain: true})
	testkit.Near(t, "scale", m.Scale(), first.Scale, 0)
	testkit.Near(t, "log density", m.LogDensity(), first.LogDensity, 1e-12)
	testkit.Near(t, "coordinates", m.Coords().RawMatrix().Data, layout.Coords.RawMatrix().Data, 1e-6)
}

func TestDefaultsFindTheDimension(t *testing.T) {
	for dim := 1; dim <= 3; dim++ {
		m := testkit.Must(latentgraph.Recover(t.Context(), knnScene(t, synth.Gaussian(1500, dim, 2), 24).g, nil))(t)
		if _, axes := m.Coords().Dims(); axes != dim || !m.Fit().Good() || !m.Fit().RefinedScale || m.Fit().Symmetric {
			t.Errorf("dimension %d gave %.2f, %d axes and %+v", dim, m.Dim(), axes, m.Fit())
		}
	}
}

func TestFewerAxesAreTheLeadingOnes(t *testing.T) {
	g := knnScene(t, synth.Mixture(600, 3, 3), 16).g
	full := testkit.Must(latentgraph.Recover(t.Context(), g, &latentgraph.Options{Dim: 3}))(t)
	flat := testkit.Must(latentgraph.Recover(t.Context(), g, &latentgraph.Options{Dim: 3, Axes: 2}))(t)
	if !mat.Equal(flat.Coords(), full.Coords().Slice(0, 600, 0, 2)) || flat.Fit().Arcs >= full.Fit().Arcs || flat.Fit().Spectrum >= full.Fit().Spectrum {
		t.Errorf("two axes gave %v, and three %v", flat.Fit(), full.Fit())
	}
}

func TestFitTellsGeometryFromNoise(t *testing.T) {
	rng := synth.Rand(4)
	for _, degree := range []int{3, 16} {
		random := lists(1000, func(int) []int { return rng.Perm(1000)[:degree] })
		for _, opt := range []*latentgraph.Options{nil, {Dim: 2}} {
			if fit := recoverLists(t, random, opt).Fit(); fit.Good() || fit.RefinedCoords || !strings.HasPrefix(fit.String(), "poor") {
				t.Errorf("a random digraph of degree %d gave %v", degree, fit)
			}
		}
	}
	symmetric := testkit.Must(graph.Radius(t.Context(), synth.Cube(800, 2, 4), 0.09, nil))(t)
	m := testkit.Must(latentgraph.Recover(t.Context(), symmetric, nil))(t)
	if fit := m.Fit(); !fit.Symmetric || !fit.Good() || !strings.Contains(fit.String(), "symmetric") {
		t.Errorf("a fixed radius gave %v", fit)
	}
	testkit.Near(t, "scale", m.Scale(), slices.Repeat([]float64{1}, 800), 1e-6)
}

func TestLongPathTakesLinearMemory(t *testing.T) {
	skipWhenShort(t)
	const n = 100_000
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	m := recoverLists(t, lists(n, func(v int) []int { return []int{max(v-1, 0), min(v+1, n-1)} }), nil)
	runtime.ReadMemStats(&after)
	if bytes := (after.TotalAlloc - before.TotalAlloc) / n; bytes > 4000 {
		t.Errorf("allocated %d bytes a vertex", bytes)
	}
	line := mat.Col(nil, 0, m.Coords())
	for v := 1; v < n; v++ {
		if step := math.Abs(line[v] - line[v-1]); math.Abs(step-1) > 1e-3 {
			t.Fatalf("vertices %d and %d are %v apart", v-1, v, step)
		}
	}
}

func TestAwkwardGraphsGiveFiniteValues(t *testing.T) {
	copies := knnScene(t, synth.Points(400, 2, 5, func(rng *rand.Rand, x []float64) { x[0], x[1] = float64(rng.IntN(7)), float64(rng.IntN(7)) }), 12).g
	for name, out := range map[string][][]int{
		"one vertex":   {{}},
		"one loop":     {{0}},
		"no arcs":      {{}, {}, {}},
		"one arc":      {{1}, {}},
		"star":         lists(300, func(int) []int { return []int{0} }),
		"complete":     lists(50, func(int) []int { return synth.Rand(1).Perm(50) }),
		"one-way path": lists(3000, func(v int) []int { return []int{min(v+1, 2999)} }),
		"one-way band": lists(1200, func(v int) []int { return []int{min(v+1, 1199), min(v+2, 1199), min(v+3, 1199), min(v+4, 1199)} }),
		"ring":         lists(200, func(v int) []int { return []int{(v + 1) % 200, (v + 2) % 200, (v + 198) % 200, (v + 199) % 200} }),
		"tree":         lists(1023, func(v int) []int { return []int{v / 2} }),
		"pairs":        lists(2000, func(v int) []int { return []int{v ^ 1} }),
		"copies":       lists(400, func(v int) []int { return copies.AppendOut(nil, v) }),
	} {
		t.Run(name, func(t *testing.T) {
			for _, opt := range []*latentgraph.Options{nil, {Plain: true}, {Dim: 2}, {Dim: 0.1, Axes: 4}, {Dim: 500, Axes: 2}} {
				m := recoverLists(t, out, opt)
				p := testkit.Must(m.Place([]int{0, len(out) / 2, len(out) - 1}))(t)
				requireFinite(t, slices.Concat(everything(m), p.Coords, []float64{p.Scale, p.LogDensity}))
			}
		})
	}
}

func TestComponentsAreRecoveredAloneAndLieApart(t *testing.T) {
	var all [][]int
	var starts []int
	for c, size := range []int{300, 5, 500, 60} {
		g, start := knnScene(t, synth.Gaussian(size, 2, uint64(c)), min(12, size-1)).g, len(all)
		starts = append(starts, start)
		for v := range size {
			out := g.AppendOut(nil, v)
			for i := range out {
				out[i] += start
			}
			all = append(all, out)
		}
	}
	starts = append(starts, len(all))
	opt := &latentgraph.Options{Dim: 2}
	m := recoverLists(t, all, opt)
	alone := recoverLists(t, all[:300], opt).LogDensity()
	floats.AddConst(math.Log(300/float64(len(all))), alone) // The component holds that share of the whole.
	testkit.Near(t, "log density", m.LogDensity()[:300], alone, 1e-9)
	if d := testkit.Must(m.Distance(0, 300))(t); !math.IsInf(d, 1) {
		t.Errorf("components are %v apart", d)
	}
	x, y, component := mat.Col(nil, 0, m.Coords()), mat.Col(nil, 1, m.Coords()), m.Component()
	for c := range 4 {
		within := func(axis []float64, v int) bool {
			own := axis[starts[c]:starts[c+1]]
			return slices.Min(own) <= axis[v] && axis[v] <= slices.Max(own)
		}
		for v := range all {
			if (within(x, v) && within(y, v)) != (component[v] == c) {
				t.Fatalf("vertex %d of component %d is on the wrong side of the box of %d", v, component[v], c)
			}
		}
	}
}

func TestWorkersWeightsAndLoopsChangeNoBit(t *testing.T) {
	g := knnScene(t, synth.Mixture(1500, 2, 6), 10).g
	want := everything(testkit.Must(latentgraph.Recover(t.Context(), g, &latentgraph.Options{Workers: 1}))(t))
	var from, to []int
	var weights []float64
	for v := range g.Len() {
		for _, u := range g.AppendOut([]int{v}, v) {
			from, to, weights = append(from, v), append(to, u), append(weights, float64(1+u))
		}
	}
	g = testkit.Must(graph.FromEdges(g.Len(), from, to, weights))(t)
	testkit.Near(t, "model", everything(testkit.Must(latentgraph.Recover(t.Context(), g, &latentgraph.Options{Workers: 8}))(t)), want, 0)
}

func TestRenumberingPermutesTheModel(t *testing.T) {
	g, order := knnScene(t, synth.Mixture(700, 2, 7), 16).g, synth.Rand(7).Perm(700)
	m := testkit.Must(latentgraph.Recover(t.Context(), g, nil))(t)
	shuffled := testkit.Must(latentgraph.Recover(t.Context(), testkit.Must(graph.Subgraph(g, order))(t), nil))(t)
	// Samples follow the numbering, so the two agree only well within their error.
	fit := testkit.Must(mds.Procrustes(rows(m.Coords(), order), shuffled.Coords(), nil))(t)
	if fit.Residual > 0.005 {
		t.Errorf("the layouts differ by %v", fit.Residual)
	}
}

func TestRecoverRejectsBadInput(t *testing.T) {
	g := testkit.Must(graph.FromLists([][]int{{1}, {0}}))(t)
	for name, c := range map[string]struct {
		g    graph.Graph
		opt  latentgraph.Options
		want error
	}{
		"nil graph":     {nil, latentgraph.Options{}, latentgraph.ErrInvalid},
		"nil CSR":       {(*graph.CSR)(nil), latentgraph.Options{}, latentgraph.ErrInvalid},
		"empty graph":   {&graph.CSR{}, latentgraph.Options{}, latentgraph.ErrInvalid},
		"NaN Dim":       {g, latentgraph.Options{Dim: math.NaN()}, latentgraph.ErrInvalid},
		"infinite Dim":  {g, latentgraph.Options{Dim: math.Inf(1)}, latentgraph.ErrInvalid},
		"negative Dim":  {g, latentgraph.Options{Dim: -1}, latentgraph.ErrInvalid},
		"negative Axes": {g, latentgraph.Options{Axes: -1}, latentgraph.ErrInvalid},
		"huge Axes":     {g, latentgraph.Options{Axes: math.MaxInt}, latentgraph.ErrTooLarge},
	} {
		if _, err := latentgraph.Recover(t.Context(), c.g, &c.opt); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestEveryStageReportsProgressAndStops(t *testing.T) {
	g := knnScene(t, synth.Mixture(1200, 2, 8), 10).g
	reached := map[string]float64{}
	testkit.Must(latentgraph.Recover(t.Context(), g, &latentgraph.Options{Progress: func(stage string, fraction float64) {
		if fraction < reached[stage] {
			t.Errorf("%s fell from %v to %v", stage, reached[stage], fraction)
		}
		reached[stage] = fraction
	}}))(t)
	if reached["refinement"] != 1 || reached["layout"] != 1 {
		t.Fatalf("stages reached %v", reached)
	}
	goroutines := runtime.NumGoroutine()
	for stop := range reached {
		ctx, cancel := context.WithCancel(t.Context())
		_, err := latentgraph.Recover(ctx, g, &latentgraph.Options{Workers: 4, Progress: func(stage string, fraction float64) {
			if stage == stop && fraction > 0 {
				cancel()
			}
		}})
		if cancel(); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled in %s: got %v", stop, err)
		}
	}
	for wait := 0; runtime.NumGoroutine() > goroutines; wait++ {
		if time.Sleep(10 * time.Millisecond); wait == 500 {
			t.Fatal("goroutines are left")
		}
	}
}

func TestAmazonDVDs(t *testing.T) {
	skipWhenShort(t)
	g, _, err := graph.ReadFile(testkit.Data(t, "amazon-dvd/arcs.csv"), nil)
	if err != nil {
		t.Fatal(err)
	}
	m := testkit.Must(latentgraph.Recover(t.Context(), g, &latentgraph.Options{Dim: 10}))(t)
	requireFinite(t, everything(m))
	renumbered, vertices, err := graph.Canonical(t.Context(), g, nil)
	testkit.Check(t, err)
	merged, _, err := estimate.MergeCopies(t.Context(), renumbered, nil)
	testkit.Check(t, err)
	strays := m.StrayArcs()
	trusted := lists(merged.Len(), func(i int) []int {
		return slices.DeleteFunc(merged.AppendOut(nil, i), func(j int) bool { return strays.Weight(vertices[i], vertices[j]) > 0 })
	})
	walk := testkit.Must(estimate.Density(t.Context(), testkit.Must(graph.FromLists(trusted))(t), 10, nil))(t)
	for _, i := range testkit.Must(graph.WeakComponents(renumbered))(t).Largest() {
		if 2*strays.OutDegree(vertices[i]) > renumbered.OutDegree(i) {
			continue // A vertex that has lost most of its list takes the scale of those that list it.
		}
		if got := testkit.Must(m.Vertex(vertices[i]))(t).Scale; math.Abs(got-walk.Scale[i]) > 1e-9 {
			t.Fatalf("five arcs a vertex cannot fix a radius in ten axes, yet that of vertex %d went from %v to %v", vertices[i], walk.Scale[i], got)
		}
	}
}
