package spectral_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/spectral"
)

// threeBlocks samples a block model in which vertex v is in block v mod 3.
func threeBlocks(n int, seed uint64) *graph.CSR {
	model := graph.BlockModel{
		Block:       make([]int, n),
		Probability: mat.NewDense(3, 3, []float64{0.5, 0.1, 0.1, 0.1, 0.5, 0.1, 0.1, 0.1, 0.5}),
	}
	for v := range model.Block {
		model.Block[v] = v % 3
	}
	g, err := model.Sample(context.Background(), &graph.Options{Seed: seed})
	if err != nil {
		log.Fatal(err)
	}
	return g
}

// In a directed graph, the arc u→v has about the weight X[u]·Y[v].
func ExampleAdjacency() {
	g, err := graph.FromLists([][]int{{2, 3}, {2, 3}, {}, {}})
	if err != nil {
		log.Fatal(err)
	}
	e, err := spectral.Adjacency(context.Background(), g, 1, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("value %.0f\n", e.Values[0])
	fmt.Printf("X %.0f\n", mat.Col(nil, 0, e.X))
	fmt.Printf("Y %.0f\n", mat.Col(nil, 0, e.Y))
	// Output:
	// value 2
	// X [1 1 0 0]
	// Y [0 0 1 1]
}

// With a dimension of 0, the spectrum chooses one.
func ExampleAdjacency_dimension() {
	e, err := spectral.Adjacency(context.Background(), threeBlocks(300, 1), 0, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(e.Values), "of", len(e.Spectrum), "axes")
	// Output: 3 of 32 axes
}

// The second axis tells apart two triangles that one edge joins.
func ExampleLaplacian() {
	g, err := graph.FromLists([][]int{{1, 2}, {0, 2}, {0, 1, 3}, {2, 4, 5}, {3, 5}, {3, 4}})
	if err != nil {
		log.Fatal(err)
	}
	e, err := spectral.Laplacian(context.Background(), g, 2, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f\n", mat.Col(nil, 1, e.X))
	// Output: [0.40 0.40 0.29 -0.29 -0.40 -0.40]
}

// Two axes lay a ring out as a circle.
func ExampleEigenmaps() {
	ring := make([][]int, 8)
	for v := range ring {
		ring[v] = []int{(v + 1) % 8, (v + 7) % 8}
	}
	g, err := graph.FromLists(ring)
	if err != nil {
		log.Fatal(err)
	}
	e, err := spectral.Eigenmaps(context.Background(), g, 2, nil)
	if err != nil {
		log.Fatal(err)
	}
	for v := range 3 {
		fmt.Printf("vertex %d at radius %.2f\n", v, mat.Norm(e.X.RowView(v), 2))
	}
	// Output:
	// vertex 0 at radius 0.50
	// vertex 1 at radius 0.50
	// vertex 2 at radius 0.50
}

// A refit on a larger graph has axes of its own, until it is aligned.
func ExampleEmbedding_Align() {
	old, err := spectral.Adjacency(context.Background(), threeBlocks(600, 1), 3, nil)
	if err != nil {
		log.Fatal(err)
	}
	refit, err := spectral.Adjacency(context.Background(), threeBlocks(660, 2), 3, nil)
	if err != nil {
		log.Fatal(err)
	}
	aligned, err := refit.Align(old, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range []*spectral.Embedding{refit, aligned} {
		var moved mat.Dense
		moved.Sub(e.X.Slice(0, 600, 0, 3), old.X)
		fmt.Printf("moved by %.1f\n", moved.Norm(2)/old.X.Norm(2))
	}
	// Output:
	// moved by 1.4
	// moved by 0.1
}
