package latentgraph

import "github.com/latentgraph/latentgraph/internal/fault"

// The kinds of error that this package returns, for use with errors.Is.
var (
	// ErrInvalid marks input that has no meaning, such as an empty graph.
	ErrInvalid = fault.ErrInvalid
	// ErrTooLarge marks coordinates beyond Options.MaxBytes.
	ErrTooLarge = fault.ErrTooLarge
	// ErrNotConverged marks an iteration that stopped short of its tolerance.
	ErrNotConverged = fault.ErrNotConverged
)
