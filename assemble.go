package latentgraph

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/sparse"
)

// assemble joins the parts into the geometry of the whole graph.
func assemble(arcs *sparse.Matrix, parts []*part, o Options) geometry {
	g := geometry{
		dim: o.Dim, axes: o.Axes, arcs: arcs, fit: overallFit(parts),
		scale: make([]float64, arcs.Len()), layout: mat.NewDense(arcs.Len(), o.layoutAxes(), nil),
	}
	for c, shift := range shelve(parts, min(o.Axes, 2)) {
		p := parts[c]
		if p.refinedCoords {
			g.refined = append(g.refined, int32(c))
		}
		for i, v := range p.vertices {
			g.scale[v] = p.scale[i]
			g.layout.SetRow(int(v), p.coords.RawRowView(i))
			floats.Add(g.layout.RawRowView(int(v))[:len(shift)], shift)
		}
	}
	return g
}

// gap parts the boxes of two components, whose typical arc is at most 1 long.
const gap = 3

// shelve returns for each part a shift, along one axis or two, that sets the
// parts side by side: in rows, the largest first. That one stays where it is.
func shelve(parts []*part, axes int) [][]float64 {
	type box struct{ low, size [2]float64 }
	boxes, order := make([]box, len(parts)), make([]int, len(parts))
	var area, widest float64
	for c, p := range parts {
		b := &boxes[c]
		for a := range axes {
			column := mat.Col(nil, a, p.coords)
			b.low[a] = slices.Min(column)
			b.size[a] = 1.02*(slices.Max(column)-b.low[a]) + gap
		}
		order[c], area, widest = c, area+b.size[0]*b.size[1], max(widest, b.size[0])
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(parts[b].vertices) - len(parts[a].vertices) })
	width := math.Inf(1)
	if axes == 2 {
		width = max(widest, math.Sqrt(area))
	}
	shifts, origin := make([][]float64, len(parts)), boxes[order[0]].low
	var x, y, height float64
	for _, c := range order {
		b := boxes[c]
		if x+b.size[0] > width {
			x, y, height = 0, y+height, 0
		}
		shifts[c] = []float64{origin[0] - b.low[0] + x, origin[1] - b.low[1] + y}[:axes]
		x, height = x+b.size[0], max(height, b.size[1])
	}
	return shifts
}
