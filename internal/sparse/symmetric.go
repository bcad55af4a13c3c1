// This file looks up arcs, and tests a matrix for symmetry in one pass.

package sparse

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"github.com/latentgraph/latentgraph/internal/parallel"
)

// Find returns the position in Col of the arc v→u, if the canonical m has it.
func (m *Matrix) Find(v, u int) (arc int, ok bool) {
	arc = m.Start[v] + countBelow(m.Row(v), int32(u))
	return arc, arc < m.Start[v+1] && int(m.Col[arc]) == u
}

// IsSymmetric reports whether the canonical m equals its transpose, weights
// included. On most directed graphs it answers at once.
//
// Looking up every opposite arc would miss the cache each time. Instead, arcs
// that lead up add a hash and arcs that lead down subtract theirs. The keys are
// new on every call, so no input is taken for symmetric more often than 64-bit
// hashes collide.
func (m *Matrix) IsSymmetric(team *parallel.Team) bool {
	const trials = 64 // arcs whose opposites are looked up first, for a quick answer
	n := m.Len()
	for v := 0; v < n; v += n/trials + 1 {
		if last := m.Start[v+1] - 1; m.Degree(v) > 0 {
			if twin, ok := m.Find(int(m.Col[last]), v); !ok || m.WeightAt(twin) != m.WeightAt(last) {
				return false
			}
		}
	}
	keys := [4]uint64{rand.Uint64(), rand.Uint64(), rand.Uint64(), rand.Uint64()}
	var balance atomic.Uint64
	team.For(n, m.grain(), func(_, lo, hi int) { balance.Add(m.imbalance(lo, hi, &keys)) })
	return balance.Load() == 0
}

// imbalance returns the signed sum of the hashes of the arcs in the rows [lo, hi).
func (m *Matrix) imbalance(lo, hi int, keys *[4]uint64) (sum uint64) {
	for v := lo; v < hi; v++ {
		weights, tail := m.RowWeights(v), int32(v)
		for i, head := range m.Row(v) {
			ends, weight := uint64(min(tail, head))<<32|uint64(max(tail, head)), uint64(0)
			if weights != nil {
				weight = math.Float64bits(weights[i])
			}
			hash := fold(fold(ends^keys[0], weight^keys[1])^keys[2], keys[3])
			sum += hash * uint64(Bit(tail < head)-Bit(head < tail))
		}
	}
	return sum
}

// fold mixes two words by the halves of their product, as Go's own map hash does.
func fold(x, y uint64) uint64 {
	high, low := bits.Mul64(x, y)
	return high ^ low
}

// countBelow returns the number of heads below limit in an ascending row, by a binary search
// that does not branch on the comparisons.
func countBelow(row []int32, limit int32) int {
	if len(row) == 0 {
		return 0
	}
	first := 0
	for size := len(row); size > 1; size -= size / 2 {
		first += size / 2 & -Bit(row[first+size/2] < limit)
	}
	return first + Bit(row[first] < limit)
}

// Bit returns 1 for true and 0 for false. It compiles to a flag read, which
// keeps unpredictable branches out of loops.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// IsNearlySymmetric reports whether nearly every arc has an opposite, in a sample of the rows.
func (m *Matrix) IsNearlySymmetric() bool {
	const sampledRows, nearlyAll = 1024, 0.95
	var sampled, mutual int
	for v := 0; v < m.Len(); v += 1 + m.Len()/sampledRows {
		for _, u := range m.Row(v) {
			_, found := m.Find(int(u), v)
			sampled, mutual = sampled+1, mutual+Bit(found)
		}
	}
	return float64(mutual) >= nearlyAll*float64(sampled)
}

// KeepSymmetric clears the mark of each arc whose opposite is not marked, if m is nearly
// symmetric. Without the marked arcs, it is then no less so.
func (m *Matrix) KeepSymmetric(marked []bool) {
	if !slices.Contains(marked, true) || !m.IsNearlySymmetric() {
		return
	}
	for v := range m.Len() {
		for arc := m.Start[v]; arc < m.Start[v+1]; arc++ {
			if marked[arc] {
				opposite, found := m.Find(int(m.Col[arc]), v)
				marked[arc] = !found || marked[opposite]
			}
		}
	}
}
