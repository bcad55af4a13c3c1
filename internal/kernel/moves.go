package kernel

import "math"

// These kernels serve Anderson mixing. A move is the difference between two
// successive vectors. It needs few digits, so it is stored in float32s, which
// halves the memory that mixing is bound by.

// The entries of a StepSummary.
const (
	LeastResult = iota
	GreatestResult
	GreatestChange     // in magnitude, like the next two
	GreatestChangeMove // of the change
	GreatestStartMove  // of the start
	ResultSum
	ResultMoveSum
	ChangeSquare
)

// A StepSummary holds the extremes and sums that RecordStep meets.
type StepSummary = [8]float64

// whole returns how many of n entries fill whole vectors.
func whole(n int) int { return n &^ (Padding - 1) }

// RecordStep sets result to x/unit, which must not be negative, and change to
// that less start. It stores how both moved from what they held.
func RecordStep(result, change []float64, resultMove, changeMove []float32, x, unit, start []float64) (summary StepSummary) {
	n, size := whole(len(x)), len(x)
	best.recordStep(&summary, result[:n], change[:n], resultMove[:n], changeMove[:n], x[:n], unit[:n], start[:n])
	recordMore(&summary, result[n:size], change[n:], resultMove[n:], changeMove[n:], x[n:], unit[n:], start[n:])
	return summary
}

// DotMove returns the products of move with other and with x.
func DotMove(move, other []float32, x []float64) (withOther, withX float64) {
	n := whole(len(move))
	withOther, withX = best.dotMove(move[:n], other[:n], x[:n])
	restOther, restX := dotMoveGo(move[n:], other[n:], x[n:])
	return withOther + restOther, withX + restX
}

// ScaleMove multiplies move[i] by factor[i].
func ScaleMove(move []float32, factor []float64) {
	n := whole(len(move))
	best.scaleMove(move[:n], factor[:n])
	scaleMoveGo(move[n:], factor[n:])
}

// AddMove adds alpha·move[i] to y[i].
func AddMove(y []float64, alpha float64, move []float32) {
	n := whole(len(y))
	best.addMove(y[:n], alpha, move[:n])
	addMoveGo(y[n:], alpha, move[n:])
}

// Settle adds share·result to start, raises that to at least floor·result, and
// sets x to it times unit.
func Settle(x, start, result, unit []float64, share, floor float64) {
	n := whole(len(x))
	best.settle(x[:n], start[:n], result[:n], unit[:n], share, floor)
	settleGo(x[n:], start[n:], result[n:], unit[n:], share, floor)
}

func recordStepGo(summary *StepSummary, result, change []float64, resultMove, changeMove []float32, x, unit, start []float64) {
	*summary = StepSummary{LeastResult: math.Inf(1)}
	recordMore(summary, result, change, resultMove, changeMove, x, unit, start)
}

func recordMore(s *StepSummary, result, change []float64, resultMove, changeMove []float32, x, unit, start []float64) {
	raise := func(entry int, v float64) {
		if v = math.Abs(v); v > s[entry] {
			s[entry] = v
		}
	}
	for i, old := range result {
		v := x[i] / unit[i]
		added := v - start[i]
		byChange, byResult := added-change[i], v-old
		result[i], change[i], resultMove[i], changeMove[i] = v, added, float32(byResult), float32(byChange)
		if v < s[LeastResult] {
			s[LeastResult] = v
		}
		raise(GreatestResult, v)
		raise(GreatestChange, added)
		raise(GreatestChangeMove, byChange)
		raise(GreatestStartMove, byResult-byChange)
		s[ResultSum] += v
		s[ResultMoveSum] += byResult
		s[ChangeSquare] += added * added
	}
}

func dotMoveGo(move, other []float32, x []float64) (withOther, withX float64) {
	for i, v := range move {
		withOther += float64(v) * float64(other[i])
		withX += float64(v) * x[i]
	}
	return withOther, withX
}

func scaleMoveGo(move []float32, factor []float64) {
	for i, v := range move {
		move[i] = float32(float64(v) * factor[i])
	}
}

func addMoveGo(y []float64, alpha float64, move []float32) {
	for i := range y {
		y[i] += alpha * float64(move[i])
	}
}

func settleGo(x, start, result, unit []float64, share, floor float64) {
	for i := range x {
		start[i] = max(start[i]+share*result[i], floor*result[i])
		x[i] = unit[i] * start[i]
	}
}
