package spectral_test

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

// A sketch collects the arcs of a test graph.
type sketch struct {
	n        int
	from, to []int
	weights  []float64
}

func (s *sketch) arc(u, v int, weight float64) {
	s.from, s.to, s.weights = append(s.from, u), append(s.to, v), append(s.weights, weight)
}

func (s *sketch) edge(u, v int, weight float64) {
	if s.arc(u, v, weight); u != v {
		s.arc(v, u, weight)
	}
}

// add appends size vertices, and an edge of the given weight for each pair i < j of them.
func (s *sketch) add(size int, weight func(i, j int) float64) *sketch {
	for j := range size {
		for i := range j {
			if w := weight(i, j); w > 0 {
				s.edge(s.n+i, s.n+j, w)
			}
		}
	}
	s.n += size
	return s
}

func (s *sketch) graph(t *testing.T) *graph.CSR {
	t.Helper()
	return testkit.Must(graph.FromEdges(s.n, s.from, s.to, s.weights))(t)
}

func when(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func clique(_, _ int) float64 { return 1 }
func star(i, _ int) float64   { return when(i == 0) }
func path(i, j int) float64   { return when(j == i+1) }

func cycle(n int) func(i, j int) float64 {
	return func(i, j int) float64 { return when(j == i+1 || j-i == n-1) }
}

func chance(rng *rand.Rand, p float64) func(i, j int) float64 {
	return func(_, _ int) float64 { return when(rng.Float64() < p) }
}

// blocks is a block model in which vertex i is in block i mod count.
func blocks(rng *rand.Rand, count int, inside, between float64) func(i, j int) float64 {
	return func(i, j int) float64 {
		return when(rng.Float64() < between+(inside-between)*when(i%count == j%count))
	}
}

// families are graphs of about n vertices, each hard for an eigensolver in its own way.
var families = map[string]func(s *sketch, n int, rng *rand.Rand){
	"no gap":         func(s *sketch, n int, rng *rand.Rand) { s.add(n, chance(rng, 8/float64(n))).edge(0, 1, 1) },
	"dust":           func(s *sketch, n int, rng *rand.Rand) { s.add(n, chance(rng, 1.2/float64(n))).edge(0, 1, 1) },
	"assortative":    func(s *sketch, n int, rng *rand.Rand) { s.add(n, blocks(rng, 3, 0.3, 0.05)).edge(0, 1, 1) },
	"disassortative": func(s *sketch, n int, rng *rand.Rand) { s.add(n, blocks(rng, 3, 0.02, 0.3)).edge(0, 1, 1) },
	"bipartite":      func(s *sketch, n int, rng *rand.Rand) { s.add(n, blocks(rng, 2, 0, 0.1)).edge(0, 1, 1) },
	"clique":         func(s *sketch, n int, _ *rand.Rand) { s.add(n, clique) },
	"star":           func(s *sketch, n int, _ *rand.Rand) { s.add(n, star) },
	"path":           func(s *sketch, n int, _ *rand.Rand) { s.add(n, path) },
	"cycle":          func(s *sketch, n int, _ *rand.Rand) { s.add(n, cycle(n)) },
	"one edge":       func(s *sketch, n int, _ *rand.Rand) { s.add(n, func(_, j int) float64 { return when(j == 1) }) },
	"binary tree": func(s *sketch, n int, _ *rand.Rand) {
		s.add(n, func(i, j int) float64 { return when(i == (j-1)/2) })
	},
	"hypercube": func(s *sketch, n int, _ *rand.Rand) {
		s.add(1<<int(math.Log2(float64(n))), func(i, j int) float64 { return when(bits.OnesCount(uint(i^j)) == 1) })
	},
	"cliques": func(s *sketch, n int, rng *rand.Rand) {
		for s.n < n {
			s.add(3+rng.IntN(4), clique)
		}
	},
	"copies": func(s *sketch, n int, rng *rand.Rand) {
		seed := rng.Uint64()
		for range 7 {
			s.add(n/7+2, chance(synth.Rand(seed), 0.3)).edge(s.n-1, s.n-2, 1)
		}
	},
	"copies beside noise": func(s *sketch, n int, rng *rand.Rand) {
		s.add(n, chance(rng, 4/float64(n)))
		for range 6 {
			s.add(22, star)
		}
	},
	"near copies": func(s *sketch, n int, rng *rand.Rand) {
		for range 9 {
			weight := 1 + math.Pow(10, -4-8*rng.Float64())
			s.add(n/9+2, func(i, j int) float64 { return weight * path(i, j) }).edge(0, s.n-1, 1e-9)
		}
	},
	"spread weights": func(s *sketch, n int, rng *rand.Rand) {
		s.add(n, func(i, j int) float64 { return (path(i, j) + chance(rng, 0.03)(i, j)) * math.Exp(5*rng.NormFloat64()) })
	},
	"one huge weight": func(s *sketch, n int, rng *rand.Rand) { s.add(n, chance(rng, 0.05)).edge(0, 1, 1e9) },
	"hubs and loops": func(s *sketch, n int, rng *rand.Rand) {
		s.add(n, func(i, j int) float64 { return when(rng.Float64() < 2/math.Sqrt(float64((i+1)*j))) })
		for v := 0; v < n; v += 5 {
			s.edge(v, v, 2)
		}
	},
	"directed": func(s *sketch, n int, rng *rand.Rand) {
		for s.n = n; len(s.from) < 3*n; {
			s.arc(rng.IntN(n), rng.IntN(1+rng.IntN(n)), 1)
		}
	},
	"few tails": func(s *sketch, n int, rng *rand.Rand) {
		for s.n = n; len(s.from) < 3*n; {
			s.arc(rng.IntN(1+3*n/4), rng.IntN(n), 1)
		}
	},
	"few heads": func(s *sketch, n int, rng *rand.Rand) {
		for s.n = n; len(s.from) < 5*n; {
			s.arc(rng.IntN(n), n-1-rng.IntN(1+3*n/4), 1+rng.Float64())
		}
	},
	"directed, one huge weight": func(s *sketch, n int, rng *rand.Rand) {
		s.add(n, chance(rng, 0.05)).arc(1, 0, 1e9)
	},
	"directed cycle": func(s *sketch, n int, _ *rand.Rand) {
		for s.n = n; len(s.from) < n; {
			s.arc(len(s.from), (len(s.from)+1)%n, 1)
		}
	},
	"directed star": func(s *sketch, n int, _ *rand.Rand) {
		for s.n = n; len(s.from) < n-1; {
			s.arc(0, len(s.from)+1, 1)
		}
	},
}

func family(t *testing.T, name string, n int, seed uint64) *graph.CSR {
	t.Helper()
	var s sketch
	families[name](&s, n, synth.Rand(seed))
	return s.graph(t)
}
