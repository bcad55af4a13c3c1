package oos

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A Placer puts new vertices into a geometry that was recovered from a graph.
//
// A new vertex's out-neighbours lie within its ball, and their other neighbours
// lie outside. The ball that best parts the two, found by logistic regression,
// gives the vertex's position and scale.
type Placer struct {
	arcs      *sparse.Matrix
	coords    *mat.Dense
	scale     []float64
	component []int32
	rule      placingRule
}

// A Placement is where a [Placer] puts a new vertex.
type Placement struct {
	Coords []float64
	Scale  float64
	// Component is the weak component that the vertex joins: the one that holds
	// most of its neighbours, or the first of those. Components are numbered
	// from 0 in the order of their first vertices.
	Component int
	// Degree counts the distinct neighbours in Component. Any others say nothing
	// about the position, since components share no unit or frame.
	Degree int
}

// coordinateLimit keeps squares of coordinates, and ratios of scales, finite.
const coordinateLimit = 1e100

// NewPlacer returns a placer for the vertices of g at the rows of coords, each
// with arcs to the points within its scale. It keeps copies of coords and scale.
//
// It tries its fit on a sample of g's own vertices to learn how sharply the
// layout parts neighbours from others. In a rough layout it falls back on the
// neighbours' mean position and density. The cost is linear in the arcs.
func NewPlacer(g graph.Graph, coords mat.Matrix, scale []float64) (*Placer, error) {
	compiled, err := graph.Compile(g)
	if err != nil {
		return nil, err
	}
	if fault.IsNil(coords) {
		return nil, fault.Invalidf("oos: the coordinates are nil")
	}
	n := compiled.Len()
	rows, dim := coords.Dims()
	if rows != n || len(scale) != n || n == 0 || dim < 1 {
		return nil, fault.Invalidf("oos: %d × %d coordinates and %d scales for %d vertices; each needs a row and a scale", rows, dim, len(scale), n)
	}
	if _, stored := coords.(*mat.Dense); !stored {
		if err := fault.Afford(float64(n)*float64(dim), fault.FixedLimit, "oos: the copied coordinates", "pass a *mat.Dense"); err != nil {
			return nil, err
		}
	}
	p := &Placer{arcs: sparse.Of(compiled).Pattern().WithoutLoops(nil), coords: mat.DenseCopyOf(coords), scale: slices.Clone(scale)}
	for v, s := range scale {
		if !(s >= 1/coordinateLimit && s <= coordinateLimit) {
			return nil, fault.Invalidf("oos: vertex %d has the scale %v; it must lie between 1e-100 and 1e100", v, s)
		}
		if slices.ContainsFunc(p.coords.RawRowView(v), func(x float64) bool { return !(math.Abs(x) <= coordinateLimit) }) {
			return nil, fault.Invalidf("oos: vertex %d is at %v; coordinates must lie within ±1e100", v, p.coords.RawRowView(v))
		}
	}
	p.component, _ = p.arcs.WeakComponents(nil)
	p.calibrate()
	return p, nil
}

// Len returns the number of fitted vertices.
func (p *Placer) Len() int {
	if p == nil {
		return 0
	}
	return len(p.scale)
}

// Dim returns the length of a position.
func (p *Placer) Dim() int {
	if p.Len() == 0 {
		return 0
	}
	return p.coords.RawMatrix().Cols
}

// Place returns the position and scale of a new vertex with arcs to the given
// vertices, of which there must be at least one. Their order and repeats do not
// matter. The cost is about O(degree × dim²), whatever the size of the graph.
func (p *Placer) Place(neighbors []int) (Placement, error) {
	if err := p.check(); err != nil {
		return Placement{}, err
	}
	if len(neighbors) == 0 {
		return Placement{}, fault.Invalidf("oos: a vertex with no neighbours has no position; pass at least one")
	}
	if err := checkNeighbors(neighbors, len(p.scale)); err != nil {
		return Placement{}, err
	}
	inside := p.largestGroup(neighbors)
	coords, radius := p.surround(inside, -1).fit(p.rule.sharpness)
	return Placement{coords, p.scaleOf(inside, radius, p.rule), int(p.component[inside[0]]), len(inside)}, nil
}

func (p *Placer) check() error {
	if p.Len() == 0 {
		return fault.Invalidf("oos: the Placer is empty; make one with NewPlacer")
	}
	return nil
}

// largestGroup returns the distinct neighbours, ascending, of the component
// that holds most.
func (p *Placer) largestGroup(neighbors []int) []int32 {
	keys := make([]int64, len(neighbors))
	for i, v := range neighbors {
		keys[i] = int64(p.component[v])<<32 | int64(v)
	}
	slices.Sort(keys)
	keys = slices.Compact(keys)
	var best []int64
	for lo, hi := 0, 1; lo < len(keys); hi++ {
		if hi == len(keys) || keys[hi]>>32 != keys[lo]>>32 {
			if hi-lo > len(best) {
				best = keys[lo:hi]
			}
			lo = hi
		}
	}
	group := make([]int32, len(best))
	for i, key := range best {
		group[i] = int32(key)
	}
	return group
}

// scaleOf returns the scale of a vertex whose fitted ball has the given radius.
func (p *Placer) scaleOf(inside []int32, radius float64, rule placingRule) float64 {
	if rule.scaleFrom == fromRadius && radius > 0 {
		return radius * rule.radiusFactor
	}
	var logScale, logDegree float64
	for _, u := range inside {
		logScale += math.Log(p.scale[u])
		logDegree += math.Log(float64(len(inside)) / float64(max(p.arcs.Degree(int(u)), 1)))
	}
	if rule.scaleFrom != fromScales {
		logScale += logDegree / float64(p.Dim()) // more neighbours take a wider ball
	}
	return math.Exp(logScale / float64(len(inside)))
}
