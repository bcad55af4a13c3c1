package oos_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/mds"
	"github.com/latentgraph/latentgraph/oos"
)

// lineLayout scales three points of a line, which land at −2, −1 and 3.
func lineLayout(dim int) *mds.Result {
	dist := mat.NewDense(3, 3, []float64{0, 1, 5, 1, 0, 4, 5, 4, 0})
	r, err := mds.Classical(context.Background(), dist, dim, nil)
	if err != nil {
		log.Fatal(err)
	}
	return r
}

func ExampleProjectMDS() {
	extension, err := oos.ProjectMDS(lineLayout(1))
	if err != nil {
		log.Fatal(err)
	}
	position := make([]float64, extension.Dim())
	if err := extension.Embed(position, []float64{4, 3, 1}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", position)
	// Output: [2.0]
}

func ExampleReconstructMDS() {
	extension, err := oos.ReconstructMDS(lineLayout(2))
	if err != nil {
		log.Fatal(err)
	}
	// No point of the line has these distances, so the new one leaves it.
	position := make([]float64, extension.Dim())
	if err := extension.Embed(position, []float64{12.04, 12, 12.65}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", position)
	// Output: [-1.0 12.0]
}
