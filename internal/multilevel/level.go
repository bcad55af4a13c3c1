package multilevel

import (
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// vectorGrain is the chunk size of loops that do little for each vertex.
const vectorGrain = 2048

// A level is one chain of the hierarchy, with its current solution.
type level struct {
	arithmetic
	team *parallel.Team
	n    int
	out  *sparse.Matrix // rows in any order
	in   *table
	stay []float64 // 1 / the total rate out of each vertex
	jump []float64 // the part of that rate which jumps; nil if none does
	// cells is the buffer that in points into, and x is its live part.
	cells, x []float64

	down  *coarsening  // nil until a cycle needs it
	exact *elimination // on the coarsest level, in place of in
	mixer *mixer       // on a level that gets several cycles a visit
}

// prepareSweeps makes the table and the cells; places is as for newTable.
func (l *level) prepareSweeps(places []int) {
	l.in = newTable(l.team, l.out, places)
	l.cells = l.in.newBuffer()
	l.cells[0], l.x = l.zero(), l.cells[1:1+l.n]
}

// flow returns the traffic on an arc of the table, as of the last sweep.
func (l *level) flow(arc int) float64 {
	if l.in.Rate == nil {
		return l.cells[l.in.Tail[arc]]
	}
	return l.mul(l.cells[l.in.Tail[arc]], l.in.Rate[arc])
}

// mass returns the traffic through a vertex.
func (l *level) mass(v int32) float64 { return l.div(l.x[v], l.stay[v]) }

// busiest returns the vertex with the greatest total rate out.
func (l *level) busiest() int {
	best, least := 0, l.stay[0]
	for v, stay := range l.stay {
		if stay < least {
			best, least = v, stay
		}
	}
	return best
}

// totalRates sets stay for the vertices [lo, hi), and reports whether the
// arithmetic holds it.
func (l *level) totalRates(lo, hi int) (safe bool) {
	a := l.arithmetic
	safe = true
	for v := lo; v < hi; v++ {
		var total float64
		if l.out.Weight == nil {
			total = a.of(float64(l.out.Degree(v)))
		} else {
			total = a.sum(l.out.RowWeights(v))
		}
		l.stay[v], safe = a.div(a.one(), total), safe && a.holds(total)
	}
	return safe
}

// inShares calls body on each of count chunks, in one run of at least the given
// length for each worker. A worker then mostly meets the same vertices in every
// loop, and finds them in its own cache.
func inShares(team *parallel.Team, count, least int, body func(chunk int)) {
	team.For(count, max(least, parallel.Chunks(count, team.Size())), func(_, first, end int) {
		for chunk := first; chunk < end; chunk++ {
			body(chunk)
		}
	})
}
