package multilevel

import (
	"math"

	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// A mixer speeds up the cycles of a level by Anderson's method (1965): it
// takes the combination of the last few cycles that leaves the least change.
// It works on logarithms, so entries stay positive and all count alike.
type mixer struct {
	*level
	before []float64 // the solution at the start of the cycle
	change []float64 // the logarithm of what the last cycle multiplied it by
	step   []float64 // the same for the last cycle and its mixing together
	// From one cycle to the next, how the change and the cycle's result moved;
	// the newest pair replaces the oldest.
	changeMoves, resultMoves [][]float64
	gram                     [][]float64 // products of changeMoves
	cycles                   int         // since the last restart
	parts                    []tally     // by chunk
	tally
}

const maxDepth = 12

// A tally sums up a cycle, or one chunk of it.
type tally struct {
	sum                   float64
	changes, moves, steps span
	// The products of each changeMove with the newest, and with the change.
	withNewest, withChange [maxDepth]float64
	unsafe                 bool
}

// A span is the least and the greatest of some numbers.
type span struct{ low, high float64 }

func spanOf(values []float64) span {
	s := span{values[0], values[0]}
	for _, v := range values {
		if v < s.low {
			s.low = v
		}
		if v > s.high {
			s.high = v
		}
	}
	return s
}

func (s span) union(t span) span { return span{min(s.low, t.low), max(s.high, t.high)} }
func (s span) width() float64    { return s.high - s.low }

func newMixer(l *level, depth int) *mixer {
	m := &mixer{level: l, parts: make([]tally, parallel.Chunks(l.n, vectorGrain))}
	m.before, m.change, m.step = make([]float64, l.n), make([]float64, l.n), make([]float64, l.n)
	m.changeMoves, m.resultMoves, m.gram = make([][]float64, depth), make([][]float64, depth), make([][]float64, depth)
	for k := range m.gram {
		m.gram[k] = make([]float64, depth)
	}
	return m
}

// restart forgets the cycles so far and starts from the level's solution.
func (m *mixer) restart() {
	m.cycles = 0
	copy(m.before, m.x)
}

// mix improves on the cycle that has just run, and fills in the tally.
func (m *mixer) mix() error {
	if m.measureChange(); m.unsafe {
		return errRange
	}
	depth := min(m.cycles, len(m.gram))
	newest := (m.cycles + len(m.gram) - 1) % len(m.gram)
	m.recordMoves(depth, newest)
	weights := m.weights(depth, newest)
	m.team.For(m.n, vectorGrain, func(_, lo, hi int) {
		step := m.step[lo:hi]
		copy(step, m.change[lo:hi])
		for k, weight := range weights[:depth] {
			kernel.Axpy(step, -weight, m.resultMoves[k][lo:hi])
		}
		a, x, before := m.arithmetic, m.x[lo:hi], m.before[lo:hi]
		for i, s := range step {
			x[i] = a.grow(before[i], s)
		}
		copy(before, x)
	})
	m.cycles++
	return nil
}

// measureChange replaces the solution by its logarithmic change.
func (m *mixer) measureChange() {
	m.team.For(m.n, vectorGrain, func(_, lo, hi int) {
		a, x, before := m.arithmetic, m.x[lo:hi], m.before[lo:hi]
		sum, unsafe := 0.0, false
		for i, v := range x {
			unsafe = unsafe || !a.holds(v)
			x[i] = a.logRatio(v, before[i])
			sum += x[i]
		}
		m.parts[lo/vectorGrain] = tally{sum: sum, changes: spanOf(x), unsafe: unsafe}
	})
	m.tally = m.parts[0]
	for k := range m.parts[1:] {
		part := &m.parts[k+1]
		m.sum, m.changes, m.unsafe = m.sum+part.sum, m.changes.union(part.changes), m.unsafe || part.unsafe
	}
	m.unsafe = m.unsafe || math.IsNaN(m.sum) || math.IsInf(m.sum, 0)
}

// recordMoves stores the change, less its mean, and how it differs from the last.
func (m *mixer) recordMoves(depth, newest int) {
	if depth > 0 && m.changeMoves[newest] == nil {
		m.changeMoves[newest], m.resultMoves[newest] = make([]float64, m.n), make([]float64, m.n)
	}
	mean := m.sum / float64(m.n)
	m.team.For(m.n, vectorGrain, func(_, lo, hi int) {
		raw, change, step := m.x[lo:hi], m.change[lo:hi], m.step[lo:hi]
		if depth == 0 {
			for i, v := range raw {
				change[i] = v - mean
			}
			return
		}
		move, result := m.changeMoves[newest][lo:hi], m.resultMoves[newest][lo:hi]
		for i, v := range raw {
			v -= mean
			move[i], result[i], change[i] = v-change[i], step[i]+v-change[i], v
		}
		part := &m.parts[lo/vectorGrain]
		part.moves, part.steps = spanOf(move), spanOf(step)
		for k, other := range m.changeMoves[:depth] {
			part.withNewest[k], part.withChange[k] = kernel.Dot(move, other[lo:hi]), kernel.Dot(change, other[lo:hi])
		}
	})
	m.moves, m.steps = m.parts[0].moves, m.parts[0].steps
	for p := range m.parts {
		part := &m.parts[p]
		m.moves, m.steps = m.moves.union(part.moves), m.steps.union(part.steps)
		for k := range depth {
			m.withNewest[k] += part.withNewest[k]
			m.withChange[k] += part.withChange[k]
		}
	}
}

// weights solves the least-squares problem by its normal equations. It leaves
// out any move that newer ones nearly span.
func (m *mixer) weights(depth, newest int) (weights [maxDepth]float64) {
	for k := range depth {
		m.gram[newest][k], m.gram[k][newest] = m.withNewest[k], m.withNewest[k]
	}
	var system [maxDepth][maxDepth]float64
	for k := range depth {
		copy(system[k][:], m.gram[k])
	}
	weights = m.withChange
	var kept [maxDepth]bool
	for age := range depth {
		p := (newest - age + depth) % depth
		if kept[p] = system[p][p] > 1e-8*m.gram[p][p]; !kept[p] {
			continue
		}
		for k := range depth {
			if k != p {
				factor := system[k][p] / system[p][p]
				kernel.Axpy(system[k][:depth], -factor, system[p][:])
				weights[k] -= factor * weights[p]
			}
		}
	}
	for k := range depth {
		if weights[k] /= system[k][k]; !kept[k] {
			weights[k] = 0
		}
	}
	if len(m.gram) == 1 {
		weights[0] = max(-clip, min(weights[0], 0.5))
	}
	return weights
}
