package mds

import (
	"cmp"
	"context"
	"slices"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/components"
	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/ordinal"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// MaxRefinedAxes is the most axes that [Refine] and [Ordinal] move.
const MaxRefinedAxes = ordinal.MaxAxes

// RefineOptions adjusts [Refine]. A nil *RefineOptions or a zero field is the default.
type RefineOptions struct {
	// Options.Seed also picks the arcs that are held out.
	Options
	// Trusted holds those arcs of the graph that the layout starts from, such as
	// estimate.Trusted returns. The default is all of them.
	Trusted graph.Graph
	// MinAxes and MaxAxes bound the search for the number of axes. The defaults
	// are 1 and MaxRefinedAxes, or the first guess if that is more.
	MinAxes, MaxAxes int
	// Rough stops at the rough layout in the first guess at the axes, and only
	// takes back the untrusted arcs that are short in it.
	Rough bool
	// ScaleDim is the dimension with which a random walk gave the scales, if one did.
	// They are then corrected if the graph proves to have fewer.
	ScaleDim float64
}

// Refine finds the layout that best explains the arcs of g. It starts from
// [Isomap] with the given scales and a first guess at the number of axes, and
// improves that as [Ordinal] does. If g has weights, the heavier of two arcs from
// one vertex should be the shorter; estimate.Ranks tests whether they are.
//
// One question decides each choice: how well does the layout predict arcs that
// its fit did not see? A few thousand are held out to ask it.
//
//   - Axes are dropped while that does no harm, and added while they help.
//   - If the layout is folded, other starts are tried, and the best is kept.
//   - An arc far longer than the held-out ones is set aside, and any other is trusted.
//   - The refinement is kept if it predicts no worse than its start, or if
//     nearly all that it predicts lies within two hops.
//
// The largest weak component chooses the number of axes for all. Time and memory
// are about linear in the arcs.
func Refine(ctx context.Context, g graph.Graph, scale []float64, axes int, opt *RefineOptions) (*Layout, error) {
	search := axisRange{1, axes, max(axes, MaxRefinedAxes), 0}
	if opt != nil {
		search = axisRange{cmp.Or(opt.MinAxes, search.least), axes, cmp.Or(opt.MaxAxes, search.most), opt.ScaleDim}
	}
	if search.least < 1 || search.least > axes || axes > search.most {
		return nil, fault.Invalidf("mds: the first guess is %d axes, and the search runs from %d to %d; they must ascend from 1", axes, search.least, search.most)
	}
	if !(search.scaleDim >= 0 && search.scaleDim <= float64(2*axes)) {
		return nil, fault.Invalidf("mds: RefineOptions.ScaleDim is %v; it must be near the first guess of %d axes, or 0", search.scaleDim, axes)
	}
	r, err := newRefinement(ctx, g, scale, axes, opt)
	if err != nil {
		return nil, err
	}
	defer r.team.Close()
	var largest *selection
	err = r.Each(r.team, parallel.NewMeter(r.Progress, "refinement", float64(r.arcs.Len())), func(task components.Task) error {
		s := r.selection(task, search)
		defer r.record(s, task.Component)
		if largest != nil {
			return s.choose(ctx)
		}
		// Each finishes the largest component before it starts another.
		s.roughMeter = parallel.NewMeter(r.Progress, "layout", 1)
		err := s.choose(ctx)
		s.roughMeter.Finish()
		largest, search = s, axisRange{s.axes, s.axes, s.axes, 0}
		return cmp.Or(err, r.check(r.arcs.Len(), s.axes))
	})
	if err != nil {
		return nil, err
	}
	return r.result(largest)
}

// A refinement is one call of Refine or Update. Its team must be closed.
type refinement struct {
	*assembly
	stray []bool // for each of all the arcs
	rough bool   // as in RefineOptions
}

func newRefinement(ctx context.Context, g graph.Graph, scale []float64, axes int, opt *RefineOptions) (*refinement, error) {
	if opt == nil {
		opt = new(RefineOptions)
	}
	c, err := begin(ctx, g, &opt.Options)
	if err != nil {
		return nil, err
	}
	r := &refinement{rough: opt.Rough}
	trusted, err := c.subgraph(opt.Trusted)
	if err == nil {
		r.stray = c.arcs.Missing(c.team, trusted)
		r.assembly, err = newAssembly(c, trusted, scale, axes)
	}
	if err != nil {
		c.team.Close()
		return nil, err
	}
	return r, nil
}

// subgraph checks that the call has all the arcs of trusted, and returns them without weights.
func (c *call) subgraph(trusted graph.Graph) (*sparse.Matrix, error) {
	if fault.IsNil(trusted) {
		return c.arcs.Pattern(), nil
	}
	compiled, err := graph.Compile(trusted)
	if err != nil {
		return nil, err
	}
	if compiled.Len() != c.arcs.Len() {
		return nil, fault.Invalidf("mds: RefineOptions.Trusted has %d vertices and the graph %d; it must be a subgraph", compiled.Len(), c.arcs.Len())
	}
	kept := sparse.Of(compiled).Pattern().WithoutLoops(c.team)
	for v := range kept.Len() {
		if !slices.Equal(kept.Row(v), c.arcs.Row(v)) && sparse.Common(kept.Row(v), c.arcs.Row(v)) < kept.Degree(v) {
			return nil, fault.Invalidf("mds: in RefineOptions.Trusted, vertex %d has an arc that the graph lacks; it must be a subgraph", v)
		}
	}
	return kept, nil
}

// selection starts the work on one component.
func (r *refinement) selection(task components.Task, search axisRange) *selection {
	s := &selection{part: r.part(task), all: r.arcs, search: search, axes: search.guess}
	s.meter = parallel.NewMeter(task.Progress, "", 1)
	if !r.rough {
		s.holdout = newHoldout(s.trusted, r.Seed)
	}
	members := r.Members[task.Component]
	if len(members) == r.arcs.Len() {
		return s
	}
	s.all = sparse.Generate(task.Team, len(members), r.arcs.Weight != nil, func(i int, row *sparse.Row) {
		for arc := r.arcs.Start[members[i]]; arc < r.arcs.Start[members[i]+1]; arc++ {
			if u := r.arcs.Col[arc]; int(r.Label[u]) == task.Component {
				row.Add(r.Position[u], r.arcs.WeightAt(arc))
			}
		}
	})
	return s
}

// record notes which arcs of a finished component are strays, and frees its scratch space.
func (r *refinement) record(s *selection, component int) {
	s.rough, s.solver, s.holdout = nil, nil, nil
	if !s.reviewed && s.coords != nil && len(s.trusted.Col) < len(s.all.Col) {
		s.reviewRough()
	}
	if !s.reviewed {
		return
	}
	members := r.Members[component]
	for _, v := range members {
		for arc := r.arcs.Start[v]; arc < r.arcs.Start[v+1]; arc++ {
			r.stray[arc] = r.stray[arc] && int(r.Label[r.arcs.Col[arc]]) != component
		}
	}
	for i, tail := range s.strayTails {
		arc, _ := r.arcs.Find(int(members[tail]), int(members[s.strayHeads[i]]))
		r.stray[arc] = true
	}
}

func (r *refinement) result(largest *selection) (*Layout, error) {
	r.arcs.KeepSymmetric(r.stray)
	l, err := r.layout(largest.axes, r.arcs.Without(r.team, r.stray))
	if err != nil {
		return nil, err
	}
	l.RefinedCoords, l.RefinedScale, l.MoreAxes = largest.refinedCoords, largest.refinedScale, largest.moreAxes
	l.HeldOut, l.Tested, l.Dim = largest.heldOut, largest.tested, largest.dim
	return l, nil
}
