// Package ordinal moves points until each one's out-neighbours are its nearest:
// local ordinal embedding (Terada and von Luxburg 2014) at a cost linear in the arcs.
package ordinal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A Layout is the outcome of Refine.
type Layout struct {
	Coords []float64 // a row for each vertex
	Radii  []float64 // 0 where the arcs do not give one
	Missed float64   // the share of arcs that lose their place to a rival
	Warp   float64   // see contest.warp
}

const stepsPerRound = 12

// Refine improves start, which has a row of dim coordinates, at most 1, for
// each vertex of the loop-free graph arcs. The meter has one unit of work.
//
// Each round draws up new lists of rivals and takes a few steps on the loss.
// As the shape settles, the rims narrow, until they hold a few vertices each.
func Refine(team *parallel.Team, meter *parallel.Meter, arcs *sparse.Matrix, start []float64, dim int) (*Layout, error) {
	n := arcs.Len()
	order := alongFirstAxis(start, dim)
	c := newContest(team, arcs.Permute(team, order), dim)
	d := newDescent(team, n*dim)
	for i, v := range order {
		for a := range dim {
			d.now.x[a*n+i] = start[int(v)*dim+a]
		}
	}
	s := newSchedule(n, len(arcs.Col), dim)
	before := c.outline(d.now.x)
	for more := true; more; {
		c.margin = s.rim / float64(dim)
		if err := c.enlist(d.now.x, s.unsettled()); err != nil {
			return nil, err
		}
		if err := d.minimize(c.loss, newPreconditioner(c, d.now.x, s.damping).apply, stepsPerRound, c.noise()); err != nil {
			return nil, err
		}
		after := c.outline(d.now.x)
		s.feel(d.now.loss / (c.margin * c.margin * float64(len(arcs.Col))))
		more = s.next(floats.Distance(before, after, 2), c.missed(d.now.x))
		before = after
		meter.Reach(1 - math.Pow(0.75, float64(s.round)))
	}

	l := &Layout{Coords: make([]float64, n*dim), Radii: make([]float64, n), Missed: s.missed}
	for i, v := range order {
		if c.spans[i].end > 0 {
			l.Radii[v] = 1 / c.inverse[i]
		}
		for a := range dim {
			l.Coords[int(v)*dim+a] = d.now.x[a*n+i]
		}
	}
	l.Warp = c.warp(d.now.x)
	return l, nil
}

// alongFirstAxis sorts the vertices, which puts neighbours near in memory.
func alongFirstAxis(points []float64, dim int) []int32 {
	keys := make([]int64, len(points)/dim)
	for v := range keys {
		bits := int32(math.Float32bits(float32(points[v*dim])))
		keys[v] = int64(bits^bits>>31&math.MaxInt32)<<32 | int64(v) // ordered as the float is
	}
	slices.Sort(keys)
	order := make([]int32, len(keys))
	for i, key := range keys {
		order[i] = int32(key)
	}
	return order
}
