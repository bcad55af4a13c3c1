package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/oos"
	"github.com/latentgraph/latentgraph/spectral"
)

func init() { operations["extend"] = runExtend }

// An extendCase is a batch of new vertices for the least-squares extension.
type extendCase struct {
	dim, degree int
	edges       string // "sorted", "unsorted" or "weighted"
	method      spectral.Method
}

func runExtend(s *suite) error {
	for _, c := range []extendCase{
		{2, 20, "sorted", spectral.MethodAdjacency},
		{2, 20, "unsorted", spectral.MethodAdjacency},
		{16, 20, "sorted", spectral.MethodAdjacency},
		{16, 20, "unsorted", spectral.MethodAdjacency},
		{10, 40, "weighted", spectral.MethodLaplacian},
		{64, 5, "unsorted", spectral.MethodLaplacian},
	} {
		input := fmt.Sprintf("%v d=%d, degree %d %s", c.method, c.dim, c.degree, c.edges)
		for _, n := range standardSizes {
			if s.wants(input, n) {
				if err := c.compare(s, input, n); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// compare extends random coordinates, as the time does not depend on their values.
func (c extendCase) compare(s *suite, input string, n int) error {
	rng := synth.Rand(s.seed)
	e := &spectral.Embedding{X: mat.NewDense(n, c.dim, nil), Method: c.method, OutDegree: make([]float64, n)}
	for coords, i := e.X.RawMatrix().Data, 0; i < len(coords); i++ {
		coords[i] = (2*rng.Float64() - 1) / math.Sqrt(float64(n))
	}
	for v := range n {
		e.OutDegree[v] = 1 + float64(c.degree)*rng.ExpFloat64()
	}
	extension, err := oos.LeastSquares(e)
	if err != nil {
		return err
	}
	neighbors, weights := c.draw(rng, min(n, 200_000, 3_200_000/c.dim), n)
	var placed *mat.Dense
	return s.compare(trial{
		operation: "least-squares extension", input: input, size: n,
		ours: func() (err error) {
			placed, err = extension.EmbedAll(s.ctx, neighbors, weights, &oos.Options{Workers: s.workers})
			return err
		},
		export: func() arrays {
			a := listArrays(neighbors, weights).withMatrix("x", e.X)
			if c.method == spectral.MethodLaplacian {
				a["degrees"] = e.OutDegree
			}
			return a
		},
		peers: []peer{{name: "SciPy sparse product", function: "extend.product"}},
		differ: func(answer arrays) float64 {
			return worstRelative(answer["positions"], placed.RawMatrix().Data, 1/math.Sqrt(float64(n)))
		},
		tolerance: 1e-9,
	})
}

// draw returns the edges of count new vertices, whose degrees vary exponentially.
func (c extendCase) draw(rng *rand.Rand, count, n int) (neighbors [][]int, weights [][]float64) {
	neighbors = make([][]int, count)
	for v := range neighbors {
		list := make([]int, 1+int(float64(c.degree)*rng.ExpFloat64()))
		for k := range list {
			list[k] = rng.IntN(n)
		}
		slices.Sort(list)
		list = slices.Compact(list)
		if c.edges != "sorted" {
			rng.Shuffle(len(list), func(j, k int) { list[j], list[k] = list[k], list[j] })
		}
		neighbors[v] = list
		if c.edges == "weighted" {
			weights = append(weights, make([]float64, len(list)))
			for k := range list {
				weights[v][k] = rng.ExpFloat64()
			}
		}
	}
	return neighbors, weights
}

// listArrays returns lists of edges as a Python peer reads them with data.graph(columns).
func listArrays(neighbors [][]int, weights [][]float64) arrays {
	start := make([]float64, len(neighbors)+1)
	for v, list := range neighbors {
		start[v+1] = start[v] + float64(len(list))
	}
	a := arrays{"indptr": start, "indices": floatsOf(slices.Concat(neighbors...))}
	if weights != nil {
		a["weights"] = slices.Concat(weights...)
	}
	return a
}
