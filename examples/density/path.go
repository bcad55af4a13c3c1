package main

import (
	"slices"

	"github.com/latentgraph/latentgraph/graph"
)

// integratePaths is the baseline of von Luxburg and Alamgir (2013), for a kNN graph
// on a line. Of a vertex's k neighbours, R lie towards the next vertex of a shortest
// path and L away from it, and that hop adds 2(R − L)/k to the log density.
//
// All paths lead to the anchor. The result is 0 there, and at any vertex without a
// path to it.
func integratePaths(g *graph.CSR, anchor int) ([]float64, error) {
	order, hops, err := hopsTo(g, anchor)
	if err != nil {
		return nil, err
	}
	out := make([][]int, g.Len())
	for v := range out {
		out[v] = g.AppendOut(nil, v)
	}
	logDensity, shared := make([]float64, g.Len()), make([]int, g.Len())
	for _, v := range order {
		if hops[v] < 2 {
			continue // the last hop is not a full one
		}
		// shared[w] counts v's neighbours that also neighbour w. It is least for the
		// farthest neighbour on either side, where it counts those on that side.
		for _, w := range out[v] {
			shared[w] = 0
		}
		for _, u := range out[v] {
			for _, w := range out[u] {
				shared[w]++
			}
		}
		next := farthest(out[v], shared, func(w int) bool { return hops[w] == hops[v]-1 })
		difference := shared[next]
		if back := farthest(out[v], shared, func(w int) bool { return w != next && g.Weight(w, next) == 0 }); back >= 0 {
			difference -= shared[back]
		}
		logDensity[v] = logDensity[next] - 2*float64(difference)/float64(len(out[v]))
	}
	return logDensity, nil
}

// farthest returns the eligible neighbour that shares the fewest others, or -1.
func farthest(neighbors, shared []int, eligible func(int) bool) int {
	best := -1
	for _, w := range neighbors {
		if (best < 0 || shared[w] < shared[best]) && eligible(w) {
			best = w
		}
	}
	return best
}

// hopsTo lists the vertices with a path to the anchor, nearest first, and gives each
// vertex's number of hops to it, or -1.
func hopsTo(g *graph.CSR, anchor int) (order, hops []int, err error) {
	reversed, err := graph.Transpose(g)
	if err != nil {
		return nil, nil, err
	}
	order, hops = []int{anchor}, slices.Repeat([]int{-1}, g.Len())
	hops[anchor] = 0
	var tails []int
	for i := 0; i < len(order); i++ {
		tails = reversed.AppendOut(tails[:0], order[i])
		for _, v := range tails {
			if hops[v] < 0 {
				order, hops[v] = append(order, v), hops[order[i]]+1
			}
		}
	}
	return order, hops, nil
}
