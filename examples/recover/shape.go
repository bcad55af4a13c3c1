package main

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// An ellipse has a centre, two half-axes and a tilt in radians.
type ellipse struct{ x, y, long, short, tilt float64 }

// radius is 0 at the ellipse's centre and 1 on its edge.
func (e ellipse) radius(x, y float64) float64 {
	sin, cos := math.Sincos(e.tilt)
	x, y = x-e.x, y-e.y
	return math.Hypot((x*cos+y*sin)/e.long, (y*cos-x*sin)/e.short)
}

// butterfly returns a density on [-1, 1]², up to a factor, from 0 to at most 1: thin
// wings with dense eyespots, and a dense body.
func butterfly(x, y float64) float64 {
	x = math.Abs(x)
	fore := ellipse{0.48, 0.33, 0.58, 0.32, 0.62}.radius(x, y)
	hind := ellipse{0.33, -0.33, 0.46, 0.28, -0.95}.radius(x, y)
	body := ellipse{0, -0.02, 0.44, 0.06, math.Pi / 2}.radius(x, y)
	if min(fore, hind, body) > 1 {
		return 0
	}
	bump := func(r float64) float64 { return math.Exp(-r * r) }
	eye := ellipse{0.62, 0.44, 0.2, 0.16, 0.62}.radius(x, y)
	spot := ellipse{0.41, -0.45, 0.12, 0.09, -0.95}.radius(x, y)
	return 0.08 + 0.92*max(bump(body), bump((eye-1)/0.28), bump(spot))
}

// sampleButterfly draws n points by rejection.
func sampleButterfly(n int, seed uint64) *mat.Dense {
	random := rand.New(rand.NewPCG(seed, 1))
	points := mat.NewDense(n, 2, nil)
	for i := 0; i < n; {
		x, y := 2*random.Float64()-1, 2*random.Float64()-1
		if random.Float64() < butterfly(x, y) {
			points.SetRow(i, []float64{x, y})
			i++
		}
	}
	return points
}
