package kernel

// SquaresWidth is the number of vectors that Squares multiplies at once, and
// the number of rows in the strips by which it reads the matrix.
const SquaresWidth = 4

// A squaresTile has an entry for each row of a strip and each vector.
type squaresTile = [SquaresWidth][SquaresWidth]float64

// Squares adds to y the product of x with a part of S, the symmetric n × n
// matrix with a zero diagonal whose entry i < j is the square of d[i·stride+j].
// The part is the entries with lo ≤ i < hi and their mirror images, so each is
// read once. x and y hold SquaresWidth vectors of length n, one after another.
func Squares(y, x, d []float64, stride, lo, hi int) { best.squareStrips(y, x, d, stride, lo, hi) }

func (set isa) squareStrips(y, x, d []float64, stride, lo, hi int) {
	const lanes = 8
	n := len(x) / SquaresWidth
	y = y[:len(x)]
	for top := lo; top < hi; top += SquaresWidth {
		rows, count := min(SquaresWidth, hi-top), 0
		if rows == SquaresWidth {
			count = (n - top - rows) / lanes * lanes
		}
		var own, sums squaresTile
		for r := range rows {
			for c := range SquaresWidth {
				own[r][c] = x[c*n+top+r]
			}
		}
		from := n - count
		if count > 0 {
			set.squares(&sums, &own, y[from:], x[from:], n, d[top*stride+from:(top+rows-1)*stride+n], stride, count)
		}
		for r := range rows {
			i := top + r
			squareRow(&sums[r], &own[r], y[i+1:], x[i+1:], n, d[i*stride+i+1:i*stride+from])
			for c, sum := range sums[r] {
				y[c*n+i] += sum
			}
		}
	}
}

func squaresGo(sums, own *squaresTile, y, x []float64, n int, d []float64, stride, count int) {
	for r := range sums {
		squareRow(&sums[r], &own[r], y, x, n, d[r*stride:][:count])
	}
}

// squareRow adds the squares of row times each x to sums, and times own to each y.
func squareRow(sums, own *[SquaresWidth]float64, y, x []float64, n int, row []float64) {
	size := len(row)
	x0, x1, x2, x3 := x[:size], x[n:][:size], x[2*n:][:size], x[3*n:][:size]
	y0, y1, y2, y3 := y[:size], y[n:][:size], y[2*n:][:size], y[3*n:][:size]
	s0, s1, s2, s3 := sums[0], sums[1], sums[2], sums[3]
	for j, entry := range row {
		square := entry * entry
		s0, s1, s2, s3 = s0+square*x0[j], s1+square*x1[j], s2+square*x2[j], s3+square*x3[j]
		y0[j] += square * own[0]
		y1[j] += square * own[1]
		y2[j] += square * own[2]
		y3[j] += square * own[3]
	}
	*sums = [SquaresWidth]float64{s0, s1, s2, s3}
}
