package latentgraph

import (
	"context"

	"gonum.org/v1/gonum/floats/scalar"

	"github.com/latentgraph/latentgraph/estimate"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/mds"
)

// Recover returns the geometry behind g, on the assumption that each vertex has
// arcs to the hidden points within some radius of its own. [Model.Fit] tells how
// well the assumption holds. Loops play no part, and weights only by their order
// within each list, where the graph bears that out.
//
// Each step is a function that also works alone:
//
//  1. [estimate.Ranks] tests the order of the lists, and [graph.Canonical] renumbers
//     the vertices, so that their numbers cannot matter.
//  2. [estimate.MergeCopies] merges repeated points, and [estimate.Trusted] sets
//     stray arcs aside.
//  3. A random walk lingers where radii are small, so its stationary vector gives
//     scale and density (Hashimoto, Sun and Jaakkola 2015; [estimate.Density]).
//  4. Each arc takes its tail's scale as its length, and multidimensional scaling
//     of the shortest paths gives coordinates ([mds.Isomap]).
//  5. [mds.Refine] improves them with the arcs that are missing as well. Arcs that
//     it holds out choose the number of axes, the arcs to trust and what to keep.
//     If it gives no better scale, step 3 is repeated with the dimension and arcs it found.
//
// Time and memory are about linear in the arcs.
func Recover(ctx context.Context, g graph.Graph, opt *Options) (*Model, error) {
	r, err := newRecovery(g, opt)
	if err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{r.renumber, r.screen, r.measure, r.layOut, r.remeasure} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return r.model(ctx)
}

// A recovery holds what the steps of Recover pass on.
type recovery struct {
	Options
	input *graph.CSR
	// The other graphs are renumbered: their vertex i is vertices[i] of the input.
	vertices []int
	// all has the ranks that are borne out. In merged, original[v] stands for v.
	all, merged, trusted *graph.CSR
	original             []int

	dimension estimate.DimensionEstimate
	scale     []float64
	layout    *mds.Layout
}

func (r *recovery) renumber(ctx context.Context) (err error) {
	if r.Plain {
		return nil
	}
	ranked, err := estimate.Ranks(ctx, r.input, r.estimateOptions())
	if err != nil {
		return err
	}
	r.all, r.vertices, err = graph.Canonical(ctx, ranked, &graph.Options{Workers: r.Workers})
	return err
}

func (r *recovery) screen(ctx context.Context) (err error) {
	if r.Plain {
		return nil
	}
	r.merged, r.original, err = estimate.MergeCopies(ctx, r.all, r.estimateOptions())
	if err != nil {
		return err
	}
	r.trusted, err = estimate.Trusted(ctx, r.merged, r.estimateOptions())
	if err != nil {
		return err
	}
	return r.keepApart(ctx)
}

func (r *recovery) measure(ctx context.Context) (err error) {
	if r.dimension.Value == 0 {
		r.dimension, err = estimate.MeasureDimension(ctx, r.trusted, r.estimateOptions())
		if err != nil {
			return err
		}
	}
	walk, err := estimate.Density(ctx, r.trusted, r.dimension.Value, r.estimateOptions())
	if err != nil {
		return err
	}
	r.scale = walk.Scale
	r.keepUnit()
	return nil
}

func (r *recovery) layOut(ctx context.Context) (err error) {
	switch earlier := r.earlierLayout(); {
	case earlier != nil:
		r.layout, err = mds.Update(ctx, r.merged, r.scale, earlier, &mds.RefineOptions{Options: *r.mdsOptions(), Trusted: r.trusted, Rough: r.NoRefine})
		return err
	case r.Plain:
		r.layout, err = mds.Isomap(ctx, r.trusted, r.scale, r.firstAxes(), r.mdsOptions())
	default:
		r.layout, err = mds.Refine(ctx, r.merged, r.scale, r.firstAxes(), r.refineOptions())
	}
	if err != nil {
		return err
	}
	return r.keepFrame()
}

// remeasure repeats the walk with the dimension and the arcs that the layout settled on,
// unless those have hardly changed or the layout has given better scales of its own.
func (r *recovery) remeasure(ctx context.Context) error {
	// Changes by these shares move the scales by less than their error.
	const negligibleDim, negligibleArcs = 0.1, 0.005
	first := r.dimension.Value
	if r.Dim == 0 && r.layout.Dim > 0 && !r.dimension.LowerBound {
		r.dimension.Value = r.layout.Dim
	}
	same := scalar.EqualWithinRel(first, r.dimension.Value, negligibleDim) &&
		scalar.EqualWithinRel(float64(r.trusted.NumArcs()), float64(r.layout.Trusted.NumArcs()), negligibleArcs)
	if same || r.NoRefine || r.layout.RefinedScale {
		return nil
	}
	r.trusted = r.layout.Trusted
	err := r.measure(ctx)
	r.layout.Scale = r.scale
	return err
}
