package ordinal

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/latentgraph/latentgraph/internal/kernel"
)

// A stiffness is the Gauss-Newton matrix of the loss for moves along the
// splines of one small grid, factorised. It sees what no diagonal can: that a
// warp which keeps angles costs almost nothing.
type stiffness struct {
	size   int
	factor []float64 // Cholesky's, upper, by rows
	sound  bool
}

const (
	perCell = 48 // the most vertices of a cell that are sampled
	// restraint shortens the steps of the coarsest grid, which the finer ones repeat in part.
	restraint = 2
	// anchor holds the nodes that reach hardly any vertex.
	anchor = 0.003
)

func newStiffness(c *contest, g grid, x []float64, damping float64) *stiffness {
	nodes, taps := g.nodes(), g.taps()
	s := &stiffness{size: nodes * c.dim}
	s.factor = make([]float64, s.size*s.size)
	b := ballStiffness{contest: c, grid: g, x: x, taps: taps, slot: make([]int, nodes), weights: make([]float64, len(taps))}
	cells := make([][]int32, nodes)
	for v := range c.n {
		if c.spans[v].end > 0 {
			cell := g.locate(b.weights, x, v)
			cells[cell] = append(cells[cell], int32(v))
		}
	}
	for _, members := range cells {
		count := min(len(members), perCell)
		for i := range count {
			b.addTo(s, int(members[i*len(members)/count]), float64(len(members))/float64(count))
		}
	}
	for i := range s.size {
		s.factor[i*s.size+i] += damping*s.factor[i*s.size+i] + anchor/(g.width*g.width)
	}
	_, s.sound = lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: s.size, Stride: s.size, Data: s.factor})
	return s
}

// A ballStiffness works out the share of one vertex's ball.
type ballStiffness struct {
	*contest
	grid
	x       []float64
	taps    []int
	slot    []int // 1 + each node's index in touched
	touched []int
	weights []float64
	rimList []int32
	dist    []float64
	rows    []float64
}

func (b *ballStiffness) addTo(s *stiffness, v int, weight float64) {
	b.rimList, b.dist = b.rim(b.rimList, b.dist, b.x, v)
	pairs, dim := len(b.rimList), b.dim
	if pairs == 0 {
		return
	}
	// rows holds, for each unknown that is touched, its effect on each distance.
	b.rows, b.touched = b.rows[:0], b.touched[:0]
	stretch := func(end, pair int, sign float64) {
		node := b.locate(b.weights, b.x, end)
		u := int(b.rimList[pair])
		for i, tap := range b.taps {
			if b.slot[node+tap] == 0 {
				b.touched = append(b.touched, node+tap)
				b.slot[node+tap] = len(b.touched)
				b.rows = append(b.rows, make([]float64, dim*pairs)...)
			}
			for a := range dim {
				along := (b.x[a*b.n+u] - b.x[a*b.n+v]) / b.dist[pair]
				b.rows[((b.slot[node+tap]-1)*dim+a)*pairs+pair] += sign * along * b.weights[i]
			}
		}
	}
	for pair, u := range b.rimList {
		stretch(int(u), pair, 1)
		stretch(v, pair, -1)
	}
	squares := kernel.Dot(b.dist, b.dist)
	index := make([]int, 0, len(b.touched)*dim)
	for _, node := range b.touched {
		b.slot[node] = 0
		for a := range dim {
			row := b.rows[len(index)*pairs:][:pairs]
			kernel.Axpy(row, -kernel.Dot(row, b.dist)/squares, b.dist) // the radius absorbs an even stretch
			index = append(index, a*len(b.slot)+node)
		}
	}
	weight *= restraint * 2 * b.inverse[v] * b.inverse[v]
	for i, row := range index {
		for j, column := range index {
			if column >= row {
				s.factor[row*s.size+column] += weight * kernel.Dot(b.rows[i*pairs:][:pairs], b.rows[j*pairs:])
			}
		}
	}
}

// solve turns forces into moves. Where rounding has spoilt the factor, as when
// points coincide, the grid stays still and leaves the work to finer ones.
func (s *stiffness) solve(forces []float64) {
	if !s.sound {
		clear(forces)
		return
	}
	factor := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: s.size, Stride: s.size, Data: s.factor}
	b := blas64.Vector{N: s.size, Inc: 1, Data: forces}
	blas64.Trsv(blas.Trans, factor, b)
	blas64.Trsv(blas.NoTrans, factor, b)
}
