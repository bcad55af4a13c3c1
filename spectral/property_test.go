package spectral_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/sparse"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/spectral"
)

func numbers(e *spectral.Embedding) []float64 {
	all := slices.Concat(e.Values, e.X.RawMatrix().Data)
	if e.Y != nil {
		all = append(all, e.Y.RawMatrix().Data...)
	}
	return all
}

func TestRenumberingPermutesRows(t *testing.T) {
	for _, n := range []int{40, 300} {
		for name, method := range map[string]spectral.Method{"disassortative": ase, "directed": ase, "assortative": eigenmaps} {
			g, order := family(t, name, n, 3), make([]int32, n)
			for i, v := range synth.Rand(1).Perm(n) {
				order[i] = int32(v)
			}
			r := request{method: method, dim: 3}
			want, got := r.run(t, g), r.run(t, sparse.Of(g).Permute(nil, order))
			for i, v := range order {
				testkit.Near(t, name, got.X.RawRowView(i), want.X.RawRowView(int(v)), 1e-6)
			}
		}
	}
}

func TestWorkersChangeNoBit(t *testing.T) {
	arcs := testkit.Must(graph.KNN(t.Context(), synth.Mixture(2500, 3, 1), 8, nil))(t)
	edges := testkit.Must(graph.Symmetrize(arcs, graph.Either))(t)
	for r, g := range map[*request]*graph.CSR{
		{method: ase, dim: 3}: arcs, {method: eigenmaps, dim: 3}: edges,
		{method: lse, dim: 200}: family(t, "no gap", 220, 1), {method: lse, dim: 3}: family(t, "path", 1100, 1),
	} {
		r.opt.Workers = 1
		want := r.run(t, g)
		r.opt.Workers = 8
		testkit.Near(t, "bits", numbers(r.run(t, g)), numbers(want), 0)
	}
}

func TestSixteenGoroutines(t *testing.T) {
	g, results := family(t, "no gap", 200, 1), make([]*spectral.Embedding, 16)
	errs := make([]error, len(results))
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i], errs[i] = spectral.Laplacian(t.Context(), g, 3, nil) })
	}
	group.Wait()
	for i, e := range results {
		testkit.Near(t, "bits", numbers(testkit.Must(e, errs[i])(t)), numbers(results[0]), 0)
	}
}

func TestFullDimensionRebuildsTheGraph(t *testing.T) {
	for _, name := range []string{"hubs and loops", "directed", "star"} {
		g := family(t, name, 25, 1)
		e := request{ase, 25, spectral.Options{Directed: true}}.check(t, g)
		var product mat.Dense
		product.Mul(e.X, e.Y.T())
		for u := range g.Len() {
			for v := range g.Len() {
				testkit.Near(t, name, []float64{product.At(u, v)}, []float64{g.Weight(u, v)}, 1e-12)
			}
		}
	}
}

func TestRecordsWhatWasEmbedded(t *testing.T) {
	g := testkit.Must(graph.FromEdges(3, []int{0, 0, 1}, []int{1, 2, 2}, []float64{2, 4, 6}))(t)
	e := request{lse, 1, spectral.Options{AugmentDiagonal: true, Regularize: true}}.check(t, g)
	testkit.Near(t, "Diagonal", e.Diagonal, []float64{1.5, 2, 2.5}, 0)
	testkit.Near(t, "OutDegree", e.OutDegree, []float64{7.5, 8, 2.5}, 0)
	testkit.Near(t, "InDegree", e.InDegree, []float64{1.5, 4, 12.5}, 0)
	if e.Method != lse || !e.Weighted || e.Regularization != 6 || e.Elbows != nil || e.Rotation != nil {
		t.Errorf("got %+v", e)
	}
}

// strayGraph names a vertex that it does not have.
type strayGraph struct{}

func (strayGraph) Len() int                         { return 2 }
func (strayGraph) AppendOut(dst []int, _ int) []int { return append(dst, 2) }

