package spectral_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/sparse"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/spectral"
)

const (
	ase       = spectral.MethodAdjacency
	lse       = spectral.MethodLaplacian
	eigenmaps = spectral.MethodEigenmaps
)

func TestTwelveCycleByValue(t *testing.T) {
	e := request{ase, 5, spectral.Options{ByValue: true}}.check(t, family(t, "cycle", 12, 0))
	testkit.Near(t, "values", e.Values, []float64{2, math.Sqrt(3), math.Sqrt(3), 1, 1}, 1e-14)
}

func TestDirectedLaplacianOfOneArc(t *testing.T) {
	e := request{method: lse, dim: 1}.check(t, testkit.Must(graph.FromLists([][]int{{1}, {}}))(t))
	testkit.Near(t, "X", e.X.RawMatrix().Data, []float64{1, 0}, 1e-15)
	testkit.Near(t, "Y", e.Y.RawMatrix().Data, []float64{0, 1}, 1e-15)
}

func TestSecondAxisSeparatesTwoCliques(t *testing.T) {
	var s sketch
	s.add(5, clique).add(5, clique).edge(4, 5, 1)
	axis := mat.Col(nil, 1, request{method: lse, dim: 2}.check(t, s.graph(t)).X)
	if floats.Min(axis[:5]) <= 0 || floats.Max(axis[5:]) >= 0 {
		t.Errorf("the second axis is %v", axis)
	}
}

func TestOneVertexWithALoop(t *testing.T) {
	g := testkit.Must(graph.FromEdges(1, []int{0}, []int{0}, []float64{4}))(t)
	testkit.Near(t, "ASE", request{method: ase}.check(t, g).X.RawMatrix().Data, []float64{2}, 1e-15)
	testkit.Near(t, "LSE", request{method: lse}.check(t, g).X.RawMatrix().Data, []float64{1}, 1e-15)
}

func TestPositiveValuePrecedesItsNegative(t *testing.T) {
	for seed := range uint64(12) {
		g := family(t, "binary tree", []int{20, 300}[seed%2], 0)
		values := request{spectral.Method(seed / 2 % 2), 3, spectral.Options{Seed: seed}}.run(t, g).Values
		if values[0] <= 0 || math.Abs(values[0]+values[1]) > 1e-9 || values[2] <= 0 {
			t.Errorf("seed %d: got %v", seed, values)
		}
	}
}

func TestComponentsGetAxesHeaviestFirst(t *testing.T) {
	var s sketch
	g := s.add(3, clique).add(1, clique).add(5, clique).add(4, clique).graph(t)
	x := request{method: lse, dim: 4}.check(t, g).X
	for v, want := range map[int][]float64{0: {0, 0, 1 / math.Sqrt(3)}, 3: {0, 0, 0}, 4: {1 / math.Sqrt(5), 0, 0}, 9: {0, 0.5, 0}} {
		testkit.Near(t, "position", x.RawRowView(v)[:3], want, 1e-15)
	}
	e := request{method: eigenmaps, dim: 4}.check(t, g)
	for j := range e.Values {
		var trivial float64
		for v, degree := range e.OutDegree {
			trivial += math.Sqrt(degree) * e.X.At(v, j)
		}
		testkit.Near(t, "the share of the trivial eigenvector", []float64{trivial}, []float64{0}, 1e-13)
	}
}

// The gaps of a ring are too small for any polynomial, and its values come in
// pairs, at both ends.
func TestLongRing(t *testing.T) {
	const n = 6000
	name, s := synth.Rand(1).Perm(n), sketch{n: n}
	for v := range n {
		s.edge(name[v], name[(v+1)%n], 1)
	}
	g, wave := s.graph(t), func(k float64) float64 { return math.Cos(2 * math.Pi * k / n) }
	for _, c := range []struct {
		request
		want []float64
	}{
		{request{method: eigenmaps, dim: 5}, []float64{wave(1), wave(1), wave(2), wave(2), wave(3)}},
		{request{method: ase, dim: 5}, []float64{2, -2, 2 * wave(1), 2 * wave(1), -2 * wave(1)}},
	} {
		c.opt.MaxIterations = 100
		e := c.run(t, g)
		testkit.Near(t, "values", e.Values, c.want, 1e-12)
		c.checkVectors(t, g, e, 2)
	}
}

