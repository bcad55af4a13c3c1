package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/latentgraph/latentgraph/internal/testkit"
)

func TestDot(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		for n := range 80 {
			x, y := normals(t, rng, n), normals(t, rng, n)
			got := set.dot(x, y)
			testkit.Near(t, "dot", []float64{got, got}, []float64{dotGo(x, y), floats.Dot(x, y)}, 1e-13)
		}
	})
}

func TestAxpy(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		for n := range 40 {
			x, y := normals(t, rng, n), normals(t, rng, n)
			want := slices.Clone(y)
			axpyGo(want, -0.7, x)
			set.axpy(y, -0.7, x)
			testkit.Near(t, "axpy", y, want, 1e-14)
		}
	})
}
