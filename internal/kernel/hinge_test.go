package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/latentgraph/latentgraph/internal/testkit"
)

func TestNorms(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		for n := HingeLanes; n <= 5*HingeLanes; n += HingeLanes {
			for dim := 1; dim <= 4; dim++ {
				axes, got, want := normals(t, rng, n*dim), normals(t, rng, n), make([]float64, n)
				for i, x := range axes {
					want[i%n] = math.Hypot(want[i%n], x)
				}
				set.norms(got, axes)
				testkit.Near(t, "norms", got, want, 1e-14)
			}
		}
	})
}

func TestHinge(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		for slots := range 6 {
			n, side := slots*HingeLanes, float64(1-slots%2*2)
			dist, inverse, tension, want := normals(t, rng, n), normals(t, rng, HingeLanes), normals(t, rng, n), make([]float64, n)
			for i := range dist {
				dist[i] = 0.5 + math.Abs(dist[i])
			}
			sums, wantSums := guarded(t, make([]float64, 3*HingeLanes)), make([]float64, 3*HingeLanes)
			sums[3], wantSums[3] = 2, 2
			set.hinge(sums, tension, dist, inverse, 0.3, side, 1e100, 1)
			hingeGo(wantSums, want, dist, inverse, 0.3, side, 1e100, 1)
			testkit.Near(t, "sums", sums, wantSums, 1e-12)
			testkit.Near(t, "tension", tension, want, 1e-13)
		}
	})
}
