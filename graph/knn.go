package graph

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/pages"
	"github.com/latentgraph/latentgraph/internal/sparse"
	"github.com/latentgraph/latentgraph/internal/spatial"
)

// KNN returns the unweighted directed graph in which each row of points has arcs
// to the k other rows nearest to it in Euclidean distance, for 1 ≤ k < rows.
// It is exact: of two points at one distance, the lower index is the nearer.
//
// In few dimensions it searches a k-d tree, in about O(n (k + log n)) time,
// however many points coincide. Where a tree would not help it compares all
// pairs, in O(n² dim) time. Memory is O(n (k + dim)).
func KNN(ctx context.Context, points mat.Matrix, k int, opt *Options) (*CSR, error) {
	found, err := nearestPoints(ctx, points, k, false, opt)
	if err != nil {
		return nil, err
	}
	return found.Graph, nil
}

// Nearest is [KNN] with the distances kept, as Isomap and the metric estimate
// of density need them.
func Nearest(ctx context.Context, points mat.Matrix, k int, opt *Options) (*Neighbors, error) {
	return nearestPoints(ctx, points, k, true, opt)
}

// NearestFunc is [Nearest] for n objects and the caller's own distance from
// object i to object j. That need not be symmetric or a metric, but must not be
// negative or NaN. It is called once for each i ≠ j, from several goroutines at
// once unless Options.Workers is 1.
func NearestFunc(ctx context.Context, n int, distance func(i, j int) float64, k int, opt *Options) (*Neighbors, error) {
	if distance == nil {
		return nil, fault.Invalidf("graph: the distance function is nil")
	}
	j := opt.start(ctx)
	defer j.team.Close()
	bad := func(from, to int, dist float64) error {
		return fault.Invalidf("graph: the distance from %d to %d is %v; it must be 0 or more", from, to, dist)
	}
	keep := func(dst, found []float64) float64 { return slices.Max(dst[:copy(dst, found)]) }
	return j.nearest(n, k, keep, func(visit spatial.Visitor) error {
		return spatial.EachByDistance(j.team, j.meter(searchStage, n), n, k, distance, bad, visit)
	})
}

const searchStage = "neighbours"

func nearestPoints(ctx context.Context, points mat.Matrix, k int, withLengths bool, opt *Options) (*Neighbors, error) {
	j := opt.start(ctx)
	defer j.team.Close()
	c, err := j.readPoints(points)
	if err != nil {
		return nil, err
	}
	var length lengthStore
	if withLengths {
		length = c.lengths
	}
	return j.nearest(c.n, k, length, func(visit spatial.Visitor) error {
		return spatial.EachNearest(j.team, j.meter(searchStage, c.n), c.data, c.dim, k, visit)
	})
}

// A lengthStore turns the distances that a search found into lengths in dst,
// and returns the greatest.
type lengthStore func(dst, found []float64) float64

// nearest keeps the k neighbours that search finds for each of n points, and
// their lengths unless length is nil.
func (j *job) nearest(n, k int, length lengthStore, search func(spatial.Visitor) error) (*Neighbors, error) {
	m, err := j.allocateRegular(n, k, length != nil)
	if err != nil {
		return nil, err
	}
	found := &Neighbors{Graph: newCSR(m.Pattern()), Lengths: m.Weight}
	if length != nil {
		found.Radii = pages.Make[float64](n)
	}
	err = search(func(_, v int, neighbors []int32, dist []float64) {
		copy(m.Col[v*k:], neighbors)
		if length != nil {
			found.Radii[v] = length(m.Weight[v*k:], dist)
		}
	})
	if err != nil {
		return nil, err
	}
	return found, nil
}

// allocateRegular returns room for k arcs from each of n vertices to the others.
func (j *job) allocateRegular(n, k int, weighted bool) (*sparse.Matrix, error) {
	if err := checkSize(n); err != nil {
		return nil, err
	}
	if k < 1 || k >= n {
		return nil, fault.Invalidf("graph: k is %d, with %d points; it must be at least 1 and less than the number of points", k, n)
	}
	bytesEach := headBytes
	if weighted {
		bytesEach += weightBytes
	}
	if err := j.afford(float64(n)*float64(k), bytesEach); err != nil {
		return nil, err
	}
	sizes := slices.Repeat([]int{k}, n+1)
	sizes[0] = 0
	return sparse.Allocate(sizes, weighted), nil
}
