package mds

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/latentgraph/latentgraph/internal/dense"
	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

const (
	width = kernel.SquaresWidth
	// A product is cut into at most maxBands bands of about bandArea entries or more.
	maxBands = 32
	bandArea = 1 << 15
)

// A gram multiplies by B = −½ J D² J without forming it, reading each distance
// above the diagonal once. It measures distances in a unit near the greatest,
// so that nothing overflows.
type gram struct {
	dist    triangle
	team    *parallel.Team
	inverse float64 // of the unit; a power of two, so scaling is exact
	bounds  []int   // the bands of rows
	// Each band adds to all later rows, so it has its own sum. These and in
	// hold width vectors each.
	sums [][]float64
	in   []float64
}

func newGram(team *parallel.Team, dist triangle, greatest float64) *gram {
	n := dist.Rows
	bands := int(min(float64(n)*float64(n)/2/bandArea+1, maxBands))
	g := &gram{
		dist: dist, team: team, inverse: 1 / dense.Unit(greatest),
		bounds: make([]int, bands+1), sums: make([][]float64, bands), in: make([]float64, width*n),
	}
	for band := range bands {
		// The bands hold equal areas of the triangle.
		g.bounds[band] = int(float64(n)*(1-math.Sqrt(1-float64(band)/float64(bands)))) / width * width
		g.sums[band] = make([]float64, width*n)
	}
	g.bounds[bands] = n
	return g
}

// Len returns the number of points.
func (g *gram) Len() int { return g.dist.Rows }

// Multiply sets dst to B·src.
func (g *gram) Multiply(dst, src dense.Block) {
	n := g.Len()
	for first := 0; first < src.Cols; first += width {
		count := min(width, src.Cols-first)
		for c := range count {
			center(g.in[c*n:][:n], src.Col(first+c), g.inverse)
		}
		product := g.squares()
		for c := range count {
			center(dst.Col(first+c), product[c*n:][:n], -0.5*g.inverse)
		}
	}
}

// squares returns D² times the vectors of g.in.
func (g *gram) squares() []float64 {
	g.team.For(len(g.sums), 1, func(_, band, _ int) {
		clear(g.sums[band])
		if g.team.Err() == nil {
			kernel.Squares(g.sums[band], g.in, g.dist.Data, g.dist.Stride, g.bounds[band], g.bounds[band+1])
		}
	})
	total := g.sums[0]
	g.team.For(len(total), 2048, func(_, lo, hi int) {
		for _, sum := range g.sums[1:] {
			kernel.Axpy(total[lo:hi], 1, sum[lo:hi])
		}
	})
	return total
}

// moments returns the mean of each row of D², in the caller's unit, and the
// sum of B's squared entries, which is also that of its squared eigenvalues.
func (g *gram) moments() (means []float64, energy float64) {
	n, size := g.Len(), float64(g.Len())
	for i := range n {
		g.in[i] = 1 / size
	}
	means = append(means, g.squares()[:n]...)
	var sum, squares float64
	for _, mean := range means {
		mean *= g.inverse * g.inverse
		sum, squares = sum+mean, squares+mean*mean
	}
	fourth := g.team.Sum(n, 1+bandArea/n, func(lo, hi int) (total float64) {
		for i := lo; i < hi && g.team.Err() == nil; i++ {
			total += fourthPowers(g.dist.Data[i*g.dist.Stride:][i+1:n], g.inverse)
		}
		return total
	})
	return means, (2*fourth - 2*size*squares + sum*sum) / 4
}

// fourthPowers returns the sum of (scale·x)⁴.
func fourthPowers(row []float64, scale float64) float64 {
	power := func(x float64) float64 { x *= scale; x *= x; return x * x }
	var even, odd float64
	for ; len(row) >= 2; row = row[2:] {
		even, odd = even+power(row[0]), odd+power(row[1])
	}
	if len(row) == 1 {
		even += power(row[0])
	}
	return even + odd
}

// center sets dst to scale times src less its mean.
func center(dst, src []float64, scale float64) {
	var sum float64
	for _, x := range src {
		sum += x
	}
	copy(dst, src)
	floats.AddConst(-sum/float64(len(src)), dst)
	floats.Scale(scale, dst)
}
