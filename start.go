// This file carries an earlier model, Options.Start, into a new recovery.

package latentgraph

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
	"github.com/latentgraph/latentgraph/mds"
)

// Up to mostNewArcs, the earlier layout is a sound start for the new graph.
const mostNewArcs = 0.2

// checkStart checks the options of a warm start, and takes over its dimension and axes.
func (r *recovery) checkStart() error {
	if r.Start == nil {
		if r.StartVertex != nil {
			return fault.Invalidf("latentgraph: Options.StartVertex is set without Options.Start")
		}
		return nil
	}
	if err := r.Start.check(); err != nil {
		return err
	}
	if r.Dim != 0 && r.Dim != r.Start.dim || r.Axes != 0 && r.Axes != r.Start.axes {
		return fault.Invalidf("latentgraph: Options.Start has the dimension %v and %d axes, which the new model keeps; leave Dim and Axes at 0, or fit without Start", r.Start.dim, r.Start.axes)
	}
	if r.StartVertex != nil && len(r.StartVertex) != r.input.Len() {
		return fault.Invalidf("latentgraph: Options.StartVertex has %d entries for %d vertices", len(r.StartVertex), r.input.Len())
	}
	for v, was := range r.StartVertex {
		if was < -1 || was >= r.Start.Len() {
			return fault.Invalidf("latentgraph: Options.StartVertex[%d] is %d, but Start has %d vertices; use −1 for a new vertex", v, was, r.Start.Len())
		}
	}
	r.Dim, r.Axes = r.Start.dim, r.Start.axes
	r.dimension.Value, r.dimension.LowerBound = r.Dim, r.Start.fit.DimIsLowerBound
	return nil
}

// startVertex returns the number in Start of the renumbered vertex i, or −1.
func (r *recovery) startVertex(i int) int {
	switch v := r.vertices[i]; {
	case r.StartVertex != nil:
		return r.StartVertex[v]
	case v < r.Start.Len():
		return v
	}
	return -1
}

// keepApart sets aside the arcs that Start had set aside between its pieces. To join
// two pieces would move one, though none of its lists has changed.
func (r *recovery) keepApart(ctx context.Context) (err error) {
	if r.Start == nil || slices.Equal(r.Start.piece, r.Start.component) {
		return nil
	}
	team := parallel.NewTeam(ctx, r.Workers)
	defer team.Close()
	old, arcs := r.Start, sparse.Of(r.trusted)
	between := make([]bool, len(arcs.Col))
	for i := range arcs.Len() {
		tail := r.startVertex(i)
		for arc := arcs.Start[i]; arc < arcs.Start[i+1] && tail >= 0; arc++ {
			head := r.startVertex(int(arcs.Col[arc]))
			between[arc] = head >= 0 && old.piece[tail] != old.piece[head] && old.hasArc(tail, head)
		}
	}
	r.trusted, err = graph.Compile(arcs.Without(team, between))
	return cmp.Or(team.Err(), err)
}

// anchors returns the renumbered vertices that lay in the piece of Start which
// held most of them. Their scales and coordinates there are in one unit and frame.
func (r *recovery) anchors() (vertices []int) {
	if r.Start == nil {
		return nil
	}
	counts, most := make([]int, r.Start.Len()), int32(0)
	for i := range r.vertices {
		if was := r.startVertex(i); was >= 0 {
			piece := r.Start.piece[was]
			counts[piece]++
			if counts[piece] > counts[most] {
				most = piece
			}
		}
	}
	for i := range r.vertices {
		if was := r.startVertex(i); was >= 0 && r.Start.piece[was] == most && r.trusted.OutDegree(i) > 0 {
			vertices = append(vertices, i)
		}
	}
	return vertices
}

// keepUnit puts the scales in the unit of Start, if there is one. If most vertices
// are anchors it also keeps the spread of the log scales. That depends on the
// dimension given to the walk, which for Start was only a first guess.
func (r *recovery) keepUnit() {
	anchors := r.anchors()
	if len(anchors) == 0 {
		return
	}
	was, now := make([]float64, len(anchors)), make([]float64, len(anchors))
	for k, i := range anchors {
		was[k], now[k] = math.Log(r.Start.scale[r.startVertex(i)]), math.Log(r.scale[i])
	}
	oldMean, oldSpread := stat.PopMeanStdDev(was, nil)
	mean, spread := stat.PopMeanStdDev(now, nil)
	// A ratio beyond mostPower has another cause, such as scales that were constant.
	const mostPower = 4
	power := 1.0
	if 2*len(anchors) > len(r.scale) && spread < mostPower*oldSpread && oldSpread < mostPower*spread {
		power = oldSpread / spread
	}
	for i, scale := range r.scale {
		r.scale[i] = math.Exp(oldMean + power*(math.Log(scale)-mean))
	}
}

// earlierLayout returns the layout of Start for the new vertices, or nil if there
// is none to go on from. A vertex with mostly new neighbours counts as new.
func (r *recovery) earlierLayout() *mds.Earlier {
	if r.Start == nil || r.Plain {
		return nil
	}
	old, arcs := r.Start, sparse.Of(r.trusted)
	n := arcs.Len()
	coords := mat.NewDense(n, r.firstAxes(), nil)
	e := &mds.Earlier{Coords: coords, Component: make([]int, n), Refined: make([]bool, n), RefinedScale: old.fit.RefinedScale}
	was := make([]int, n)
	for i := range was {
		was[i] = r.startVertex(i)
	}
	var newArcs int
	for i, tail := range was {
		fresh := 0
		for _, u := range arcs.Row(i) {
			fresh += sparse.Bit(tail < 0 || was[u] < 0 || !old.hasArc(tail, was[u]))
		}
		newArcs += fresh
		e.Component[i] = -1
		if tail >= 0 && 2*fresh <= arcs.Degree(i) {
			copy(coords.RawRowView(i), old.layout.RawRowView(tail))
			e.Component[i], e.Refined[i] = int(old.piece[tail]), old.isRefined(tail)
		}
	}
	if float64(newArcs) > mostNewArcs*float64(len(arcs.Col)) {
		return nil
	}
	return e
}

func (m *Model) hasArc(from, to int) bool {
	_, found := m.arcs.Find(from, to)
	return found
}

// keepFrame moves a new layout onto that of Start, if there is one, without
// changing its unit.
func (r *recovery) keepFrame() error {
	anchors := r.anchors()
	if len(anchors) == 0 {
		return nil
	}
	target, source := mat.NewDense(len(anchors), r.firstAxes(), nil), mat.NewDense(len(anchors), r.firstAxes(), nil)
	for row, i := range anchors {
		target.SetRow(row, r.Start.layout.RawRowView(r.startVertex(i)))
		source.SetRow(row, r.layout.Coords.RawRowView(i))
	}
	back, err := mds.Procrustes(target, source, &mds.ProcrustesOptions{Rigid: true})
	if err != nil {
		return nil //nolint:nilerr // The anchors coincide, so there is no frame to keep.
	}
	r.layout.Coords, err = back.Apply(r.layout.Coords)
	return err
}
