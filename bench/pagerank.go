package main

import (
	"math"

	"gonum.org/v1/gonum/graph/network"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/randomwalk"
)

func init() { operations["pagerank"] = runPageRank }

func runPageRank(s *suite) error {
	const damping = 0.85
	families := []graphFamily{mixture(2).knn(), powerLaw(16, true)}
	return s.eachGraph(families, []int{100, 10_000, 100_000}, func(input string, g *graph.CSR) error {
		var result *randomwalk.Result
		t := trial{
			operation: "PageRank", input: input, size: g.Len(), tolerance: 1e-6,
			ours: func() (err error) {
				result, err = randomwalk.Stationary(s.ctx, g, &randomwalk.Options{Teleport: 1 - damping, Workers: s.workers})
				return err
			},
			differ: func(answer arrays) float64 { return worstRelative(answer["pi"], result.Pi, 0) },
		}
		if !s.alone {
			t.peers = []peer{gonumPageRank(g, damping)}
		}
		return s.compare(t)
	})
}

func gonumPageRank(g *graph.CSR, damping float64) peer {
	n, native := g.Len(), simple.NewDirectedGraph()
	for v := range n {
		native.AddNode(simple.Node(v))
	}
	for v := range n {
		for _, u := range g.AppendOut(nil, v) {
			native.SetEdge(simple.Edge{F: simple.Node(v), T: simple.Node(u)})
		}
	}
	return peer{name: "gonum", inGo: func() (arrays, error) {
		// It stops on the length of a step; this gives about 1e-6 in every entry.
		pi := make([]float64, n)
		for v, rank := range network.PageRankSparse(native, damping, 1e-8/math.Sqrt(float64(n))) {
			pi[v] = rank
		}
		return arrays{"pi": pi}, nil
	}}
}
