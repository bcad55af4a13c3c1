package graph_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

func errorOf[T any](_ T, err error) error { return err }

// checkErrors checks that each error is of a kind and contains its key.
func checkErrors(t *testing.T, kind error, cases map[string]error) {
	t.Helper()
	for text, err := range cases {
		if !errors.Is(err, kind) || !strings.HasPrefix(err.Error(), "graph: ") || !strings.Contains(err.Error(), text) {
			t.Errorf("got %v, want %v with %q", err, kind, text)
		}
	}
}

func TestAdaptersRefuseBadInput(t *testing.T) {
	one := []int{1}
	checkErrors(t, graph.ErrInvalid, map[string]error{
		"vertices is -1":      errorOf(graph.FromEdges[int](-1, nil, nil, nil)),
		"to has 0":            errorOf(graph.FromEdges(2, one, nil, nil)),
		"1 arcs but 0":        errorOf(graph.FromEdges(2, one, one, []float64{})),
		"arc 1→-1":            errorOf(graph.FromEdges(2, one, []int{-1}, nil)),
		"arc 4294967296→0":    errorOf(graph.FromEdges(2, []uint64{1 << 32}, []uint64{0}, nil)),
		"use FromPaddedLists": errorOf(graph.FromLists([][]int{{2, -1, -1}, {}, {}})),
		"arc 0→-2":            errorOf(graph.FromPaddedLists([][]int8{{-2}})),
		"2×3":                 errorOf(graph.FromMatrix(mat.NewDense(2, 3, nil))),
		"matrix is nil":       errorOf(graph.FromMatrix((*mat.Dense)(nil))),
		"adjacency matrix is": errorOf(graph.FromMatrix((*mat.Dense)(nil).T())),
		"gonum graph is nil":  errorOf(graphOnly(graph.FromGonum((*simple.DirectedGraph)(nil)))),
		"NaN":                 errorOf(graphOnly(graph.FromKeys([]float64{1}, []float64{math.NaN()}, nil))),
		"cannot be compared":  errorOf(graphOnly(graph.FromKeys([]any{1}, []any{one}, nil))),
		"from has 1":          errorOf(graphOnly(graph.FromKeys(one, nil, nil))),
	})
}

func TestAHugeCountClaimsNoMemory(t *testing.T) {
	const n = 2_000_000_000
	checkErrors(t, graph.ErrTooLarge, map[string]error{
		"only 1 arcs": errorOf(graph.FromEdges(n, []int{0}, []int{n - 1}, nil)),
	})
	checkErrors(t, graph.ErrInvalid, map[string]error{
		"arc 0→-1": errorOf(graph.Compile(arcList{n: n, from: []int{0}, to: []int{-1}})),
	})
	if !testing.Short() {
		checkErrors(t, graph.ErrTooLarge, map[string]error{"only 0 arcs": errorOf(graph.Compile(arcList{n: n}))})
	}
}

// takingAGraph holds every call that takes only a Graph.
var takingAGraph = []func(graph.Graph) error{
	func(g graph.Graph) error { return errorOf(graph.Compile(g)) },
	func(g graph.Graph) error { return errorOf(graph.Transpose(g)) },
	func(g graph.Graph) error { return errorOf(graph.Symmetrize(g, graph.Either)) },
	func(g graph.Graph) error { return errorOf(graph.Symmetrize(g, graph.Sum)) },
	func(g graph.Graph) error { return errorOf(graph.Subgraph(g, nil)) },
	func(g graph.Graph) error { return errorOf(graph.WeakComponents(g)) },
	func(g graph.Graph) error { return errorOf(graph.StrongComponents(g)) },
	func(g graph.Graph) error { return errorOf(graph.ToMatrix(g)) },
	func(g graph.Graph) error { return errorOf(graph.ToGonum(g)) },
	func(g graph.Graph) error { return errorOf(graph.ToGonumUndirected(g)) },
}

func TestCallsCheckTheirGraph(t *testing.T) {
	for i, call := range takingAGraph {
		checkErrors(t, graph.ErrInvalid, map[string]error{
			"is nil":               call(nil),
			"graph is nil":         call((*graph.CSR)(nil)),
			"vertices is -2":       call(arcList{n: -2}),
			"arc 0→2":              call(arcList{n: 2, from: []int{0}, to: []int{2}}),
			"1 arcs but 0 weights": call(weightedArcList{arcList{n: 2, from: []int{0}, to: []int{1}}}),
		})
		checkErrors(t, graph.ErrTooLarge, map[string]error{"limit": call(arcList{n: math.MaxInt})})
		for _, g := range []graph.Graph{new(graph.CSR), arcList{}, arcList{n: 1}} {
			if err := call(g); err != nil {
				t.Errorf("call %d on %d vertices: %v", i, g.Len(), err)
			}
		}
	}
}

func TestTransformsRefuseBadInput(t *testing.T) {
	c := testkit.Must(graph.FromEdges(2, []int{0, 1}, []int{1, 0}, []float64{math.MaxFloat64, 1e308}))(t)
	checkErrors(t, graph.ErrInvalid, map[string]error{
		"rule 9":           errorOf(graph.Symmetrize(c, 9)),
		"arc 0→1":          errorOf(graph.Symmetrize(c, graph.Sum)),
		"vertices[1] is 2": errorOf(graph.Subgraph(c, []int{0, 2})),
		"list it once":     errorOf(graph.Subgraph(c, []int{1, 1})),
		"not symmetric":    errorOf(graph.ToGonumUndirected(c)),
	})
}

