package mds_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/codec"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/mds"
)

func failure[T any](_ T, err error) error { return err }

// altered returns the distances of a 70-cycle with one entry changed.
func altered(i, j int, value float64) *mat.Dense {
	dist := cycle(70)
	dist.Set(i, j, value)
	return dist
}

func TestBadDistances(t *testing.T) {
	ctx, good := t.Context(), cycle(70)
	classical := func(dist mat.Matrix) error { return failure(mds.Classical(ctx, dist, 2, nil)) }
	for text, err := range map[string]error{
		"matrix is nil":            classical(nil),
		"is nil":                   classical((*mat.Dense)(nil)),
		"is empty":                 classical(&mat.Dense{}),
		"must be square":           classical(mat.NewDense(2, 3, nil)),
		"3 to 60 is NaN":           classical(altered(3, 60, math.NaN())),
		"60 to 3 is NaN":           classical(altered(60, 3, math.NaN())),
		"69 to 68 is -1":           classical(altered(69, 68, -1)),
		"each connected component": classical(altered(0, 1, math.Inf(1))),
		"0 to 1 is 1e+200":         classical(mat.NewSymDense(2, []float64{0, 1e200, 0, 0})),
		"scale the distances up":   classical(mat.NewSymDense(2, []float64{0, 1e-200, 0, 0})),
		"40 to itself is 1":        classical(altered(40, 40, 1)),
		"but 5 the other way":      classical(altered(50, 2, 5)),
		"axes is 0":                failure(mds.Classical(ctx, good, 0, nil)),
		"Tolerance is NaN":         failure(mds.Classical(ctx, good, 2, &mds.Options{Tolerance: math.NaN()})),
		"for 2 landmarks":          failure(mds.Landmark(ctx, good, []int{0, 1}, 2, nil)),
		"landmark 70 is outside":   failure(mds.Landmark(ctx, rowsOf(good, []int{0}), []int{70}, 2, nil)),
		"9 to itself is 9":         failure(mds.Landmark(ctx, rowsOf(good, []int{0}), []int{9}, 2, nil)),
		"9 to 30 is +Inf":          failure(mds.Landmark(ctx, rowsOf(altered(9, 30, math.Inf(1)), []int{0, 9}), []int{0, 9}, 2, nil)),
		"too far from":             failure(mds.Landmark(ctx, mat.NewDense(2, 3, []float64{0, 1e-100, 1e100, 1e-100, 0, 2e100}), []int{0, 1}, 1, nil)),
	} {
		if !errors.Is(err, mds.ErrInvalid) || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want ErrInvalid with %q", err, text)
		}
	}
	if err := classical(mat.NewSymDense(2, []float64{0, math.Copysign(0, -1), 0, 0})); err != nil {
		t.Errorf("negative zero: %v", err)
	}
}

func TestBadAlignments(t *testing.T) {
	points := synth.Cube(5, 2, 1)
	fitted := testkit.Must(mds.Procrustes(points, points, nil))(t)
	for text, err := range map[string]error{
		"target is nil":       failure(mds.Procrustes(nil, points, nil)),
		"source is empty":     failure(mds.Procrustes(points, &mat.Dense{}, nil)),
		"source is 4 × 2":     failure(mds.Procrustes(points, synth.Cube(4, 2, 1), nil)),
		"row 1 of the source": failure(mds.Procrustes(points, mat.NewDense(2, 1, []float64{0, math.NaN()}), nil)),
		"all coincide":        failure(mds.Procrustes(mat.NewDense(3, 1, []float64{0.1, 0.1, 0.1}), synth.Cube(3, 1, 1), nil)),
		"overflows":           failure(mds.Procrustes(mat.NewDense(2, 1, []float64{-1e308, 1e308}), points, nil)),
		"nearer":              failure(mds.Procrustes(mat.NewDense(2, 1, []float64{0, 1e300}), mat.NewDense(2, 1, []float64{0, 1e-300}), nil)),
		"have 3 axes":         failure(fitted.Apply(synth.Cube(5, 3, 1))),
		"alignment is empty":  failure(new(mds.Alignment).Apply(points)),
	} {
		if !errors.Is(err, mds.ErrInvalid) || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want ErrInvalid with %q", err, text)
		}
	}
}

func TestLimits(t *testing.T) {
	ctx, dist := t.Context(), cycle(400)
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	for i, c := range [][2]error{
		{failure(mds.Classical(ctx, dist, math.MaxInt, nil)), mds.ErrTooLarge},
		{failure(mds.Classical(ctx, mat.NewDiagDense(100_000, nil), 2, nil)), mds.ErrTooLarge},
		{failure(mds.Classical(ctx, dist, 2, &mds.Options{MaxIterations: 1})), mds.ErrNotConverged},
		{failure(mds.Classical(cancelled, dist, 2, nil)), context.Canceled},
		{failure(mds.Landmark(cancelled, rowsOf(dist, upTo(3)), upTo(3), 2, nil)), context.Canceled},
	} {
		if !errors.Is(c[0], c[1]) {
			t.Errorf("case %d: got %v, want %v", i, c[0], c[1])
		}
	}
}

func FuzzResult(f *testing.F) {
	landmarks := []int{0, 3, 6}
	want := testkit.Must(mds.Landmark(f.Context(), rowsOf(cycle(9), landmarks), landmarks, 3, nil))(f)
	saved := testkit.Must(want.MarshalBinary())(f)
	var got mds.Result
	if err := got.UnmarshalBinary(saved); err != nil || got.UnmarshalBinary(saved[:len(saved)-1]) == nil || !reflect.DeepEqual(&got, want) {
		f.Fatalf("loaded %v, %v; want %v", got, err, want)
	}
	f.Add(saved)
	f.Fuzz(func(t *testing.T, data []byte) {
		var r mds.Result
		if r.UnmarshalBinary(codec.Reseal(data)) == nil {
			testkit.Must(r.MarshalBinary())(t)
		}
	})
}
