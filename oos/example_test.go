package oos_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/oos"
	"github.com/latentgraph/latentgraph/spectral"
)

// twoGroups returns a clique on vertices 0 to 3, joined by one edge to a triangle.
func twoGroups() *graph.CSR {
	g, err := graph.FromLists([][]int{{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2, 4}, {3, 5, 6}, {4, 6}, {4, 5}})
	if err != nil {
		log.Fatal(err)
	}
	return g
}

func fitTwoGroups() *spectral.Embedding {
	e, err := spectral.Adjacency(context.Background(), twoGroups(), 2, nil)
	if err != nil {
		log.Fatal(err)
	}
	return e
}

func ExampleLeastSquares() {
	e := fitTwoGroups()
	extension, err := oos.LeastSquares(e)
	if err != nil {
		log.Fatal(err)
	}
	w := make([]float64, extension.Dim())
	if err := extension.Embed(w, []int{4, 5, 6}, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("clique   %.2f\n", e.X.RawRowView(0))
	fmt.Printf("triangle %.2f\n", e.X.RawRowView(6))
	fmt.Printf("new      %.2f\n", w)
	// Output:
	// clique   [0.82 -0.26]
	// triangle [0.20 0.77]
	// new      [0.26 1.16]
}

func ExampleLeastSquares_coordinatesFromElsewhere() {
	coords := mat.NewDense(4, 2, []float64{
		1, 0,
		1, 0,
		0, 1,
		0, 1,
	})
	extension, err := oos.LeastSquares(&spectral.Embedding{X: coords})
	if err != nil {
		log.Fatal(err)
	}
	placed, err := extension.EmbedAll(context.Background(), [][]int{{0, 1}, {1, 2, 3}}, nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", mat.Formatted(placed))
	// Output:
	// ⎡1.0  0.0⎤
	// ⎣0.5  1.0⎦
}

func ExampleLinear_Covariance() {
	extension, err := oos.LeastSquares(fitTwoGroups())
	if err != nil {
		log.Fatal(err)
	}
	neighbors, w := []int{0, 1, 4}, make([]float64, 2)
	if err := extension.Embed(w, neighbors, nil); err != nil {
		log.Fatal(err)
	}
	var covariance mat.SymDense
	if err := extension.Covariance(&covariance, neighbors); err != nil {
		log.Fatal(err)
	}
	region, err := oos.NewRegion(w, &covariance, 0.95)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("centre %.2f, radii %.2f\n", region.Center, region.Radii)
	// Output: centre [0.66 0.13], radii [0.78 0.68]
}

func ExampleLinear_MarshalBinary() {
	extension, err := oos.LeastSquares(fitTwoGroups())
	if err != nil {
		log.Fatal(err)
	}
	data, err := extension.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}
	var loaded oos.Linear
	if err := loaded.UnmarshalBinary(data); err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Len(), "vertices in", loaded.Dim(), "dimensions")
	// Output: 7 vertices in 2 dimensions
}

func ExampleMaxLikelihood() {
	e := fitTwoGroups()
	extension, err := oos.MaxLikelihood(e, &oos.Options{Epsilon: 0.01})
	if err != nil {
		log.Fatal(err)
	}
	w := mat.NewVecDense(2, nil)
	if err := extension.Embed(w.RawVector().Data, []int{4, 5, 6}); err != nil {
		log.Fatal(err)
	}
	var probabilities mat.VecDense
	probabilities.MulVec(e.X, w)
	fmt.Printf("%.2f\n", probabilities.RawVector().Data)
	// Output: [0.01 0.01 0.01 0.33 0.99 0.91 0.91]
}

func ExampleFitAndExtend() {
	sample := []int{0, 1, 2, 4, 5} // for a random one, use rand.Perm(n)[:m]
	all, err := oos.FitAndExtend(context.Background(), twoGroups(), sample, spectral.Adjacency, 1, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", mat.Col(nil, 0, all.X))
	// Output: [0.82 0.82 0.82 1.22 0.00 0.00 0.00]
}
