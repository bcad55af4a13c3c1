package oos

import (
	"slices"

	"github.com/latentgraph/latentgraph/internal/codec"
	"github.com/latentgraph/latentgraph/internal/fault"
)

const mdsKind = "oos.MDS"

// MarshalBinary saves m in the library's versioned, checksummed format.
func (m *MDS) MarshalBinary() ([]byte, error) {
	if err := m.check(m.Len()); err != nil {
		return nil, err
	}
	w := codec.NewWriter(mdsKind)
	w.Bool(m.reconstruct)
	w.Floats(m.meanSquares)
	w.Floats(m.center)
	w.Dense(m.axes)
	w.Floats(m.spreads)
	w.Dense(m.weights)
	return w.Seal(), nil
}

// UnmarshalBinary loads what MarshalBinary saved; it then gives the same bits.
// Data that is cut or corrupt gives ErrInvalid and leaves m as it was.
func (m *MDS) UnmarshalBinary(data []byte) error {
	if m == nil {
		return fault.Invalidf("oos: cannot load into a nil *MDS; use new(MDS)")
	}
	r := codec.NewReader(data, mdsKind)
	loaded := MDS{reconstruct: r.Bool(), meanSquares: r.Floats(), center: r.Floats(), axes: r.Dense(), spreads: r.Floats(), weights: r.Dense()}
	if dim := loaded.Dim(); r.Require(isSquare(loaded.axes, dim) && len(loaded.spreads) == dim && loaded.weights != nil, "the axes are the wrong size") {
		rows, cols := loaded.weights.Dims()
		r.Require(rows == dim && cols == loaded.Len(), "the weights are the wrong size")
		r.RequireFinite("the reference points", slices.Concat(loaded.meanSquares, loaded.center, loaded.spreads)...)
	}
	if err := r.Close(); err != nil {
		return err
	}
	*m = loaded
	return nil
}
