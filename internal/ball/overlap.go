package ball

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Lens returns the share of its volume that a unit ball has in common with
// another whose centre is at distance t, for t in [0, 2].
func Lens(dim, t float64) float64 { return mathext.RegIncBeta((dim+1)/2, 0.5, 1-t*t/4) }

// NeighborOverlap returns the mean of Lens between a ball and one centred at a
// random point of it. Integrating by parts leaves 3/2 of the lens at distance 1.
func NeighborOverlap(dim float64) float64 { return 1.5 * Lens(dim, 1) }

// SiblingOverlap returns the mean of Lens between the balls centred at two
// random points of a third, whose distance has the density d·t^(d−1)·Lens(t).
func SiblingOverlap(dim float64) float64 {
	const steps = 32
	var sum, total float64
	for i := range steps {
		t := 2 * (float64(i) + 0.5) / steps
		lens := Lens(dim, t)
		density := math.Pow(t, dim-1) * lens
		sum, total = sum+density*lens, total+density
	}
	return sum / total
}
