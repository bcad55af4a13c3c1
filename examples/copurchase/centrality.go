package main

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/latentgraph/latentgraph/graph"
)

// pathCentralities returns the betweenness and closeness of a weakly connected graph,
// read as undirected, up to a factor each. It searches from the given number of random
// sources, or from all if that is 0 (Brandes 2001).
func pathCentralities(ctx context.Context, directed *graph.CSR, sources int) (betweenness, closeness []float64, err error) {
	g, err := graph.Symmetrize(directed, graph.Either)
	if err != nil {
		return nil, nil, err
	}
	n := g.Len()
	if sources <= 0 || sources > n {
		sources = n
	}
	neighbors := make([][]int, n)
	for v := range neighbors {
		neighbors[v] = g.AppendOut(nil, v)
	}
	betweenness, closeness = make([]float64, n), make([]float64, n)
	for _, source := range rand.New(rand.NewPCG(1, 1)).Perm(n)[:sources] {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		order, hops, paths := countPaths(neighbors, source)
		// through[v] is the number of targets whose shortest paths pass v, in shares.
		through := make([]float64, n)
		for _, v := range slices.Backward(order[1:]) {
			for _, u := range neighbors[v] {
				if hops[u] == hops[v]-1 {
					through[u] += paths[u] / paths[v] * (1 + through[v])
				}
			}
			betweenness[v] += through[v]
			closeness[v] += float64(hops[v])
		}
	}
	for v, sum := range closeness {
		closeness[v] = 1 / sum
	}
	return betweenness, closeness, nil
}

// countPaths lists the vertices nearest first, with the length and the number of the
// shortest paths to each.
func countPaths(neighbors [][]int, source int) (order, hops []int, paths []float64) {
	n := len(neighbors)
	order, hops, paths = append(make([]int, 0, n), source), slices.Repeat([]int{-1}, n), make([]float64, n)
	hops[source], paths[source] = 0, 1
	for i := 0; i < len(order); i++ {
		u := order[i]
		for _, v := range neighbors[u] {
			if hops[v] < 0 {
				order, hops[v] = append(order, v), hops[u]+1
			}
			if hops[v] == hops[u]+1 {
				paths[v] += paths[u]
			}
		}
	}
	return order, hops, paths
}
