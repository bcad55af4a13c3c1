package kernel

// A Listing is what SumRows saw of a list of rows.
type Listing int

// The listings. Only an Unordered list can hold a repeat.
const (
	Ascending Listing = iota
	Unordered
	OutOfRange
)

// stripWidth is the most columns that sumRows keeps in registers.
const stripWidth = 32

// SumRows sets dst to scale·Σ weights[k]·table[rows[k]], where table has count
// rows as long as dst, which must not be empty. Empty weights mean 1. If a row
// is OutOfRange, dst is left as it was.
func SumRows(dst, table []float64, count int, rows []int, weights []float64, scale float64) Listing {
	stride := len(dst)
	table = table[:count*stride]
	if len(weights) > 0 {
		weights = weights[:len(rows)]
	}
	for ; len(dst) > stripWidth; dst, table = dst[stripWidth:], table[min(stripWidth, len(table)):] {
		best.sumRows(dst[:stripWidth], table, stride, count, rows, weights, scale)
	}
	return Listing(best.sumRows(dst, table, stride, count, rows, weights, scale))
}

func sumRowsGo(dst, table []float64, stride, count int, rows []int, weights []float64, scale float64) int {
	var strip [stripWidth]float64
	sums, listing, previous, weight := strip[:len(dst)], Ascending, -1, 1.0
	for k, row := range rows {
		if uint(row) >= uint(count) {
			return int(OutOfRange)
		}
		if row <= previous {
			listing = Unordered
		}
		previous = row
		if len(weights) > 0 {
			weight = weights[k]
		}
		axpyGo(sums, weight, table[row*stride:])
	}
	for j, sum := range sums {
		dst[j] = scale * sum
	}
	return int(listing)
}
