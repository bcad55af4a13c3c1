package mds

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/dense"
	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/ordinal"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A Refinement is a layout in which each vertex's out-neighbours are, as far as
// they can be, the points nearest to it.
type Refinement struct {
	// Coords has a row for each vertex. Its axes are centred and principal, and
	// its unit is the geometric mean of the positive Radii.
	Coords *mat.Dense
	// Radii[v] is the distance that best parts v's out-neighbours from the other
	// points. It is 0 if v lacks either, or if its neighbours coincide with it.
	Radii []float64
	// Missed is the share of arcs whose head is displaced by a vertex near the
	// rim of the tail's ball. It is about 0.01 for a nearest-neighbour graph. From
	// about 0.15 the graph is noisy or needs more axes, and the start may be better.
	Missed float64
	// Warp is the standard deviation of the error in log Radii that comes of
	// laying a curved space flat. It is 0 if the arcs show no curvature.
	Warp float64
}

// Ordinal improves a layout by using the arcs that are missing as well as those
// that are there: i→j says that j is nearer to i than any vertex that i has no
// arc to. This is local ordinal embedding (Terada and von Luxburg 2014).
//
// g must be weakly connected; its weights and loops play no part. start has a
// row for each vertex and must be roughly right, as [Landmark] is on geodesic
// distances, since only vertices within a few hops are compared.
//
// With r the distance from i to j over the radius of i, it minimises
//
//	Σ max(0, r − 1 + μ)² over arcs + Σ max(0, 1 + μ − r)² over missing arcs
//
// for a shrinking margin μ, by L-BFGS with a multilevel preconditioner. Time
// and memory are linear in the arcs. Of the options it uses Workers, Progress
// and MaxBytes.
func Ordinal(ctx context.Context, g graph.Graph, start mat.Matrix, opt *Options) (*Refinement, error) {
	o := opt.orDefault()
	compiled, err := graph.Compile(g)
	if err != nil {
		return nil, err
	}
	points, err := readStart(start, compiled.Len(), o)
	if err != nil {
		return nil, err
	}
	team := parallel.NewTeam(ctx, o.Workers)
	defer team.Close()
	arcs := sparse.Of(compiled).Pattern().WithoutLoops(team)
	if _, count := arcs.WeakComponents(team); count > 1 {
		return nil, fault.Invalidf("mds: the graph has %d weak components, whose layouts are unrelated; refine each alone", count)
	}
	meter := parallel.NewMeter(o.Progress, "refinement", 1)
	layout, err := ordinal.Refine(team, meter, arcs, points.Data, points.Cols)
	if err != nil {
		return nil, err
	}
	defer meter.Finish()
	return newRefinement(team, layout, points.Cols)
}

// readStart returns a centred copy of start, of unit norm.
func readStart(start mat.Matrix, n int, o Options) (none blas64.General, err error) {
	const name = "the starting layout"
	rows, dim, err := shape(name, start)
	if err != nil {
		return none, err
	}
	if rows != n {
		return none, fault.Invalidf("mds: %s has %d rows for %d vertices; it needs one each", name, rows, n)
	}
	if err := o.check(n, dim); err != nil {
		return none, err
	}
	f, err := standardize(name, start)
	if err != nil {
		return none, err
	}
	if f.size == 0 {
		return none, fault.Invalidf("mds: the points of %s all coincide; start from Landmark or Classical", name)
	}
	return f.shape.RawMatrix(), nil
}

func newRefinement(team *parallel.Team, layout *ordinal.Layout, dim int) (*Refinement, error) {
	var logSum, count float64
	for _, radius := range layout.Radii {
		if radius > 0 {
			logSum, count = logSum+math.Log(radius), count+1
		}
	}
	shrink := math.Exp(-logSum / max(count, 1))
	floats.Scale(shrink, layout.Radii)
	axes := dense.New(len(layout.Radii), dim)
	for a := range dim {
		for v := range axes.Rows {
			axes.Col(a)[v] = shrink * layout.Coords[v*dim+a]
		}
	}
	if err := turnToPrincipal(team, axes); err != nil {
		return nil, fmt.Errorf("mds: %w", err)
	}
	return &Refinement{coordinates(team, axes, dim), layout.Radii, layout.Missed, layout.Warp}, nil
}
