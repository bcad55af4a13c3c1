package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/latentgraph/latentgraph/internal/testkit"
)

func TestSumRows(t *testing.T) {
	const count, gain, offset, limit = 6, 2, 0.5, 100
	type list struct {
		rows    []int
		weights []float64
		doubt   uint8
		skipped bool
	}
	unweighted := []list{
		{}, {rows: []int{0, 2, 5}}, {rows: []int{5, 0, 3}}, {rows: []int{1, 4, 1}, doubt: 1},
		{rows: []int{0, count}, doubt: 1, skipped: true}, {rows: []int{3, 1, -1}, doubt: 1, skipped: true}, {rows: []int{3}},
	}
	weighted := []list{
		{}, {[]int{5, 1, 5}, []float64{0.5, 0, 3}, 0, false}, {[]int{1, 2}, []float64{-1, 4}, 1, false},
		{[]int{1, 2}, nil, 1, true}, {[]int{math.MinInt}, []float64{1}, 1, true},
		{[]int{1}, []float64{limit + 1}, 1, true}, {[]int{1, 0}, []float64{math.NaN(), 1}, 1, true}, {[]int{5}, []float64{limit}, 0, false},
	}
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		stamps := Stamps{slots: guarded(t, make([]uint8, count))}
		for width := 1; width <= 140; width += 1 + width/70*9 {
			data := normals(t, rng, count*width)
			table := NewTable(data, width, gain, offset, limit)
			for hasWeights, batch := range [][]list{unweighted, weighted} {
				got, doubts := normals(t, rng, len(batch)*width), guarded(t, make([]uint8, len(batch)))
				want := slices.Clone(got)
				var lists [][]int
				var weights [][]float64
				for v, l := range batch {
					lists, weights = append(lists, l.rows), append(weights, l.weights)
					if !l.skipped {
						plainRowSum(want[v*width:][:width], data, l.rows, l.weights, gain, offset)
					}
				}
				table.sumRows(set, got, doubts, lists, weights[:hasWeights*len(weights)], &stamps)
				testkit.Near(t, "sums", got, want, 1e-13)
				for v, l := range batch {
					if doubts[v] != l.doubt {
						t.Fatalf("width %d, list %v: doubt %d", width, l, doubts[v])
					}
				}
			}
		}
	})
}

func TestSumRowsSharesStampsInALongTable(t *testing.T) {
	table := NewTable(slices.Repeat([]float64{1}, 1<<17), 1, 1, 0, math.MaxFloat64)
	eachISA(t, func(t *testing.T, set isa, _ *rand.Rand) {
		t.Helper()
		got, doubts := make([]float64, 3), make([]uint8, 3)
		stamps := Stamps{slots: guarded(t, make([]uint8, 1<<16))}
		table.sumRows(set, got, doubts, [][]int{{1<<17 - 1, 5, 1<<17 - 1, 6}, {1<<17 - 1}, {}}, nil, &stamps)
		testkit.Near(t, "sums", got, []float64{2, 1, 0}, 0)
		if !slices.Equal(doubts, []uint8{1, 0, 0}) {
			t.Errorf("doubts %v", doubts)
		}
	})
}

func plainRowSum(dst, table []float64, rows []int, weights []float64, gain, offset float64) {
	clear(dst)
	degree := 0.0
	for k, row := range rows {
		weight := 1.0
		if weights != nil {
			weight = weights[k]
		}
		degree += weight
		for j := range dst {
			dst[j] += weight * table[row*len(dst)+j]
		}
	}
	for j := range dst {
		dst[j] /= math.Sqrt(gain*degree + offset)
	}
}
