package mds

import (
	"slices"

	"github.com/latentgraph/latentgraph/internal/codec"
	"github.com/latentgraph/latentgraph/internal/fault"
)

const resultKind = "mds.Result"

// MarshalBinary saves r in the library's versioned, checksummed format.
func (r *Result) MarshalBinary() ([]byte, error) {
	if flaw := r.flaw(); flaw != "" {
		return nil, fault.Invalidf("mds: cannot save the Result: %s", flaw)
	}
	w := codec.NewWriter(resultKind)
	w.Dense(r.Coords)
	w.Floats(r.Values)
	w.Int(r.Rank)
	w.Float(r.Explained)
	w.Ints(r.Landmarks)
	w.Floats(r.MeanSquares)
	return w.Seal(), nil
}

// UnmarshalBinary loads what MarshalBinary saved. Data that is cut or corrupt
// gives ErrInvalid and leaves r as it was.
func (r *Result) UnmarshalBinary(data []byte) error {
	if r == nil {
		return fault.Invalidf("mds: cannot load into a nil *Result; use new(Result)")
	}
	in := codec.NewReader(data, resultKind)
	loaded := Result{Coords: in.Dense(), Values: in.Floats(), Rank: in.Int(), Explained: in.Float(), Landmarks: in.Ints(), MeanSquares: in.Floats()}
	flaw := loaded.flaw()
	in.Require(flaw == "", "%s", flaw)
	if err := in.Close(); err != nil {
		return err
	}
	*r = loaded
	return nil
}

// flaw says how the fields of r fail to fit together, or is empty if they do.
func (r *Result) flaw() string {
	if r == nil || r.Coords == nil || r.Coords.IsEmpty() {
		return "it has no coordinates"
	}
	n, dim := r.Coords.Dims()
	finite := isFinite(r.Explained) && !slices.ContainsFunc(r.Values, isNotFinite) && !slices.ContainsFunc(r.MeanSquares, isNotFinite)
	for i := range n {
		finite = finite && !slices.ContainsFunc(r.Coords.RawRowView(i), isNotFinite)
	}
	switch {
	case !finite:
		return "it holds a number that is not finite"
	case r.Rank < 0 || r.Rank > dim:
		return "its rank exceeds its axes"
	case slices.ContainsFunc(r.Landmarks, func(v int) bool { return v < 0 || v >= n }):
		return "a landmark is not among its points"
	}
	return ""
}
