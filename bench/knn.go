package main

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
)

func init() { operations["knn"] = runKNN }

func runKNN(s *suite) error {
	tree := peer{name: "cKDTree", function: "knn.ckdtree"}
	brute := peer{name: "scikit-learn brute force", function: "knn.brute"}
	for _, input := range []struct {
		cloudFamily
		sizes []int
		peers []peer
	}{
		{mixture(1), standardSizes, []peer{tree}},
		{mixture(2), standardSizes, []peer{tree}},
		{heavyTails(3), standardSizes, []peer{tree}},
		{rounded(2), []int{100_000}, []peer{tree}},
		{mixture(10), []int{100, 10_000, 100_000}, []peer{tree, brute}},
		{mixture(10), []int{1_000_000}, []peer{tree}},
		{mixture(32), []int{10_000}, []peer{brute}},
		{mixture(256), []int{100, 10_000, 30_000}, []peer{brute}},
	} {
		for _, n := range input.sizes {
			if !s.wants(input.name, n) {
				continue
			}
			if err := s.compareKNN(input.name, input.draw(n, s.seed), input.peers); err != nil {
				return err
			}
		}
	}
	return nil
}

// rounded is a Gaussian on a coarse grid, where most points have many copies.
func rounded(dim int) cloudFamily {
	return cloudFamily{"duplicates", func(n int, seed uint64) *mat.Dense {
		return synth.Points(n, dim, seed, func(rng *rand.Rand, x []float64) {
			for j := range x {
				x[j] = math.Round(4 * rng.NormFloat64())
			}
		})
	}}
}

// compareKNN compares the sum of each point's distances, which ties do not
// change. Both sides return the neighbours and their distances.
func (s *suite) compareKNN(input string, points *mat.Dense, peers []peer) error {
	const k = 16
	var found *graph.Neighbors
	return s.compare(trial{
		operation: "KNN, k=16", input: input, size: points.RawMatrix().Rows,
		ours: func() (err error) {
			found, err = graph.Nearest(s.ctx, points, k, &graph.Options{Workers: s.workers})
			return err
		},
		export: func() arrays { return arrays{"k": {k}}.withMatrix("points", points) },
		peers:  peers,
		differ: func(answer arrays) float64 {
			sums := make([]float64, len(found.Radii))
			for v := range sums {
				sums[v] = floats.Sum(found.Lengths[v*k:][:k])
			}
			return worstRelative(answer["sums"], sums, 1e-300)
		},
		tolerance: 1e-9,
	})
}
