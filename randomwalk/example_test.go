package randomwalk_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/randomwalk"
)

func ExampleStationary() {
	g, err := graph.FromLists([][]int{{1, 2}, {2}, {0}})
	if err != nil {
		log.Fatal(err)
	}
	walk, err := randomwalk.Stationary(context.Background(), g, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", walk.Pi)
	// Output: [0.400 0.200 0.400]
}

// The plain walk has no answer on a graph with a dead end, but PageRank has.
func ExampleStationary_pageRank() {
	g, err := graph.FromLists([][]int{{1}, {2}, {}})
	if err != nil {
		log.Fatal(err)
	}
	_, err = randomwalk.Stationary(context.Background(), g, nil)
	if end, ok := errors.AsType[*randomwalk.DeadEndError](err); ok {
		fmt.Println("stuck at", end.Vertex)
	}
	walk, err := randomwalk.Stationary(context.Background(), g, &randomwalk.Options{Teleport: 0.15})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f\n", walk.Pi)
	// Output:
	// stuck at 2
	// [0.184 0.341 0.474]
}
