package latentgraph_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/mds"
)

// hiddenCloud returns 1,000 Gaussian points, of which the first is the centre
// and the second lies far out, and the arcs from each to its 20 nearest.
func hiddenCloud() (*mat.Dense, *graph.CSR) {
	rng := rand.New(rand.NewPCG(1, 2))
	points := mat.NewDense(1000, 2, nil)
	points.SetRow(1, []float64{2.5, 0})
	for v := 2; v < 1000; v++ {
		points.SetRow(v, []float64{rng.NormFloat64(), rng.NormFloat64()})
	}
	g, err := graph.KNN(context.Background(), points, 20, nil)
	if err != nil {
		log.Fatal(err)
	}
	return points, g
}

func ExampleRecover() {
	points, g := hiddenCloud()

	model, err := latentgraph.Recover(context.Background(), g, nil) // sees only the arcs
	if err != nil {
		log.Fatal(err)
	}
	match, err := mds.Procrustes(points, model.Coords(), nil)
	if err != nil {
		log.Fatal(err)
	}
	density := model.LogDensity()
	fmt.Printf("dimension: %.0f\n", model.Dim())
	fmt.Println("good fit:", model.Fit().Good())
	fmt.Println("coordinates within 3%:", match.Residual < 0.03)
	fmt.Println("the centre is denser:", density[0] > density[1])
	// Output:
	// dimension: 2
	// good fit: true
	// coordinates within 3%: true
	// the centre is denser: true
}

func ExampleModel_Place() {
	_, g := hiddenCloud()
	model, err := latentgraph.Recover(context.Background(), g, nil)
	if err != nil {
		log.Fatal(err)
	}

	// A newcomer with the same neighbours as the centre lands beside it.
	newcomer, err := model.Place(g.AppendOut(nil, 0))
	if err != nil {
		log.Fatal(err)
	}
	away := floats.Distance(newcomer.Coords, model.Coords().RawRowView(0), 2)
	fmt.Println(away < newcomer.Scale/5)
	// Output: true
}

func ExampleModel_Nearest() {
	// Five products in a row, each listing the two most like it.
	g, err := graph.FromLists([][]int{{1, 2}, {0, 2}, {1, 3}, {2, 4}, {2, 3}})
	if err != nil {
		log.Fatal(err)
	}
	model, err := latentgraph.Recover(context.Background(), g, nil)
	if err != nil {
		log.Fatal(err)
	}
	similar, err := model.Nearest(0, 3)
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range similar {
		fmt.Println(s.Vertex)
	}
	// Output:
	// 1
	// 2
	// 3
}

func ExampleModel_MarshalBinary() {
	_, g := hiddenCloud()
	model, err := latentgraph.Recover(context.Background(), g, nil)
	if err != nil {
		log.Fatal(err)
	}
	data, err := model.MarshalBinary() // for os.WriteFile, say
	if err != nil {
		log.Fatal(err)
	}

	var loaded latentgraph.Model
	if err := loaded.UnmarshalBinary(data); err != nil {
		log.Fatal(err)
	}
	fmt.Println(loaded.Len(), mat.Equal(loaded.Coords(), model.Coords()))
	// Output: 1000 true
}
