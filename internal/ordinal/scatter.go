package ordinal

import (
	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// A scatter lets vertices add into shared slots in parallel. Each of a fixed
// number of blocks has a private window on the slots, and the windows are
// added in order, so the sums do not depend on the number of workers.
// Vertices are sorted along an axis, which keeps the windows narrow.
type scatter struct {
	team           *parallel.Team
	n, grain       int
	slots, columns int
	windows        []window
}

// A window holds a block's additions to slots [first, first+size), by columns.
type window struct {
	first, size int
	sums        []float64
}

func (w window) column(c int) []float64 { return w.sums[c*w.size : (c+1)*w.size] }

const (
	maxBlocks = 16
	minBlock  = 16 * lanes
)

// newScatter prepares for n vertices, of which v adds only to the slots from
// first to last that reach gives.
func newScatter(team *parallel.Team, n, slots, columns int, reach func(v int) (first, last int)) *scatter {
	s := &scatter{team: team, n: n, grain: minBlock * parallel.Chunks(n, minBlock*maxBlocks), slots: slots, columns: columns}
	s.windows = make([]window, parallel.Chunks(n, s.grain))
	team.For(n, s.grain, func(_, lo, hi int) {
		first, last := slots, 0
		for v := lo; v < hi; v++ {
			from, to := reach(v)
			first, last = min(first, from), max(last, to)
		}
		size := last - first + 1
		s.windows[lo/s.grain] = window{first, size, make([]float64, size*columns)}
	})
	return s
}

// sum sets dst, by columns, to the total of what add puts into the windows,
// and returns the total of what add returns.
func (s *scatter) sum(dst []float64, add func(lo, hi int, w window) float64) float64 {
	total := s.team.Sum(s.n, s.grain, func(lo, hi int) float64 {
		w := s.windows[lo/s.grain]
		clear(w.sums)
		return add(lo, hi, w)
	})
	s.team.For(s.slots, vectorGrain, func(_, lo, hi int) {
		for c := range len(dst) / s.slots {
			column := dst[c*s.slots:]
			clear(column[lo:hi])
			for _, w := range s.windows {
				if from, to := max(lo, w.first), min(hi, w.first+w.size); from < to {
					kernel.Axpy(column[from:to], 1, w.column(c)[from-w.first:])
				}
			}
		}
	})
	return total
}
