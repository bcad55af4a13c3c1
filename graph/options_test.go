package graph_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

func checkSameGraph(t *testing.T, got, want *graph.CSR) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the graphs differ: %d and %d arcs", got.NumArcs(), want.NumArcs())
	}
}

type builder = func(ctx context.Context, opt *graph.Options) (*graph.CSR, error)

// builders holds every call that takes Options.
func builders() map[string]builder {
	const n = 800
	plane, space, radii := synth.Cube(n, 2, 1), synth.Gaussian(n, 40, 1), slices.Repeat([]float64{0.1}, n)
	small := mat.DenseCopyOf(plane)
	small.Scale(0.2, small)
	return map[string]builder{
		"KNN":    func(ctx context.Context, o *graph.Options) (*graph.CSR, error) { return graph.KNN(ctx, plane, 9, o) },
		"KNN 40": func(ctx context.Context, o *graph.Options) (*graph.CSR, error) { return graph.KNN(ctx, space, 3, o) },
		"NearestFunc": func(ctx context.Context, o *graph.Options) (*graph.CSR, error) {
			found, err := graph.NearestFunc(ctx, 300, func(i, j int) float64 { return math.Abs(plane.At(i, 0) - plane.At(j, 0)) }, 4, o)
			if err != nil {
				return nil, err
			}
			return found.Weigh(func(_, _ int, length float64) float64 { return length })
		},
		"Radius": func(ctx context.Context, o *graph.Options) (*graph.CSR, error) {
			return graph.Radius(ctx, plane, 0.1, o)
		},
		"Isotropic": func(ctx context.Context, o *graph.Options) (*graph.CSR, error) {
			return graph.Isotropic(ctx, plane, radii, graph.Gaussian(0.5), o)
		},
		"BlockModel":      graph.BlockModel{Block: make([]int, n), Probability: mat.NewDense(1, 1, []float64{0.1}), Activity: plane.RawMatrix().Data[:n]}.Sample,
		"DotProductModel": graph.DotProductModel{X: small}.Sample,
	}
}

func TestWorkersAndGoroutinesChangeNothing(t *testing.T) {
	for name, build := range builders() {
		t.Run(name, func(t *testing.T) {
			want := testkit.Must(build(t.Context(), &graph.Options{Workers: 1}))(t)
			var all sync.WaitGroup
			for i := range 16 {
				all.Go(func() {
					got, err := build(t.Context(), &graph.Options{Workers: 1 + i%8})
					if err != nil {
						t.Error(err)
					}
					checkSameGraph(t, got, want)
				})
			}
			all.Wait()
		})
	}
}

func TestProgressRisesToOne(t *testing.T) {
	for name, build := range builders() {
		var seen []float64
		testkit.Must(build(t.Context(), &graph.Options{Progress: func(_ string, fraction float64) { seen = append(seen, fraction) }}))(t)
		if len(seen) < 3 || !slices.IsSorted(seen) || seen[len(seen)-1] != 1 {
			t.Errorf("%s: progress %v", name, seen)
		}
	}
}

func TestBuildersStopWhenCancelled(t *testing.T) {
	for name, build := range builders() {
		ctx, cancel := context.WithCancel(t.Context())
		midway := &graph.Options{Progress: func(_ string, fraction float64) {
			if fraction > 0 {
				cancel()
			}
		}}
		for _, opt := range []*graph.Options{midway, nil} {
			if c, err := build(ctx, opt); c != nil || !errors.Is(err, context.Canceled) {
				t.Errorf("%s: got %v", name, err)
			}
		}
		cancel()
	}
}

func TestBuildersKeepToMaxBytes(t *testing.T) {
	for name, build := range builders() {
		arcs := int64(testkit.Must(build(t.Context(), nil))(t).NumArcs())
		if c, err := build(t.Context(), &graph.Options{MaxBytes: 4*arcs - 1}); c != nil || !errors.Is(err, graph.ErrTooLarge) {
			t.Errorf("%s: got %v", name, err)
		}
		testkit.Must(build(t.Context(), &graph.Options{MaxBytes: 12 * arcs}))(t)
	}
}
