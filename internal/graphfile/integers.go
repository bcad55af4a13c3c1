package graphfile

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/latentgraph/latentgraph/internal/parallel"
)

// smallInteger returns the value of a label of at most eight digits that is
// written the one usual way: 007 is not 7.
func smallInteger[T string | []byte](label T) (value int32, ok bool) {
	if len(label) == 0 || len(label) > 8 || label[0] == '0' && len(label) > 1 {
		return 0, false
	}
	for i := range len(label) {
		if !isDigit(label[i]) {
			return 0, false
		}
		value = 10*value + int32(label[i]-'0')
	}
	return value, true
}

// eachEnds calls visit on the sources and the targets of every part, in parallel.
func eachEnds(team *parallel.Team, parts []part, visit func(ends []int32)) {
	team.For(len(parts), 1, func(_, i, _ int) {
		visit(parts[i].From)
		visit(parts[i].To)
	})
}

// compact replaces the ends of the arcs, which are at most largest, by their
// ranks, and returns the value that each rank stands for.
func compact(team *parallel.Team, parts []part, largest int32) []int32 {
	seen := make([]atomic.Uint64, largest/64+1)
	eachEnds(team, parts, func(ends []int32) {
		for _, v := range ends {
			if word, bit := &seen[v>>6], uint64(1)<<(v&63); word.Load()&bit == 0 {
				word.Or(bit)
			}
		}
	})
	before, count := make([]int32, len(seen)), 0
	for i := range seen {
		before[i] = int32(count)
		count += bits.OnesCount64(seen[i].Load())
	}
	values := make([]int32, 0, count)
	for i := range seen {
		for word := seen[i].Load(); word != 0; word &= word - 1 {
			values = append(values, int32(64*i+bits.TrailingZeros64(word)))
		}
	}
	if count <= int(largest) {
		eachEnds(team, parts, func(ends []int32) {
			for i, v := range ends {
				ends[i] = before[v>>6] + int32(bits.OnesCount64(seen[v>>6].Load()&(1<<(v&63)-1)))
			}
		})
	}
	return values
}

// spell returns the labels of n vertices that stand for integers.
func spell(team *parallel.Team, n int, value func(v int) int) []string {
	const grain = 4096
	labels := make([]string, n)
	team.For(n, grain, func(_, lo, hi int) {
		var ends [grain + 1]uint16
		digits := make([]byte, 0, 10*(hi-lo))
		for v := lo; v < hi; v++ {
			digits = strconv.AppendInt(digits, int64(value(v)), 10)
			ends[v-lo+1] = uint16(len(digits))
		}
		text := string(digits)
		for v := lo; v < hi; v++ {
			labels[v] = text[ends[v-lo]:ends[v-lo+1]]
		}
	})
	return labels
}

// sortIfIntegers renumbers the vertices in ascending order if every label is
// an integer, so that large or scattered integers follow the same rule as
// small ones.
func sortIfIntegers(team *parallel.Team, parts []part, labels []string) []string {
	type vertex struct {
		value uint64
		was   int32
	}
	var order []vertex
	for v, label := range labels {
		value, err := strconv.ParseUint(label, 10, 64)
		if err != nil || label[0] == '0' && len(label) > 1 {
			return labels
		}
		order = append(order, vertex{value, int32(v)})
	}
	slices.SortFunc(order, func(a, b vertex) int { return cmp.Compare(a.value, b.value) })
	sorted, position := make([]string, len(labels)), make([]int32, len(labels))
	for v, o := range order {
		sorted[v], position[o.was] = labels[o.was], int32(v)
	}
	eachEnds(team, parts, func(ends []int32) {
		for i, v := range ends {
			ends[i] = position[v]
		}
	})
	return sorted
}
