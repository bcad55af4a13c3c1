package ordinal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/latentgraph/latentgraph/internal/kernel"
)

// missed returns the share of arcs that lose their place to a rival, in a
// sample of the vertices.
func (c *contest) missed(x []float64) float64 {
	var dist []float64
	var lost, all int
	for v := 0; v < c.n; v += 1 + c.n/2048 {
		list, inside := c.row(v)
		if len(list) == 0 {
			continue
		}
		dist = c.distances(dist, x, v, list)
		neighbors, rivals := dist[:inside], dist[inside:]
		slices.Sort(neighbors)
		slices.Sort(rivals)
		lost += displaced(neighbors, rivals)
		all += c.degree(v)
	}
	return float64(lost) / float64(max(all, 1))
}

// outline returns the lengths of fixed chords across the layout, scaled to unit
// norm. They change with its shape alone.
func (c *contest) outline(x []float64) []float64 {
	const goldenHash = 2654435761
	chords := make([]float64, min(c.n, 1024))
	for i := range chords {
		far := int32(uint64(i+1) * goldenHash % uint64(c.n))
		c.distances(chords[i:i], x, i*c.n/len(chords), []int32{far})
	}
	floats.Scale(1/math.Sqrt(kernel.Dot(chords, chords)+tiny), chords)
	return chords
}

// warp tests whether the layout is a flattened picture of a curved space.
//
// A map that keeps angles keeps small balls round, so a dome can be laid flat
// with its arcs intact, at the price of a factor e^s on lengths. It gives itself
// away by moving the middle of each ball off its vertex, by ε²∇s/2. warp fits
// s = a·|x − mean|²/2 to the pull on the balls, and returns the standard
// deviation of s, or 0 if a is within chance.
func (c *contest) warp(x []float64) float64 {
	const significant = 4
	centred, bowl := slices.Clone(x), make([]float64, c.n)
	for axis := range slices.Chunk(centred, c.n) {
		floats.AddConst(-sum(axis)/float64(c.n), axis)
		for v, at := range axis {
			bowl[v] += at * at / 2
		}
	}
	pull, stiffness := make([]float64, c.n), make([]float64, c.n)
	c.team.For(c.n, rowGrain, func(_, lo, hi int) {
		var dist []float64
		for v := lo; v < hi; v++ {
			list, inside := c.row(v)
			dist = c.distances(dist, centred, v, list)
			var absorbed, squares float64 // by the radius
			for i, r := range dist {
				excess := r*c.inverse[v] - 1
				if i < inside {
					excess = max(0, excess+c.margin)
				} else {
					excess = min(0, excess-c.margin)
				}
				if excess != 0 {
					lever := c.outward(centred, v, int(list[i])) / (2*c.inverse[v]*r + tiny) // of a on the excess
					pull[v], stiffness[v] = pull[v]+lever*excess, stiffness[v]+lever*lever
					absorbed, squares = absorbed+lever*r, squares+r*r
				}
			}
			stiffness[v] -= absorbed * absorbed / (squares + tiny)
		}
	})
	total := sum(pull)
	if total*total <= significant*significant*kernel.Dot(pull, pull) {
		return 0
	}
	return math.Abs(total/sum(stiffness)) * stat.StdDev(bowl, nil)
}

// outward returns the product of v's position and the step from v to u.
func (c *contest) outward(x []float64, v, u int) (product float64) {
	for a := 0; a < len(x); a += c.n {
		product += (x[a+u] - x[a+v]) * x[a+v]
	}
	return product
}

// sum adds in order; the bits of floats.Sum depend on alignment.
func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}