func TestBadInput(t *testing.T) {
	ring, edgeless := family(t, "cycle", 400, 0), testkit.Must(graph.FromLists(make([][]int, 3)))(t)
	var heavy sketch
	heavy.add(3, func(_, _ int) float64 { return math.MaxFloat64 })
	for name, c := range map[string]struct {
		g    graph.Graph
		dim  int
		opt  *spectral.Options
		want error
	}{
		"nil":              {nil, 1, nil, spectral.ErrInvalid},
		"typed nil":        {(*graph.CSR)(nil), 1, nil, spectral.ErrInvalid},
		"no vertices":      {new(graph.CSR), 0, nil, spectral.ErrInvalid},
		"no edges":         {edgeless, 1, nil, spectral.ErrInvalid},
		"stray arc":        {strayGraph{}, 1, nil, spectral.ErrInvalid},
		"degree overflows": {heavy.graph(t), 1, nil, spectral.ErrInvalid},
		"negative dim":     {ring, -1, nil, spectral.ErrInvalid},
		"huge dim":         {ring, math.MaxInt, nil, spectral.ErrInvalid},
		"NaN tolerance":    {ring, 1, &spectral.Options{Tolerance: math.NaN()}, spectral.ErrInvalid},
		"infinite τ":       {ring, 1, &spectral.Options{Regularization: math.Inf(1)}, spectral.ErrInvalid},
		"negative τ":       {ring, 1, &spectral.Options{Regularization: -1}, spectral.ErrInvalid},
		"negative MaxDim":  {ring, 0, &spectral.Options{MaxDim: -1}, spectral.ErrInvalid},
		"little memory":    {ring, 300, &spectral.Options{MaxBytes: 1 << 20}, spectral.ErrTooLarge},
		"few iterations":   {ring, 5, &spectral.Options{MaxIterations: 1}, spectral.ErrNotConverged},
	} {
		for method, embed := range embedders {
			if e, err := embed(t.Context(), c.g, c.dim, c.opt); e != nil || !errors.Is(err, c.want) {
				t.Errorf("%s, %v: got %v, want %v", name, spectral.Method(method), err, c.want)
			}
		}
	}
	if _, err := spectral.Eigenmaps(t.Context(), family(t, "directed", 9, 1), 1, nil); !errors.Is(err, spectral.ErrInvalid) {
		t.Errorf("eigenmaps of a directed graph: got %v", err)
	}
}

func TestHugeOptions(t *testing.T) {
	const huge = math.MaxInt
	opt := spectral.Options{MaxDim: huge, Elbow: huge, MaxIterations: huge, MaxBytes: math.MaxInt64, Workers: huge, Regularization: 1e300}
	for _, name := range []string{"assortative", "directed"} {
		request{method: lse, opt: opt}.check(t, family(t, name, 30, 1))
	}
}

func TestProgressAndCancellation(t *testing.T) {
	g, before := family(t, "no gap", 700, 1), runtime.NumGoroutine()
	var fractions []float64
	request{ase, 4, spectral.Options{Progress: func(_ string, f float64) { fractions = append(fractions, f) }}}.run(t, g)
	if len(fractions) < 3 || !slices.IsSorted(fractions) || fractions[0] != 0 || fractions[len(fractions)-1] != 1 {
		t.Errorf("progress went %v", fractions)
	}
	for _, dim := range []int{4, 600} {
		for _, embed := range embedders {
			ctx, cancel := context.WithCancel(t.Context())
			opt := &spectral.Options{Workers: 4, Progress: func(string, float64) { cancel() }}
			if _, err := embed(ctx, g, dim, opt); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want context.Canceled", err)
			}
			cancel()
		}
	}
	for tries := 0; runtime.NumGoroutine() > before; tries++ {
		if time.Sleep(time.Millisecond); tries == 1000 {
			t.Fatal("a goroutine is left")
		}
	}
}
