package randomwalk_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/latentgraph/latentgraph/graph"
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
