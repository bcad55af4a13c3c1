package multilevel

import "math"

// The share of its old value that a sweep leaves at each vertex. Without some,
// errors would go round a periodic chain for ever.
const undamped, damped = 0, 0.2

// smooth makes some sweeps, of which the first is damped.
func (l *level) smooth(sweeps int) {
	l.sweep(damped)
	for range sweeps - 1 {
		l.sweep(undamped)
	}
}

// sweep is one Gauss–Seidel pass: it balances each bundle of vertices in turn.
func (l *level) sweep(keep float64) {
	landing := l.landing()
	l.in.inPhases(l.team, l.cells, func(first, end int) {
		if l.arithmetic == linear {
			l.in.Balance(l.cells[l.in.draft:], l.cells, l.stay, keep, landing, first, end)
			return
		}
		for r := range l.in.rows(first, end) {
			l.balanceLogs(r, keep)
		}
	})
}

func (l *level) balanceLogs(r row, keep float64) {
	largest, sum := math.Inf(-1), 0.0
	for arc := r.first; arc < r.end; arc += r.stride {
		largest = max(largest, l.flow(arc))
	}
	for arc := r.first; arc < r.end; arc += r.stride {
		if ratio := l.flow(arc) - largest; ratio > negligible {
			sum += math.Exp(ratio)
		}
	}
	cell := &l.cells[l.in.draft+int(r.head)]
	*cell += (1 - keep) * (largest + math.Log(sum) + l.stay[r.head] - *cell)
}
