package main

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/sparse"
	"github.com/latentgraph/latentgraph/internal/synth"
)

// standardSizes are the numbers of vertices at which operations are timed.
var standardSizes = []int{100, 10_000, 1_000_000}

// A graphFamily makes an input of any size, with its vertices in random order.
type graphFamily struct {
	name  string
	build func(s *suite, n int) (*graph.CSR, error)
}

// eachGraph calls run on each size of each family that the flags select.
func (s *suite) eachGraph(families []graphFamily, sizes []int, run func(input string, g *graph.CSR) error) error {
	for _, family := range families {
		for _, n := range sizes {
			if !s.wants(family.name, n) {
				continue
			}
			g, err := family.build(s, n)
			if err != nil {
				return fmt.Errorf("%s, n = %d: %w", family.name, n, err)
			}
			if err := run(family.name, g); err != nil {
				return err
			}
		}
	}
	return nil
}

// A cloudFamily draws points of any number.
type cloudFamily struct {
	name string
	draw func(n int, seed uint64) *mat.Dense
}

// mixture is three overlapping Gaussians.
func mixture(dim int) cloudFamily {
	return cloudFamily{fmt.Sprintf("d=%d", dim), func(n int, seed uint64) *mat.Dense { return synth.Mixture(n, dim, seed) }}
}

// heavyTails is Student's t distribution.
func heavyTails(dim int) cloudFamily {
	return cloudFamily{fmt.Sprintf("heavy tails d=%d", dim), func(n int, seed uint64) *mat.Dense { return synth.HeavyTails(n, dim, seed) }}
}

// weakClusters is four Gaussians in a row, so far apart that about ten points
// lie in each gap.
func weakClusters(dim int) cloudFamily {
	return cloudFamily{fmt.Sprintf("weak clusters d=%d", dim), func(n int, seed uint64) *mat.Dense {
		return synth.Clusters(n, dim, 4, 2*math.Sqrt(2*math.Log(max(float64(n)/50, 2))), seed)
	}}
}

// knn is the directed graph of each point's 16 nearest.
func (c cloudFamily) knn() graphFamily {
	return graphFamily{"kNN " + c.name, func(s *suite, n int) (*graph.CSR, error) {
		return graph.KNN(s.ctx, c.draw(n, s.seed), 16, nil)
	}}
}

// powerLaw is a block model with 16 blocks, about the given mean out-degree,
// and a tail of degrees with exponent 3.
func powerLaw(degree float64, directed bool) graphFamily {
	name := "power law"
	if directed {
		name = "directed power law"
	}
	return graphFamily{name, func(s *suite, n int) (*graph.CSR, error) {
		const blocks, inside = 16, 0.7
		rng := synth.Rand(s.seed)
		model := graph.BlockModel{Block: make([]int, n), Activity: make([]float64, n), Directed: directed}
		for v := range n {
			model.Block[v], model.Activity[v] = rng.IntN(blocks), 0.5/math.Sqrt(1-rng.Float64())
		}
		probability := mat.NewDense(blocks, blocks, nil)
		probability.Apply(func(a, b int, _ float64) float64 {
			if a == b {
				return min(degree*inside*blocks/float64(n), 1)
			}
			return min(degree*(1-inside)*blocks/(blocks-1)/float64(n), 1)
		}, probability)
		model.Probability = probability
		return model.Sample(s.ctx, &graph.Options{Seed: s.seed})
	}}
}

// then is the family with a change made to each graph.
func (f graphFamily) then(name string, change func(s *suite, g *graph.CSR) (*graph.CSR, error)) graphFamily {
	return graphFamily{name, func(s *suite, n int) (*graph.CSR, error) {
		g, err := f.build(s, n)
		if err != nil {
			return nil, err
		}
		return change(s, g)
	}}
}

// undirected has an edge wherever the family has an arc.
func (f graphFamily) undirected() graphFamily {
	return f.then("undirected "+f.name, func(_ *suite, g *graph.CSR) (*graph.CSR, error) {
		return graph.Symmetrize(g, graph.Either)
	})
}

// weighted gives the arcs log-normal weights. For symmetric weights, follow it
// with undirected.
func (f graphFamily) weighted() graphFamily {
	return f.then("weighted "+f.name, func(s *suite, g *graph.CSR) (*graph.CSR, error) {
		m, rng := sparse.Of(g).Pattern(), synth.Rand(s.seed)
		m.Weight = make([]float64, len(m.Col))
		for i := range m.Weight {
			m.Weight[i] = math.Exp(rng.NormFloat64())
		}
		return graph.Compile(m)
	})
}

// core keeps the largest strong component.
func (f graphFamily) core() graphFamily {
	return f.then(f.name, func(_ *suite, g *graph.CSR) (*graph.CSR, error) {
		parts, err := graph.StrongComponents(g)
		if err != nil {
			return nil, err
		}
		return graph.Subgraph(g, parts.Largest())
	})
}

// realGraphs are the public graphs. Only LastFM is undirected.
var realGraphs = []struct {
	name, file string
	size       int
	options    graph.ReadOptions
}{
	{name: "Amazon DVDs", file: "amazon-dvd/arcs.csv", size: 16_869},
	{name: "word association", file: "word-association/arcs.csv", size: 10_617},
	{name: "email-Eu-core", file: "email-eu-core/email-Eu-core.txt", size: 1005},
	{name: "LastFM Asia", file: "lastfm-asia/lastfm_asia_edges.csv", size: 7624, options: graph.ReadOptions{Undirected: true}},
}

// eachRealGraph calls run on each public graph that is there and that the flags select.
func (s *suite) eachRealGraph(run func(input string, g *graph.CSR) error) error {
	for _, input := range realGraphs {
		path, ok := s.data(input.file)
		if !ok || !s.wants(input.name, input.size) {
			continue
		}
		g, _, err := graph.ReadFile(path, &input.options)
		if err != nil {
			return err
		}
		if err := run(input.name, g); err != nil {
			return err
		}
	}
	return nil
}
