package oos_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/codec"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/mds"
	"github.com/latentgraph/latentgraph/oos"
)

var mdsExtensions = map[string]func(*mds.Result) (*oos.MDS, error){"project": oos.ProjectMDS, "reconstruct": oos.ReconstructMDS}

func TestMDSGivesFittedPointsBack(t *testing.T) {
	const n = 300
	dist := synth.Distances(synth.Mixture(n, 3, 1), 1)
	few := dist.Slice(0, 6, 0, n)
	for distances, r := range map[mat.Matrix]*mds.Result{
		dist:    testkit.Must(mds.Classical(t.Context(), dist, 3, nil))(t),
		few.T(): testkit.Must(mds.Landmark(t.Context(), few, []int{0, 1, 2, 3, 4, 5}, 8, nil))(t),
	} {
		got := testkit.Must(testkit.Must(oos.ProjectMDS(r))(t).EmbedAll(t.Context(), distances, nil))(t)
		testkit.Near(t, "coordinates", got.RawMatrix().Data, r.Coords.RawMatrix().Data, 1e-7)
	}
}

func TestMDSPlacesEuclideanPointsExactly(t *testing.T) {
	const n, fitted = 200, 140
	plane, points := synth.Mixture(n, 2, 2), mat.NewDense(n, 3, nil)
	points.Mul(plane, mat.NewDense(2, 3, []float64{1, 2, 3, -1, 0, 2}))
	dist := synth.Distances(points, 2)
	r := testkit.Must(mds.Classical(t.Context(), dist.Slice(0, fitted, 0, fitted), 3, nil))(t)
	alignment := testkit.Must(mds.Procrustes(points.Slice(0, fitted, 0, 3), r.Coords, &mds.ProcrustesOptions{Rigid: true}))(t)
	r.Coords = testkit.Must(alignment.Apply(r.Coords))(t)
	for name, extend := range mdsExtensions {
		got := testkit.Must(testkit.Must(extend(r))(t).EmbedAll(t.Context(), dist.Slice(fitted, n, 0, fitted), nil))(t)
		testkit.Near(t, name, got.RawMatrix().Data, points.RawMatrix().Data[3*fitted:], 1e-10)
	}
}

// A point far above the middle of two others projects to that middle, which is
// a stationary point of the reconstruction's objective but not its minimum.
func TestReconstructMDSLeavesTheSaddle(t *testing.T) {
	for dim, want := range map[int][]float64{1: {math.Sqrt(81 - 2)}, 2: {0, 9}} {
		r := testkit.Must(mds.Classical(t.Context(), mat.NewSymDense(2, []float64{0, 2, 2, 0}), dim, nil))(t)
		got := make([]float64, dim)
		if err := testkit.Must(oos.ReconstructMDS(r))(t).Embed(got, []float64{math.Sqrt(82), math.Sqrt(82)}); err != nil {
			t.Fatal(err)
		}
		testkit.Near(t, "position", got, want, 1e-12)
	}
}

func TestReconstructMDSReachesTheGlobalMinimum(t *testing.T) {
	const n = 9
	rng := synth.Rand(3)
	for trial := range uint64(40) {
		points, dim := synth.Gaussian(n+1, 4, trial), 1+int(trial%3)
		floats.Scale(3*rng.Float64(), points.RawRowView(n))
		dist := synth.Distances(points, float64(1+trial%2))
		r := testkit.Must(mds.Classical(t.Context(), dist.Slice(0, n, 0, n), dim, nil))(t)
		got, strain := make([]float64, dim), strainOfLast(dist, r.Coords)
		if err := testkit.Must(oos.ReconstructMDS(r))(t).Embed(got, dist.RawRowView(n)[:n]); err != nil {
			t.Fatal(err)
		}
		for start := range uint64(4) {
			best := descend(strain, synth.Gaussian(1, dim, start).RawRowView(0))
			if strain(best) < strain(got)*(1-1e-10) {
				t.Fatalf("trial %d: %v has strain %v, but %v has %v", trial, got, strain(got), best, strain(best))
			}
		}
	}
}

// descend moves y to a local minimum of f by compass search.
func descend(f func([]float64) float64, y []float64) []float64 {
	for step, least := 4.0, f(y); step > 1e-7; {
		before := least
		for move := range 2 * len(y) {
			old := y[move/2]
			y[move/2] += step * float64(move%2*2-1)
			if value := f(y); value < least {
				least = value
			} else {
				y[move/2] = old
			}
		}
		if least == before {
			step /= 2
		}
	}
	return y
}

// strainOfLast returns the misfit of the last point's inner products, which it
// takes about the centre of the other points.
func strainOfLast(dist, coords *mat.Dense) func(y []float64) float64 {
	n, _ := coords.Dims()
	centring := mat.NewDense(n+1, n+1, nil)
	for i := range n + 1 {
		floats.AddConst(-1/float64(n), centring.RawRowView(i)[:n])
		centring.RawRowView(i)[i]++
	}
	var squares, b mat.Dense
	squares.MulElem(dist, dist)
	b.Product(centring, &squares, centring.T())
	b.Scale(-0.5, &b)
	return func(y []float64) float64 {
		sum := math.Pow(floats.Dot(y, y)-b.At(n, n), 2)
		for i := range n {
			sum += 2 * math.Pow(floats.Dot(coords.RawRowView(i), y)-b.At(n, i), 2)
		}
		return sum
	}
}

