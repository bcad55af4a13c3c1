package oos

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/latentgraph/latentgraph/internal/kernel"
)

// A site holds the points around a new vertex: its neighbours, then its rivals.
// They are measured from the neighbours' centroid, in units of the radius that
// a ball of evenly spread neighbours would have.
//
// A point y is within R of c when |y|²/2 − c·y − b < 0, for b = (R² − |c|²)/2.
// That is linear in (c, b), so fitting a ball is a convex problem.
type site struct {
	centroid []float64
	unit     float64
	inside   int
	features []float64 // (y, 1) for each point
	heights  []float64 // |y|²/2
}

const (
	// siteFanOut bounds the neighbours whose own neighbours become rivals.
	siteFanOut = 32
	// Rivals nearer than this are arcs that the graph lost or never makes, as on
	// an annulus; those farther cannot reach the rim.
	nearestRival, farthestRival = 0.5, 4
	// priorWeight holds the ball to the unit ball at the centroid.
	priorWeight = 5
	// siteMaxDim is the most axes in which a ball is fitted. More would leave it
	// loose, at a cost that grows with their cube.
	siteMaxDim = 32
)

// surround returns the site of the ascending neighbours, without the vertex self.
func (p *Placer) surround(inside []int32, self int) *site {
	dim := p.Dim()
	s := &site{centroid: make([]float64, dim), inside: len(inside)}
	for _, u := range inside {
		kernel.Axpy(s.centroid, 1/float64(len(inside)), p.coords.RawRowView(int(u)))
	}
	for _, u := range inside {
		for a, x := range p.coords.RawRowView(int(u)) {
			s.unit += (x - s.centroid[a]) * (x - s.centroid[a])
		}
	}
	s.unit = math.Sqrt(s.unit / float64(len(inside)) * float64(dim+2) / float64(dim))
	if s.unit < 1/coordinateLimit || dim > siteMaxDim {
		return s
	}
	points := slices.Concat(inside, p.rivals(inside, self))
	s.features, s.heights = make([]float64, 0, len(points)*(dim+1)), make([]float64, 0, len(points))
	for i, u := range points {
		var square float64
		y := s.features[len(s.features):][:dim+1]
		for a, x := range p.coords.RawRowView(int(u)) {
			y[a] = (x - s.centroid[a]) / s.unit
			square += y[a] * y[a]
		}
		if y[dim] = 1; i < len(inside) || square > nearestRival*nearestRival && square < farthestRival*farthestRival {
			s.features, s.heights = s.features[:len(s.features)+dim+1], append(s.heights, square/2)
		}
	}
	return s
}

// rivals returns the vertices two hops away.
func (p *Placer) rivals(inside []int32, self int) []int32 {
	fan, width := min(len(inside), siteFanOut), 4*len(inside)+32
	found := make([]int32, 0, fan*len(inside))
	for i := range fan {
		row := p.arcs.Row(int(inside[i*len(inside)/fan]))
		found = append(found, row[:min(len(row), width)]...)
	}
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(u int32) bool {
		_, isNeighbor := slices.BinarySearch(inside, u)
		return isNeighbor || int(u) == self
	})
}

// fit returns the centre and radius of the ball. Without a sharpness or a rival
// it returns the centroid and 0.
func (s *site) fit(sharpness float64) (centre []float64, radius float64) {
	centre = slices.Clone(s.centroid)
	if sharpness == 0 || len(s.heights) <= s.inside {
		return centre, 0
	}
	dim := len(centre)
	ball := s.regress(sharpness)
	c, square := ball[:dim], 2*ball[dim]
	for a := range c {
		centre[a] += s.unit * c[a]
		square += c[a] * c[a]
	}
	return centre, s.unit * math.Sqrt(max(square, 0))
}

// regress returns the most probable (c, b), by Newton's method.
func (s *site) regress(sharpness float64) []float64 {
	size := len(s.centroid) + 1
	work := make([]float64, size*(size+3))
	ball, slope, step, curvature := work[:size], work[size:2*size], work[2*size:3*size], work[3*size:]
	ball[size-1] = 0.5
	s.differentiate(slope, curvature, ball, sharpness)
	for range 50 {
		factor, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: size, Stride: size, Data: curvature})
		if !ok {
			break
		}
		copy(step, slope)
		for _, transpose := range []blas.Transpose{blas.Trans, blas.NoTrans} {
			blas64.Trsv(transpose, factor, blas64.Vector{N: size, Inc: 1, Data: step})
		}
		promise := kernel.Dot(step, slope)
		if promise < 1e-3 {
			break
		}
		// The objective is convex, so its slope shows a step that went too far.
		for length, move := 1.0, -1.0; length > 1e-6; length, move = length/2, length/2 {
			kernel.Axpy(ball, move, step)
			if s.differentiate(slope, curvature, ball, sharpness); kernel.Dot(step, slope) > -promise/2 {
				break
			}
		}
	}
	return ball
}

// differentiate sets the gradient and the upper Hessian of the negative log posterior.
func (s *site) differentiate(slope, curvature, ball []float64, sharpness float64) {
	size := len(ball)
	clear(curvature)
	for a := range ball {
		slope[a], curvature[a*size+a] = priorWeight*ball[a], priorWeight
	}
	slope[size-1] -= priorWeight * 0.5
	for i, height := range s.heights {
		y := s.features[i*size:][:size]
		for a := range y {
			height -= y[a] * ball[a]
		}
		side := sharpness
		if i < s.inside {
			side = -sharpness
		}
		if side*height > 20 {
			continue // safely on its own side
		}
		wrong := 1 / (1 + math.Exp(side*height))
		bend := sharpness * sharpness * wrong * (1 - wrong)
		for a := range y {
			slope[a] += side * wrong * y[a]
			for b := a; b < size; b++ {
				curvature[a*size+b] += bend * y[a] * y[b]
			}
		}
	}
}
