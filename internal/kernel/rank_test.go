package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRank(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		var r Ranker
		keys, ranks := guarded(t, r.Keys[:]), guarded(t, r.ranks[:])
		for n := MaxRanked; n >= 0; n-- {
			for i := range n {
				keys[i] = int32(rng.Uint32()) >> (n % 32)
			}
			keys[n] = math.MaxInt32
			set.rank(ranks, keys, n)
			sorted := slices.Sorted(slices.Values(keys[:n]))
			for i, key := range keys[:n] {
				if want, _ := slices.BinarySearch(sorted, key); int(ranks[i]) != want {
					t.Fatalf("key %d of %d has rank %d, want %d", i, n, ranks[i], want)
				}
			}
		}
	})
}
