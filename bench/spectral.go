package main

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/sparse"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/spectral"
)

func init() { operations["spectral"] = runSpectral }

const spectralDim = 16

// A spectralTask is one way to embed a graph.
type spectralTask struct {
	name       string
	embed      func(context.Context, graph.Graph, int, *spectral.Options) (*spectral.Embedding, error)
	regularize bool
	others     []peer // beside those that every task has
}

func runSpectral(s *suite) error {
	var (
		ase         = spectralTask{name: "ASE", embed: spectral.Adjacency}
		lse         = spectralTask{name: "LSE", embed: spectral.Laplacian}
		regularized = spectralTask{name: "regularised LSE", embed: spectral.Laplacian, regularize: true}
		eigenmaps   = spectralTask{name: "eigenmaps", embed: spectral.Eigenmaps}
	)
	for _, rows := range []struct {
		family graphFamily
		sizes  []int
		tasks  []spectralTask
	}{
		{unevenBlocks("block model", 16, 40, false), []int{100, 10000, 200_000, 1000000}, []spectralTask{ase, lse, eigenmaps}},
		{unevenBlocks("8 blocks", 8, 40, false), []int{10000, 200_000}, []spectralTask{ase, lse}},
		{unevenBlocks("directed block model", 16, 40, true), []int{100, 10_000, 200_000}, []spectralTask{ase}},
		{powerLaw(16, false), []int{100, 10000, 100000, 1000000}, []spectralTask{ase, regularized}},
		{powerLaw(8, false).weighted().undirected(), []int{100, 10000, 100000}, []spectralTask{ase}},
		{mixture(2).knn().undirected(), []int{100, 10000, 100000, 1000000}, []spectralTask{eigenmaps, ase}},
		{mixture(10).knn().undirected(), []int{100, 10000, 100000}, []spectralTask{eigenmaps}},
		{mixture(3).knn(), []int{100, 10000, 100000}, []spectralTask{ase, lse}},
	} {
		err := s.eachGraph([]graphFamily{rows.family}, rows.sizes, func(input string, g *graph.CSR) error {
			return s.compareSpectral(input, g, rows.tasks)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// unevenBlocks is a degree-corrected block model of the given mean out-degree,
// with most arcs inside blocks and activities spread over a factor of five.
func unevenBlocks(name string, blocks int, degree float64, directed bool) graphFamily {
	return graphFamily{name, func(s *suite, n int) (*graph.CSR, error) {
		const inside = 0.6
		rng := synth.Rand(s.seed)
		model := graph.BlockModel{Block: make([]int, n), Activity: make([]float64, n), Directed: directed}
		for v := range n {
			model.Block[v], model.Activity[v] = rng.IntN(blocks), (1+4*rng.Float64())/3
		}
		between := min(degree*(1-inside)/float64(n), 1)
		probability := mat.NewDense(blocks, blocks, slices.Repeat([]float64{between}, blocks*blocks))
		for b := range blocks {
			probability.Set(b, b, min(between+degree*inside*float64(blocks)/float64(n), 1))
		}
		model.Probability = probability
		return model.Sample(s.ctx, &graph.Options{Seed: s.seed})
	}}
}

func (s *suite) compareSpectral(input string, g *graph.CSR, tasks []spectralTask) error {
	common := []peer{
		{name: "RSpectra", function: "spectral.rspectra", env: "r"},
		{name: "eigsh", function: "spectral.eigsh"},
		{name: "PROPACK", function: "spectral.propack"},
	}
	if !g.IsSymmetric() {
		common[1] = peer{name: "svds", function: "spectral.svds"}
	}
	for _, task := range tasks {
		var e *spectral.Embedding
		peers := slices.Concat(common, task.others)
		if task.name == "eigenmaps" { // an SVD cannot rank by value
			peers = slices.Delete(peers, 2, 3)
		}
		err := s.compare(trial{
			operation: task.name, input: input, size: g.Len(), peers: peers, tolerance: 1e-7,
			ours: func() (err error) {
				e, err = task.embed(s.ctx, g, spectralDim, &spectral.Options{Regularize: task.regularize, Workers: s.workers})
				return err
			},
			export: func() arrays {
				return arrays{
					"method": {float64(e.Method)}, "count": {float64(len(magnitudes(e)))},
					"tau": {e.Regularization}, "directed": {float64(min(len(e.InDegree), 1))},
				}.withGraph(sparse.Of(g))
			},
			differ: func(answer arrays) float64 { return worstRelative(sortedAbs(answer["values"]), magnitudes(e), 1e-9) },
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// magnitudes returns the spectrum as peers find it: with the trivial eigenvalue
// that eigenmaps leave out.
func magnitudes(e *spectral.Embedding) []float64 {
	if e.Method == spectral.MethodEigenmaps {
		return sortedAbs(append([]float64{1}, e.Values...))
	}
	return sortedAbs(e.Values)
}

func sortedAbs(values []float64) []float64 {
	sorted := make([]float64, len(values))
	for i, v := range values {
		sorted[i] = math.Abs(v)
	}
	slices.Sort(sorted)
	return sorted
}
