// This file chooses the layout of one component: its number of axes, its start,
// and what to keep of its refinement. Every choice compares scores on the same
// held-out arcs; see holdout.go.

package mds

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/ordinal"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

const (
	// leastTested is the fewest held-out arcs on which a layout is judged. A
	// component too small for that, of some 40 vertices, stays rough.
	leastTested = 10
	// One score is ahead of another from clearGain standard errors on.
	clearGain = 1.5
	// A rough layout that predicts guideShare of the arcs leads the refinement to a
	// good one. Under uselessShare there is no geometry to refine.
	guideShare, uselessShare = 0.25, 0.05
	// A rough layout that predicts ampleShare may have axes to spare.
	ampleShare = 0.45
	// A layout that predicts nearlyEqual times as many arcs as another is as good.
	nearlyEqual = 0.95
	// A layout that reproduces explainedShare leaves too little for more axes to explain.
	explainedShare = 0.93
	// Axes that hold flatSpectrum of the spectrum of the geodesic distances leave only its noise.
	flatSpectrum = 0.9
	// Up to fewAxes, a single axis more or less makes a difference that can be measured.
	fewAxes = 8
	// Over foldedShare of foreign predictions is more than sampling explains. Up to
	// coherentShare, a layout is still right nearly everywhere.
	foldedShare, coherentShare = 0.004, 0.05
	// Past noisyMissed of the arcs missed at their own boundaries, the graph is
	// noisy or needs far more axes, and no other start will mend that.
	noisyMissed = 0.12
)

// An axisRange is a first guess at the number of axes, between its bounds.
type axisRange struct {
	least, guess, most int
	scaleDim           float64 // as in RefineOptions
}

// next returns the number of axes to try after so many, or the same if there is
// none. Steps grow, as one more among many axes makes too little difference to measure.
func (r axisRange) next(axes int) int {
	for _, step := range []int{2, 3, 4, 5, 6, fewAxes, 2 * fewAxes, MaxRefinedAxes} {
		if step > axes+axes/8 {
			return max(axes, min(step, r.most))
		}
	}
	return axes
}

// A selection is the search for the layout of one part.
type selection struct {
	*part
	all     *sparse.Matrix // its arcs, trusted or not
	search  axisRange
	holdout *holdout // nil if the layout is to stay rough
	solver  *ordinal.Solver
	meter   *parallel.Meter

	axes         int
	heldOut, dim float64
	tested       int
	moreAxes     bool
	// If reviewed, these arcs are the strays, in place of those that were not trusted.
	reviewed               bool
	strayTails, strayHeads []int32
}

// A candidate is a layout with its score.
type candidate struct {
	*ordinal.Layout // of a rough one, only Coords is set
	score
}

// choose sets the part's layout. A rough one that stays is made again from all the arcs.
func (s *selection) choose(ctx context.Context) (err error) {
	if s.holdout != nil && s.holdout.arcs >= leastTested && s.axes <= MaxRefinedAxes {
		if err := s.refine(ctx); err != nil || s.refinedCoords {
			return err
		}
	}
	if s.visible != s.trusted {
		s.visible, s.rough = s.trusted, nil
	}
	s.coords, err = s.isomap(ctx, s.axes, s.axes)
	return err
}

// refine chooses the axes, and sets the layout if a refinement is worth keeping.
func (s *selection) refine(ctx context.Context) error {
	rough, err := s.chooseRough(ctx)
	if err != nil {
		return err
	}
	s.heldOut, s.tested = rough.share, int(s.holdout.arcs)
	if rough.share < uselessShare {
		return nil
	}
	if err := s.startSolver(rough.Coords); err != nil {
		return err
	}
	best, err := s.fitUnfolded(ctx, rough.Coords)
	if err != nil {
		return err
	}
	tooFew := s.axes
	rough, best, err = s.addAxes(ctx, rough, best)
	if err != nil {
		return err
	}
	rough, best, err = s.trimAxes(ctx, rough, best, tooFew+1)
	if err != nil {
		return err
	}
	s.heldOut = rough.share
	// The refinement explains the visible arcs better, so it wins a tie. Where arcs are noisy or tied, a
	// coherent one need not even do that, unless lists are so short that a vertex has more unknowns than arcs.
	if gain(best.score, rough.score) >= clearGain && (best.foreign > coherentShare || !s.determines(s.axes)) {
		return nil
	}
	return s.finish(rough, best)
}

