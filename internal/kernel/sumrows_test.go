package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/latentgraph/latentgraph/internal/testkit"
)

func TestSumRows(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		const count = 6
		lists := []struct {
			rows []int
			want Listing
		}{
			{nil, Ascending}, {[]int{0, 2, 5}, Ascending}, {[]int{5, 0, 3}, Unordered}, {[]int{1, 1, 4}, Unordered},
			{[]int{0, count}, OutOfRange}, {[]int{3, 1, -1}, OutOfRange}, {[]int{math.MinInt}, OutOfRange},
		}
		for width := 1; width <= stripWidth; width++ {
			stride := width + width%3
			table := normals(t, rng, (count-1)*stride+width)
			for _, list := range lists {
				for _, weights := range [][]float64{nil, normals(t, rng, len(list.rows))} {
					got := normals(t, rng, width)
					want := slices.Clone(got)
					if list.want != OutOfRange {
						want = plainRowSum(table, width, stride, list.rows, weights, 0.3)
					}
					if saw := set.sumRows(got, table, stride, count, guarded(t, list.rows), weights, 0.3); Listing(saw) != list.want {
						t.Fatalf("rows %v: listing %d, want %d", list.rows, saw, list.want)
					}
					testkit.Near(t, "sum", got, want, 1e-14)
				}
			}
		}
	})
}

func TestSumRowsWiderThanAStrip(t *testing.T) {
	rng, rows := rand.New(rand.NewPCG(1, 2)), []int{0, 3, 4}
	for _, width := range []int{33, 64, 71} {
		table, got := normals(t, rng, 5*width), normals(t, rng, width)
		SumRows(got, table, 5, rows, nil, 2)
		testkit.Near(t, "sum", got, plainRowSum(table, width, width, rows, nil, 2), 1e-14)
	}
}

func plainRowSum(table []float64, width, stride int, rows []int, weights []float64, scale float64) []float64 {
	sum := make([]float64, width)
	for k, row := range rows {
		weight := scale
		if weights != nil {
			weight *= weights[k]
		}
		for j := range sum {
			sum[j] += weight * table[row*stride+j]
		}
	}
	return sum
}
