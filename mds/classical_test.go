package mds_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/mds"
)

func tabulate(n int, distance func(i, j int) float64) *mat.Dense {
	dist := mat.NewDense(n, n, nil)
	dist.Apply(func(i, j int, _ float64) float64 {
		if i == j {
			return 0
		}
		return distance(i, j)
	}, dist)
	return dist
}

func cycle(n int) *mat.Dense {
	return tabulate(n, func(i, j int) float64 { return float64(min((i-j+n)%n, (j-i+n)%n)) })
}

func flat(m mat.Matrix) []float64 { return mat.DenseCopyOf(m).RawMatrix().Data }

// innerProducts returns B = −½ J D² J and its eigenvalues, descending.
func innerProducts(t *testing.T, dist *mat.Dense) (*mat.SymDense, []float64) {
	t.Helper()
	n, _ := dist.Dims()
	var squares mat.Dense
	squares.MulElem(dist, dist)
	means, b := make([]float64, n), mat.NewSymDense(n, nil)
	for i := range n {
		means[i] = floats.Sum(squares.RawRowView(i)) / float64(n)
	}
	mean := floats.Sum(means) / float64(n)
	for i := range n {
		for j := i; j < n; j++ {
			b.SetSym(i, j, -(squares.At(i, j)-means[i]-means[j]+mean)/2)
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(b, false) {
		t.Fatal("the oracle failed")
	}
	values := eigen.Values(nil)
	slices.Reverse(values)
	return b, values
}

func TestKnownSpectra(t *testing.T) {
	bipartite := tabulate(6, func(i, j int) float64 { return float64(2 - (i/3+j/3)%2) })
	line := synth.Distances(mat.NewDense(3, 1, []float64{0, 1, 3}), 2)
	for name, c := range map[string]struct {
		dist      *mat.Dense
		dim, rank int
		values    []float64
		explained float64
	}{
		"K33":           {bipartite, 6, 4, []float64{2, 2, 2, 2, 0, -2.5}, 16 / 22.25},
		"K33, two axes": {bipartite, 2, 2, []float64{2, 2}, 8 / 22.25},
		"4-cycle":       {cycle(4), 4, 2, []float64{2, 2, 0, -1}, 8.0 / 9},
		"line":          {line, 2, 1, []float64{14.0 / 3, 0}, 1},
		"two points":    {cycle(2), 3, 1, []float64{0.5, 0}, 1},
		"one point":     {cycle(1), 2, 0, []float64{0}, 1},
		"one place":     {mat.NewDense(300, 300, nil), 2, 0, []float64{0, 0}, 1},
		"simplex":       {tabulate(301, func(_, _ int) float64 { return 2 }), 9, 9, slices.Repeat([]float64{2}, 9), 0.03},
	} {
		r := testkit.Must(mds.Classical(t.Context(), c.dist, c.dim, nil))(t)
		testkit.Near(t, name, append(r.Values, r.Explained, float64(r.Rank)), append(c.values, c.explained, float64(c.rank)), 1e-12)
		for axis := range c.dim {
			column, want := mat.Col(nil, axis, r.Coords), 0.0
			if axis < c.rank {
				want = c.values[axis]
			}
			testkit.Near(t, name, []float64{floats.Dot(column, column)}, []float64{want}, 1e-12*want)
		}
	}
}

func TestClassicalAgreesWithADenseSolver(t *testing.T) {
	rng := synth.Rand(1)
	noise := draw(250*250, rng.Float64)
	for name, dist := range map[string]*mat.Dense{
		"cycle":      cycle(290),
		"city block": synth.Distances(synth.Mixture(277, 3, 1), 1),
		"small":      synth.Distances(synth.Mixture(23, 3, 1), 1),
		"noise":      tabulate(250, func(i, j int) float64 { return noise[250*min(i, j)+max(i, j)] }),
	} {
		const dim = 6
		r := testkit.Must(mds.Classical(t.Context(), dist, dim, nil))(t)
		b, values := innerProducts(t, dist)
		testkit.Near(t, name, r.Values, values[:dim], 1e-11*values[0])
		testkit.Near(t, name, []float64{r.Explained}, []float64{floats.Dot(values[:dim], values[:dim]) / floats.Dot(values, values)}, 1e-11)
		var got, want, inner mat.Dense
		got.Mul(b, r.Coords)
		want.Mul(r.Coords, mat.NewDiagDense(dim, values[:dim]))
		testkit.Near(t, name+": B·X", flat(&got), flat(&want), 1e-8*math.Pow(values[0], 1.5))
		inner.Mul(r.Coords.T(), r.Coords)
		testkit.Near(t, name+": XᵀX", flat(&inner), flat(mat.NewDiagDense(dim, values[:dim])), 1e-10*values[0])
	}
}

func draw(count int, next func() float64) []float64 {
	values := make([]float64, count)
	for i := range values {
		values[i] = next()
	}
	return values
}

func TestClassicalRecoversEuclideanPoints(t *testing.T) {
	for _, n := range []int{7, 90, 530} {
		for dim, unit := range map[int]float64{1: 1, 2: 1e120, 3: 1e-120, 5: 7} {
			points := synth.Mixture(n, dim, uint64(n))
			want := synth.Distances(points, 2)
			var dist mat.Dense
			dist.Scale(unit, want)
			r := testkit.Must(mds.Classical(t.Context(), &dist, dim+2, nil))(t)
			if r.Rank != dim || math.Abs(r.Explained-1) > 1e-12 {
				t.Errorf("%d points in %d dimensions: rank %d, explained %v", n, dim, r.Rank, r.Explained)
			}
			r.Coords.Scale(1/unit, r.Coords)
			testkit.Near(t, "distances", flat(synth.Distances(r.Coords, 2)), flat(want), 1e-10)
		}
	}
}

func TestThinAxisSurvives(t *testing.T) {
	points := synth.Cube(300, 2, 1)
	points.Mul(points, mat.NewDiagDense(2, []float64{1, 1e-4}))
	dist := synth.Distances(points, 2)
	full := testkit.Must(mds.Classical(t.Context(), dist, 2, nil))(t)
	few := testkit.Must(mds.Landmark(t.Context(), dist.Slice(0, 20, 0, 300), upTo(20), 2, nil))(t)
	for _, r := range []*mds.Result{full, few} {
		if residual := testkit.Must(mds.Procrustes(points, r.Coords, nil))(t).Residual; residual > 1e-10 {
			t.Errorf("residual %v", residual)
		}
	}
}

func TestEveryKindOfMatrixGivesTheSameBits(t *testing.T) {
	const n = 203
	larger := synth.Distances(synth.Mixture(n+9, 3, 2), 1)
	view := larger.Slice(0, n, 0, n)
	want := testkit.Must(mds.Classical(t.Context(), mat.DenseCopyOf(view), 2, nil))(t)
	upper, skewed := mat.DenseCopyOf(view), mat.DenseCopyOf(view)
	for i := range n {
		clear(upper.RawRowView(i)[:i])
	}
	skewed.Set(5, 3, math.Nextafter(skewed.At(5, 3), 0))
	skewed.Set(8, 8, 1e-9)
	for name, dist := range map[string]mat.Matrix{
		"view": view, "transpose": view.T(), "symmetric": mat.NewSymDense(n, upper.RawMatrix().Data), "off by an ulp": skewed,
	} {
		testkit.Near(t, name, flat(testkit.Must(mds.Classical(t.Context(), dist, 2, nil))(t).Coords), flat(want.Coords), 0)
	}
}

func TestRenumberingPermutesCoordinates(t *testing.T) {
	dist, order := synth.Distances(synth.Mixture(240, 3, 3), 1), synth.Rand(1).Perm(240)
	want := testkit.Must(mds.Classical(t.Context(), dist, 3, nil))(t).Coords
	want.PermuteRows(order, false)
	shuffled := tabulate(240, func(i, j int) float64 { return dist.At(order[i], order[j]) })
	testkit.Near(t, "coordinates", flat(testkit.Must(mds.Classical(t.Context(), shuffled, 3, nil))(t).Coords), flat(want), 1e-7)
}

func TestWorkersAndGoroutinesChangeNoBit(t *testing.T) {
	const n = 1100
	dist := synth.Distances(synth.Mixture(n, 2, 4), 1)
	run := func(workers int) []float64 {
		opt := &mds.Options{Workers: workers}
		full, _ := mds.Classical(t.Context(), dist.Slice(0, 500, 0, 500), 2, opt)
		few, _ := mds.Landmark(t.Context(), dist.Slice(0, 30, 0, n), upTo(30), 2, opt)
		return slices.Concat(flat(full.Coords), full.Values, flat(few.Coords), few.Values, []float64{full.Explained})
	}
	want := run(1)
	var group sync.WaitGroup
	for range 16 {
		group.Go(func() {
			if !slices.Equal(run(8), want) {
				t.Error("results differ")
			}
		})
	}
	group.Wait()
}
