package oos

import (
	"slices"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// checkNeighbors returns an error for the first neighbour outside [0, n).
func checkNeighbors(neighbors []int, n int) error {
	for k, v := range neighbors {
		if uint(v) >= uint(n) {
			return fault.Invalidf("oos: neighbour %d, at position %d, is not among the %d fitted vertices; leave out edges to other new vertices", v, k, n)
		}
	}
	return nil
}

// sumWeights checks the weights of a vertex's edges and returns their sum.
func sumWeights(neighbors []int, weights []float64) (sum float64, err error) {
	if len(weights) != len(neighbors) {
		return 0, fault.Invalidf("oos: %d weights for %d neighbours; pass one each, or nil", len(weights), len(neighbors))
	}
	for k, weight := range weights {
		if !sparse.IsWeight(weight) {
			return 0, fault.Invalidf("oos: the edge to neighbour %d has weight %v; weights must be finite and not negative", neighbors[k], weight)
		}
		sum += weight
	}
	return sum, nil
}

// A sieve removes repeats from lists of vertices in time linear in a list.
type sieve struct {
	seen []uint64 // a bit a vertex, all clear between calls
	kept []int
}

// distinct returns the first occurrence of each of the neighbours, which lie in
// [0, n). The result lasts until the next call.
func (s *sieve) distinct(neighbors []int, n int) []int {
	if s.seen == nil {
		s.seen = make([]uint64, n/64+1)
	}
	s.kept = slices.Grow(s.kept[:0], len(neighbors))
	seen, kept, count := s.seen, s.kept[:len(neighbors)], 0
	for _, v := range neighbors {
		if word, bit := &seen[v>>6], uint64(1)<<(v&63); *word&bit == 0 {
			*word |= bit
			kept[count] = v
			count++
		}
	}
	for _, v := range neighbors {
		seen[v>>6] = 0
	}
	return kept[:count]
}
