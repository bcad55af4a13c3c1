package kernel

// Interleave sets row position[v] of a matrix stored by rows of width entries,
// a multiple of 4, to scale[v] times row v of src. It repeats the last column
// of src as often as needed. The positions are trusted.
func Interleave(rows []float64, width int, position []int32, scale []float64, src Block) {
	for first := 0; first < width; first += 4 {
		byQuads(best.interleave, interleaveGo, rows[first:], width, position, scale, src, first)
	}
}

// Deinterleave sets row v of dst to scale[v] times row position[v] of a matrix
// laid out as Interleave leaves it.
func Deinterleave(dst Block, rows []float64, width int, position []int32, scale []float64) {
	for first := 0; first < dst.Cols; first += 4 {
		byQuads(best.deinterleave, deinterleaveGo, rows[first:], width, position, scale, dst, first)
	}
}

type quadKernel func(rows []float64, width int, position []int32, scale, c0, c1, c2, c3 []float64)

// byQuads runs bulk on four columns of b, and rest on the rows that do not fill a tile.
func byQuads(bulk, rest quadKernel, rows []float64, width int, position []int32, scale []float64, b Block, first int) {
	column := func(j int) []float64 { return b.Col(min(first+j, b.Cols-1)) }
	c0, c1, c2, c3, n := column(0), column(1), column(2), column(3), b.Rows&^3
	bulk(rows, width, position[:n], scale[:n], c0, c1, c2, c3)
	rest(rows, width, position[n:b.Rows], scale[n:], c0[n:], c1[n:], c2[n:], c3[n:])
}

func interleaveGo(rows []float64, width int, position []int32, scale, c0, c1, c2, c3 []float64) {
	for v, at := range position {
		row, s := (*[4]float64)(rows[int(at)*width:]), scale[v]
		row[0], row[1], row[2], row[3] = s*c0[v], s*c1[v], s*c2[v], s*c3[v]
	}
}

func deinterleaveGo(rows []float64, width int, position []int32, scale, c0, c1, c2, c3 []float64) {
	for v, at := range position {
		row, s := (*[4]float64)(rows[int(at)*width:]), scale[v]
		c0[v], c1[v], c2[v], c3[v] = s*row[0], s*row[1], s*row[2], s*row[3]
	}
}
