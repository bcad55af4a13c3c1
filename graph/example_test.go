package graph_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
)

// A ring stores no arcs at all.
type ring int

func (r ring) Len() int                         { return int(r) }
func (r ring) AppendOut(dst []int, v int) []int { return append(dst, (v+1)%int(r)) }

func ExampleCompile() {
	g, err := graph.Compile(ring(5))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.NumArcs(), g.AppendOut(nil, 4))
	// Output: 5 [0]
}

func ExampleFromEdges() {
	g, err := graph.FromEdges(3, []int{0, 0, 0}, []int{2, 1, 2}, []float64{1, 5, 0.5})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.AppendOut(nil, 0), g.AppendWeights(nil, 0))
	// Output: [1 2] [5 1.5]
}

func ExampleFromLists() {
	lists := [][]int64{{2, -1, -1}, {0, 2, -1}, {1, 0, -1}}
	_, err := graph.FromLists(lists)
	fmt.Println(err)

	g, err := graph.FromPaddedLists(lists)
	fmt.Println(g.NumArcs(), err)
	// Output:
	// graph: the list of vertex 0 holds -1, which looks like padding; use FromPaddedLists to skip it
	// 5 <nil>
}

func ExampleFromKeys() {
	bought := []string{"tent", "tent", "stove"}
	alsoBought := []string{"stove", "mat", "fuel"}
	g, products, err := graph.FromKeys(bought, alsoBought, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, u := range g.AppendOut(nil, 0) {
		fmt.Println(products[0], "→", products[u])
	}
	// Output:
	// tent → stove
	// tent → mat
}

func ExampleFromGonum() {
	friends := simple.NewUndirectedGraph()
	friends.SetEdge(simple.Edge{F: simple.Node(30), T: simple.Node(7)})
	friends.SetEdge(simple.Edge{F: simple.Node(30), T: simple.Node(1000)})
	g, ids, err := graph.FromGonum(friends)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(ids, g.AppendOut(nil, 1))
	// Output: [7 30 1000] [0 2]
}

func ExampleToGonum() {
	view, err := graph.ToGonum(ring(3))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(topo.DirectedCyclesIn(view))
	// Output: [[0 1 2 0]]
}

func ExampleFromMatrix() {
	g, err := graph.FromMatrix(mat.NewDense(2, 2, []float64{0, 3, 0, 1}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.NumArcs(), g.Weight(0, 1))
	// Output: 2 3
}

func ExampleSymmetrize() {
	g, err := graph.Symmetrize(ring(5), graph.Either)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.IsSymmetric(), g.AppendOut(nil, 0))
	// Output: true [1 4]
}

func ExampleStrongComponents() {
	g, err := graph.FromLists([][]int{{1}, {2}, {3}, {1, 4}, {}})
	if err != nil {
		log.Fatal(err)
	}
	parts, err := graph.StrongComponents(g)
	if err != nil {
		log.Fatal(err)
	}
	core, err := graph.Subgraph(g, parts.Largest())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(parts.Component, core.Len(), core.NumArcs())
	// Output: [0 1 1 1 2] 3 3
}

func ExampleKNN() {
	points := mat.NewDense(4, 2, []float64{0, 0, 1, 0, 0, 2, 5, 5})
	g, err := graph.KNN(context.Background(), points, 2, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.AppendOut(nil, 0), g.AppendOut(nil, 3))
	// Output: [1 2] [1 2]
}

func ExampleNearest() {
	found, err := graph.Nearest(context.Background(), mat.NewVecDense(3, []float64{0, 1, 3}), 1, nil)
	if err != nil {
		log.Fatal(err)
	}
	heat, err := found.Weigh(func(_, _ int, length float64) float64 { return math.Exp(-length * length / 4) })
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v %.3f\n", found.Radii, heat.Weight(2, 1))
	// Output: [1 1 2] 0.368
}

func ExampleNearestFunc() {
	hours := []float64{23, 1, 12, 20}
	aroundTheClock := func(i, j int) float64 { return math.Abs(math.Remainder(hours[i]-hours[j], 24)) }
	found, err := graph.NearestFunc(context.Background(), len(hours), aroundTheClock, 1, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(found.Graph.AppendOut(nil, 0), found.Lengths)
	// Output: [1] [2 2 8 3]
}

func ExampleRadius() {
	g, err := graph.Radius(context.Background(), mat.NewVecDense(4, []float64{0, 1, 2, 9}), 1.5, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.AppendOut(nil, 1), g.AppendOut(nil, 3))
	// Output: [0 2] []
}

func ExampleIsotropic() {
	points, radii := mat.NewVecDense(5, []float64{0, 1, 2, 3, 4}), []float64{3, 3, 3, 3, 3}
	g, err := graph.Isotropic(context.Background(), points, radii, graph.Annulus(0.5), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.AppendOut(nil, 0))
	// Output: [2 3]
}

func ExampleBlockModel() {
	model := graph.BlockModel{
		Block:       make([]int, 2000),
		Probability: mat.NewDense(2, 2, []float64{0.02, 0.002, 0.002, 0.02}),
	}
	for v := range model.Block {
		model.Block[v] = v % 2
	}
	g, err := model.Sample(context.Background(), &graph.Options{Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("mean degree %.0f\n", float64(g.NumArcs())/2000)
	// Output: mean degree 22
}

func ExampleDotProductModel() {
	positions := mat.NewDense(1000, 2, nil)
	for v := range 1000 {
		positions.SetRow(v, []float64{0.3, 0.4})
	}
	g, err := graph.DotProductModel{X: positions}.Sample(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("density %.2f\n", float64(g.NumArcs())/(1000*999))
	// Output: density 0.25
}
