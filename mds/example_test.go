package mds_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/mds"
)

func ExampleClassical() {
	// Three points on a line, at 0, 1 and 3, need only one of the two axes.
	dist := mat.NewDense(3, 3, []float64{
		0, 1, 3,
		1, 0, 2,
		3, 2, 0,
	})
	r, err := mds.Classical(context.Background(), dist, 2, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("rank %d, eigenvalues %.3f, explained %.2f\n", r.Rank, r.Values, r.Explained)
	fmt.Printf("%.3f\n", mat.Col(nil, 0, r.Coords))
	// Output:
	// rank 1, eigenvalues [4.667 0.000], explained 1.00
	// [-1.333 -0.333 1.667]
}

func ExampleLandmark() {
	// The distances from the first and the last of four points on a line.
	dist := mat.NewDense(2, 4, []float64{
		0, 1, 2, 9,
		9, 8, 7, 0,
	})
	r, err := mds.Landmark(context.Background(), dist, []int{0, 3}, 1, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", mat.Col(nil, 0, r.Coords))
	// Output: [-3.0 -2.0 -1.0 6.0]
}

func ExampleProcrustes() {
	source := mat.NewDense(3, 2, []float64{0, 0, 1, 0, 0, 2})
	// The same triangle, twice as large, turned and moved.
	target := mat.NewDense(3, 2, []float64{5, 5, 5, 7, 1, 5})
	a, err := mds.Procrustes(target, source, nil)
	if err != nil {
		log.Fatal(err)
	}
	image, err := a.Apply(mat.NewDense(1, 2, []float64{1, 1}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("scale %.1f, residual %.3f, (1, 1) goes to %.1f\n", a.Scale, a.Residual, image.RawRowView(0))
	// Output: scale 2.0, residual 0.000, (1, 1) goes to [3.0 7.0]
}
