package ordinal

import "math"

const maxRounds = 30

// A schedule steers the rounds of Refine.
type schedule struct {
	round int
	// rim is the share of a vertex's degree that lies within the margin, on
	// either side of its radius. A wide rim smooths the loss but biases it.
	rim, finalRim float64
	grain         float64 // the share of the vertices in one ball
	missed        float64
}

func newSchedule(vertices, arcs, dim int) *schedule {
	degree := float64(max(arcs, 1)) / float64(vertices)
	// A vertex has dim+1 unknowns, and about twice as many pairs hold it firmly.
	finalRim := float64(dim+1) / degree
	return &schedule{rim: min(max(0.4, finalRim), 0.6), finalRim: finalRim, grain: degree / float64(vertices), missed: 1}
}

// damping starts high because local disorder, until it settles, pushes the
// softest warps the wrong way. It ends below their stiffness.
func (s *schedule) damping() float64 {
	return max(0.01*s.grain, 0.1*math.Pow(0.06, float64(s.round)))
}

// unsettled reports whether vertices may have met new rivals.
func (s *schedule) unsettled() bool { return s.round < 3 || s.missed > 0.02 }

// next takes how far the last round changed the shape, and the share of arcs
// missed after it, and reports whether to go on.
func (s *schedule) next(change, missed float64) bool {
	hopeless := missed > 0.2 && missed > 0.9*s.missed
	s.round, s.missed = s.round+1, missed
	if hopeless || s.round == maxRounds {
		return false
	}
	if s.round < 3 || change > min(0.004, max(0.001, 0.07*math.Sqrt(s.grain))) {
		return true
	}
	narrowest := max(s.finalRim, 3*missed) // a rim must hold the noise
	if s.rim < 1.2*narrowest {
		return false
	}
	s.rim = max(narrowest, s.rim/2.5)
	return true
}
