package estimate

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/ball"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A Result holds the estimates for every vertex. All are finite.
//
// A graph does not show its overall scale, and weak components share no
// information. So each has its own unit of length, the geometric mean of its
// scales, and values compare only within a component.
type Result struct {
	// LogDensity[v] is the logarithm of the density of v's component at v.
	LogDensity []float64
	// Scale[v] is the radius ε within which v has arcs to other points. Where a
	// component's would differ by more than e^40, as along a long one-way path,
	// they are drawn together, in the same order.
	Scale []float64
	// Component[v] is the weak component of v. They are numbered from 0 in the
	// order of their first vertices.
	Component []int
	// Imputed lists, ascending, the vertices that the walk says nothing about.
	// Each has the geometric mean of the scales of those neighbours, in either
	// direction, that are nearer to the walk. It is empty with backward steps.
	Imputed []int
}

// A fit turns log scales, known up to a constant in each component, into a Result.
type fit struct {
	*call
	dim             float64
	components      [][]int32
	label, position []int32
	logScale        []float64 // NaN until known
}

func newFit(c *call, dim float64) *fit {
	label, count := c.arcs.WeakComponents(c.team)
	f := &fit{call: c, dim: dim, label: label, logScale: slices.Repeat([]float64{math.NaN()}, len(label))}
	f.components, f.position = sparse.Group(label, count)
	return f
}

func (f *fit) finish() *Result {
	n := len(f.label)
	r := &Result{LogDensity: make([]float64, n), Scale: make([]float64, n), Component: make([]int, n), Imputed: f.impute()}
	scratch := r.Scale
	for _, members := range f.components {
		logs := scratch[:len(members)]
		for i, v := range members {
			logs[i] = f.logScale[v]
		}
		compress(logs)
		ball.Center(logs)
		for i, v := range members {
			f.logScale[v] = logs[i]
		}
	}
	space := ball.NewSpace(f.dim)
	f.team.For(n, vertexGrain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			r.Component[v], r.Scale[v] = int(f.label[v]), math.Exp(f.logScale[v])
			r.LogDensity[v] = space.LogDensity(f.arcs.Degree(v), len(f.components[f.label[v]]), f.logScale[v])
		}
	})
	return r
}

// compress draws in log scales that are absurd, and keeps their order.
func compress(logs []float64) {
	const limit = 40
	if slices.Max(logs)-slices.Min(logs) <= limit {
		return
	}
	sorted := slices.Sorted(slices.Values(logs))
	median, middleHalf := sorted[len(logs)/2], sorted[3*len(logs)/4]-sorted[len(logs)/4]
	unit := 1.0
	if middleHalf > limit/2 { // most of the component is one long slope
		unit = middleHalf
	}
	for i, v := range logs {
		if logs[i] = (v - median) / unit; math.Abs(logs[i]) > limit {
			logs[i] = math.Copysign(limit+math.Log1p(math.Abs(logs[i])-limit), logs[i])
		}
	}
}

// impute fills in the unknown log scales, one layer of neighbours after
// another, and returns their vertices.
func (f *fit) impute() (unknown []int) {
	for v, value := range f.logScale {
		if math.IsNaN(value) {
			unknown = append(unknown, v)
		}
	}
	if unknown == nil {
		return nil
	}
	neighbors := f.arcs.Undirected(f.team)
	for layer := slices.Clone(unknown); len(layer) > 0; {
		layer = f.imputeLayer(neighbors, layer)
	}
	for _, v := range unknown {
		if math.IsNaN(f.logScale[v]) { // nothing is known in its component
			f.logScale[v] = 0
		}
	}
	return unknown
}

// imputeLayer fills in those candidates that have a known neighbour, and
// returns the candidates for the next layer.
func (f *fit) imputeLayer(neighbors *sparse.Matrix, candidates []int) (next []int) {
	means := make([]float64, len(candidates))
	for i, v := range candidates {
		var sum, count float64
		for _, u := range neighbors.Row(v) {
			if value := f.logScale[u]; !math.IsNaN(value) {
				sum, count = sum+value, count+1
			}
		}
		means[i] = sum / count
	}
	for i, v := range candidates {
		f.logScale[v] = means[i]
	}
	for i, v := range candidates {
		for _, u := range neighbors.Row(v) {
			if !math.IsNaN(means[i]) && math.IsNaN(f.logScale[u]) {
				next = append(next, int(u))
			}
		}
	}
	slices.Sort(next)
	return slices.Compact(next)
}
