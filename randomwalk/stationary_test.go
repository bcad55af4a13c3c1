package randomwalk_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/randomwalk"
)

func fromLists(tb testing.TB, lists [][]int) *graph.CSR {
	tb.Helper()
	return testkit.Must(graph.FromLists(lists))(tb)
}

func solve(tb testing.TB, g graph.Graph, opt *randomwalk.Options) *randomwalk.Result {
	tb.Helper()
	return testkit.Must(randomwalk.Stationary(tb.Context(), g, opt))(tb)
}

func TestClosedForms(t *testing.T) {
	for name, c := range map[string]struct {
		lists [][]int
		opt   *randomwalk.Options
		want  []float64
	}{
		"chord":            {[][]int{{1, 2}, {2}, {0}}, nil, []float64{0.4, 0.2, 0.4}},
		"periodic":         {[][]int{{1}, {0, 2}, {1}}, nil, []float64{0.25, 0.5, 0.25}},
		"loop":             {[][]int{{1}, {0, 1}}, nil, []float64{1.0 / 3, 2.0 / 3}},
		"transient first":  {[][]int{{1}, {2}, {1}}, nil, []float64{0, 0.5, 0.5}},
		"transient cycle":  {[][]int{{1}, {0, 2}, {3}, {2}}, nil, []float64{0, 0, 0.5, 0.5}},
		"absorbing":        {[][]int{{1}, {0, 2}, {2}}, nil, []float64{0, 0, 1}},
		"one vertex":       {[][]int{{}}, nil, []float64{1}},
		"one loop":         {[][]int{{0}}, nil, []float64{1}},
		"backward":         {[][]int{{1}, {2}, {}}, &randomwalk.Options{Backward: 0.5}, []float64{1.0 / 6, 0.5, 1.0 / 3}},
		"teleport":         {[][]int{{1}, {}}, &randomwalk.Options{Teleport: 0.5}, []float64{0.4, 0.6}},
		"teleport always":  {[][]int{{1}, {1}}, &randomwalk.Options{Teleport: 1}, []float64{0.5, 0.5}},
		"teleport, no arc": {[][]int{{}}, &randomwalk.Options{Teleport: 0.1}, []float64{1}},
		"personalised": {
			[][]int{{1}, {2}, {1}}, &randomwalk.Options{Teleport: 0.5, TeleportTo: []float64{0, 7, 0}},
			[]float64{0, 2.0 / 3, 1.0 / 3},
		},
	} {
		got := solve(t, fromLists(t, c.lists), c.opt)
		testkit.Near(t, name, got.Pi, c.want, 1e-14)
		for v, share := range c.want {
			if (share == 0) != math.IsInf(got.LogPi[v], -1) || math.Abs(math.Exp(got.LogPi[v])-share) > 1e-14 {
				t.Errorf("%s: LogPi[%d] = %v, want the logarithm of %v", name, v, got.LogPi[v], share)
			}
		}
	}
}

func TestClosedClassesAreListed(t *testing.T) {
	g := fromLists(t, [][]int{{1}, {2}, {0}, {4}, {5}, {3}, {0, 3}})
	_, err := randomwalk.Stationary(t.Context(), g, nil)
	classes, ok := errors.AsType[*randomwalk.ClosedClassesError](err)
	if !ok || !errors.Is(err, randomwalk.ErrInvalid) || !reflect.DeepEqual(classes.Classes, [][]int{{0, 1, 2}, {3, 4, 5}}) {
		t.Fatalf("got %#v", err)
	}
}

func TestDeadEndIsNamed(t *testing.T) {
	_, err := randomwalk.Stationary(t.Context(), fromLists(t, [][]int{{1}, {2}, {}}), nil)
	end, ok := errors.AsType[*randomwalk.DeadEndError](err)
	if !ok || !errors.Is(err, randomwalk.ErrInvalid) || end.Vertex != 2 || !strings.Contains(fmt.Sprint(err), "vertex 2") {
		t.Fatalf("got %#v", err)
	}
}

func TestLargeReducibleGraphsFailBeforeIterating(t *testing.T) {
	const n = 3000
	var b builder
	b.expander(synth.Rand(1), 1, n/2)
	b.expander(synth.Rand(2), n/2, n)
	b.add(0, 1, 1)
	b.add(0, n-1, 1)
	_, err := randomwalk.Stationary(t.Context(), b.graph(t, n), &randomwalk.Options{MaxIterations: 1})
	if classes, ok := errors.AsType[*randomwalk.ClosedClassesError](err); !ok || len(classes.Classes) != 2 {
		t.Fatalf("got %v", err)
	}
}

