package ordinal

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/sparse"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

// shaken returns the contest of a nearest-neighbour graph in a noisy copy of its points.
func shaken(t *testing.T, n, dim int) (*contest, []float64) {
	t.Helper()
	points := synth.Gaussian(n, dim, 1)
	c := newContest(nil, sparse.Of(testkit.Must(graph.KNN(t.Context(), points, 9, nil))(t)), dim)
	x := mat.DenseCopyOf(points.T()).RawMatrix().Data
	floats.AddScaled(x, 0.05, synth.Gaussian(n, dim, 2).RawMatrix().Data)
	c.margin = 0.15
	if err := c.enlist(x, true); err != nil {
		t.Fatal(err)
	}
	return c, x
}

func TestLossIsTheLeastOverRadii(t *testing.T) {
	c, x := shaken(t, 37, 2)
	got, want := c.loss(make([]float64, len(x)), x), 0.0
	for v := range c.n {
		list, inside := c.row(v)
		dist, least := c.distances(nil, x, v, list), math.Inf(1)
		for step := range 4000 {
			var loss float64
			for i, r := range dist {
				beyond := r/dist[inside-1]*math.Exp(float64(step-2000)/2000) - 1
				if i >= inside {
					beyond = -beyond
				}
				loss += math.Pow(max(0, beyond+c.margin), 2)
			}
			least = min(least, loss)
		}
		want += least
	}
	testkit.Near(t, "loss", []float64{got}, []float64{want}, 1e-4)
}

func TestGradientMatchesDifferences(t *testing.T) {
	for dim := 1; dim <= 4; dim++ {
		c, x := shaken(t, 45, dim)
		got, spare := make([]float64, len(x)), make([]float64, len(x))
		c.loss(got, x)
		want := fd.Gradient(nil, func(x []float64) float64 { return c.loss(spare, x) }, x, &fd.Settings{Formula: fd.Central, Step: 1e-6})
		testkit.Near(t, "gradient", got, want, 1e-3*floats.Norm(want, math.Inf(1)))
	}
}

func TestSubdivisionKeepsTheSpline(t *testing.T) {
	for dim := 1; dim <= maxSplineDim; dim++ {
		x := synth.Gaussian(20, dim, 3).RawMatrix().Data
		coarse := coveringGrid(x, dim, 150)
		values := synth.Gaussian(coarse.nodes(), 1, 4).RawMatrix().Data
		ladder, finer := newLadder(coarse, values)
		ladder.subdivide(nil)
		at := func(g grid, values []float64, v int) (sum float64) {
			weights := make([]float64, len(g.taps()))
			node := g.locate(weights, x, v)
			for i, tap := range g.taps() {
				sum += weights[i] * values[node+tap]
			}
			return sum
		}
		for v := range 20 {
			testkit.Near(t, "spline", []float64{at(coarse.halved(), finer, v)}, []float64{at(coarse, values, v)}, 1e-12)
		}
	}
}

func TestPreconditionerIsSymmetricAndPositive(t *testing.T) {
	for dim := 1; dim <= 4; dim++ {
		c, x := shaken(t, 1500, dim)
		p := newPreconditioner(c, x, 0.01)
		u, v := synth.Gaussian(c.n, dim, 5).RawMatrix().Data, synth.Gaussian(c.n, dim, 6).RawMatrix().Data
		pu, pv := slices.Clone(u), slices.Clone(v)
		p.apply(pu, u)
		p.apply(pv, v)
		if size := floats.Dot(u, pu); size <= 0 || math.Abs(floats.Dot(v, pu)-floats.Dot(u, pv)) > 1e-9*size {
			t.Errorf("dimension %d: uPu = %v, vPu = %v, uPv = %v", dim, size, floats.Dot(v, pu), floats.Dot(u, pv))
		}
	}
}
