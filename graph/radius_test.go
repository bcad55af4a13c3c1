package graph_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

func TestBallsAgreeWithAllPairs(t *testing.T) {
	const n = 200
	points, radii := synth.Mixture(n, 2, 1), synth.Cube(n, 1, 2).RawMatrix().Data
	radii[0], radii[1] = 0, math.Inf(1)
	distance := minkowski(points, 2)
	where := func(joined func(i int, dist float64) bool) mat.Matrix {
		return tabulate(n, func(i, j int) float64 {
			if i != j && joined(i, distance(i, j)) {
				return 1
			}
			return 0
		})
	}
	checkAdjacency(t, testkit.Must(graph.Radius(t.Context(), points, 0.7, nil))(t),
		where(func(_ int, d float64) bool { return d <= 0.7 }))
	checkAdjacency(t, testkit.Must(graph.Radii(t.Context(), points, radii, nil))(t),
		where(func(i int, d float64) bool { return d <= radii[i] }))
	checkAdjacency(t, testkit.Must(graph.Isotropic(t.Context(), points, radii, graph.Annulus(0.5), nil))(t),
		where(func(i int, d float64) bool { return radii[i]/2 <= d && d <= radii[i] }))
}

func TestRadiiOfNearestGiveItsGraph(t *testing.T) {
	points := synth.HeavyTails(3000, 3, 1)
	found := testkit.Must(graph.Nearest(t.Context(), points, 6, nil))(t)
	checkSameGraph(t, testkit.Must(graph.Radii(t.Context(), points, found.Radii, nil))(t), found.Graph)
}

func TestRadiusZeroJoinsDuplicates(t *testing.T) {
	c := testkit.Must(graph.Radius(t.Context(), mat.NewVecDense(3, []float64{2, 5, 2}), 0, nil))(t)
	checkAdjacency(t, c, mat.NewDense(3, 3, []float64{0, 0, 1, 0, 0, 0, 1, 0, 0}))
}

func TestKernelsGiveTheirProbabilities(t *testing.T) {
	const n, radius, bins = 400, 0.4, 5
	points := synth.Cube(n, 2, 1)
	distance := minkowski(points, 2)
	for _, c := range []struct {
		kernel graph.Kernel
		want   func(r float64) float64
	}{
		{graph.Gaussian(0.5), func(r float64) float64 { return math.Exp(-2 * r * r) }},
		{graph.Exponential(0.25), func(r float64) float64 { return math.Exp(-4 * r) }},
	} {
		g := testkit.Must(graph.Isotropic(t.Context(), points, slices.Repeat([]float64{radius}, n), c.kernel, nil))(t)
		var arcs [bins + 1]tally
		var mutual tally
		for i := range n {
			for j := range i {
				r, p := distance(i, j)/radius, 0.0
				if r <= 1 {
					p = c.want(r)
				}
				arcs[min(int(r*bins), bins)].add(g.Weight(i, j), p)
				mutual.add(g.Weight(i, j)*g.Weight(j, i), p*p)
			}
		}
		checkTallies(t, append(arcs[:], mutual))
	}
}
