package graph_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

// A tally compares independent draws of 0 or 1 with their probabilities.
type tally struct{ excess, variance float64 }

func (c *tally) add(drawn, p float64) { c.excess, c.variance = c.excess+drawn-p, c.variance+p*(1-p) }

func checkTallies(t *testing.T, tallies []tally) {
	t.Helper()
	for i, c := range tallies {
		if math.Abs(c.excess) > 5*math.Sqrt(c.variance) {
			t.Errorf("tally %d is off by %.1f, with a standard deviation of %.1f", i, c.excess, math.Sqrt(c.variance))
		}
	}
}

// checkSampler tallies each pair of vertices over many seeds.
func checkSampler(t *testing.T, n int, directed bool, sample func(*graph.Options) (*graph.CSR, error), chance func(i, j int) float64) {
	t.Helper()
	tallies := make([]tally, n*n)
	for seed := range uint64(3000) {
		c := testkit.Must(sample(&graph.Options{Seed: seed, Workers: 1}))(t)
		if c.Len() != n || !directed && !c.IsSymmetric() {
			t.Fatalf("seed %d: %d vertices, symmetric: %v", seed, c.Len(), c.IsSymmetric())
		}
		for pair := range tallies {
			if i, j := pair/n, pair%n; i == j {
				tallies[pair].add(c.Weight(i, j), 0)
			} else {
				tallies[pair].add(c.Weight(i, j), chance(i, j))
			}
		}
	}
	checkTallies(t, tallies)
}

func TestBlockModelDrawsEachPairWithItsProbability(t *testing.T) {
	activity := []float64{1, 1.9, 0.3, 0, 4, 1.2, 0.45, 1}
	symmetric := mat.NewDense(3, 3, []float64{0.4, 0.1, 0, 0.1, 0.7, 1, 0, 1, 0.2})
	for _, m := range []graph.BlockModel{
		{Probability: symmetric},
		{Probability: symmetric, Activity: activity},
		{Probability: mat.NewDense(3, 3, []float64{0.3, 0.6, 0.1, 0, 0.2, 1, 0.5, 0.05, 0.9}), Activity: activity, Directed: true},
	} {
		m.Block = []int{0, 0, 1, 2, 1, 0, 1, 2}
		checkSampler(t, 8, m.Directed, func(opt *graph.Options) (*graph.CSR, error) { return m.Sample(t.Context(), opt) },
			func(i, j int) float64 {
				p := m.Probability.At(m.Block[i], m.Block[j])
				if m.Activity != nil {
					p *= m.Activity[i] * m.Activity[j]
				}
				return min(p, 1)
			})
	}
}

func TestDotProductModelDrawsEachPairWithItsProbability(t *testing.T) {
	x, y := synth.Cube(7, 2, 1), synth.Cube(7, 2, 2)
	x.Scale(0.7, x)
	y.Scale(0.7, y)
	var absent *mat.Dense
	for heads, m := range map[*mat.Dense]graph.DotProductModel{x: {X: x, Y: absent}, y: {X: x, Y: y}} {
		checkSampler(t, 7, heads == y, func(opt *graph.Options) (*graph.CSR, error) { return m.Sample(t.Context(), opt) },
			func(i, j int) float64 { return mat.Dot(x.RowView(i), heads.RowView(j)) })
	}
}

// With this many vertices, a sampler that visited every pair would not finish.
func TestSparseBlockModelHasPoissonDegrees(t *testing.T) {
	const n, degree = 200_000, 3.0
	m := graph.BlockModel{Block: make([]int, n), Probability: mat.NewDense(1, 1, []float64{degree / n})}
	c := testkit.Must(m.Sample(t.Context(), nil))(t)
	tallies := make([]tally, 9)
	for d := range tallies {
		p := math.Exp(-degree) * math.Pow(degree, float64(d)) / math.Gamma(float64(d+1))
		for v := range n {
			drawn := 0.0
			if c.OutDegree(v) == d {
				drawn = 1
			}
			tallies[d].add(drawn, p)
		}
	}
	checkTallies(t, tallies)
}
