package oos

import "github.com/latentgraph/latentgraph/internal/fault"

// The kinds of error that this package returns, for use with errors.Is.
var (
	// ErrInvalid marks input that has no answer, such as an index out of range.
	ErrInvalid = fault.ErrInvalid
	// ErrTooLarge marks input beyond a stated limit.
	ErrTooLarge = fault.ErrTooLarge
	// ErrNotConverged marks an iteration that stopped short of its tolerance.
	ErrNotConverged = fault.ErrNotConverged
	// ErrInfeasible marks an embedding in which no position meets the bounds of
	// [MaxLikelihood]. It is also an ErrInvalid.
	ErrInfeasible = fault.Invalidf("no feasible position")
)
