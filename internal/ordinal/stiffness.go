package ordinal

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A stiffness is the Gauss-Newton matrix of the loss for moves along the
// splines of one small grid, factorised. It sees what no diagonal can: that a
// warp which keeps angles costs almost nothing.
type stiffness struct {
	size, dim int       // the unknowns are each node's moves in turn
	first     []int     // each row's first column that is not zero
	factor    []float64 // Cholesky's, lower, packed by rows
	sound     bool
}

const (
	perCell = 24 // the most vertices of a cell that are sampled
	// restraint shortens the steps of the coarsest grid, which the finer ones repeat in part.
	restraint = 2
	// anchor holds the nodes that reach hardly any vertex.
	anchor = 0.003
)

func newStiffness(c *contest, g grid, x []float64, damping float64) *stiffness {
	const batch = 128
	nodes, taps := g.nodes(), g.taps()
	s := &stiffness{size: nodes * c.dim, dim: c.dim, first: make([]int, nodes*c.dim)}
	s.factor = make([]float64, s.size*(s.size+1)/2)
	workers := make([]ballStiffness, c.team.Size())
	for w := range workers {
		workers[w] = ballStiffness{contest: c, grid: g, x: x, taps: taps, slot: make([]int, nodes), weights: make([]float64, len(taps))}
	}
	shares := make([]share, batch)
	for balls := range slices.Chunk(sampleCells(c, g, x), batch) {
		c.team.For(len(balls), 4, func(worker, lo, hi int) {
			for i := lo; i < hi; i++ {
				workers[worker].measure(&shares[i], balls[i].vertex, balls[i].weight)
			}
		})
		for _, share := range shares[:len(balls)] {
			s.add(share)
		}
	}
	for i := range s.size {
		s.row(i)[i] += damping*s.row(i)[i] + anchor/(g.width*g.width)
	}
	s.sound = s.factorize()
	return s
}

// A sample is a vertex that stands for some of its cell.
type sample struct {
	vertex int
	weight float64
}

func sampleCells(c *contest, g grid, x []float64) (samples []sample) {
	cellOf, taps := make([]int32, c.n), len(g.taps())
	c.team.For(c.n, vectorGrain, func(_, lo, hi int) {
		weights := make([]float64, taps)
		for v := lo; v < hi; v++ {
			if cellOf[v] = int32(g.nodes()); c.spans[v].end > 0 {
				cellOf[v] = int32(g.locate(weights, x, v))
			}
		}
	})
	cells, _ := sparse.Group(cellOf, g.nodes()+1) // the last holds those without a ball
	for _, members := range cells[:g.nodes()] {
		count := min(len(members), perCell)
		for i := range count {
			samples = append(samples, sample{int(members[i*len(members)/count]), float64(len(members)) / float64(count)})
		}
	}
	return samples
}

// A share is what one ball adds to the matrix: terms[k] at places[k] of the factor.
type share struct {
	places []int32
	terms  []float64
}

func (s *stiffness) add(share share) {
	for k, place := range share.places {
		s.factor[place] += share.terms[k]
	}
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

func (b *ballStiffness) measure(s *share, v int, weight float64) {
	s.places, s.terms = s.places[:0], s.terms[:0]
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
			index = append(index, node*dim+a)
		}
	}
	weight *= restraint * 2 * b.inverse[v] * b.inverse[v]
	count := len(index) * (len(index) + 1) / 2
	s.places, s.terms = slices.Grow(s.places, count), slices.Grow(s.terms, count)
	for i, row := range index {
		for j, column := range index {
			if column <= row {
				s.places = append(s.places, int32(row*(row+1)/2+column))
				s.terms = append(s.terms, weight*kernel.Dot(b.rows[i*pairs:][:pairs], b.rows[j*pairs:]))
			}
		}
	}
}

// factorize applies Cholesky's method within the envelope of the matrix, which
// is a narrow band but for a few long arcs. It reports whether rounding allowed it.
func (s *stiffness) factorize() bool {
	for i := range s.size {
		row := s.row(i)
		s.first[i] = slices.IndexFunc(row, func(x float64) bool { return x != 0 })
		for j := s.first[i]; j < i; j++ {
			from := max(s.first[i], s.first[j])
			row[j] = (row[j] - kernel.Dot(row[from:j], s.row(j)[from:])) / s.row(j)[j]
		}
		if row[i] = math.Sqrt(row[i] - kernel.Dot(row[s.first[i]:i], row[s.first[i]:])); !(row[i] > 0) {
			return false
		}
	}
	return true
}

func (s *stiffness) row(i int) []float64 { return s.factor[i*(i+1)/2:][:i+1] }

// solve turns forces, by axes, into moves. Without a factor, as when points
// coincide, the grid stays still and leaves the work to finer ones.
func (s *stiffness) solve(forces []float64) {
	if !s.sound {
		clear(forces)
		return
	}
	b, nodes := make([]float64, s.size), s.size/s.dim
	for i := range b {
		b[i] = (forces[i%s.dim*nodes+i/s.dim] - kernel.Dot(b[s.first[i]:i], s.row(i)[s.first[i]:])) / s.row(i)[i]
	}
	for i := s.size - 1; i >= 0; i-- {
		move := b[i] / s.row(i)[i]
		kernel.Axpy(b[s.first[i]:i], -move, s.row(i)[s.first[i]:])
		forces[i%s.dim*nodes+i/s.dim] = move
	}
}
