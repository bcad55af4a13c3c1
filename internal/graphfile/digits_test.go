package graphfile

import (
	"fmt"
	"math"
	"strconv"
	"testing"

	"github.com/latentgraph/latentgraph/internal/synth"
)

func TestScanWeightMatchesStrconv(t *testing.T) {
	rng, accepted := synth.Rand(1), 0
	texts := []string{"0", "0.0", "0e+99", "1.", ".5", "9999999.999999999999", "0.000000000000000000000000001", "1e-27", "1.5e+1"}
	for range 30_000 {
		x := math.Exp(6 * rng.NormFloat64())
		// An odd number above 2^53, over a power of two, lies halfway between floats.
		tie := fmt.Sprint((1<<53 | rng.Uint64N(1<<53) | 1) * 125)
		texts = append(texts, fmt.Sprint(x), fmt.Sprintf("%.18e", x), fmt.Sprintf("%.*f", rng.IntN(25), x), tie[:1]+"."+tie[1:]+"e+"+fmt.Sprint(len(tie)-4))
	}
	for _, text := range texts {
		got, end, ok := scanWeight([]byte(text+"\n12345678"), 0)
		if !ok || end != len(text) {
			continue
		}
		accepted++
		if want, err := strconv.ParseFloat(text, 64); err != nil || got != want {
			t.Fatalf("%s: got %v, want %v", text, got, want)
		}
	}
	if accepted < len(texts)*3/4 {
		t.Errorf("only %d of %d were accepted", accepted, len(texts))
	}
}
