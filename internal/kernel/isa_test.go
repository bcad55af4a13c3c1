package kernel

import (
	"math/rand/v2"
	"testing"
)

// eachISA runs test on every instruction set that this machine has, the plain
// Go included, with the same random numbers for each.
func eachISA(t *testing.T, test func(t *testing.T, set isa, rng *rand.Rand)) {
	t.Helper()
	for set := portable; set <= best; set++ {
		t.Run(set.String(), func(t *testing.T) { test(t, set, rand.New(rand.NewPCG(1, 2))) })
	}
}

// normals returns n standard normal numbers in a guarded buffer.
func normals(t *testing.T, rng *rand.Rand, n int) []float64 {
	t.Helper()
	values := make([]float64, n)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return guarded(t, values)
}