// recall returns the share of the trusted arcs that a candidate reproduces.
func (s *selection) recall(c candidate) float64 { return recallOf(s.team, s.trusted, c.Coords).share() }

// determines reports whether a vertex has more arcs than unknowns in so many axes.
func (s *selection) determines(axes int) bool { return len(s.trusted.Col) > (axes+1)*s.trusted.Len() }

func (s *selection) startSolver(start *mat.Dense) (err error) {
	s.solver, err = ordinal.New(s.team, ordinal.Graph{Arcs: s.all, Trusted: s.trusted, Role: s.holdout.role}, start)
	return err
}

// roughCandidate scores so many axes of the rough layout.
func (s *selection) roughCandidate(ctx context.Context, axes int) (candidate, error) {
	// Beyond the plane a layout has room to remember single arcs, and would seem to predict them.
	// In the plane it has none, and short lists need every arc to hold its shape.
	if axes > 2 && s.visible == s.trusted {
		s.visible, s.rough = s.holdout.visible(s.team), nil
	}
	// The first rough layout has one step of spare axes, and a second all of them.
	atOnce := s.search.next(axes)
	if s.rough != nil {
		atOnce = min(s.search.most, MaxRefinedAxes)
	}
	coords, err := s.isomap(ctx, axes, atOnce)
	if err != nil {
		return candidate{}, err
	}
	c := candidate{&ordinal.Layout{Coords: coords}, s.holdout.score(s.team, coords)}
	return c, s.team.Err()
}

// chooseRough returns the rough layout to start from, and sets its axes.
func (s *selection) chooseRough(ctx context.Context) (candidate, error) {
	best, err := s.roughCandidate(ctx, s.axes)
	if err != nil {
		return best, err
	}
	if best.share >= ampleShare {
		return s.dropAxes(ctx, best)
	}
	// With few held-out arcs one step may show no clear gain where several do. So an incoherent
	// layout tries them all. A coherent one does not, as more axes would only fit its noise.
	for axes := s.axes; best.share < guideShare && s.search.next(axes) > axes; {
		axes = s.search.next(axes)
		wider, err := s.roughCandidate(ctx, axes)
		if err != nil {
			return best, err
		}
		if gain(best.score, wider.score) >= clearGain {
			best, s.axes = wider, axes
		} else if wider.share < uselessShare || best.foreign <= coherentShare {
			break
		}
	}
	return best, nil
}

// dropAxes removes the axes that a rough layout can do without. Missing arcs make
// a graph seem to have more dimensions than it has.
func (s *selection) dropAxes(ctx context.Context, best candidate) (candidate, error) {
	for needed := nearlyEqual * best.share; s.axes > s.search.least; {
		narrower, err := s.roughCandidate(ctx, s.axes-1)
		if err != nil {
			return best, err
		}
		// A small graph has too few held-out arcs to show a loss, so all of its arcs must agree.
		if narrower.share < needed || s.recall(narrower) < nearlyEqual*s.recall(best) {
			break
		}
		best, s.axes = narrower, s.axes-1
	}
	if s.axes == s.search.guess {
		return best, nil
	}
	s.dim = float64(s.axes)
	if s.search.scaleDim == 0 {
		return best, nil
	}
	// The walk's scales are a power 1/(dim + 2) of what it measures.
	unit := geometricMean(s.scale)
	for v, scale := range s.scale {
		s.scale[v] = unit * math.Pow(scale/unit, (s.search.scaleDim+2)/float64(s.axes+2))
	}
	s.rough = nil
	return s.roughCandidate(ctx, s.axes)
}