func TestBadInput(t *testing.T) {
	cycle := fromLists(t, [][]int{{1}, {0}})
	faint := testkit.Must(graph.FromEdges(2, []int{0}, []int{1}, []float64{1e-320}))(t)
	for name, c := range map[string]struct {
		g   graph.Graph
		opt randomwalk.Options
	}{
		"nil":                 {},
		"typed nil":           {g: (*graph.CSR)(nil)},
		"empty":               {g: &graph.CSR{}},
		"two components":      {fromLists(t, [][]int{{1}, {0}, {3}, {2}}), randomwalk.Options{Backward: 0.1}},
		"isolated vertex":     {fromLists(t, [][]int{{1}, {0}, {}}), randomwalk.Options{Backward: 0.1}},
		"underflow":           {faint, randomwalk.Options{Backward: 0.1}},
		"NaN Backward":        {cycle, randomwalk.Options{Backward: math.NaN()}},
		"large Teleport":      {cycle, randomwalk.Options{Teleport: 1.5}},
		"negative Tolerance":  {cycle, randomwalk.Options{Tolerance: -1}},
		"negative iterations": {cycle, randomwalk.Options{MaxIterations: -1}},
		"short Start":         {cycle, randomwalk.Options{Start: []float64{1}}},
		"infinite Start":      {cycle, randomwalk.Options{Start: []float64{1, math.Inf(1)}}},
		"zero TeleportTo":     {cycle, randomwalk.Options{Teleport: 0.1, TeleportTo: []float64{0, 0}}},
		"TeleportTo alone":    {cycle, randomwalk.Options{TeleportTo: []float64{1, 1}}},
	} {
		if _, err := randomwalk.Stationary(t.Context(), c.g, &c.opt); !errors.Is(err, randomwalk.ErrInvalid) {
			t.Errorf("%s: got %v, want ErrInvalid", name, err)
		}
	}
}

func TestTooFewIterationsAreAnError(t *testing.T) {
	for _, name := range []string{"kNN d=3", "period 2"} {
		_, err := randomwalk.Stationary(t.Context(), hardChains[name](t, 2000, synth.Rand(1)), &randomwalk.Options{MaxIterations: 2})
		if !errors.Is(err, randomwalk.ErrNotConverged) {
			t.Errorf("%s: got %v, want ErrNotConverged", name, err)
		}
	}
}

func TestProgressAndCancellation(t *testing.T) {
	g := knnCore(t, synth.Mixture(3000, 3, 1), 10)
	var fractions []float64
	solve(t, g, &randomwalk.Options{Progress: func(_ string, fraction float64) { fractions = append(fractions, fraction) }})
	if len(fractions) < 5 || !slices.IsSorted(fractions) || fractions[len(fractions)-1] != 1 {
		t.Errorf("the fractions were %v", fractions)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := randomwalk.Stationary(ctx, g, &randomwalk.Options{Progress: func(_ string, fraction float64) {
		if fraction > 0.3 {
			cancel()
		}
	}})
	if _, again := randomwalk.Stationary(ctx, g, nil); !errors.Is(err, context.Canceled) || !errors.Is(again, context.Canceled) {
		t.Errorf("got %v and %v, want context.Canceled", err, again)
	}
}

func TestRenumberingPermutesTheResult(t *testing.T) {
	g := knnCore(t, synth.Mixture(3000, 2, 1), 10)
	order := synth.Rand(1).Perm(g.Len())
	before, after := solve(t, g, nil), solve(t, testkit.Must(graph.Subgraph(g, order))(t), nil)
	for i, v := range order {
		if math.Abs(after.LogPi[i]-before.LogPi[v]) > 1e-6 {
			t.Fatalf("vertex %d has %v, and %v when renumbered", v, before.LogPi[v], after.LogPi[i])
		}
	}
}

func TestWorkersChangeNoBit(t *testing.T) {
	for _, name := range []string{"faint bridge", "weights", "kNN d=10"}[:size(3, 1)] {
		g := hardChains[name](t, 52_000, synth.Rand(1))
		testkit.Near(t, name, solve(t, g, &randomwalk.Options{Workers: 8}).Pi, solve(t, g, &randomwalk.Options{Workers: 1}).Pi, 0)
	}
}

func TestGoroutinesShareAGraph(t *testing.T) {
	g := knnCore(t, synth.Mixture(800, 3, 1), 10)
	results := make([]*randomwalk.Result, 16)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i], _ = randomwalk.Stationary(t.Context(), g, nil) })
	}
	group.Wait()
	want := solve(t, g, nil)
	for _, got := range results {
		if !reflect.DeepEqual(got, want) {
			t.Fatal("a concurrent call gave another result")
		}
	}
}
