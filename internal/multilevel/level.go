package multilevel

import (
	"math"
	"math/bits"

	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

const (
	// phases is the number of steps in a parallel sweep; it is a power of two.
	phases = 4
	// A level with fewer arcs than this is swept as one block.
	parallelArcs = 40_000
	// vectorGrain is the chunk size of loops that do little for each vertex.
	vectorGrain = 2048
)

// A level is one chain of the hierarchy, with its current solution.
//
// A sweep visits blocks of vertices in phases, block b in phase b mod phases.
// The blocks of one phase run at once and see each other's values as they were
// before the sweep, so the result does not depend on who runs first.
type level struct {
	arithmetic
	team *parallel.Team
	n    int
	// Row i of in lists the arcs into i. A tail that is swept at the same time
	// as i has n added, which points into the frozen half of x.
	in    *sparse.Matrix
	stay  []float64 // 1 / the total rate out of each vertex
	x     []float64 // n values, then a frozen copy
	shift int       // a block has 1<<shift vertices

	down  *coarsening  // nil until the first cycle
	exact *elimination // not nil on the coarsest level
	mixer *mixer       // not nil on a level that gets several cycles a visit
}

// newLevel takes over in.
func newLevel(team *parallel.Team, a arithmetic, in *sparse.Matrix, stay []float64) *level {
	n := in.Len()
	l := &level{arithmetic: a, team: team, n: n, in: in, stay: stay, shift: bits.Len(uint(n))}
	if len(in.Col) < parallelArcs || n > math.MaxInt32/2 {
		l.x = make([]float64, n)
		return l
	}
	l.x = make([]float64, 2*n)
	l.shift = max(4, min(l.shift-6, 11))
	l.eachBlock(func(lo, hi int) {
		block, shift := int32(lo>>l.shift), uint(l.shift)&31
		tails := in.Col[in.Start[lo]:in.Start[hi]]
		for k, j := range tails {
			// Rotated, the difference is small if and only if the phases match.
			if bits.RotateLeft32(uint32(j>>shift^block), -bits.TrailingZeros(phases))-1 < math.MaxUint32/phases {
				j += int32(n)
			}
			tails[k] = j
		}
	})
	return l
}

// vertex undoes the offset of a frozen tail.
func (l *level) vertex(tail int32) int32 {
	return int32(min(uint32(tail), uint32(tail)-uint32(l.n)))
}

func (l *level) eachBlock(body func(lo, hi int)) {
	l.team.For(l.n, 1<<l.shift, func(_, lo, hi int) { body(lo, hi) })
}

// inPhases calls body on every block, never on two at once of which one reads
// the other's live values.
func (l *level) inPhases(backward bool, body func(lo, hi int)) {
	blocks := parallel.Chunks(l.n, 1<<l.shift)
	if blocks == 1 {
		body(0, l.n)
		return
	}
	for phase := range phases {
		if backward {
			phase = phases - 1 - phase
		}
		l.team.For(parallel.Chunks(blocks-phase, phases), 1, func(_, b, _ int) {
			lo := (b*phases + phase) << l.shift
			body(lo, min(lo+1<<l.shift, l.n))
		})
	}
}

func (l *level) freeze() {
	if len(l.x) > l.n {
		l.team.For(l.n, 4*vectorGrain, func(_, lo, hi int) { copy(l.x[l.n+lo:], l.x[lo:hi]) })
	}
}

// sweep is one Gauss–Seidel pass: it balances each vertex in turn.
func (l *level) sweep(backward bool) {
	l.freeze()
	l.inPhases(backward, func(lo, hi int) {
		first, end, step := lo, hi, 1
		if backward {
			first, end, step = hi-1, lo-1, -1
		}
		switch {
		case l.arithmetic == logarithmic:
			l.relaxLogs(first, end, step)
		case l.in.Weight == nil:
			relaxPattern(l.x, l.stay, l.in.Start, l.in.Col, first, end, step)
		default:
			relaxWeighted(l.x, l.stay, l.in.Start, l.in.Col, l.in.Weight, first, end, step)
		}
	})
}

func relaxPattern(x, stay []float64, start []int, col []int32, first, end, step int) {
	for i := first; i != end; i += step {
		tails := col[start[i]:start[i+1]]
		var a, b float64
		for ; len(tails) >= 4; tails = tails[4:] {
			a += x[tails[0]] + x[tails[1]]
			b += x[tails[2]] + x[tails[3]]
		}
		for _, j := range tails {
			a += x[j]
		}
		x[i] = (a + b) * stay[i]
	}
}

func relaxWeighted(x, stay []float64, start []int, col []int32, rate []float64, first, end, step int) {
	for i := first; i != end; i += step {
		tails := col[start[i]:start[i+1]]
		rates := rate[start[i]:][:len(tails)]
		var sum float64
		for k, j := range tails {
			sum += rates[k] * x[j]
		}
		x[i] = sum * stay[i]
	}
}

func (l *level) relaxLogs(first, end, step int) {
	for i := first; i != end; i += step {
		largest, sum := math.Inf(-1), 0.0
		for arc := l.in.Start[i]; arc < l.in.Start[i+1]; arc++ {
			largest = max(largest, l.flow(arc))
		}
		for arc := l.in.Start[i]; arc < l.in.Start[i+1]; arc++ {
			sum += math.Exp(l.flow(arc) - largest)
		}
		l.x[i] = largest + math.Log(sum) + l.stay[i]
	}
}

// flow returns the traffic on an arc.
func (l *level) flow(arc int) float64 {
	if l.in.Weight == nil {
		return l.x[l.in.Col[arc]]
	}
	return l.mul(l.x[l.in.Col[arc]], l.in.Weight[arc])
}

// mass returns the traffic through a vertex.
func (l *level) mass(i int) float64 { return l.div(l.x[i], l.stay[i]) }

// heaviest returns the vertex with the greatest total rate out.
func (l *level) heaviest() int {
	best := 0
	for i, stay := range l.stay {
		if stay < l.stay[best] {
			best = i
		}
	}
	return best
}