// A torus has eigenvalues of multiplicity 4 and 8, with small gaps between them.
func TestTorus(t *testing.T) {
	const side = 45
	s, want := sketch{n: side * side}, []float64(nil)
	for v := range s.n {
		x, y := v%side, v/side
		s.edge(v, y*side+(x+1)%side, 1)
		s.edge(v, (v+side)%s.n, 1)
		want = append(want, 2*math.Cos(2*math.Pi*float64(x)/side)+2*math.Cos(2*math.Pi*float64(y)/side))
	}
	slices.SortFunc(want, func(a, b float64) int { return cmp.Compare(b, a) })
	r, g := request{ase, 23, spectral.Options{ByValue: true}}, s.graph(t)
	e := r.run(t, g)
	testkit.Near(t, "values", e.Values, want[:23], 1e-11)
	r.checkVectors(t, g, e, 4)
}

func TestNeighbourGraphs(t *testing.T) {
	for _, c := range []struct{ n, dim int }{{5000, 1}, {1500, 2}} {
		arcs := testkit.Must(graph.KNN(t.Context(), synth.Mixture(c.n, c.dim, 1), 12, nil))(t)
		edges := testkit.Must(graph.Symmetrize(arcs, graph.Either))(t)
		for r, g := range map[*request]*graph.CSR{
			{method: eigenmaps, dim: 6}: edges, {method: lse, dim: 6}: arcs,
			{lse, 6, spectral.Options{AugmentDiagonal: true}}: edges,
		} {
			r.checkVectors(t, g, r.run(t, g), 1)
		}
	}
}

// With a third of the rows or columns empty, the solver works on shorter vectors,
// through its filters and its banded inverse too.
func TestNeighbourGraphsWithEmptyRows(t *testing.T) {
	for _, c := range []struct{ n, dim int }{{6000, 1}, {3000, 2}} {
		whole := testkit.Must(graph.KNN(t.Context(), synth.Mixture(c.n, c.dim, 1), 20, nil))(t)
		lists := make([][]int, c.n)
		for v := range lists {
			if v%3 > 0 {
				lists[v] = whole.AppendOut(nil, v)
			}
		}
		g, r := testkit.Must(graph.FromLists(lists))(t), request{method: lse, dim: 6}
		for _, g := range []*graph.CSR{g, testkit.Must(graph.Transpose(g))(t)} {
			r.checkVectors(t, g, r.run(t, g), 1)
		}
	}
}

func TestExtremeWeights(t *testing.T) {
	for _, name := range []string{"assortative", "directed"} {
		for _, n := range []int{30, 200} {
			g := family(t, name, n, 1)
			for _, scale := range []float64{0x1p-1060, 0x1p-500, 0x1p-60, 0x1p60, 0x1p1000} {
				m := sparse.Of(g).Pattern()
				m.Weight = slices.Repeat([]float64{scale}, len(m.Col))
				plain := testkit.Must(graph.Compile(m.Pattern()))(t)
				for method, factor := range []float64{ase: scale, lse: 1} {
					r := request{method: spectral.Method(method), dim: 3}
					want, got := r.run(t, plain), r.run(t, testkit.Must(graph.Compile(m))(t))
					for j := range got.Values {
						got.Values[j] /= factor
					}
					// A subnormal value keeps few digits.
					testkit.Near(t, "values", got.Values, want.Values, 1e-9+0x1p-1073/factor)
				}
			}
		}
	}
}

// A Gaussian kernel gives an outlier weights that are all but zero.
func TestOutlierWithSubnormalWeights(t *testing.T) {
	for _, n := range []int{30, 200} {
		var s sketch
		s.add(n, chance(synth.Rand(1), 0.3)).add(2, func(_, _ int) float64 { return 1e-315 }).edge(0, n, 1e-318)
		request{method: lse, dim: 4}.check(t, s.graph(t))
		request{method: eigenmaps, dim: 4}.check(t, s.graph(t))
	}
}

func TestPublicGraphs(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a second")
	}
	for _, file := range []string{"drosophila/right_adjacency.csv", "formats/karate.mtx", "email-eu-core/email-Eu-core.txt", "amazon-dvd/arcs.csv"} {
		g, _, err := graph.ReadFile(testkit.Data(t, file), nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, r := range []request{{method: ase, dim: 12}, {method: lse, dim: 12}, {lse, 12, spectral.Options{Regularize: true}}} {
			if g.Len() < 300 {
				r.check(t, g)
			} else {
				r.checkVectors(t, g, r.run(t, g), 1)
			}
		}
	}
}
