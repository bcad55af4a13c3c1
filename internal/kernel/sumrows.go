package kernel

import "math"

// MaxLists is the most lists that one call of SumRows takes.
const MaxLists = 64

// The entries of the rule that scales a sum.
const ruleGain, ruleOffset, ruleLimit, ruleOne = 0, 1, 2, 3

// A Table is a matrix whose rows are to be summed.
type Table struct {
	data         []float64
	count, width int
	rule         [4]float64
}

// NewTable returns a table on data, whose rows have the given width. A sum is
// divided by √(gain·degree + offset), where the degree is its total weight, and
// is in doubt if the degree is above limit.
func NewTable(data []float64, width int, gain, offset, limit float64) Table {
	// The floor makes an empty sum 0 rather than 0/0.
	const floor = 0x1p-1022
	return Table{data, len(data) / width, width, [...]float64{gain, max(offset, floor), limit, 1}}
}

// Stamps is the scratch space with which SumRows notices repeats: each row of a
// list puts the list's stamp in a slot that its low 16 bits choose. The zero
// value is ready.
type Stamps struct {
	slots []uint8
	used  int
}

// take returns the first of some stamps that no slot holds.
func (s *Stamps) take(stamps, rows int) int {
	if size := min(rows, 1<<16); len(s.slots) < size {
		s.slots = make([]uint8, size)
	}
	if s.used+stamps > math.MaxUint8 {
		clear(s.slots)
		s.used = 0
	}
	s.used += stamps
	return s.used - stamps + 1
}

// SumRows sets row v of dst to the scaled sum of the rows in lists[v], weighted
// by weights[v] unless weights is empty. It checks its lists as it goes, and
// sets doubts[v] to 0 if all is well and to 1 if not.
//
// A sum in doubt is still right if the cause is an unweighted list that may hold
// a repeat, or a weight with its sign bit set. It is not written if a row is out
// of range, the weights differ in length, or the degree is NaN or above the limit.
func (t *Table) SumRows(dst []float64, doubts []uint8, lists [][]int, weights [][]float64, stamps *Stamps) {
	t.sumRows(best, dst, doubts, lists, weights, stamps)
}

func (t *Table) sumRows(set isa, dst []float64, doubts []uint8, lists [][]int, weights [][]float64, stamps *Stamps) {
	if len(lists) == 0 {
		return
	}
	var spare [MaxLists]uint8
	dst, doubts, _ = dst[:len(lists)*t.width], doubts[:len(lists)], spare[:len(lists)]
	if len(weights) > 0 {
		weights = weights[:len(lists)]
	}
	stamp, strip := stamps.take(len(lists), t.count), 32 // four vectors
	if set == avx2 {
		strip = 16
	}
	for first := 0; first < t.width; first += strip {
		set.sumRows(dst[first:], t.data[first:], min(strip, t.width-first), t.width, t.count, lists, weights, &t.rule, stamps.slots, stamp, doubts)
		doubts = spare[:] // later strips meet the stamps of the first
	}
}

func sumRowsGo(dst, table []float64, width, stride, count int, lists [][]int, weights [][]float64, rule *[4]float64, stamps []uint8, stamp int, doubts []uint8) {
lists:
	for v, rows := range lists {
		doubts[v] = 1
		if len(weights) > 0 && len(weights[v]) != len(rows) {
			continue
		}
		var strip [32]float64
		sum, degree, weight, doubt := strip[:width], 0.0, 1.0, false
		for k, row := range rows {
			if uint(row) >= uint(count) {
				continue lists
			}
			if len(weights) > 0 {
				weight = weights[v][k]
				doubt = doubt || math.Signbit(weight)
			} else {
				slot := &stamps[uint16(row)]
				doubt, *slot = doubt || *slot == uint8(stamp+v), uint8(stamp+v)
			}
			degree += weight
			axpyGo(sum, weight, table[row*stride:])
		}
		if !(degree <= rule[ruleLimit]) {
			continue
		}
		scale := rule[ruleOne] / math.Sqrt(rule[ruleGain]*degree+rule[ruleOffset])
		for j, x := range sum {
			dst[v*stride+j] = scale * x
		}
		if !doubt {
			doubts[v] = 0
		}
	}
}
