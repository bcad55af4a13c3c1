package estimate_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/estimate"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/randomwalk"
)

// twoBlobs returns the nearest-neighbour graph of points in a plane. Vertex 0
// is at the centre of a wide blob, and vertex 1 at that of one half as wide.
func twoBlobs() *graph.CSR {
	rng, points := rand.New(rand.NewPCG(1, 2)), mat.NewDense(4000, 2, nil)
	points.Set(1, 0, 4)
	for v := 2; v < 4000; v += 2 {
		points.SetRow(v, []float64{rng.NormFloat64(), rng.NormFloat64()})
		points.SetRow(v+1, []float64{4 + rng.NormFloat64()/2, rng.NormFloat64() / 2})
	}
	g, err := graph.KNN(context.Background(), points, 50, nil)
	if err != nil {
		log.Fatal(err)
	}
	return g
}

func ExampleFromGraph() {
	r, err := estimate.FromGraph(context.Background(), twoBlobs(), 2, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("the first blob is %.0f times as wide\n", r.Scale[0]/r.Scale[1])
	// Output: the first blob is 2 times as wide
}

func ExampleFromStationary() {
	g, err := graph.FromLists([][]int{{1, 2}, {2}, {0}})
	if err != nil {
		log.Fatal(err)
	}
	walk, err := randomwalk.Stationary(context.Background(), g, nil)
	if err != nil {
		log.Fatal(err)
	}
	r, err := estimate.FromStationary(g, walk.Pi, 2, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", r.Scale)
	// Output: [1.059 1.059 0.891]
}

func ExampleDimension() {
	dim, err := estimate.Dimension(context.Background(), twoBlobs(), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", dim)
	// Output: 2.0
}

func ExampleModes() {
	ctx, g := context.Background(), twoBlobs()
	r, err := estimate.FromGraph(ctx, g, 2, nil)
	if err != nil {
		log.Fatal(err)
	}
	clusters, err := estimate.Modes(ctx, g, r.LogDensity, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(clusters.Sizes), "modes; same cluster:", clusters.Cluster[0] == clusters.Cluster[1])
	// Output: 2 modes; same cluster: false
}