// fit refines a start without the held-out arcs. hold is as in [ordinal.Solver.Fit].
func (s *selection) fit(start *mat.Dense, hold float64) (candidate, error) {
	l, err := s.solver.Fit(start, hold, s.meter)
	if err != nil {
		return candidate{}, err
	}
	c := candidate{l, s.holdout.score(s.team, l.Coords)}
	return c, s.team.Err()
}

// fitUnfolded refines a start. While the result is folded, it tries starts from ever smaller patches.
func (s *selection) fitUnfolded(ctx context.Context, start *mat.Dense) (candidate, error) {
	best, err := s.fit(start, 1)
	if err != nil {
		return best, err
	}
	_, axes := start.Dims()
	for _, balls := range patchBalls(axes) {
		if best.foreign <= foldedShare || best.Missed > noisyMissed {
			break
		}
		start, err := s.alignPatches(ctx, axes, balls)
		if err != nil {
			return best, err
		}
		if start == nil {
			continue
		}
		next, err := s.fit(start, patchHold)
		if err != nil {
			return best, err
		}
		if next.share > best.share {
			best = next
		}
	}
	return best, nil
}

// addAxes adds axes while they help, and returns the last rough and refined
// layouts that were ahead.
func (s *selection) addAxes(ctx context.Context, rough, best candidate) (_, _ candidate, _ error) {
	for best.share < explainedShare && s.recall(best) < explainedShare {
		axes := s.search.next(s.axes)
		if best.Missed > noisyMissed && best.foreign > coherentShare && axes < fewAxes {
			axes = s.search.next(axes) // So poor a fit needs more than one more.
		}
		if axes == s.axes {
			s.moreAxes = true
			break
		}
		// Axes that the arcs cannot fix give a loose graph room to unfold its own noise. If
		// the rough layout is good already they always seem to help, so the spectrum decides.
		if !s.determines(axes) && rough.share >= ampleShare && s.spectrum[s.axes-1] >= flatSpectrum {
			break
		}
		wider, err := s.roughCandidate(ctx, axes)
		if err != nil || best.foreign <= foldedShare && !isWorthAnAxis(rough.score, wider.score) {
			return rough, best, err
		}
		start := wider.Coords
		if best.share > wider.share {
			start = extend(best.Coords, wider.Coords)
		}
		next, err := s.fitUnfolded(ctx, start)
		if err != nil || gain(best.score, next.score) < clearGain {
			return rough, best, err
		}
		rough, best, s.axes = wider, next, axes
	}
	return rough, best, s.team.Err()
}

// isWorthAnAxis reports whether the wider of two rough layouts is clearly ahead, and by
// more than dropAxes would give up.
func isWorthAnAxis(narrower, wider score) bool {
	return gain(narrower, wider) >= clearGain && narrower.share < max(ampleShare, nearlyEqual*wider.share)
}

// trimAxes drops the last principal axes of a refined layout while that does no harm, down to
// the given number. The search may have stepped over the right number.
func (s *selection) trimAxes(ctx context.Context, rough, best candidate, least int) (_, _ candidate, _ error) {
	for s.axes > least && s.axes <= fewAxes && best.foreign <= coherentShare {
		coords, err := principal(s.team, best.Coords, 1)
		if err != nil {
			return rough, best, err
		}
		next, err := s.fit(leading(coords, s.axes-1), 1)
		if err != nil || gain(next.score, best.score) >= clearGain {
			return rough, best, err
		}
		best, s.axes = next, s.axes-1
		rough, err = s.roughCandidate(ctx, s.axes)
		if err != nil {
			return rough, best, err
		}
	}
	return rough, best, nil
}

// extend returns coords followed by the further axes of rough, in the same unit.
func extend(coords, rough *mat.Dense) *mat.Dense {
	n, axes := coords.Dims()
	var wider mat.Dense
	wider.Scale(mat.Norm(coords, 2)/mat.Norm(rough.Slice(0, n, 0, axes), 2), rough)
	wider.Copy(coords)
	return &wider
}
