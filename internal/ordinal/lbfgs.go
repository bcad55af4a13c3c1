package ordinal

import (
	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// A descent is limited-memory BFGS (Liu and Nocedal 1989) with a
// preconditioner in place of the identity.
type descent struct {
	team                *parallel.Team
	now, next           point
	direction, residual []float64
	history             []step // oldest first; the capacity holds spare buffers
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

func newPoint(size int) point {
	return point{x: make([]float64, size), gradient: make([]float64, size), smoothed: make([]float64, size)}
}

func newDescent(team *parallel.Team, size int) *descent {
	d := &descent{
		team: team, now: newPoint(size), next: newPoint(size),
		direction: make([]float64, size), residual: make([]float64, size), history: make([]step, memory),
	}
	for i := range d.history {
		d.history[i].point = newPoint(size)
	}
	return d
}

// minimize takes up to steps steps from d.now.x, where it calls loss last.
// A step that gains no more than noise is idle.
func (d *descent) minimize(loss func(gradient, x []float64) float64, precondition func(dst, src []float64), steps int, noise float64) error {
	d.history = d.history[:0]
	d.now.loss = loss(d.now.gradient, d.now.x)
	precondition(d.now.smoothed, d.now.gradient)
	for idle := 0; steps > 0 && idle < patience && d.team.Err() == nil; steps-- {
		d.aim()
		if !d.search(loss) {
			loss(d.now.gradient, d.now.x)
			break
		}
		if idle++; d.now.loss-d.next.loss > noise {
			idle = 0
		}
		precondition(d.next.smoothed, d.next.gradient)
		d.advance()
	}
	return d.team.Err()
}

// aim sets the direction by the two-loop recursion. The preconditioner is
// linear, so its images are combined instead of applying it again.
func (d *descent) aim() {
	d.add(d.residual, d.now.gradient, 0, d.now.gradient)
	d.add(d.direction, d.now.smoothed, 0, d.now.smoothed)
	for i := len(d.history) - 1; i >= 0; i-- {
		s := &d.history[i]
		s.alpha = d.dot(s.x, d.residual) / s.curvature
		d.add(d.residual, d.residual, -s.alpha, s.gradient)
		d.add(d.direction, d.direction, -s.alpha, s.smoothed)
	}
	scale := firstStep
	if len(d.history) > 0 {
		last := d.history[len(d.history)-1]
		scale = last.curvature / d.dot(last.gradient, last.smoothed)
	}
	d.add(d.direction, d.direction, scale-1, d.direction)
	for _, s := range d.history {
		d.add(d.direction, d.direction, s.alpha-d.dot(s.gradient, d.direction)/s.curvature, s.x)
	}
}

// search backtracks against the direction until the loss falls enough.
func (d *descent) search(loss func(gradient, x []float64) float64) bool {
	slope := d.dot(d.now.gradient, d.direction)
	for length := 1.0; slope > 0 && length > 1e-6; {
		d.add(d.next.x, d.now.x, -length, d.direction)
		d.next.loss = loss(d.next.gradient, d.next.x)
		gain := d.now.loss - d.next.loss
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

// advance moves to d.next and remembers the step.
func (d *descent) advance() {
	if len(d.history) == cap(d.history) {
		oldest := d.history[0]
		d.history = append(append(d.history[:0], d.history[1:]...), oldest)
	} else {
		d.history = d.history[:len(d.history)+1]
	}
	s := &d.history[len(d.history)-1]
	d.add(s.x, d.next.x, -1, d.now.x)
	d.add(s.gradient, d.next.gradient, -1, d.now.gradient)
	d.add(s.smoothed, d.next.smoothed, -1, d.now.smoothed)
	if s.curvature = d.dot(s.x, s.gradient); s.curvature <= 0 {
		d.history = d.history[:0]
	}
	d.now, d.next = d.next, d.now
}

func (d *descent) dot(x, y []float64) float64 {
	return d.team.Sum(len(x), 2*vectorGrain, func(lo, hi int) float64 { return kernel.Dot(x[lo:hi], y[lo:hi]) })
}

// add sets dst to x + alpha·y. It may be x itself.
func (d *descent) add(dst, x []float64, alpha float64, y []float64) {
	d.team.For(len(dst), 2*vectorGrain, func(_, lo, hi int) {
		if &dst[0] != &x[0] {
			copy(dst[lo:hi], x[lo:hi])
		}
		kernel.Axpy(dst[lo:hi], alpha, y[lo:hi])
	})
}
