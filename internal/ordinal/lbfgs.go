package ordinal

import (
	"slices"

	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/pages"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// A descent is limited-memory BFGS (Liu and Nocedal 1989) with a
// preconditioner in place of the identity.
type descent struct {
	team      *parallel.Team
	now       point
	history   []step  // oldest first
	spare     []point // buffers that history is not using
	direction []float64
}

type point struct {
	x, gradient []float64
	smoothed    []float64 // the preconditioned gradient
	loss        float64
}

// A step is the difference of two points.
type step struct {
	point
	curvature, alpha float64
}

const (
	memory    = 4   // steps remembered
	patience  = 3   // idle steps in a row that end a search
	firstStep = 0.2 // the scales of the preconditioner overlap, so it overshoots
)

func newDescent(team *parallel.Team, size int) *descent {
	points := make([]point, memory+1)
	for i := range points {
		points[i] = point{x: pages.Make[float64](size), gradient: pages.Make[float64](size), smoothed: pages.Make[float64](size)}
	}
	return &descent{team: team, now: points[0], spare: points[1:], direction: pages.Make[float64](size)}
}

// minimize takes up to steps steps from d.now.x, where it calls loss last.
// A step that gains no more than noise is idle.
func (d *descent) minimize(loss func(gradient, x []float64) float64, precondition func(dst, src []float64), steps int, noise float64) error {
	d.forget(len(d.history))
	d.now.loss = loss(d.now.gradient, d.now.x)
	precondition(d.now.smoothed, d.now.gradient)
	for idle := 0; steps > 0 && idle < patience && d.team.Err() == nil; steps-- {
		d.aim()
		if len(d.spare) == 0 {
			d.forget(1)
		}
		next := &d.spare[len(d.spare)-1]
		if !d.search(next, loss) {
			loss(d.now.gradient, d.now.x)
			break
		}
		if idle++; d.now.loss-next.loss > noise {
			idle = 0
		}
		precondition(next.smoothed, next.gradient)
		d.spare = d.spare[:len(d.spare)-1]
		d.advance(*next)
	}
	return d.team.Err()
}

// forget drops the oldest steps.
func (d *descent) forget(count int) {
	for _, s := range d.history[:count] {
		d.spare = append(d.spare, s.point)
	}
	d.history = slices.Delete(d.history, 0, count)
}

// aim sets the direction by the two-loop recursion. The preconditioner is
// linear, so its images are combined instead of applying it again.
func (d *descent) aim() {
	residual := d.now.gradient
	for i := len(d.history) - 1; i >= 0; i-- {
		s := &d.history[i]
		s.alpha = d.dot(s.x, residual) / s.curvature
		d.add(d.direction, residual, -s.alpha, s.gradient)
		residual = d.direction
	}
	scale := firstStep
	if len(d.history) > 0 {
		last := d.history[len(d.history)-1]
		scale = last.curvature / d.dot(last.gradient, last.smoothed)
	}
	d.eachChunk(func(lo, hi int) {
		addChunk(d.direction, d.now.smoothed, scale-1, d.now.smoothed, lo, hi)
		for _, s := range d.history {
			addChunk(d.direction, d.direction, -scale*s.alpha, s.smoothed, lo, hi)
		}
	})
	for _, s := range d.history {
		d.add(d.direction, d.direction, s.alpha-d.dot(s.gradient, d.direction)/s.curvature, s.x)
	}
}

// search backtracks against the direction until the loss falls enough.
func (d *descent) search(next *point, loss func(gradient, x []float64) float64) bool {
	slope := d.dot(d.now.gradient, d.direction)
	for length := 1.0; slope > 0 && length > 1e-6; {
		d.add(next.x, d.now.x, -length, d.direction)
		next.loss = loss(next.gradient, next.x)
		gain := d.now.loss - next.loss
		if gain >= 1e-4*length*slope {
			return true
		}
		if shrink := length * slope / (2 * (length*slope - gain)); shrink > 0.1 {
			length *= shrink
		} else {
			length *= 0.1
		}
	}
	return false
}

// advance moves to next, and turns the point it leaves into the step. That is
// stored backwards, which the recursion does not notice.
func (d *descent) advance(next point) {
	s := step{point: d.now}
	s.curvature = d.team.Sum(len(s.x), descentGrain, func(lo, hi int) float64 {
		addChunk(s.x, s.x, -1, next.x, lo, hi)
		addChunk(s.gradient, s.gradient, -1, next.gradient, lo, hi)
		addChunk(s.smoothed, s.smoothed, -1, next.smoothed, lo, hi)
		return kernel.Dot(s.x[lo:hi], s.gradient[lo:])
	})
	d.now, d.history = next, append(d.history, s)
	if s.curvature <= 0 {
		d.forget(len(d.history))
	}
}

// descentGrain keeps a chunk in the cache from one operation on it to the next.
const descentGrain = 2 * vectorGrain

func (d *descent) eachChunk(body func(lo, hi int)) {
	d.team.For(len(d.direction), descentGrain, func(_, lo, hi int) { body(lo, hi) })
}

func (d *descent) dot(x, y []float64) float64 {
	return d.team.Sum(len(x), descentGrain, func(lo, hi int) float64 { return kernel.Dot(x[lo:hi], y[lo:hi]) })
}

// add sets dst to x + alpha·y. It may be x itself.
func (d *descent) add(dst, x []float64, alpha float64, y []float64) {
	d.eachChunk(func(lo, hi int) { addChunk(dst, x, alpha, y, lo, hi) })
}

func addChunk(dst, x []float64, alpha float64, y []float64, lo, hi int) {
	if &dst[0] != &x[0] {
		copy(dst[lo:hi], x[lo:hi])
	}
	kernel.Axpy(dst[lo:hi], alpha, y[lo:hi])
}
