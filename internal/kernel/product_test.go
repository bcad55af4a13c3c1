package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/latentgraph/latentgraph/internal/testkit"
)

func randomProduct(t *testing.T, rng *rand.Rand, n, width int, weighted bool) *Product {
	t.Helper()
	start, col := []int{0}, []int32{}
	for v := range n {
		for range v % 14 {
			col = append(col, rng.Int32N(int32(n)))
		}
		start = append(start, len(col))
	}
	p := &Product{
		Start: guarded(t, start), Col: guarded(t, col), Scale: normals(t, rng, n),
		Dst: normals(t, rng, n*width), X: normals(t, rng, n*width), Own: normals(t, rng, n*width),
		Width: width, Alpha: 0.3, Beta: -1.1, Gamma: 2,
	}
	if weighted {
		p.Weight = normals(t, rng, len(col))
	}
	return p
}

// byDefinition returns Dst after its rows from lo on are computed.
func (p *Product) byDefinition(lo int) []float64 {
	want := slices.Clone(p.Dst)
	for at := lo * p.Width; at < len(want); at++ {
		v := at / p.Width
		want[at] = p.Beta*p.Own[at] + p.Gamma*p.Dst[at]
		for arc := p.Start[v]; arc < p.Start[v+1]; arc++ {
			term := p.Alpha * p.Scale[v] * p.X[int(p.Col[arc])*p.Width+at%p.Width]
			if p.Weight != nil {
				term *= p.Weight[arc]
			}
			want[at] += term
		}
	}
	return want
}

func TestProduct(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		for _, width := range []int{4, 8} {
			for n := 1; n < 40; n++ {
				for _, weighted := range []bool{false, true} {
					p, lo := randomProduct(t, rng, n, width, weighted), rng.IntN(n+1)
					want := p.byDefinition(lo)
					p.rows(set, lo, n)
					testkit.Near(t, "product", p.Dst, want, 1e-13)
				}
			}
		}
	})
}
