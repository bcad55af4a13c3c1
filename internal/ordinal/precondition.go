package ordinal

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/pages"
)

// A preconditioner turns forces into moves by adding the responses at every
// scale (Bramble, Pasciak and Xu 1990): of each vertex alone, of each spline on
// a series of grids, and of the coarsest grid as a whole.
type preconditioner struct {
	*contest
	compliance []float64 // of each vertex
	levels     []level   // coarsest first; none without grids
	coarsest   *stiffness
	taps       []int
	node       []int32   // each vertex's first node on the finest grid
	weights    []float32 // of its taps
	loads      *scatter
}

type level struct {
	grid
	ladder                    // from the level before
	values, moves, compliance []float64
}

const (
	maxUnknowns     = 3000 // on the coarsest grid
	verticesPerNode = 1.5  // at least, on the finest grid
	splineStiffness = 0.15 // of one pair in a rim under a spline of unit width
)

// newPreconditioner measures the stiffness of the layout x. Damping holds back
// the softest warps of the coarsest grid, as in Levenberg and Marquardt's method.
func newPreconditioner(c *contest, x []float64, damping float64) *preconditioner {
	p := &preconditioner{contest: c, compliance: pages.Make[float64](c.n)}
	pressure := pages.Make[float64](c.n) // the size of each rim
	c.forces.sum(p.compliance, func(lo, hi int, w window) float64 {
		var rim []int32
		var dist []float64
		for v := lo; v < hi; v++ {
			rim, dist = c.rim(rim, dist, x, v)
			spring := 2 * c.inverse[v] * c.inverse[v] / float64(c.dim)
			for _, u := range rim {
				w.sums[int(u)-w.first] += spring
			}
			w.sums[v-w.first] += spring * float64(len(rim))
			pressure[v] = float64(len(rim))
		}
		return 0
	})
	invert(p.compliance, 1, 0)
	if c.dim <= maxSplineDim {
		p.addGrids(x, pressure, damping)
	}
	return p
}

// invert replaces each positive value by factor/(value+floor).
func invert(values []float64, factor, floor float64) {
	for i, value := range values {
		if value > 0 {
			values[i] = factor / (value + floor)
		}
	}
}

func (p *preconditioner) addGrids(x, pressure []float64, damping float64) {
	// The wider the graph, the softer its warps, and the less shear may come of
	// rounding them to splines.
	unknowns := min(max(300, int(3*math.Sqrt(float64(p.n)))), p.n/8, maxUnknowns)
	g := coveringGrid(x, p.dim, unknowns/p.dim)
	p.coarsest = newStiffness(p.contest, g, x, damping)
	p.levels = []level{{grid: g, values: make([]float64, p.dim*g.nodes())}}
	for verticesPerNode*float64(g.halved().nodes()) <= float64(p.n) {
		l := level{grid: g.halved()}
		l.ladder, l.values = newLadder(g, p.levels[len(p.levels)-1].values)
		l.moves = pages.Make[float64](len(l.values))
		p.levels, g = append(p.levels, l), l.grid
	}

	p.taps = g.taps()
	p.node, p.weights = make([]int32, p.n), pages.Make[float32](p.n*len(p.taps))
	p.team.For(p.n, vectorGrain, func(_, lo, hi int) {
		weights := make([]float64, len(p.taps))
		for v := lo; v < hi; v++ {
			p.node[v] = int32(g.locate(weights, x, v))
			for i, w := range weights {
				p.weights[v*len(weights)+i] = float32(w)
			}
		}
	})
	p.loads = newScatter(p.team, p.n, g.nodes(), p.dim, func(v int) (first, last int) {
		return int(p.node[v]), int(p.node[v]) + p.taps[len(p.taps)-1]
	})

	p.load(pressure)
	for i := 1; i < len(p.levels); i++ {
		l := &p.levels[i]
		l.compliance = slices.Clone(l.values[:l.nodes()])
		invert(l.compliance, l.width*l.width/splineStiffness, 1)
	}
}

// load spreads the columns of forces on the vertices to the nodes of every grid.
func (p *preconditioner) load(forces []float64) {
	p.loads.sum(p.levels[len(p.levels)-1].values, func(lo, hi int, w window) float64 {
		for a := range len(forces) / p.n {
			column := w.column(a)
			for v := lo; v < hi; v++ {
				force, sums, weights := forces[a*p.n+v], column[int(p.node[v])-w.first:], p.weights[v*len(p.taps):]
				for i, tap := range p.taps {
					sums[tap] += force * float64(weights[i])
				}
			}
		}
		return 0
	})
	for _, l := range slices.Backward(p.levels) {
		l.restrict(p.team)
	}
}

func (p *preconditioner) apply(moves, forces []float64) {
	var field []float64
	if p.levels != nil {
		field = p.smoothMoves(forces)
	}
	p.team.For(p.n, 2*rowGrain, func(_, lo, hi int) {
		for a := range p.dim {
			column := field[a*len(field)/p.dim:]
			for v := lo; v < hi; v++ {
				move := p.compliance[v] * forces[a*p.n+v]
				if field != nil {
					nodes, weights := column[p.node[v]:], p.weights[v*len(p.taps):]
					for i, tap := range p.taps {
						move += nodes[tap] * float64(weights[i])
					}
				}
				moves[a*p.n+v] = move
			}
		}
	})
}

// smoothMoves returns the response of all grids, as a spline on the finest.
func (p *preconditioner) smoothMoves(forces []float64) []float64 {
	p.load(forces)
	p.coarsest.solve(p.levels[0].values)
	for _, l := range p.levels[1:] {
		p.team.For(len(l.compliance), vectorGrain, func(_, lo, hi int) {
			for column := lo; column < len(l.values); column += len(l.compliance) {
				for i, compliance := range l.compliance[lo:hi] {
					l.moves[column+i] = compliance * l.values[column+i]
				}
			}
		})
		l.subdivide(p.team)
		p.team.For(len(l.values), vectorGrain, func(_, lo, hi int) { kernel.Axpy(l.values[lo:hi], 1, l.moves[lo:]) })
	}
	return p.levels[len(p.levels)-1].values
}
