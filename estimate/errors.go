package estimate

import "github.com/latentgraph/latentgraph/internal/fault"

// The kinds of error, for errors.Is. All packages of the module share them.
var (
	// ErrInvalid marks input that has no meaning, such as a negative dimension.
	ErrInvalid = fault.ErrInvalid
	// ErrTooLarge marks a graph beyond the limits of package graph.
	ErrTooLarge = fault.ErrTooLarge
	// ErrNotConverged marks a stationary vector that did not meet its tolerance.
	ErrNotConverged = fault.ErrNotConverged
)
