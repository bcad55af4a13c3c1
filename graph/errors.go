package graph

import (
	"golang.org/x/exp/constraints"

	"github.com/latentgraph/latentgraph/internal/fault"
)

// The kinds of error, for errors.Is. All packages of the module share them.
var (
	// ErrInvalid marks input that has no meaning, such as a negative weight.
	ErrInvalid = fault.ErrInvalid
	// ErrTooLarge marks input beyond a stated limit.
	ErrTooLarge = fault.ErrTooLarge
)

func checkSize(n int) error {
	if n < 0 {
		return fault.Invalidf("graph: the number of vertices is %d; it cannot be negative", n)
	}
	if n > MaxVertices {
		return fault.Newf(ErrTooLarge, "graph: %d vertices are more than the limit of %d", n, MaxVertices)
	}
	return nil
}

// maxSpare is the most vertices beyond those that the arcs could touch. They
// take 1 GiB, and more are a sign that sparse IDs were taken for vertex numbers.
const maxSpare = 1 << 27

func checkSpare(n, arcs int) error {
	if n-maxSpare > 2*arcs {
		return spareError(n, arcs)
	}
	return nil
}

func spareError(n, arcs int) error {
	return fault.Newf(ErrTooLarge, "graph: %d vertices have only %d arcs, so more than the limit of %d have none; number them without gaps, or use FromKeys", n, arcs, maxSpare)
}

// isVertex reports whether 0 ≤ v < n. A negative v wraps to a huge value.
func isVertex[I constraints.Integer](v I, n int) bool { return uint64(v) < uint64(n) }

func rangeError[I, J constraints.Integer](from I, to J, n int) error {
	return fault.Invalidf("graph: arc %d→%d has an end outside the %d vertices; number them from 0, or use FromKeys", from, to, n)
}

func weightError[K comparable](from, to K, w float64) error {
	return fault.Invalidf("graph: arc %v→%v has weight %v; weights must be finite and not negative", from, to, w)
}
