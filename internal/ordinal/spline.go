package ordinal

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/parallel"
)

// maxSplineDim is the most axes for which grids pay. Beyond it a graph is only
// a few hops wide, and smooth warps fade without help.
const maxSplineDim = 3

// A grid carries quadratic B-splines: cells+2 along each axis, the first axis
// slowest. They hold every quadratic map exactly, so they can bend a layout
// without shearing it, which is how the slowest errors bend it.
type grid struct {
	origin []float64
	cells  []int
	width  float64
}

// coveringGrid returns the finest grid of at most nodes nodes over a layout.
func coveringGrid(x []float64, dim, nodes int) grid {
	n := len(x) / dim
	g := grid{origin: make([]float64, dim), cells: make([]int, dim)}
	extent := make([]float64, dim)
	for a := range dim {
		g.origin[a] = slices.Min(x[a*n : (a+1)*n])
		extent[a] = slices.Max(x[a*n:(a+1)*n]) - g.origin[a]
		g.cells[a] = 1
	}
	g.width = slices.Max(extent)
	for {
		finer := grid{g.origin, make([]int, dim), 0.95 * g.width}
		for a := range dim {
			finer.cells[a] = max(1, int(math.Ceil(extent[a]/finer.width)))
		}
		if finer.nodes() > nodes {
			return g
		}
		g = finer
	}
}

func (g grid) nodes() int {
	count := 1
	for _, cells := range g.cells {
		count *= cells + 2
	}
	return count
}

// halved returns the grid with cells half as wide, whose splines span g's.
func (g grid) halved() grid {
	finer := grid{g.origin, slices.Clone(g.cells), g.width / 2}
	for a := range finer.cells {
		finer.cells[a] *= 2
	}
	return finer
}

// taps returns the offsets from its first node of all those that reach a point.
func (g grid) taps() []int {
	offsets := []int{0}
	for _, cells := range g.cells {
		var wider []int
		for _, offset := range offsets {
			offset *= cells + 2
			wider = append(wider, offset, offset+1, offset+2)
		}
		offsets = wider
	}
	return offsets
}

// locate returns the first node that reaches vertex v of the layout x, and sets
// the weight of each tap.
func (g grid) locate(weights, x []float64, v int) (node int) {
	n := len(x) / len(g.cells)
	weights[0] = 1
	count := 1
	for a, cells := range g.cells {
		at := (x[a*n+v] - g.origin[a]) / g.width
		cell := max(0, min(int(at), cells-1))
		t := at - float64(cell)
		for i := count - 1; i >= 0; i-- {
			w := weights[i]
			weights[3*i], weights[3*i+1], weights[3*i+2] = w*(1-t)*(1-t)/2, w*(0.5+t*(1-t)), w*t*t/2
		}
		node, count = node*(cells+2)+cell, 3*count
	}
	return node
}

// A ladder passes values between a grid and its halving, an axis at a time.
type ladder struct {
	rungs []rung
}

// A rung halves one axis of an array of outer × nodes × inner values.
type rung struct {
	outer, nodes, inner int
	coarse, fine        []float64
}

// newLadder links coarse, which holds whole columns of values on g, to a new array.
func newLadder(g grid, coarse []float64) (l ladder, fine []float64) {
	inner := g.nodes()
	for _, cells := range g.cells {
		r := rung{outer: len(coarse) / inner, nodes: cells + 2, inner: inner / (cells + 2), coarse: coarse}
		r.fine = make([]float64, r.outer*(2*cells+2)*r.inner)
		l.rungs = append(l.rungs, r)
		coarse, inner = r.fine, r.inner
	}
	return l, coarse
}

// eachRun shares out the lines along the rung's axis. It passes each run of
// neighbouring lines as the arrays from its first line on, and their number.
func (r rung) eachRun(team *parallel.Team, visit func(coarse, fine []float64, lines int)) {
	team.For(r.outer*r.inner, max(64, vectorGrain/r.nodes), func(_, lo, hi int) {
		for line := lo; line < hi; {
			o, i := line/r.inner, line%r.inner
			lines := min(hi-line, r.inner-i)
			visit(r.coarse[o*r.nodes*r.inner+i:], r.fine[2*o*(r.nodes-1)*r.inner+i:], lines)
			line += lines
		}
	})
}

// subdivide writes the coarse spline in terms of the fine ones (Chaikin's rule).
func (l ladder) subdivide(team *parallel.Team) {
	for _, r := range l.rungs {
		r.eachRun(team, func(coarse, fine []float64, lines int) {
			for at := 0; at < (r.nodes-1)*r.inner; at += r.inner {
				for i := range lines {
					left, right := coarse[at+i], coarse[at+r.inner+i]
					fine[2*at+i], fine[2*at+r.inner+i] = 0.75*left+0.25*right, 0.25*left+0.75*right
				}
			}
		})
	}
}

// restrict is the transpose of subdivide.
func (l ladder) restrict(team *parallel.Team) {
	for _, r := range slices.Backward(l.rungs) {
		r.eachRun(team, func(coarse, fine []float64, lines int) {
			clear(coarse[:lines])
			for at := 0; at < (r.nodes-1)*r.inner; at += r.inner {
				for i := range lines {
					even, odd := fine[2*at+i], fine[2*at+r.inner+i]
					coarse[at+i] += 0.75*even + 0.25*odd
					coarse[at+r.inner+i] = 0.25*even + 0.75*odd
				}
			}
		})
	}
}
