package oos

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/pages"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
	"github.com/latentgraph/latentgraph/spectral"
)

// maxHops bounds the passes over the vertices that are still to be placed.
const maxHops = 8

// A wave holds the positions X, or the positions Y, as they spread from the
// fitted vertices over a graph.
type wave struct {
	arcs    *sparse.Matrix // row v holds the arcs that place v
	frame   frame
	coords  *mat.Dense
	degrees []float64 // the weight of the arcs that placed each vertex
	front   []int32   // the vertices placed last
	pending []int32
}

// spread fills in X, Y and Hops. A vertex's row of X comes from the rows of Y
// that its out-arcs lead to, and the other way about.
func (r *Extended) spread(team *parallel.Team, out, in *sparse.Matrix, meter *parallel.Meter) error {
	r.Hops = slices.Repeat([]int{-1}, out.Len())
	for _, v := range r.Fitted {
		r.Hops[v] = 0
	}
	x, err := r.newWave(out, r.Fit.X, r.Fit.OutDegree)
	if err != nil {
		return err
	}
	waves := []*wave{x}
	if r.X = x.coords; r.Fit.Y != nil {
		y, err := r.newWave(in, r.Fit.Y, r.Fit.InDegree)
		if err != nil {
			return err
		}
		waves, r.Y = append(waves, y), y.coords
	}
	loop := newSelfLoop(r.Fit)
	for hop := 1; hop <= maxHops; hop++ {
		fronts := make([][]int32, len(waves))
		for k, w := range waves {
			if fronts[k], err = w.advance(team, waves[len(waves)-1-k], r.Fit, loop); err != nil {
				return err
			}
		}
		for k, w := range waves {
			w.front = fronts[k]
			for _, v := range w.front {
				if r.Hops[v] < 0 {
					r.Hops[v] = hop
				}
			}
		}
		loop = nil // its weight is a share of the fitted graph
		meter.Add(1)
	}
	return nil
}

func (r *Extended) newWave(arcs *sparse.Matrix, fitted *mat.Dense, degrees []float64) (*wave, error) {
	f, err := newFrame(r.Fit, fitted)
	if err != nil {
		return nil, err
	}
	n, dim := arcs.Len(), fitted.RawMatrix().Cols
	w := &wave{arcs: arcs, frame: f, coords: mat.NewDense(n, dim, pages.Make[float64](n*dim)), degrees: make([]float64, n)}
	for i, v := range r.Fitted {
		w.front = append(w.front, int32(v))
		w.coords.SetRow(v, fitted.RawRowView(i))
		if degrees != nil {
			w.degrees[v] = degrees[i]
		}
	}
	for v, hops := range r.Hops {
		if hops < 0 {
			w.pending = append(w.pending, int32(v))
		}
	}
	return w, nil
}

// advance places the pending vertices that have arcs to the front of the far
// wave, and returns them. They have none to the vertices behind that front.
func (w *wave) advance(team *parallel.Team, far *wave, e *spectral.Embedding, loop *selfLoop) (placed []int32, err error) {
	if len(w.pending) == 0 || len(far.front) == 0 {
		return nil, nil
	}
	l, err := far.extension(team, e, loop)
	if err != nil {
		return nil, err
	}
	position := sparse.Positions(w.arcs.Len(), far.front)
	err = team.Try(len(w.pending), l.grain(len(w.arcs.Col)/w.arcs.Len()), func(_, lo, hi int) error {
		var edges edgeList
		for _, v := range w.pending[lo:hi] {
			if w.degrees[v] = edges.collect(w.arcs, int(v), position); w.degrees[v] > 0 {
				if err := l.Embed(w.coords.RawRowView(int(v)), edges.neighbors, edges.weights); err != nil {
					return err
				}
			}
		}
		return nil
	})
	w.pending = slices.DeleteFunc(w.pending, func(v int32) bool {
		if w.degrees[v] > 0 {
			placed = append(placed, v)
		}
		return w.degrees[v] > 0
	})
	return placed, err
}

// extension returns the extension for arcs to the front of w.
func (w *wave) extension(team *parallel.Team, e *spectral.Embedding, loop *selfLoop) (*Linear, error) {
	x, degrees := mat.NewDense(len(w.front), w.coords.RawMatrix().Cols, nil), make([]float64, len(w.front))
	for i, v := range w.front {
		x.SetRow(i, w.coords.RawRowView(int(v)))
		degrees[i] = w.degrees[v]
	}
	return newLinear(team, e, w.frame, x, degrees, loop)
}

type edgeList struct {
	neighbors []int
	weights   []float64 // nil if the graph is unweighted
}

// collect keeps the arcs of v whose heads have a position, and returns their weight.
func (e *edgeList) collect(arcs *sparse.Matrix, v int, position []int32) (degree float64) {
	row := arcs.Row(v)
	kept, count := slices.Grow(e.neighbors[:0], len(row))[:len(row)], 0
	for _, u := range row {
		i := int(position[u])
		kept[count] = i
		if i >= 0 { // compiles without a branch, which would be a coin toss
			count++
		}
	}
	e.neighbors, e.weights = kept[:count], e.weights[:0]
	if arcs.Weight == nil {
		return float64(count)
	}
	for k, weight := range arcs.RowWeights(v) {
		if position[row[k]] >= 0 {
			e.weights, degree = append(e.weights, weight), degree+weight
		}
	}
	return degree
}