func TestBuildersRefuseBadInput(t *testing.T) {
	ctx, line, ones := t.Context(), mat.NewVecDense(3, []float64{0, 1, 2}), []float64{1, 1, 1}
	found := testkit.Must(graph.Nearest(ctx, line, 1, nil))(t)
	checkErrors(t, graph.ErrInvalid, map[string]error{
		"points is nil":         errorOf(graph.KNN(ctx, nil, 1, nil)),
		"with 0 points":         errorOf(graph.KNN(ctx, new(mat.Dense), 1, nil)),
		"k is 0":                errorOf(graph.KNN(ctx, line, 0, nil)),
		"k is 3":                errorOf(graph.Nearest(ctx, line, 3, nil)),
		"row 1 of points":       errorOf(graph.KNN(ctx, mat.NewVecDense(2, []float64{0, math.NaN()}), 1, nil)),
		"-Inf in column 1":      errorOf(graph.Radius(ctx, mat.NewDense(1, 2, []float64{0, math.Inf(-1)}), 1, nil)),
		"distance function":     errorOf(graph.NearestFunc(ctx, 3, nil, 1, nil)),
		"from 0 to 1 is -1":     errorOf(graph.NearestFunc(ctx, 3, func(i, j int) float64 { return float64(i - j) }, 1, nil)),
		"radius is NaN":         errorOf(graph.Radius(ctx, line, math.NaN(), nil)),
		"but 0 radii":           errorOf(graph.Radii(ctx, line, nil, nil)),
		"point 2 has radius -1": errorOf(graph.Radii(ctx, line, []float64{1, 1, -1}, nil)),
		"kernel is nil":         errorOf(graph.Isotropic(ctx, line, ones, nil, nil)),
		"kernel gives 2":        errorOf(graph.Isotropic(ctx, line, ones, func(r float64) float64 { return 2 * r }, nil)),
		"check its parameter":   errorOf(graph.Isotropic(ctx, line, ones, graph.Gaussian(-1), nil)),
		"affinity function":     errorOf(found.Weigh(nil)),
		"arc 0→1 has weight -1": errorOf(found.Weigh(func(_, _ int, length float64) float64 { return -length })),
		"0 arcs but 3 lengths":  errorOf((&graph.Neighbors{Lengths: ones}).Weigh(func(_, _ int, _ float64) float64 { return 1 })),
	})
	checkErrors(t, graph.ErrTooLarge, map[string]error{
		"MaxBytes": errorOf(graph.NearestFunc(ctx, 1e9, func(_, _ int) float64 { return 0 }, 1e8, nil)),
		"limit":    errorOf(graph.FromEdges[int](math.MaxInt, nil, nil, nil)),
	})
}

func TestModelsRefuseBadInput(t *testing.T) {
	sample := func(m interface {
		Sample(ctx context.Context, opt *graph.Options) (*graph.CSR, error)
	}) error {
		return errorOf(m.Sample(t.Context(), nil))
	}
	half, line := mat.NewDense(1, 1, []float64{0.5}), mat.NewVecDense(3, []float64{0, 1, 2})
	checkErrors(t, graph.ErrInvalid, map[string]error{
		"Probability is nil": sample(graph.BlockModel{}),
		"must be square":     sample(graph.BlockModel{Probability: line}),
		"At(0, 0) is 1.5":    sample(graph.BlockModel{Probability: mat.NewDense(1, 1, []float64{1.5})}),
		"set Directed":       sample(graph.BlockModel{Probability: mat.NewDense(2, 2, []float64{0, 0, 1, 0})}),
		"in block 1":         sample(graph.BlockModel{Probability: half, Block: []int{0, 1}}),
		"Activity has 1":     sample(graph.BlockModel{Probability: half, Activity: []float64{1}}),
		"activity NaN":       sample(graph.BlockModel{Probability: half, Block: []int{0}, Activity: []float64{math.NaN()}}),
		"X is nil":           sample(graph.DotProductModel{}),
		"Y is 1×1":           sample(graph.DotProductModel{X: line, Y: half}),
		"of 1 and 2":         sample(graph.DotProductModel{X: line}),
	})
	checkErrors(t, graph.ErrTooLarge, map[string]error{"MaxBytes": sample(graph.BlockModel{Probability: half, Block: make([]int, 100_000)})})
}

func TestEmptyInputsGiveEmptyGraphs(t *testing.T) {
	ctx := t.Context()
	for i, c := range []*graph.CSR{
		nil,
		{},
		testkit.Must(graph.FromEdges[int](0, nil, nil, nil))(t),
		testkit.Must(graph.FromLists[int](nil))(t),
		testkit.Must(graphOnly(graph.FromKeys[string](nil, nil, nil)))(t),
		testkit.Must(graph.FromMatrix(new(mat.Dense)))(t),
		testkit.Must(graphOnly(graph.FromGonum(simple.NewDirectedGraph())))(t),
		testkit.Must(graph.Radius(ctx, new(mat.Dense), 1, nil))(t),
		testkit.Must(graph.BlockModel{Probability: new(mat.Dense)}.Sample(ctx, nil))(t),
		testkit.Must(graph.DotProductModel{X: new(mat.Dense)}.Sample(ctx, nil))(t),
	} {
		found := c.Len() + c.NumArcs() + c.OutDegree(0) + len(c.AppendOut(nil, -1)) + len(c.AppendWeights(nil, 0))
		if found != 0 || c.Weight(0, 0) != 0 || c.IsWeighted() || !c.IsSymmetric() {
			t.Errorf("graph %d is not empty", i)
		}
	}
	if new(graph.Components).Largest() != nil || (*graph.Components)(nil).Largest() != nil {
		t.Error("no components have a largest")
	}
}
