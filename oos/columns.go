package oos

import (
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/kernel"
)

// blockRows is how many rows a pass over columns takes at a time, so that what
// it reads twice is still in the cache.
const blockRows = 1024

// columns is a tall matrix stored by columns, which lets vector instructions
// run down it however narrow it is. Zeros pad it to the sizes that the kernels need.
type columns struct {
	data                []float64
	rows, width, stride int // rows includes the padding
}

func newColumns(rows, width int) columns {
	c := columns{rows: roundUp(rows, kernel.Padding), width: width}
	// An odd number of cache lines keeps the columns in different cache sets.
	c.stride = c.rows | kernel.Padding
	c.data = make([]float64, c.stride*roundUp(width, kernel.TileSide))
	return c
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

func (c *columns) column(j int) []float64 { return c.data[j*c.stride:][:c.rows] }

func (c *columns) row(dst []float64, i int) {
	for j := range dst {
		dst[j] = c.data[j*c.stride+i]
	}
}

func (c *columns) setRow(i int, row []float64) {
	for j, x := range row {
		c.data[j*c.stride+i] = x
	}
}

// times sets dst to the product of the matrix and z.
func (c *columns) times(dst, z []float64) {
	for lo := 0; lo < c.rows; lo += blockRows {
		block := dst[lo:min(lo+blockRows, c.rows)]
		clear(block)
		for j, factor := range z {
			kernel.Axpy(block, factor, c.column(j)[lo:])
		}
	}
}

// addRows adds Σ weights[k]·xₖ to dst, where xₖ is row first+k.
func (c *columns) addRows(dst []float64, first int, weights []float64) {
	for j := range dst {
		dst[j] += kernel.Dot(weights, c.column(j)[first:])
	}
}

// addSquares adds Σ weights[k]·xₖxₖᵀ to the upper triangle of the square matrix
// dst, where xₖ is row first+k.
func (c *columns) addSquares(dst []float64, first int, weights []float64) {
	const side = kernel.TileSide
	var tile [side * side]float64
	for top := 0; top < c.width; top += side {
		for left := top; left < c.width; left += side {
			kernel.WeightedTile(&tile, c.data[top*c.stride+first:], c.data[left*c.stride+first:], c.stride, weights)
			for j := top; j < min(top+side, c.width); j++ {
				for k := max(left, j); k < min(left+side, c.width); k++ {
					dst[j*c.width+k] += tile[(j-top)*side+k-left]
				}
			}
		}
	}
}

// sumSquares returns Σ cᵢ·xᵢxᵢᵀ over count terms, where term stores xᵢ and returns cᵢ.
func sumSquares(count, width int, term func(i int, x []float64) float64) *mat.SymDense {
	block := newColumns(min(count, blockRows), width)
	sum, x, weights := make([]float64, width*width), make([]float64, width), make([]float64, block.rows)
	for lo := 0; lo < count; lo += blockRows {
		clear(weights)
		for k := range min(blockRows, count-lo) {
			weights[k] = term(lo+k, x)
			block.setRow(k, x)
		}
		block.addSquares(sum, 0, weights)
	}
	return mat.NewSymDense(width, sum)
}
