package ordinal

const (
	maxRounds = 30
	firstRim  = 0.4
)

// A schedule steers the rounds of Refine.
type schedule struct {
	round int
	// rim is the share of a vertex's degree that lies within the margin, on
	// either side of its radius. A wide rim smooths the loss but biases it.
	rim, finalRim float64
	// Damping starts high because disorder, until it settles, pushes the softest
	// warps the wrong way. It ends below their stiffness.
	damping, finalDamping float64
	still                 float64 // a change of shape well under the statistical error
	missed                float64
}

func newSchedule(vertices, arcs, dim int) *schedule {
	degree := float64(max(arcs, 1)) / float64(vertices)
	// A vertex has dim+1 unknowns, and about twice as many pairs hold it firmly.
	finalRim := min(float64(dim+1)/degree, 0.6)
	s := &schedule{rim: max(firstRim, finalRim), finalRim: finalRim, still: min(0.004, max(0.001, 0.06/degree)), missed: 1}
	s.damping, s.finalDamping = 0.1, 0.02*degree/float64(vertices)
	if dim > maxSplineDim {
		s.finalDamping = s.damping // there is no grid to damp
	}
	return s
}

// unsettled reports whether vertices may have met new rivals.
func (s *schedule) unsettled() bool { return s.round < 3 || s.missed > 0.02 }

// feel takes the loss of an arc in units of μ², which is about rim/2 among
// random points. Far less means that the rims fall in gaps, as in a lattice, and
// hold nothing in place, so they go back to their first width.
func (s *schedule) feel(pressure float64) {
	if pressure < 0.15*s.rim {
		s.finalRim = max(s.finalRim, firstRim)
	}
}

// next takes how far the last round changed the shape, and the share of arcs
// missed after it, and reports whether to go on.
func (s *schedule) next(change, missed float64) bool {
	hopeless := missed > 0.2 && missed > 0.9*s.missed
	narrowest := max(s.finalRim, min(3*missed, s.rim)) // a rim must hold the noise
	done := change < s.still && s.rim >= narrowest && s.rim < 1.2*narrowest && s.damping < 10*s.finalDamping
	s.round, s.missed = s.round+1, missed
	s.damping = max(s.finalDamping, 0.15*s.damping)
	if s.round > 1 && change < 0.03 || s.rim < narrowest {
		s.rim = max(narrowest, s.rim/2.5)
	}
	return !done && !hopeless && s.round < maxRounds
}
