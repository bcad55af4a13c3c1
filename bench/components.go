package main

import (
	gonumgraph "gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

func init() { operations["components"] = runComponents }

func runComponents(s *suite) error {
	families := []graphFamily{mixture(2).knn(), powerLaw(4, true)}
	if err := s.eachGraph(families, standardSizes, s.compareComponents); err != nil {
		return err
	}
	return s.eachRealGraph(s.compareComponents)
}

func (s *suite) compareComponents(input string, g *graph.CSR) error {
	weak := []peer{{name: "SciPy", function: "components.weak"}}
	strong := []peer{{name: "SciPy", function: "components.strong"}}
	if !s.alone {
		// gonum reads our rows through a view, and is spared its own graphs' maps.
		directed, err := graph.ToGonum(g)
		if err != nil {
			return err
		}
		symmetric, err := graph.Symmetrize(g, graph.Either)
		if err != nil {
			return err
		}
		undirected, err := graph.ToGonumUndirected(symmetric)
		if err != nil {
			return err
		}
		weak = append(weak, gonumParts(g.Len(), func() [][]gonumgraph.Node { return topo.ConnectedComponents(undirected) }))
		strong = append(strong, gonumParts(g.Len(), func() [][]gonumgraph.Node { return topo.TarjanSCC(directed) }))
	}
	if err := s.compare(partsTrial("weak components", input, g, graph.WeakComponents, weak)); err != nil {
		return err
	}
	return s.compare(partsTrial("strong components", input, g, graph.StrongComponents, strong))
}

func gonumParts(n int, find func() [][]gonumgraph.Node) peer {
	return peer{name: "gonum", inGo: func() (arrays, error) {
		labels := make([]float64, n)
		for c, nodes := range find() {
			for _, node := range nodes {
				labels[node.ID()] = float64(c)
			}
		}
		return arrays{"labels": labels}, nil
	}}
}

func partsTrial(operation, input string, g *graph.CSR, find func(graph.Graph) (*graph.Components, error), peers []peer) trial {
	var parts *graph.Components
	return trial{
		operation: operation, input: input, size: g.Len(),
		ours:   func() (err error) { parts, err = find(g); return err },
		export: func() arrays { return arrays{}.withGraph(sparse.Of(g)) },
		peers:  peers,
		differ: func(answer arrays) float64 {
			labels, number := answer["labels"], map[float64]float64{}
			for v, label := range labels {
				if _, ok := number[label]; !ok {
					number[label] = float64(len(number))
				}
				labels[v] = number[label]
			}
			return worstRelative(labels, floatsOf(parts.Component), 1)
		},
	}
}
