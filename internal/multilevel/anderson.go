package multilevel

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

const (
	// mixGrain keeps a chunk of all the vectors in the cache.
	mixGrain = 1024
	// The units are renewed when some entry is off by this factor.
	unitDrift = 2
	// A mixer forgets its history when a cycle moves some entry by this factor.
	upheaval = 1e6
	// Mixing leaves each entry at least this share of the cycle's result.
	fall = 0.25
)

// A mixer speeds up the cycles of a level by Anderson's method (1965): it
// takes the combination of the last few cycles that leaves the least change.
// Each entry is measured in a unit close to its own size, so all count alike.
type mixer struct {
	*level
	unit    []float64 // in the level's arithmetic; all that follows is in units
	inverse []float64 // 1/unit, for linear arithmetic
	start   []float64 // of the current cycle
	result  []float64 // of the last cycle
	change  []float64 // what the last cycle added
	// From one cycle to the next, how the change and the result moved; the
	// newest pair replaces the oldest.
	changeMoves, resultMoves [][]float64
	ones                     []float64 // a chunk of them
	cycles                   int       // since the last restart
	parts                    []tally   // by chunk
	tally
}

func newMixer(l *level, depth int) *mixer {
	m := &mixer{level: l, parts: make([]tally, parallel.Chunks(l.n, mixGrain))}
	for _, vector := range []*[]float64{&m.unit, &m.inverse, &m.start, &m.result, &m.change} {
		*vector = make([]float64, l.n)
	}
	m.changeMoves, m.resultMoves = make([][]float64, depth), make([][]float64, depth)
	m.ones = slices.Repeat([]float64{1}, min(l.n, mixGrain))
	return m
}

func (m *mixer) eachChunk(body func(part *tally, lo, hi int)) {
	inShares(m.team, len(m.parts), 4, func(p int) { body(&m.parts[p], p*mixGrain, min((p+1)*mixGrain, m.n)) })
}

// tallyChunks is eachChunk, after which it adds up the parts.
func (m *mixer) tallyChunks(body func(part *tally, lo, hi int)) error {
	m.eachChunk(body)
	m.tally = m.parts[0]
	for p := 1; p < len(m.parts); p++ {
		m.include(&m.parts[p], len(m.changeMoves))
	}
	if m.unsafe {
		m.greatestChange = upheaval
		return errRange
	}
	return nil
}

// restart forgets the cycles so far and starts from the level's solution.
func (m *mixer) restart() error {
	m.cycles = 0
	return m.tallyChunks(func(part *tally, lo, hi int) {
		part.greatestChange, part.unsafe = upheaval, !m.renewUnits(lo, hi)
		copy(m.start[lo:hi], m.ones)
	})
}

// renewUnits reports whether the arithmetic holds the solution.
func (m *mixer) renewUnits(lo, hi int) (safe bool) {
	a, unit, inverse := m.arithmetic, m.unit[lo:hi], m.inverse[lo:hi]
	safe = true
	for i, v := range m.x[lo:hi] {
		unit[i], inverse[i], safe = v, 1/v, safe && a.holds(v)
	}
	return safe
}

// mix improves on the cycle that has just run, and fills in the tally.
func (m *mixer) mix() error {
	depth := min(m.cycles, len(m.changeMoves))
	newest := (m.cycles + len(m.changeMoves) - 1) % len(m.changeMoves)
	if m.record(depth, newest) != nil || !m.within(upheaval) {
		return m.restart()
	}
	if !m.within(unitDrift) {
		if err := m.rescale(depth); err != nil {
			return err
		}
	}
	m.cycles++
	m.combine(m.bestMixture(depth, newest))
	return nil
}

