package oos

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/sparse"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/spectral"
)

// unevenGraph is a block model with uneven degrees and one negative eigenvalue
// among its leading three.
func unevenGraph(tb testing.TB, n int, density float64, directed bool, seed uint64) *graph.CSR {
	tb.Helper()
	rng := synth.Rand(seed)
	model := graph.BlockModel{Block: make([]int, n), Activity: make([]float64, n), Directed: directed}
	for v := range n {
		model.Block[v], model.Activity[v] = rng.IntN(3), math.Sqrt(density)*(0.25+0.75*rng.Float64())
	}
	model.Probability = mat.NewDense(3, 3, []float64{0.1, 1, 0.1, 1, 0.1, 0.2, 0.1, 0.2, 0.9})
	return testkit.Must(model.Sample(tb.Context(), &graph.Options{Seed: seed}))(tb)
}

// withWeights gives the arcs of g weights, symmetric ones if g is symmetric.
func withWeights(tb testing.TB, g *graph.CSR) *graph.CSR {
	tb.Helper()
	m := sparse.Of(g).Pattern()
	for v := range m.Len() {
		for _, u := range m.Row(v) {
			m.Weight = append(m.Weight, 0.2+float64((v+1)*int(u+1)%7))
		}
	}
	return testkit.Must(graph.Compile(m))(tb)
}

// rowsOf returns the arcs of g as EmbedAll takes them.
func rowsOf(g *graph.CSR) (neighbors [][]int, weights [][]float64) {
	for v := range g.Len() {
		neighbors = append(neighbors, g.AppendOut(nil, v))
		if g.IsWeighted() {
			weights = append(weights, g.AppendWeights(nil, v))
		}
	}
	return neighbors, weights
}

// holdOut returns the subgraph on the first m vertices, and the others' edges to it.
func holdOut(tb testing.TB, g *graph.CSR, m int) (*graph.CSR, [][]int) {
	tb.Helper()
	kept, edges := make([]int, m), make([][]int, g.Len()-m)
	for v := range kept {
		kept[v] = v
	}
	for v := range edges {
		for _, u := range g.AppendOut(nil, m+v) {
			if u < m {
				edges[v] = append(edges[v], u)
			}
		}
	}
	return testkit.Must(graph.Subgraph(g, kept))(tb), edges
}

// turn aligns e to a random target, which rotates it.
func turn(tb testing.TB, e *spectral.Embedding, rng *rand.Rand) *spectral.Embedding {
	tb.Helper()
	target := *e
	target.X = randomMatrix(rng, e.X.RawMatrix().Rows, e.X.RawMatrix().Cols)
	if e.Y != nil {
		target.Y = target.X
	}
	return testkit.Must(e.Align(&target, nil))(tb)
}

func randomMatrix(rng *rand.Rand, rows, cols int) *mat.Dense {
	m := mat.NewDense(rows, cols, nil)
	m.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, m)
	return m
}

func entries(m mat.Matrix) []float64 { return mat.DenseCopyOf(m).RawMatrix().Data }

func indicator(n int, neighbors []int) []float64 {
	a := make([]float64, n)
	for _, v := range neighbors {
		a[v] = 1
	}
	return a
}
