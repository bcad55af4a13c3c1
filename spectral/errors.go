package spectral

import "github.com/latentgraph/latentgraph/internal/fault"

// The kinds of error that this package returns, for use with errors.Is.
var (
	// ErrInvalid marks input that has no answer, such as a graph without arcs.
	ErrInvalid = fault.ErrInvalid
	// ErrTooLarge marks a dimension that needs more than Options.MaxBytes.
	ErrTooLarge = fault.ErrTooLarge
	// ErrNotConverged marks eigenvectors that fell short of Options.Tolerance.
	ErrNotConverged = fault.ErrNotConverged
)