// record stores the result and the change of the last cycle, and their moves.
func (m *mixer) record(depth, newest int) error {
	if m.changeMoves[newest] == nil {
		m.changeMoves[newest], m.resultMoves[newest] = make([]float64, m.n), make([]float64, m.n)
	}
	return m.tallyChunks(func(part *tally, lo, hi int) {
		x, inverse := m.x[lo:hi], m.inverse[lo:hi]
		if m.arithmetic == logarithmic {
			for i, unit := range m.unit[lo:hi] {
				inverse[i] = math.Exp(x[i] - unit)
			}
			x = m.ones[:len(x)]
		}
		start, result, change := m.start[lo:][:len(x)], m.result[lo:][:len(x)], m.change[lo:][:len(x)]
		changeMove, resultMove := m.changeMoves[newest][lo:][:len(x)], m.resultMoves[newest][lo:][:len(x)]
		step := start // which is not needed again
		for i, factor := range inverse[:len(x)] {
			v := x[i] * factor
			added := v - start[i]
			byChange, byResult := added-change[i], v-result[i]
			changeMove[i], resultMove[i], step[i], result[i], change[i] = byChange, byResult, byResult-byChange, v, added
		}
		part.low, part.high = extremes(result)
		part.greatestMove, part.greatestStep = greatest(changeMove), greatest(step)
		m.tallyChange(part, depth, lo, hi)
		if part.unsafe = math.IsNaN(part.resultSum); depth > 0 {
			m.tallyMove(part, newest, depth, lo, hi)
		}
	})
}

func (m *mixer) tallyChange(part *tally, depth, lo, hi int) {
	change := m.change[lo:hi]
	part.greatestChange, part.changeSquare = greatest(change), kernel.Dot(change, change)
	part.resultSum = kernel.Dot(m.result[lo:hi], m.ones)
	for k, move := range m.changeMoves[:depth] {
		part.withChange[k] = kernel.Dot(change, move[lo:hi])
	}
}

// tallyMove takes the products of the kth move with the first few.
func (m *mixer) tallyMove(part *tally, k, few, lo, hi int) {
	part.moveSum[k] = kernel.Dot(m.resultMoves[k][lo:hi], m.ones)
	for j, other := range m.changeMoves[:few] {
		part.gram[k][j] = kernel.Dot(m.changeMoves[k][lo:hi], other[lo:hi])
		part.gram[j][k] = part.gram[k][j]
	}
}

// rescale makes the last result the unit, and takes all products afresh.
func (m *mixer) rescale(depth int) error {
	vectors := slices.Concat(m.changeMoves[:depth], m.resultMoves[:depth], [][]float64{m.change})
	return m.tallyChunks(func(part *tally, lo, hi int) {
		part.unsafe = !m.renewUnits(lo, hi)
		factor := m.start[lo:hi]
		for i, v := range m.result[lo:hi] {
			factor[i] = 1 / v
		}
		for _, vector := range vectors {
			vector = vector[lo:][:len(factor)]
			for i, f := range factor {
				vector[i] *= f
			}
		}
		copy(m.result[lo:hi], m.ones)
		m.tallyChange(part, depth, lo, hi)
		for k := range depth {
			m.tallyMove(part, k, k+1, lo, hi)
		}
	})
}

// combine starts the next cycle from the last result and the weighted moves.
func (m *mixer) combine(ofResult float64, ofMoves []float64) {
	m.eachChunk(func(_ *tally, lo, hi int) {
		start := m.start[lo:hi]
		result, unit, x := m.result[lo:][:len(start)], m.unit[lo:][:len(start)], m.x[lo:][:len(start)]
		if copy(start, result); len(ofMoves) == 0 {
			return
		}
		kernel.Axpy(start, ofResult-1, result)
		for k, weight := range ofMoves {
			kernel.Axpy(start, weight, m.resultMoves[k][lo:hi])
		}
		if low, _ := extremes(start); low < unitDrift*fall {
			for i, v := range start {
				start[i] = max(v, fall*result[i])
			}
		}
		if m.arithmetic == logarithmic {
			for i, v := range start {
				x[i] = unit[i] + math.Log(v)
			}
			return
		}
		for i, v := range start {
			x[i] = unit[i] * v
		}
	})
}

func extremes(values []float64) (low, high float64) {
	if len(values) < kernel.Padding {
		return slices.Min(values), slices.Max(values)
	}
	return kernel.Extremes(values)
}

func greatest(values []float64) float64 {
	low, high := extremes(values)
	return max(-low, high)
}
