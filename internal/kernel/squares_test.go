package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/latentgraph/latentgraph/internal/testkit"
)

func TestSquares(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		for n := 1; n < 50; n++ {
			stride, cut := n+rng.IntN(3), rng.IntN(n)
			d, x, y := normals(t, rng, (n-1)*stride+n), normals(t, rng, SquaresWidth*n), normals(t, rng, SquaresWidth*n)
			want := slices.Clone(y)
			for at := range want {
				for i, j := at%n, 0; j < n; j++ {
					if entry := d[min(i, j)*stride+max(i, j)]; i != j {
						want[at] += entry * entry * x[at-i+j]
					}
				}
			}
			set.squareStrips(y, x, d, stride, 0, cut)
			set.squareStrips(y, x, d, stride, cut, n)
			testkit.Near(t, "product", y, want, 1e-12)
		}
	})
}
