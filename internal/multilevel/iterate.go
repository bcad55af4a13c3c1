// This file runs the outer iteration on the finest level, and decides when it has
// converged. The error of an iterate is its residual, the relative change that one
// step makes, times a gain that is large if some part of the error shrinks slowly.
// Two successive steps show a gain, as the ratio of the difference of their starts
// to that of their residuals, and the estimate uses the largest seen.

package multilevel

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/anderson"
	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// An iteration solves a chain that is too wide to eliminate.
type iteration struct {
	hierarchy
	Options
	expands bool    // whether all vertices are a few hops apart, so that the chain may mix fast
	order   []int32 // the caller's number of each vertex; nil if it is the same
	count   int     // of iterations
	gain    float64
	bound   float64 // the estimate of the error
}

// newIteration prepares the finest level, with the chain renumbered for locality where that pays.
func newIteration(team *parallel.Team, out *sparse.Matrix, opt Options) (*iteration, error) {
	n := out.Len()
	it := &iteration{Options: opt, expands: out.Expands()}
	if it.worthOrdering(out) {
		order, err := out.TryLocalOrder(team)
		if err != nil {
			return nil, err
		}
		out, err = out.TryPermuteUnsorted(team, order)
		if err != nil {
			return nil, err
		}
		it.order, it.LogStart = order, sparse.Pick(opt.LogStart, order)
	}
	l := &level{team: team, n: n, out: out, inverseDiagonal: make([]float64, n)}
	if err := l.prepareSweeps(nil); err != nil {
		return nil, err
	}
	depth := cycleDepth
	if it.mayMixFast() {
		depth = anderson.MaxDepth
	}
	l.accelerate(depth)
	it.finest = l
	return it, team.Err()
}

// mayMixFast reports whether sweeps alone are worth a try.
func (it *iteration) mayMixFast() bool { return it.jumpsOften() || it.expands }

// worthOrdering reports whether a local order would repay the time of finding it.
func (it *iteration) worthOrdering(out *sparse.Matrix) bool {
	switch {
	case it.jumpsOften(): // There will be few sweeps, and no groups.
		return out.Len() > lastCacheVertices && out.WorthOrdering()
	case out.Len() > cachedVertices:
		return out.WorthOrdering()
	}
	// A small chain gains only through its groups, which are more compact when formed in a local order.
	return !it.expands
}

// solution ends the iteration.
func (it *iteration) solution() *Solution {
	l := it.finest
	s := &Solution{X: l.x, Logs: l.arithmetic == logarithmic, Iterations: it.count, Error: it.bound}
	if it.order != nil {
		s.X = l.inverseDiagonal // its memory is no longer needed
		l.team.For(l.n, 4*vectorGrain, func(_, lo, hi int) {
			for i := lo; i < hi; i++ {
				s.X[it.order[i]] = l.x[i]
			}
		})
	}
	return s
}

// useLogs changes the arithmetic, and leaves the solution undefined.
func (it *iteration) useLogs() {
	if l := it.finest; l.arithmetic == linear {
		l.arithmetic, l.coarsening = logarithmic, nil
		l.out = &sparse.Matrix{Start: l.out.Start, Col: l.out.Col, Weight: l.all(l.out.Weight)}
		l.in.Rate, l.cells[0] = l.all(l.in.Rate), l.zero()
		l.allChunks(l.invertDiagonal)
		l.accelerate(cycleDepth)
	}
}

// guess starts from the caller's guess, or else from the answer for a chain
// whose rates are symmetric.
func (it *iteration) guess() {
	l := it.finest
	if it.LogStart == nil {
		fill(l.x, l.one())
		return
	}
	middle := (slices.Min(it.LogStart) + slices.Max(it.LogStart)) / 2
	for v, start := range it.LogStart {
		l.x[v] = l.fromLog(start - middle)
	}
}

// run tries sweeps alone, then cycles, and then cycles in logarithms.
func (it *iteration) run() error {
	l := it.finest
	if !l.allChunks(l.invertDiagonal) {
		it.useLogs()
	}
	if l.arithmetic == linear && it.mayMixFast() && it.solveBySweeps() {
		return nil
	}
	if err := l.team.Err(); err != nil {
		return err
	}
	it.guess()
	err := it.solveByCycles()
	if errors.Is(err, errRange) {
		it.useLogs()
		it.guess()
		err = it.solveByCycles()
	}
	if errors.Is(err, errRange) {
		return cmp.Or(l.team.Err(), fault.Newf(fault.ErrNotConverged, "the iteration diverged"))
	}
	return err
}

// hasConverged updates the estimate of the error from the step just observed, and
// reports whether it meets the tolerance. The estimate is for the solution as that
// step left it, so it must not be extrapolated afterwards.
func (it *iteration) hasConverged() bool {
	l, a := it.finest, it.finest.accelerator
	isLinearMap := l.coarsening == nil || a.Residual < linearResidual // Sweeps alone always are.
	if a.Steps > 1 && a.DeltaF > 0 && isLinearMap {
		it.gain = max(it.gain, a.DeltaX/a.DeltaF)
	}
	it.bound = safetyFactor * it.gain * a.Residual
	// The reported progress stops short of 1 until the solver has returned.
	it.Meter.Reach(0.99 * min(1, math.Log(it.bound/initialError)/math.Log(it.Tolerance/initialError)))
	// A cancelled sweep changes nothing, which must not pass for convergence.
	return it.bound <= it.Tolerance && l.team.Err() == nil
}

// solveByCycles iterates with coarse levels.
func (it *iteration) solveByCycles() error {
	l, a := it.finest, it.finest.accelerator
	for range initialSweeps {
		l.sweep(undamped)
	}
	if err := a.Restart(); err != nil {
		return err
	}
	it.policy, it.gain = aggressive, 1
	watch := stallWatch{patience: stallPatience}
	for moved := 0.0; it.count < it.MaxIterations; moved += max(a.Residual, a.DeltaX) {
		// Groups are checked whenever some entry may have changed by its own size.
		if moved > 1 {
			it.epoch, moved = it.epoch+1, 0
		}
		if err := it.cycle(l, work(l.out)); err != nil {
			return err
		}
		if it.rebuilt {
			// New coarse levels make the cycle a different map. The gain is kept, as too few
			// iterations may be left to measure it again.
			it.rebuilt = false
			a.Forget()
		}
		it.count++
		if err := a.Observe(); err != nil || it.hasConverged() {
			return err
		}
		stalled := watch.stalled(a.Residual)
		// Far from the solution, the residual can stay level while a region grows by a large
		// factor. Extrapolation would undo that growth, so after a stall it waits.
		if it.policy != conservative || a.Residual < linearResidual {
			a.Extrapolate()
		} else if err := a.Restart(); err != nil {
			return err
		}
		if stalled {
			it.policy, l.coarsening, it.rebuilt = conservative, nil, true
		}
	}
	return fault.Newf(fault.ErrNotConverged, "the relative error may still be %.1g after %d iterations", min(it.bound, 1), it.count)
}

// A stallWatch notices when the residual takes too long to fall tenfold. It waits
// half as long again after each stall.
type stallWatch struct {
	patience, waited int
	goal             float64 // 0 until the next residual sets it
}

func (w *stallWatch) stalled(residual float64) bool {
	if w.goal == 0 || residual < w.goal || residual >= anderson.RestartFactor {
		w.goal, w.waited = min(residual, 1)/10, 0
		return false
	}
	w.waited++
	if w.waited < w.patience {
		return false
	}
	w.goal, w.patience = 0, w.patience+w.patience/2
	return true
}
