package estimate_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/estimate"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

func checkDimension(t *testing.T, name string, g graph.Graph, want int, share float64) {
	t.Helper()
	got := testkit.Must(estimate.Dimension(t.Context(), g, nil))(t)
	if t.Logf("%s, n = %d, d = %d: %.2f", name, g.Len(), want, got); !(math.Abs(got/float64(want)-1) <= share) {
		t.Errorf("want it within %v", share)
	}
}

func TestDimensionOfNeighborGraphs(t *testing.T) {
	clouds := map[string]func(n, dim int, seed uint64) *mat.Dense{"cube": synth.Cube, "Gaussian": synth.Gaussian, "mixture": synth.Mixture}
	for name, draw := range clouds {
		for dim, share := range map[int]float64{1: 0.15, 2: 0.15, 3: 0.15, 5: 0.2, 8: 0.2} {
			for n, k := range map[int]int{1200: 8, 2500: 40, 5000: 15} {
				if n < 2000 || !testing.Short() {
					checkDimension(t, name, knn(t, draw(n, dim, 7), k), dim, share)
				}
			}
		}
	}
}

func TestDimensionOfOtherKernels(t *testing.T) {
	if testing.Short() {
		t.Skip("needs large graphs")
	}
	for _, dim := range []int{2, 3} {
		points := synth.Mixture(4000, dim, 7)
		near := testkit.Must(graph.Nearest(t.Context(), points, 60, nil))(t)
		checkDimension(t, "symmetrised", testkit.Must(graph.Symmetrize(near.Graph, graph.Either))(t), dim, 0.2)
		checkDimension(t, "radius", testkit.Must(graph.Radius(t.Context(), points, 0.15*float64(dim), nil))(t), dim, 0.2)
		for name, h := range map[string]graph.Kernel{"Gaussian": graph.Gaussian(0.4), "exponential": graph.Exponential(0.5), "annulus": graph.Annulus(0.6)} {
			checkDimension(t, name, testkit.Must(graph.Isotropic(t.Context(), points, near.Radii, h, nil))(t), dim, 0.25)
		}
	}
}

func TestDimensionOfLattices(t *testing.T) {
	for dim, side := range map[int]int{1: 500, 2: 60, 3: 22} {
		lists := make([][]int, int(math.Pow(float64(side), float64(dim))))
		for v := range lists {
			for stride := 1; stride < len(lists); stride *= side {
				if v/stride%side > 0 {
					lists[v], lists[v-stride] = append(lists[v], v-stride), append(lists[v-stride], v)
				}
			}
		}
		checkDimension(t, "lattice", fromLists(t, lists), dim, 0.2)
	}
}

func TestARandomGraphHasAHighDimension(t *testing.T) {
	rng, lists := synth.Rand(1), make([][]int, 4096)
	for v := range lists {
		lists[v] = rng.Perm(len(lists))[:10]
	}
	checkDimension(t, "random", fromLists(t, lists), 12, 0)
}

func TestDimensionOfPixels(t *testing.T) {
	const side = 40
	points := mat.NewDense(side*side, 2, nil)
	points.Apply(func(v, axis int, _ float64) float64 { return float64([]int{v / side, v % side}[axis]) }, points)
	for _, k := range []int{4, 8, 12, 20, 24} {
		checkDimension(t, "pixels", knn(t, points, k), 2, 0.2)
	}
}
