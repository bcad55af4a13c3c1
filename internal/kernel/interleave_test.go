package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/latentgraph/latentgraph/internal/testkit"
)

func TestInterleave(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		for n := 1; n < 20; n++ {
			for _, pair := range [][2]quadKernel{{set.interleave, interleaveGo}, {set.deinterleave, deinterleaveGo}} {
				position := guarded(t, make([]int32, n))
				for v, at := range rng.Perm(n) {
					position[v] = int32(at)
				}
				rows, scale, b := normals(t, rng, 8*n), normals(t, rng, n), randomBlock(t, rng, n, 5+n%4)
				wantRows, want := slices.Clone(rows), Block{b.Rows, b.Cols, b.Stride, slices.Clone(b.Data)}
				if b.Cols < 8 { // repeated columns hold equal entries
					for at := range wantRows {
						wantRows[at] = wantRows[min(at, at/8*8+b.Cols-1)]
					}
					copy(rows, wantRows)
				}
				byQuads(pair[0], pair[1], rows[4:], 8, position, scale, b, 4)
				byQuads(pair[1], pair[1], wantRows[4:], 8, position, scale, want, 4)
				testkit.Near(t, "rows", rows, wantRows, 0)
				testkit.Near(t, "columns", b.Data, want.Data, 0)
			}
		}
	})
}
