// This file preconditions the gradient by adding its responses at every scale
// (Bramble, Pasciak and Xu 1990): that of each vertex alone, of each spline on a
// hierarchy of grids, and of the coarsest grid as a whole. The number of steps
// then hardly grows with the graph. One application costs about as much as the loss.

package ordinal

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/kernel"
)

// A preconditioner approximates the inverse of the loss's Gauss-Newton matrix. It turns
// forces, which are gradients, into moves.
type preconditioner struct {
	*Solver
	inverseDiagonal []float32 // of each vertex
	springCounts    []float32 // of each ball
	levels          []level   // coarsest first; none beyond maxSplineDim
	coarsest        *coarseSystem
	stencil         kernel.Stencil // from the vertices to the finest grid
	loads           *scatter
}

// A level is one grid of the hierarchy.
type level struct {
	grid
	transfer        // from the level before
	values, moves   []float32
	inverseDiagonal []float32 // of each value
}

// newPreconditioner measures the stiffness of the current layout.
func newPreconditioner(s *Solver) *preconditioner {
	width := s.points.Width
	p := &preconditioner{Solver: s, inverseDiagonal: make([]float32, s.n), springCounts: make([]float32, s.n)}
	diagonal := make([]float32, len(s.points.Data))
	s.forces.sum(diagonal, func(lo, hi int, w window) float64 {
		var springs []spring
		var dist []float32
		for v := lo; v < hi; v++ {
			if v%lanes == 0 {
				dist = s.sliceDistances(dist, v)
			}
			springs = s.springs(springs, dist, v)
			var total float32
			for _, sp := range springs {
				w.sums[(int(sp.head)-w.first)*width] += sp.stiffness
				total += sp.stiffness
			}
			w.sums[(v-w.first)*width] += total
			if total > 0 {
				p.springCounts[v] = total / (2 * s.inverse[v] * s.inverse[v])
			}
		}
		return 0
	})
	for v := range s.n {
		if stiffness := diagonal[v*width]; stiffness > 0 {
			p.inverseDiagonal[v] = float32(s.dim) / stiffness // A spring acts along one of the axes.
		}
		for a := range width {
			diagonal[v*width+a] = p.springCounts[v]
		}
	}
	if s.dim <= maxSplineDim && s.prior.leavesWarpsSoft() {
		p.addGrids(diagonal)
	}
	return p
}

// addGrids builds the hierarchy. Every entry of a vertex's row of springCounts is the
// number of its springs.
func (p *preconditioner) addGrids(springCounts []float32) {
	width := p.points.Width
	unknowns := min(max(leastUnknowns, int(unknownsPerRoot*math.Sqrt(float64(p.n)))), p.n/verticesPerUnknown, mostUnknowns)
	g := coveringGrid(p.points, p.n, p.dim, unknowns/p.dim)
	p.coarsest = newCoarseSystem(p.Solver, g)
	p.levels = []level{{grid: g, values: make([]float32, width*g.nodes())}}
	for verticesPerNode*float64(g.halved().nodes()) <= float64(p.n) {
		l := level{grid: g.halved()}
		l.transfer, l.values = newTransfer(g, p.levels[len(p.levels)-1].values)
		l.moves = make([]float32, len(l.values))
		p.levels, g = append(p.levels, l), l.grid
	}

	// The splines are quadratic, so three along each axis reach into a cell. A tap is the offset
	// of a run of three consecutive nodes, whose last lies 2 beyond it.
	taps := g.taps()
	size := 3 * len(taps)
	p.stencil = kernel.Stencil{First: make([]int32, p.n), Taps: taps, Weights: resize(p.weights, p.n*size), Width: width}
	p.weights = p.stencil.Weights
	p.team.For(p.n, vectorGrain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			p.stencil.First[v] = int32(g.locate(p.stencil.Weights[v*size:], p.points.Row(v), p.points.Row(v)))
		}
	})
	p.loads = newScatter(p.team, p.n, g.nodes(), width, func(lo, hi int) (first, last, terms int) {
		corners := p.stencil.First[lo:hi]
		return int(slices.Min(corners)), int(slices.Max(corners)+taps[len(taps)-1]) + 2, size * len(corners)
	})

	p.restrict(springCounts)
	for i := 1; i < len(p.levels); i++ {
		l := &p.levels[i]
		l.inverseDiagonal = make([]float32, len(l.values))
		for j, weight := range l.values {
			if weight > 0 { // The 1 below keeps a spline that covers few pairs from moving far.
				l.inverseDiagonal[j] = float32(l.width*l.width/splineStiffness) / (weight + 1)
			}
		}
	}
}

// restrict spreads the forces on the vertices to the nodes of every grid.
func (p *preconditioner) restrict(forces []float32) {
	p.loads.sum(p.levels[len(p.levels)-1].values, func(lo, hi int, w window) float64 {
		p.stencil.Spread(w.sums, w.first, forces, lo, hi)
		return 0
	})
	for _, l := range slices.Backward(p.levels) {
		l.restrict(p.team)
	}
}

// apply sets the moves with which the layout responds to the forces.
func (p *preconditioner) apply(moves, forces []float32) {
	var field []float32
	if p.levels != nil {
		field = p.smoothMoves(forces)
	}
	width := p.points.Width
	p.team.For(p.n, 2*rowGrain, func(_, lo, hi int) {
		for v := lo; v < hi; v++ {
			factor, row := p.inverseDiagonal[v], moves[v*width:][:width]
			for a, force := range forces[v*width:][:width] {
				row[a] = factor * force
			}
		}
		if field != nil {
			p.stencil.Collect(moves, field, lo, hi)
		}
	})
}

// smoothMoves returns the response of all the grids, as a spline on the finest.
func (p *preconditioner) smoothMoves(forces []float32) []float32 {
	p.restrict(forces)
	p.coarsest.solve(p.levels[0].values)
	for _, l := range p.levels[1:] {
		p.team.For(len(l.values), vectorGrain, func(_, lo, hi int) {
			moves, values := l.moves[lo:hi], l.values[lo:hi]
			for i, factor := range l.inverseDiagonal[lo:hi] {
				moves[i] = factor * values[i]
			}
		})
		l.prolong(p.team)
		p.team.For(len(l.values), vectorGrain, func(_, lo, hi int) { kernel.AddSingle(l.values[lo:hi], l.values[lo:], 1, l.moves[lo:]) })
	}
	return p.levels[len(p.levels)-1].values
}
