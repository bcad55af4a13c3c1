package kernel

import (
	"math/rand/v2"
	"testing"
)

func TestSieve(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		// Small integers make every version exact.
		integers := func(n int) []float32 {
			values := make([]float32, n)
			for i := range values {
				values[i] = float32(rng.IntN(15) - 7)
			}
			return guarded(t, values)
		}
		for dim := 1; dim < 40; dim++ {
			rows, cols := integers(dim*BlockPoints), integers(dim*BlockPoints)
			rowTerms, colTerms := integers(2*BlockPoints), integers(2*BlockPoints)
			var want Sieve
			gaps, hits := guarded(t, want.Gaps[:]), guarded(t, want.Hits[:])
			set.sieve(gaps, hits, rows, cols, rowTerms, colTerms)
			sieveGo(want.Gaps[:], want.Hits[:], rows, cols, rowTerms, colTerms)
			if got := (Sieve{[len(want.Gaps)]float32(gaps), [BlockPoints]uint32(hits)}); got != want {
				t.Fatalf("%d dimensions: got %v, want %v", dim, got, want)
			}
		}
	})
}
