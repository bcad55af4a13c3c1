package oos

import (
	"github.com/latentgraph/latentgraph/internal/codec"
	"github.com/latentgraph/latentgraph/internal/fault"
)

const placerKind = "oos.Placer"

// MarshalBinary saves p in the library's versioned, checksummed format.
func (p *Placer) MarshalBinary() ([]byte, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	w := codec.NewWriter(placerKind)
	w.Sparse(p.arcs)
	w.Dense(p.coords)
	w.Floats(p.scale)
	return w.Seal(), nil
}

// UnmarshalBinary loads what MarshalBinary saved; it then gives the same bits.
// Data that is cut or corrupt gives ErrInvalid and leaves p as it was.
func (p *Placer) UnmarshalBinary(data []byte) error {
	if p == nil {
		return fault.Invalidf("oos: cannot load into a nil *Placer; use new(Placer)")
	}
	r := codec.NewReader(data, placerKind)
	arcs, coords, scale := r.Sparse(), r.Dense(), r.Floats()
	if err := r.Close(); err != nil {
		return err
	}
	loaded, err := NewPlacer(arcs, coords, scale)
	if err != nil {
		return err
	}
	*p = *loaded
	return nil
}
