package graph

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/sparse"
	"github.com/latentgraph/latentgraph/internal/spatial"
)

// Radius returns the undirected graph that joins every two rows of points whose
// Euclidean distance is at most radius. In few dimensions it takes about
// O(n log n + arcs) time.
func Radius(ctx context.Context, points mat.Matrix, radius float64, opt *Options) (*CSR, error) {
	if !(radius >= 0) {
		return nil, fault.Invalidf("graph: the radius is %v; it must be 0 or more", radius)
	}
	j := opt.start(ctx)
	defer j.team.Close()
	c, err := j.readPoints(points)
	if err != nil {
		return nil, err
	}
	return j.balls(c, slices.Repeat([]float64{radius}, c.n), nil)
}

// Radii returns the directed graph with an arc from each row i of points to
// every other row within radii[i] of it. It costs what [Radius] does.
func Radii(ctx context.Context, points mat.Matrix, radii []float64, opt *Options) (*CSR, error) {
	return ballGraph(ctx, points, radii, nil, opt)
}

// Isotropic draws the directed graph in which each arc i→j of [Radii] is kept
// independently, with probability h(|xᵢ − xⱼ| / radii[i]). This is the general
// model of Hashimoto, Sun and Jaakkola (2015). Options.Seed selects the graph.
func Isotropic(ctx context.Context, points mat.Matrix, radii []float64, h Kernel, opt *Options) (*CSR, error) {
	if h == nil {
		return nil, fault.Invalidf("graph: the kernel is nil; use Radii to keep every arc")
	}
	return ballGraph(ctx, points, radii, h, opt)
}

func ballGraph(ctx context.Context, points mat.Matrix, radii []float64, h Kernel, opt *Options) (*CSR, error) {
	j := opt.start(ctx)
	defer j.team.Close()
	c, err := j.readPoints(points)
	if err != nil {
		return nil, err
	}
	if len(radii) != c.n {
		return nil, fault.Invalidf("graph: there are %d points but %d radii", c.n, len(radii))
	}
	if v := slices.IndexFunc(radii, func(r float64) bool { return !(r >= 0) }); v >= 0 {
		return nil, fault.Invalidf("graph: point %d has radius %v; it must be 0 or more", v, radii[v])
	}
	return j.balls(c, radii, h)
}

// balls joins each point to those within its radius, thinned by h unless it is nil.
func (j *job) balls(c *cloud, radii []float64, h Kernel) (*CSR, error) {
	limit := func(v int) spatial.Limit {
		return spatial.Limit{Count: spatial.Unlimited, Radius2: c.squaredLimit(radii[v]), ByIndex: true}
	}
	rows := make([][]int32, c.n)
	pages := make([]rowPage, j.team.Size())
	var arcs atomic.Int64
	tree := spatial.NewTree(j.team, c.data, c.dim)
	err := tree.TryEach(j.team, j.meter(searchStage, c.n), limit, func(worker, v int, row []int32, dist2 []float64) (err error) {
		if h != nil {
			c.lengths(dist2, dist2)
			if row, err = h.thin(j.Seed, v, radii[v], row, dist2); err != nil {
				return err
			}
		}
		page := &pages[worker]
		if len(row) > len(page.free) {
			if err := j.afford(float64(arcs.Add(page.turn(len(row)))), headBytes); err != nil {
				return err
			}
		}
		rows[v] = page.keep(row)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return j.joinRows(rows)
}

// joinRows returns the graph of rows that are already sorted and distinct.
func (j *job) joinRows(rows [][]int32) (*CSR, error) {
	sizes, arcs := make([]int, len(rows)+1), 0
	for v, row := range rows {
		sizes[v+1], arcs = len(row), arcs+len(row)
	}
	if err := j.afford(float64(arcs), headBytes); err != nil {
		return nil, err
	}
	m := sparse.Allocate(sizes, false)
	j.team.For(len(rows), rowGrain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			copy(m.Row(v), rows[v])
		}
	})
	return newCSR(m), nil
}

// A rowPage is where one worker keeps rows until all their sizes are known.
type rowPage struct {
	free []int32
	used int
	_    [64]byte // keeps workers off each other's cache lines
}

// turn starts a page with room for a row, and returns the arcs on the last one.
func (p *rowPage) turn(size int) int64 {
	used := p.used
	p.free, p.used = make([]int32, max(size, min(2*used+1024, 1<<20))), 0
	return int64(used)
}

func (p *rowPage) keep(row []int32) []int32 {
	kept := p.free[:copy(p.free, row)]
	p.free, p.used = p.free[len(row):], p.used+len(row)
	return kept
}

// squaredLimit returns the greatest squared distance in c whose length is at
// most radius, so that a radius from [Nearest] takes in its own neighbour.
func (c *cloud) squaredLimit(radius float64) float64 {
	radius = math.Ldexp(radius, c.shift)
	limit := radius * radius
	for limit <= math.MaxFloat64 {
		next := math.Float64frombits(math.Float64bits(limit) + 1)
		if math.Sqrt(next) > radius {
			break
		}
		limit = next
	}
	return limit
}
