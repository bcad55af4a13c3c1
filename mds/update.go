package mds

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/components"
	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// An Earlier is a layout of a graph from before it changed, with an entry for
// each vertex of the graph as it is now.
type Earlier struct {
	Coords mat.Matrix
	// Component is the weak component of trusted arcs in which each vertex lay. It
	// is negative for a vertex that is new or has moved, whose row does not count.
	Component []int
	// Refined and RefinedScale are as in [Layout]. A nil Refined is all false.
	Refined      []bool
	RefinedScale bool
}

// Update brings an earlier layout up to date with g, in the same axes, frame and
// unit, which the scales must be in too. It is for a graph of which a small part
// has changed, and takes a fraction of the time of [Refine].
//
// A new vertex starts at the mean of its neighbours. A component that was refined
// is then adjusted to its arcs while its shape is held still, unless many of them cannot
// be met. Any other stays as it is. Where components have merged, the smaller ones move. A wholly new one
// is laid out as by Refine, beside the rest. Of the options it refuses MinAxes,
// MaxAxes and ScaleDim. The result has no Spectrum, and nothing is held out.
func Update(ctx context.Context, g graph.Graph, scale []float64, earlier *Earlier, opt *RefineOptions) (*Layout, error) {
	if earlier == nil {
		return nil, fault.Invalidf("mds: the earlier layout is nil; without one, use Refine")
	}
	if opt != nil && (opt.MinAxes != 0 || opt.MaxAxes != 0 || opt.ScaleDim != 0) {
		return nil, fault.Invalidf("mds: Update keeps the earlier axes, so MinAxes, MaxAxes and ScaleDim must be 0")
	}
	_, axes, err := shape("the earlier layout", earlier.Coords)
	if err != nil {
		return nil, err
	}
	r, err := newRefinement(ctx, g, scale, axes, opt)
	if err != nil {
		return nil, err
	}
	defer r.team.Close()
	n := r.arcs.Len()
	coords, err := readLayout("the earlier layout", earlier.Coords, n, r.Options)
	if err != nil {
		return nil, err
	}
	if len(earlier.Component) != n || earlier.Refined != nil && len(earlier.Refined) != n {
		return nil, fault.Invalidf("mds: the earlier layout has %d components and %d refined flags for %d vertices; it needs one each", len(earlier.Component), len(earlier.Refined), n)
	}
	var largest *selection
	err = r.Each(r.team, parallel.NewMeter(r.Progress, "refinement", float64(n)), func(task components.Task) error {
		s, members := r.selection(task, axisRange{axes, axes, axes, 0}), r.Members[task.Component]
		if largest == nil { // Each finishes the largest component before it starts another.
			largest = s
		}
		defer r.record(s, task.Component)
		known := earlier.known(members)
		if len(known) == 0 {
			return s.choose(ctx)
		}
		s.coords, s.inPlace = mat.DenseCopyOf(pickRows(coords, members)), true
		s.placeByNeighbors(known)
		if earlier.Refined == nil || !earlier.Refined[members[known[0]]] || r.rough || axes > MaxRefinedAxes {
			return nil
		}
		return s.adjust(known, earlier.RefinedScale)
	})
	if err != nil {
		return nil, err
	}
	l, err := r.result(largest)
	if err != nil {
		return nil, err
	}
	l.Spectrum, l.HeldOut, l.Tested, l.Dim, l.MoreAxes = nil, 0, 0, 0, false
	return l, nil
}

// known returns the positions of those members that lay in the earlier component
// which held most of them.
func (e *Earlier) known(members []int32) (positions []int32) {
	counts, most := map[int]int{}, -1
	for _, v := range members {
		if c := e.Component[v]; c >= 0 {
			counts[c]++
			if counts[c] > counts[most] {
				most = c
			}
		}
	}
	for i, v := range members {
		if most >= 0 && e.Component[v] == most {
			positions = append(positions, int32(i))
		}
	}
	return positions
}

// placeByNeighbors puts each vertex that is not known at the mean of its
// neighbours that are, one layer after another.
func (p *part) placeByNeighbors(known []int32) {
	n := p.trusted.Len()
	if len(known) == n {
		return
	}
	both, layer := p.trusted.Undirected(p.team), slices.Repeat([]int{n}, n)
	for _, v := range known {
		layer[v] = 0
	}
	for queue := slices.Clone(known); len(queue) > 0; queue = queue[1:] {
		v := int(queue[0])
		row, count := p.coords.RawRowView(v), 0.0
		for _, u := range both.Row(v) {
			switch {
			case layer[u] == n:
				layer[u], queue = layer[v]+1, append(queue, u)
			case layer[u] < layer[v]:
				count++
				floats.Scale((count-1)/count, row)
				floats.AddScaled(row, 1/count, p.coords.RawRowView(int(u)))
			}
		}
	}
}

// adjust refines the part's layout, and brings it back onto the known vertices.
func (s *selection) adjust(known []int32, refinedScale bool) error {
	if err := s.startSolver(s.coords); err != nil {
		return err
	}
	l, err := s.solver.Adjust(s.coords, s.meter)
	if err != nil {
		return err
	}
	// Where so many arcs cannot be met, every vertex is still being pulled, and would move for no change of its own.
	if l.Missed > noisyMissed {
		s.refinedCoords = true
		return nil
	}
	back, err := Procrustes(pickRows(s.coords, known), pickRows(l.Coords, known), nil)
	if err != nil || back.Scale == 0 {
		return nil //nolint:nilerr // The known vertices coincide and give no frame, so the layout stays.
	}
	s.coords, err = back.Apply(l.Coords)
	s.refinedCoords = true
	s.review()
	if refinedScale {
		s.takeRadii(l.Radii, back.Scale)
	}
	return err
}