func TestMDSBatchesAndLoadedCopiesKeepTheBits(t *testing.T) {
	const n, fitted = 500, 150
	dist := synth.Distances(synth.Mixture(n, 3, 4), 1)
	r := testkit.Must(mds.Classical(t.Context(), dist.Slice(0, fitted, 0, fitted), 2, nil))(t)
	for name, extend := range mdsExtensions {
		m, loaded := testkit.Must(extend(r))(t), new(oos.MDS)
		if err := loaded.UnmarshalBinary(testkit.Must(m.MarshalBinary())(t)); err != nil {
			t.Fatal(err)
		}
		batch := testkit.Must(loaded.EmbedAll(t.Context(), dist.Slice(0, n, 0, fitted), &oos.Options{Workers: 8}))(t)
		one := make([]float64, 2*n)
		allocations := testing.AllocsPerRun(1, func() {
			for i := range n {
				_ = m.Embed(one[2*i:][:2], dist.RawRowView(i)[:fitted])
			}
		})
		testkit.Near(t, name, batch.RawMatrix().Data, one, 0)
		if allocations > n/10 {
			t.Errorf("%s: %v allocations for %d points", name, allocations, n)
		}
	}
}

func TestMDSBadInput(t *testing.T) {
	coords, dst := mat.NewDense(2, 1, []float64{1, -1}), make([]float64, 1)
	m := testkit.Must(oos.ProjectMDS(&mds.Result{Coords: coords, MeanSquares: []float64{2, 2}}))(t)
	extend := func(r *mds.Result) error { _, err := oos.ReconstructMDS(r); return err }
	batch := func(ctx context.Context, d mat.Matrix) error { _, err := m.EmbedAll(ctx, d, nil); return err }
	for text, err := range map[string]error{
		"layout is empty":       extend(nil),
		"0 mean squares":        extend(&mds.Result{Coords: coords}),
		"landmark 2 is outside": extend(&mds.Result{Coords: coords, Landmarks: []int{2}, MeanSquares: []float64{0}}),
		"point 1 of the layout": extend(&mds.Result{Coords: coords, MeanSquares: []float64{2, math.NaN()}}),
		"extension is empty":    new(oos.MDS).Embed(nil, nil),
		"make one with":         (*oos.MDS)(nil).Embed(dst, nil),
		"3 distances for 2":     m.Embed(dst, []float64{1, 1, 1}),
		"dst":                   m.Embed(nil, []float64{1, 1}),
		"point 1 is +Inf":       m.Embed(dst, []float64{1, math.Inf(1)}),
		"row 1":                 batch(t.Context(), mat.NewDense(2, 2, []float64{1, 1, -1, 1})),
		"distances is nil":      batch(t.Context(), (*mat.Dense)(nil)),
		"cannot load":           m.UnmarshalBinary([]byte("short")),
	} {
		if !errors.Is(err, oos.ErrInvalid) || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want ErrInvalid with %q", err, text)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := batch(cancelled, mat.NewDense(1, 2, nil)); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	if err := batch(t.Context(), &mat.Dense{}); err != nil {
		t.Errorf("empty batch: %v", err)
	}
}

func FuzzMDS(f *testing.F) {
	r := testkit.Must(mds.Classical(f.Context(), synth.Distances(synth.Cube(4, 2, 1), 1), 2, nil))(f)
	f.Add(testkit.Must(testkit.Must(oos.ReconstructMDS(r))(f).MarshalBinary())(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		var m oos.MDS
		if m.UnmarshalBinary(codec.Reseal(data)) != nil {
			return
		}
		dst := make([]float64, m.Dim())
		if m.Embed(dst, make([]float64, m.Len())) == nil && floats.HasNaN(dst) {
			t.Errorf("got %v and no error", dst)
		}
	})
}

// endless is a view with more rows than memory could hold positions for.
type endless struct{ mat.Matrix }

func (endless) Dims() (rows, cols int) { return math.MaxInt, 2 }

func TestMDSRefusesExtremeSizes(t *testing.T) {
	layout := func(x float64) *mds.Result {
		return &mds.Result{Coords: mat.NewDense(2, 1, []float64{-x, x}), MeanSquares: []float64{2 * x * x, 2 * x * x}}
	}
	if _, err := oos.ProjectMDS(layout(5e-324)); !errors.Is(err, oos.ErrInvalid) {
		t.Errorf("a layout too narrow to invert gave %v", err)
	}
	m := testkit.Must(oos.ProjectMDS(layout(1)))(t)
	if _, err := m.EmbedAll(t.Context(), endless{}, nil); !errors.Is(err, oos.ErrTooLarge) {
		t.Errorf("an endless batch gave %v", err)
	}
}
