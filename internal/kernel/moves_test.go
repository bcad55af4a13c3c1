package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/latentgraph/latentgraph/internal/testkit"
)

func randomMove(t *testing.T, rng *rand.Rand, n int) []float32 {
	t.Helper()
	move := make([]float32, n)
	for i := range move {
		move[i] = float32(rng.NormFloat64())
	}
	return guarded(t, move)
}

func widened(move []float32) []float64 {
	values := make([]float64, len(move))
	for i, v := range move {
		values[i] = float64(v)
	}
	return values
}

func TestRecordStep(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		for n := Padding; n <= 40; n += Padding {
			x, unit, start := normals(t, rng, n), normals(t, rng, n), normals(t, rng, n)
			floats.AddConst(9, x)
			floats.AddConst(9, unit)
			result, change, resultMove, changeMove := normals(t, rng, n), normals(t, rng, n), randomMove(t, rng, n), randomMove(t, rng, n)
			wantResult, wantChange, wantResultMove, wantChangeMove := slices.Clone(result), slices.Clone(change), make([]float32, n), make([]float32, n)
			var got, want StepSummary
			set.recordStep(&got, result, change, resultMove, changeMove, x, unit, start)
			recordStepGo(&want, wantResult, wantChange, wantResultMove, wantChangeMove, x, unit, start)
			testkit.Near(t, "the vectors", slices.Concat(result, change, widened(resultMove), widened(changeMove)),
				slices.Concat(wantResult, wantChange, widened(wantResultMove), widened(wantChangeMove)), 0)
			testkit.Near(t, "the summary", got[:], want[:], 1e-12)
			testkit.Near(t, "the summary by definition", got[:GreatestChangeMove],
				[]float64{floats.Min(result), floats.Max(result), floats.Norm(change, math.Inf(1))}, 0)

			x[n/2] = math.NaN()
			if set.recordStep(&got, result, change, resultMove, changeMove, x, unit, start); !math.IsNaN(got[ResultSum]) {
				t.Errorf("a NaN left the sum at %v", got[ResultSum])
			}
		}
	})
}

func TestArithmeticOnMoves(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		for n := 0; n <= 40; n += Padding {
			move, other, x := randomMove(t, rng, n), randomMove(t, rng, n), normals(t, rng, n)
			withOther, withX := set.dotMove(move, other, x)
			testkit.Near(t, "dotMove", []float64{withOther, withX}, []float64{floats.Dot(widened(move), widened(other)), floats.Dot(widened(move), x)}, 1e-13)

			want := floats.AddScaledTo(make([]float64, n), x, -0.7, widened(move))
			set.addMove(x, -0.7, move)
			testkit.Near(t, "addMove", x, want, 1e-14)

			floats.MulTo(want, widened(move), x)
			set.scaleMove(move, x)
			testkit.Near(t, "scaleMove", widened(move), want, 1e-6)
		}
	})
}

func TestSettle(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		for n := 0; n <= 40; n += Padding {
			x, start, result, unit := normals(t, rng, n), normals(t, rng, n), normals(t, rng, n), normals(t, rng, n)
			wantX, wantStart := make([]float64, n), slices.Clone(start)
			set.settle(x, start, result, unit, 0.9, 0.25)
			settleGo(wantX, wantStart, result, unit, 0.9, 0.25)
			testkit.Near(t, "settle", slices.Concat(x, start), slices.Concat(wantX, wantStart), 1e-14)
		}
	})
}
