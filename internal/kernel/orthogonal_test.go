package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/latentgraph/latentgraph/internal/testkit"
)

func TestReflectColumns(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		for rows := 8; rows <= 40; rows += 8 {
			for cols := 1; cols < 6; cols++ {
				b := randomBlock(t, rng, rows, cols)
				v, w, next := normals(t, rng, rows), normals(t, rng, rows), normals(t, rng, rows)
				vs, ws, products := normals(t, rng, cols), normals(t, rng, cols), normals(t, rng, cols)
				wantBlock, wantProducts := slices.Clone(b.Data), make([]float64, cols)
				reflectColumnsGo(wantBlock, b.Stride, v, w, next, vs, ws, wantProducts)
				set.reflectColumns(b.Data, b.Stride, v, w, next, vs, ws, products)
				testkit.Near(t, "block", b.Data, wantBlock, 1e-13)
				testkit.Near(t, "products", products, wantProducts, 1e-12)
			}
		}
	})
}

func TestRotatePanel(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		for count := range 7 {
			panel, rotations := normals(t, rng, (count+1)*PanelWidth), normals(t, rng, 2*count)
			want := slices.Clone(panel)
			rotatePanelGo(want, rotations)
			set.rotatePanel(panel, rotations)
			testkit.Near(t, "panel", panel, want, 1e-12)
		}
	})
}

func TestReflectPanel(t *testing.T) {
	eachISA(t, func(t *testing.T, set isa, rng *rand.Rand) {
		t.Helper()
		for rows := range 7 {
			panel, v := normals(t, rng, rows*PanelWidth), normals(t, rng, rows)
			want := slices.Clone(panel)
			reflectPanelGo(want, v)
			set.reflectPanel(panel, v)
			testkit.Near(t, "panel", panel, want, 1e-12)
		}
	})
}
