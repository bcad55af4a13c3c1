package eigen

import (
	"math"
	"slices"

	"github.com/latentgraph/latentgraph/internal/dense"
	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// A band is the lower half of a banded matrix, or its Cholesky factor. Each row
// holds the width entries before the diagonal, then the diagonal.
type band struct {
	width int
	data  []float64
}

func (b band) row(i int) []float64 { return b.data[i*(b.width+1):][:b.width+1] }

func (b band) len() int { return len(b.data) / (b.width + 1) }

// probe reads the operator's entries from its products. Columns more than two
// widths apart share no row, so one product serves them all.
func (p *problem) probe(position []int32, width int) band {
	const batch = 4
	n, period := len(position), 2*width+1
	b := band{width, make([]float64, n*(width+1))}
	combs, products, phase := dense.New(n, batch), dense.New(n, batch), make([]int16, n)
	for v, i := range position {
		phase[v] = int16(int(i) % period)
	}
	for first := 0; first < period && p.team.Err() == nil; first += batch {
		dense.Clear(combs)
		for v := range phase {
			if j := int(phase[v]) - first; j >= 0 && j < batch {
				combs.Col(j)[v] = 1
			}
		}
		p.op.Multiply(products, combs)
		p.team.For(n, 1<<13, func(_, lo, hi int) {
			for j := range min(batch, period-first) {
				for v := lo; v < hi; v++ {
					back := int(phase[v]) - first - j
					if back < 0 {
						back += period
					}
					if i := int(position[v]); back <= min(width, i) {
						b.row(i)[width-back] = products.Col(j)[v]
					}
				}
			}
		})
	}
	return b
}

// cholesky returns the factor of shift·I + sign·b, with its diagonal inverted,
// or no data if that matrix is not positive definite or the team is cancelled.
func (b band) cholesky(team *parallel.Team, shift, sign float64) band {
	w := b.width
	l := band{w, slices.Clone(b.data)}
	for i := range l.len() {
		row := l.row(i)
		for k := max(w-i, 0); k < w; k++ {
			above := l.row(i - w + k)
			row[k] = (sign*row[k] - kernel.Dot(row[:k], above[w-k:])) * above[w]
		}
		pivot := shift + sign*row[w] - kernel.Dot(row[:w], row)
		if !(pivot > 0) || i%4096 == 0 && team.Err() != nil {
			return band{}
		}
		row[w] = 1 / math.Sqrt(pivot)
	}
	return l
}

// solve divides a vector by the matrix of which b is the factor. The vector
// follows width zeros in x.
func (b band) solve(x []float64) {
	w := b.width
	for i := range b.len() {
		row := b.row(i)
		x[i+w] = (x[i+w] - kernel.Dot(row[:w], x[i:])) * row[w]
	}
	for i := b.len() - 1; i >= 0; i-- {
		row := b.row(i)
		x[i+w] *= row[w]
		kernel.Axpy(x[i:i+w], -x[i+w], row)
	}
}
