package eigen

import "math"

const (
	// roundingDrift is the drift of a block just after a pass over the whole basis.
	roundingDrift = 4e-16
	// maxDrift bounds how far from orthogonal the eigenvectors may be.
	maxDrift = 1e-11
)

// A drift estimates how far the newest block is from orthogonal to the older
// vectors, to which only exact arithmetic would keep it so. Passes over the
// whole basis are bound by memory, and it tells which can be left out (after
// Simon 1984).
type drift struct {
	now      float64
	harmless float64 // the most that the tolerance allows
	worst    float64 // the most that a pass has found
	floor    float64 // what vectors kept at a restart feed back in
	clean    bool    // the block before had a full pass
}

// allow sets the residual, as a share of the operator's norm, that drift must not spoil.
func (d *drift) allow(residual float64) { d.harmless = min(maxDrift, residual/50) }

// reset begins a Krylov space.
func (d *drift) reset() { *d = drift{now: roundingDrift, harmless: d.harmless, clean: true} }

// restart records that the basis was recombined, drift and all.
func (d *drift) restart() { d.now, d.floor, d.clean = math.Inf(1), d.worst, false }

// grow records a step that magnified errors by factor, and reports whether the
// new block can do without a full pass.
func (d *drift) grow(factor float64) bool {
	if d.now *= 1 + factor; d.now > d.harmless {
		return false
	}
	d.clean = false
	return true
}

// remove records a full pass and what it found. A block inherits drift from the
// two before it, so only the second pass running puts an end to it.
func (d *drift) remove(found float64) {
	d.worst = max(d.worst, found)
	if d.clean {
		d.now = roundingDrift + d.floor
	}
	d.clean = true
}
