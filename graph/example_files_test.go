package graph_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
)

func ExampleReadFile() {
	g, labels, err := graph.ReadFile("testdata/agents.csv", nil)
	if err != nil {
		log.Fatal(err)
	}
	for v, label := range labels {
		for _, u := range g.AppendOut(nil, v) {
			fmt.Println(label, "→", labels[u], g.Weight(v, u))
		}
	}
	// Output:
	// 007 → M 2.5
	// M → Q 4
	// Q → 007 1
}

func ExampleRead() {
	const file = "ann bob 1700000000\nbob cy 1700000060\n"
	_, _, err := graph.Read(strings.NewReader(file), nil)
	fmt.Println(err)

	g, labels, err := graph.Read(strings.NewReader(file), &graph.ReadOptions{Unweighted: true, Undirected: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(labels, g.NumArcs())
	// Output:
	// graph: line 1: 1700000000 in column 3 may be a time or a weight; set ReadOptions.Unweighted or Weight
	// [ann bob cy] 4
}

func ExampleWriteEdgeList() {
	g, err := graph.FromLists([][]int{{1}, {0, 2}, {}})
	if err != nil {
		log.Fatal(err)
	}
	if err := graph.WriteEdgeList(os.Stdout, g, []string{"Paris", "Paris, TX", "Rome"}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// source,target
	// Paris,"Paris, TX"
	// "Paris, TX",Paris
	// "Paris, TX",Rome
}

func ExampleWriteMatrixMarket() {
	g, err := graph.FromEdges(3, []int{0, 1}, []int{1, 0}, []float64{0.5, 2})
	if err != nil {
		log.Fatal(err)
	}
	if err := graph.WriteMatrixMarket(os.Stdout, g, nil); err != nil {
		log.Fatal(err)
	}
	// Output:
	// %%MatrixMarket matrix coordinate real general
	// 3 3 2
	// 1 2 0.5
	// 2 1 2
}

func ExampleWriteTable() {
	coords := mat.NewDense(2, 2, []float64{0.5, -1, 2, 0.25})
	if err := graph.WriteTable(os.Stdout, []string{"007", "=1+1"}, []string{"x", "y"}, coords); err != nil {
		log.Fatal(err)
	}
	// Output:
	// label,x,y
	// 007,0.5,-1
	// '=1+1,2,0.25
}
