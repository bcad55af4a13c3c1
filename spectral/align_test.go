package spectral_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/spectral"
)

func randomRotation(dim int, seed uint64) *mat.Dense {
	var (
		qr mat.QR
		q  mat.Dense
	)
	qr.Factorize(synth.Gaussian(dim, dim, seed))
	qr.QTo(&q)
	return &q
}

func times(a, b mat.Matrix) *mat.Dense {
	var product mat.Dense
	product.Mul(a, b)
	return &product
}

func TestAlignFindsTheRotation(t *testing.T) {
	for _, name := range []string{"disassortative", "directed"} {
		original := request{method: ase, dim: 4}.run(t, family(t, name, 60, 1))
		e, before := original, numbers(original)
		for seed := range uint64(2) { // the second turn builds on the first
			q := randomRotation(4, seed)
			target := &spectral.Embedding{X: times(original.X, q), Values: original.Values}
			if original.Y != nil {
				target.Y = times(original.Y, q)
			}
			e = testkit.Must(e.Align(target, nil))(t)
			testkit.Near(t, "positions", numbers(e), numbers(target), 1e-12)
			testkit.Near(t, "Rotation", e.Rotation.RawMatrix().Data, q.RawMatrix().Data, 1e-12)
		}
		testkit.Near(t, "the original", numbers(original), before, 0)
	}
}

func TestAlignUsesOnlySharedVertices(t *testing.T) {
	for _, scale := range []float64{1, 1e200, 1e-200} {
		x, q := synth.Gaussian(20, 3, 1), randomRotation(3, 2)
		x.Scale(scale, x)
		e, turned := &spectral.Embedding{X: x}, times(x, q)
		shuffled, match := synth.Gaussian(12, 3, 3), slices.Repeat([]int{-1}, 20)
		for i := range 8 {
			match[2*i] = 11 - i
			shuffled.SetRow(11-i, turned.RawRowView(2*i))
		}
		for _, got := range []*spectral.Embedding{
			testkit.Must(e.Align(&spectral.Embedding{X: shuffled}, match))(t),
			testkit.Must(e.Align(&spectral.Embedding{X: mat.DenseCopyOf(turned.Slice(0, 9, 0, 3))}, nil))(t),
		} {
			testkit.Near(t, "Rotation", got.Rotation.RawMatrix().Data, q.RawMatrix().Data, 1e-12)
		}
	}
}

func TestAlignBadInput(t *testing.T) {
	x := synth.Gaussian(3, 2, 1)
	good := &spectral.Embedding{X: x}
	for name, c := range map[string]struct {
		e, target *spectral.Embedding
		match     []int
	}{
		"nil receiver":    {nil, good, nil},
		"nil target":      {good, nil, nil},
		"zero value":      {new(spectral.Embedding), good, nil},
		"other dimension": {good, &spectral.Embedding{X: synth.Gaussian(3, 1, 1)}, nil},
		"directed":        {good, &spectral.Embedding{X: x, Y: x}, nil},
		"NaN":             {good, &spectral.Embedding{X: mat.NewDense(1, 2, []float64{0, math.NaN()})}, nil},
		"short match":     {good, good, []int{0}},
		"stray match":     {good, good, []int{0, 1, 3}},
		"nothing shared":  {good, good, []int{-1, -1, -1}},
	} {
		if _, err := c.e.Align(c.target, c.match); !errors.Is(err, spectral.ErrInvalid) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
