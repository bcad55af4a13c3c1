package ordinal

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/kernel"
)

// The loss of a vertex with radius 1/t and margin μ is a squared hinge:
//
//	Σ max(0, r·t − (1−μ))² over neighbours + Σ max(0, (1+μ) − r·t)² over rivals
//
// where r is the distance. The radius is not a variable of the search but is
// always the best one for the layout. That spares the search a curved valley:
// stretching a region must stretch its radii in step.

const lanes = kernel.HingeLanes

// A bundle interleaves the rows of consecutive vertices, one to a SIMD lane:
// first all the neighbours, then all the rivals. A short row is padded with its
// own vertex, which exerts no force.
type bundle struct {
	heads  []int32
	inside int // the number of heads that are neighbours
	idle   int // the number of rivals that are padding
}

// pack makes the bundle that starts at the vertex first.
func (c *contest) pack(first int) {
	var inner, outer int
	for v := first; v < min(first+lanes, c.n); v++ {
		if list, inside := c.row(v); len(list) > 0 {
			inner, outer = max(inner, inside), max(outer, len(list)-inside)
		}
	}
	b := &c.bundles[first/lanes]
	b.inside, b.idle = inner*lanes, outer*lanes
	if size := b.inside + b.idle; size <= cap(b.heads) && 3*size > 2*cap(b.heads) {
		b.heads = b.heads[:size]
	} else {
		b.heads = make([]int32, size, size+lanes)
	}
	for i := range b.heads {
		b.heads[i] = int32(min(first+i%lanes, c.n-1))
	}
	for v := first; v < min(first+lanes, c.n); v++ {
		list, inside := c.row(v)
		for i, u := range list {
			if i >= inside {
				i, b.idle = i-inside+inner, b.idle-1
			}
			b.heads[i*lanes+v-first] = u
		}
	}
}

// loss returns the loss of the layout x and sets its gradient.
func (c *contest) loss(gradient, x []float64) float64 {
	return c.forces.sum(gradient, func(lo, hi int, w window) (total float64) {
		var work []float64
		for first := lo; first < hi; first += lanes {
			b := &c.bundles[first/lanes]
			size := len(b.heads)
			work = slices.Grow(work[:0], (c.dim+2)*size)[:(c.dim+2)*size]
			dist, tension, gaps := work[:size], work[size:2*size], work[2*size:]
			for a := range c.dim {
				b.gather(gaps[a*size:][:size], x[a*c.n:(a+1)*c.n], first)
			}
			kernel.Norms(dist, gaps)
			total += c.fitBalls(b, first, tension, dist)
			for a := range c.dim {
				b.spread(w.column(a), w.first, gaps[a*size:][:size], tension, c.inverse[first:min(first+lanes, c.n)], first)
			}
		}
		return total
	})
}

// noise returns a gain in loss too small to matter. That does not grow with the
// graph: one pair at a rim costs about μ², and so does a warp of one standard error.
func (c *contest) noise() float64 { return 0.15 * c.margin * c.margin }

// gather sets the steps along one axis from each lane's vertex to its heads.
func (b *bundle) gather(gaps, axis []float64, first int) {
	var centre [lanes]float64
	for lane := range centre {
		centre[lane] = axis[min(first+lane, len(axis)-1)]
	}
	for i, u := range b.heads[:len(gaps)] {
		gaps[i] = axis[u] - centre[uint(i)%lanes]
	}
}

// spread adds the forces along one axis to sums, which begins at vertex offset.
func (b *bundle) spread(sums []float64, offset int, gaps, tension, inverse []float64, first int) {
	var twice, own [lanes]float64
	for lane, t := range inverse {
		twice[lane] = 2 * t
	}
	tension = tension[:len(gaps)]
	for i, u := range b.heads[:len(gaps)] {
		force := tension[i] * gaps[i] * twice[uint(i)%lanes]
		sums[int(u)-offset] += force
		own[uint(i)%lanes] += force
	}
	for lane := range inverse {
		sums[first+lane-offset] -= own[lane]
	}
}

// fitBalls moves each radius of a bundle to the best, sets the tensions, and
// returns the loss. That is convex and piecewise quadratic in t, so Newton's
// method lands on the minimum exactly, and a bracket keeps it from cycling.
func (c *contest) fitBalls(b *bundle, first int, tension, dist []float64) float64 {
	var t, low, high [lanes]float64
	count := copy(t[:], c.inverse[first:])
	copy(low[:], c.loosest[first:])
	for lane := range count {
		t[lane], high[lane] = max(t[lane], low[lane]), math.Inf(1)
	}
	var sums kernel.HingeSums
	for tries, moved := 0, true; moved; tries++ {
		sums, moved = kernel.HingeSums{}, false
		kernel.Hinge(&sums, tension, dist[:b.inside], &t, 1-c.margin, 1)
		kernel.Hinge(&sums, tension[b.inside:], dist[b.inside:], &t, 1+c.margin, -1)
		for lane := 0; lane < count && tries < 40; lane++ {
			next := t[lane] - sums[lanes+lane]/(sums[2*lanes+lane]+tiny)
			if next < c.loosest[first+lane] {
				next = c.loosest[first+lane]
			}
			if math.Abs(next-t[lane]) <= 1e-3*c.margin*t[lane] {
				continue
			}
			if next > t[lane] {
				low[lane] = t[lane]
			} else {
				high[lane] = t[lane]
			}
			if next < low[lane] || next >= high[lane] {
				next = (low[lane] + high[lane]) / 2
			}
			t[lane], moved = next, true
		}
	}
	copy(c.inverse[first:], t[:count])
	return sum(sums[:lanes]) - float64(b.idle)*(1+c.margin)*(1+c.margin)
}
