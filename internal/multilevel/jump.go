package multilevel

import (
	"sync/atomic"

	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// SolveWithJumps is [Solve] for any m, if the walk jumps to a uniform vertex with
// the chance opt.Jump, from 0.01 to below 1, and always from a dead end, which
// counts as having the weight 1 out. It sweeps over m as it is, without storing
// the jumps or the chances of the arcs, and returns nil if sweeps are not enough.
func SolveWithJumps(team *parallel.Team, m *sparse.Matrix, opt Options) *Solution {
	it := newIteration(team, m, opt.orDefault())
	if !it.finest.addJumps(opt.Jump) || !it.sweepAlone() {
		return nil
	}
	return it.solution()
}

// addJumps sets stay and jump, and reports whether linear arithmetic holds them.
func (l *level) addJumps(chance float64) (safe bool) {
	var unsafe atomic.Bool
	l.jump = make([]float64, l.n)
	l.team.For(l.n, vectorGrain, func(_, lo, hi int) {
		l.totalRates(lo, hi)
		for v := lo; v < hi; v++ {
			share := chance
			if l.out.Degree(v) == 0 {
				l.stay[v], share = 1, 1
			}
			l.stay[v] *= 1 - chance
			if l.jump[v] = share / l.stay[v]; !inRange(l.stay[v]) {
				unsafe.Store(true)
			}
		}
	})
	return !unsafe.Load()
}

// landing returns the flow that jumps bring to each vertex.
func (l *level) landing() float64 {
	if l.jump == nil {
		return 0
	}
	return l.team.Sum(l.n, 8*vectorGrain, func(lo, hi int) float64 { return kernel.Dot(l.jump[lo:hi], l.x[lo:]) }) / float64(l.n)
}
