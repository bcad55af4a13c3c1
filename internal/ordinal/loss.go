package ordinal

import (
	"math"
	"slices"
)

// The loss of a vertex with radius 1/t and margin μ is a squared hinge:
//
//	Σ max(0, r·t − (1−μ))² over neighbours + Σ max(0, (1+μ) − r·t)² over rivals
//
// where r is the distance. The radius is not a variable of the search but is
// always the best one for the layout. That spares the search a curved valley:
// stretching a region must stretch its radii in step.

// tiny stands in for the distance between points that coincide.
const tiny = 1e-100

// fitBall returns the t that minimises the loss, starting from a guess. The
// first inside entries of dist are neighbours.
func fitBall(dist []float64, inside int, margin, t float64) float64 {
	// The loss is convex and piecewise quadratic, so Newton's method lands on
	// the minimum exactly, and the bracket keeps it from cycling.
	low, high := 0.0, math.Inf(1)
	for range 40 {
		var inner, outer, squares float64
		near, far := (1-margin)/t, (1+margin)/t
		for _, r := range dist[:inside] {
			if r > near {
				inner += r
				squares += r * r
			}
		}
		for _, r := range dist[inside:] {
			if r < far {
				outer += r
				squares += r * r
			}
		}
		if squares == 0 {
			return t
		}
		next := (inner*(1-margin) + outer*(1+margin)) / squares
		if math.Abs(next-t) <= 0.02*margin*t { // what is left is of second order
			return next
		}
		if next > t {
			low = t
		} else {
			high = t
		}
		if t = next; t <= low || t >= high {
			t = (low + high) / 2
		}
	}
	return t
}

// A press holds the vertices that one ball pulls or pushes.
type press struct {
	heads        []int32
	dist, excess []float64 // excess is positive for a neighbour, negative for a rival
}

// press fits v's radius to the layout x and finds whom its ball presses.
func (c *contest) press(p *press, x []float64, v int) {
	list, inside := c.row(v)
	dist := c.distances(p.dist, x, v, list)
	heads, excess := slices.Grow(p.heads[:0], len(list))[:len(list)], slices.Grow(p.excess[:0], len(list))[:len(list)]
	count := 0
	if len(list) > 0 {
		t := max(fitBall(dist, inside, c.margin, c.inverse[v]), c.loosest[v])
		c.inverse[v] = t
		for i, r := range dist {
			target, side := 1-c.margin, 1.0
			if i >= inside {
				target, side = 1+c.margin, -1
			}
			heads[count], dist[count], excess[count] = list[i], r, r*t-target
			if side*(r*t-target) > 0 { // compiles to no branch
				count++
			}
		}
	}
	p.heads, p.dist, p.excess = heads[:count], dist[:count], excess[:count]
}

// loss returns the loss of the layout x and sets its gradient.
func (c *contest) loss(gradient, x []float64) float64 {
	return c.forces.sum(gradient, func(lo, hi int, w window) (total float64) {
		var p press
		for v := lo; v < hi; v++ {
			c.press(&p, x, v)
			tension, twice := p.excess[:len(p.heads)], 2*c.inverse[v]
			for i, excess := range tension {
				total += excess * excess
				tension[i] = twice * excess / (p.dist[i] + tiny)
			}
			for a := range c.dim {
				axis, sums := x[a*c.n:(a+1)*c.n], w.column(a)
				centre, own := axis[v], 0.0
				for i, u := range p.heads {
					force := tension[i] * (axis[u] - centre)
					sums[int(u)-w.first] += force
					own += force
				}
				sums[v-w.first] -= own
			}
		}
		return total
	})
}

// rim returns the vertices near enough to the edge of v's ball to resist a
// move, with their distances, reusing the buffers.
func (c *contest) rim(list []int32, dist, x []float64, v int) ([]int32, []float64) {
	row, inside := c.row(v)
	dist = c.distances(dist, x, v, row)
	list = list[:0]
	for i, r := range dist {
		beyond := r*c.inverse[v] - 1
		if i >= inside {
			beyond = -beyond
		}
		if r > 0 && (beyond > -c.margin || i == inside-1 || i == inside) {
			dist[len(list)] = r
			list = append(list, row[i])
		}
	}
	return list, dist[:len(list)]
}
