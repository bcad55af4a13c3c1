package sparse

import (
	"slices"

	"github.com/latentgraph/latentgraph/internal/kernel"
)

// A RowSorter is the scratch space for sorting rows, one at a time.
type RowSorter struct {
	keys    []uint64
	weights []float64
	ranker  kernel.Ranker
	short   [kernel.MaxRanked]float64
}

// Sort orders a row by head, stably, and its weights, if any, with it. It
// returns true only if no head repeats, and then not always.
func (s *RowSorter) Sort(row []int32, weights []float64) (distinct bool) {
	switch {
	case ascends(row):
	case kernel.WorthRanking(len(row)):
		return s.sortShort(row, weights)
	case weights == nil:
		slices.Sort(row)
	default:
		s.sortLong(row, weights)
	}
	return false
}

// ascends looks at the first few pairs together, so that on a row in random
// order its branch is as predictable as on a sorted one.
func ascends(row []int32) bool {
	if len(row) > 4 && (row[1]-row[0])|(row[2]-row[1])|(row[3]-row[2])|(row[4]-row[3]) < 0 {
		return false
	}
	return slices.IsSorted(row)
}

func (s *RowSorter) sortShort(row []int32, weights []float64) (distinct bool) {
	heads := s.ranker.Keys[:copy(s.ranker.Keys[:], row)]
	ranks := s.ranker.Rank(len(heads))[:len(heads)]
	sum := 0
	for i, u := range heads {
		row[ranks[i]] = u
		sum += int(ranks[i])
	}
	if distinct = sum == len(row)*(len(row)-1)/2; !distinct {
		var seen [kernel.MaxRanked]int32
		for i, rank := range ranks {
			ranks[i] += seen[rank]
			seen[rank]++
			row[ranks[i]] = heads[i]
		}
	}
	if weights != nil {
		for i, w := range s.short[:copy(s.short[:], weights)] {
			weights[ranks[i]] = w
		}
	}
	return distinct
}

func (s *RowSorter) sortLong(row []int32, weights []float64) {
	const positionBits = 33
	s.keys, s.weights = s.keys[:0], append(s.weights[:0], weights...)
	for i, u := range row {
		s.keys = append(s.keys, uint64(u)<<positionBits|uint64(i))
	}
	slices.Sort(s.keys)
	for i, key := range s.keys {
		row[i], weights[i] = int32(key>>positionBits), s.weights[key&(1<<positionBits-1)]
	}
}
