package mds_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/cmplx"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/mds"
)

// A warp that keeps angles changes hardly any arc, so it is the hardest to undo.
func TestOrdinalUndoesAConformalWarp(t *testing.T) {
	const n = 3000
	points, start := synth.Cube(n, 2, 1), mat.NewDense(n, 2, nil)
	for v := range n {
		z := cmplx.Exp(complex(points.At(v, 0), points.At(v, 1)))
		start.SetRow(v, []float64{1e30 * real(z), 1e30 * imag(z)})
	}
	nearest := testkit.Must(graph.Nearest(t.Context(), points, 30, nil))(t)
	r := testkit.Must(mds.Ordinal(t.Context(), nearest.Graph, start, &mds.Options{Workers: 1}))(t)
	before, after := testkit.Must(mds.Procrustes(points, start, nil))(t), testkit.Must(mds.Procrustes(points, r.Coords, nil))(t)
	if after.Residual > before.Residual/10 || r.Missed > 0.01 || r.Warp > 0.01 {
		t.Errorf("the error went from %v to %v, with Missed %v and Warp %v", before.Residual, after.Residual, r.Missed, r.Warp)
	}
	for v, radius := range r.Radii {
		if math.Abs(math.Log(radius*after.Scale/nearest.Radii[v])) > 0.2 {
			t.Fatalf("vertex %d has radius %v, want %v", v, radius*after.Scale, nearest.Radii[v])
		}
	}
	again := testkit.Must(mds.Ordinal(t.Context(), nearest.Graph, start, &mds.Options{Workers: 8}))(t)
	testkit.Near(t, "with 8 workers", again.Coords.RawMatrix().Data, r.Coords.RawMatrix().Data, 0)
}

func TestOrdinalSeesCurvature(t *testing.T) {
	dome := synth.Sphere(1000, 0, 2)
	g := testkit.Must(graph.KNN(t.Context(), dome, 16, nil))(t)
	// Stereographic projection scales lengths by 1/(1+z), and z is uniform on
	// [0, 1], so the log scale has a standard deviation of 0.2.
	if r := testkit.Must(mds.Ordinal(t.Context(), g, dome.Slice(0, 1000, 0, 2), nil))(t); r.Warp < 0.08 || r.Warp > 0.3 {
		t.Errorf("Warp is %v", r.Warp)
	}
}

func TestOrdinalSurvivesDegenerateStarts(t *testing.T) {
	g := testkit.Must(graph.KNN(t.Context(), synth.Cube(200, 2, 3), 8, nil))(t)
	line, lump := synth.Cube(200, 3, 4), mat.NewDense(200, 2, nil)
	line.SetCol(1, make([]float64, 200))
	lump.Set(0, 0, 1)
	pair := testkit.Must(graph.FromLists([][]int{{1}, {}}))(t)
	for _, c := range []struct {
		g     *graph.CSR
		start *mat.Dense
	}{{g, line}, {g, lump}, {g, synth.HeavyTails(200, 1, 5)}, {pair, synth.Cube(2, 3, 6)}} {
		r := testkit.Must(mds.Ordinal(t.Context(), c.g, c.start, nil))(t)
		if sum := mat.Sum(r.Coords) + mat.Sum(mat.NewVecDense(len(r.Radii), r.Radii)) + r.Missed + r.Warp; math.IsNaN(sum) || math.IsInf(sum, 0) {
			t.Errorf("got %+v", r)
		}
	}
}

func TestOrdinalRejectsBadInput(t *testing.T) {
	path := testkit.Must(graph.FromLists([][]int{{1}, {2}, {1}}))(t)
	apart := testkit.Must(graph.FromLists([][]int{{1}, {0}, {}}))(t)
	start := mat.NewDense(3, 1, []float64{0, 1, 2})
	for name, c := range map[string]struct {
		g     graph.Graph
		start mat.Matrix
	}{
		"nil graph":      {nil, start},
		"nil start":      {path, (*mat.Dense)(nil)},
		"short start":    {path, start.Slice(0, 2, 0, 1)},
		"NaN":            {path, mat.NewDense(3, 1, []float64{0, math.NaN(), 2})},
		"one point":      {path, mat.NewDense(3, 1, nil)},
		"two components": {apart, start},
	} {
		if _, err := mds.Ordinal(t.Context(), c.g, c.start, nil); !errors.Is(err, mds.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := mds.Ordinal(ctx, path, start, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func ExampleOrdinal() {
	// Points on a sunflower's spiral, and a rough guess at where they are.
	points, guess := mat.NewDense(500, 2, nil), mat.NewDense(500, 2, nil)
	for v := range 500 {
		y, x := math.Sincos(2.4 * float64(v))
		x, y = x*math.Sqrt(float64(v)), y*math.Sqrt(float64(v))
		points.SetRow(v, []float64{x, y})
		guess.SetRow(v, []float64{1.5*x + math.Sin(y), y + x*x/100})
	}
	g, err := graph.KNN(context.Background(), points, 20, nil)
	if err != nil {
		log.Fatal(err)
	}

	refined, err := mds.Ordinal(context.Background(), g, guess, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, layout := range []*mat.Dense{guess, refined.Coords} {
		match, err := mds.Procrustes(points, layout, nil)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("error %.1f\n", match.Residual)
	}
	// Output:
	// error 0.2
	// error 0.0
}
