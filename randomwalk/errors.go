package randomwalk

import (
	"fmt"

	"github.com/latentgraph/latentgraph/internal/fault"
)

// The kinds of error, for errors.Is. All packages of the module share them.
var (
	// ErrInvalid marks a bad option, or a graph without a unique answer.
	ErrInvalid = fault.ErrInvalid
	// ErrTooLarge marks a graph beyond the limits of package graph.
	ErrTooLarge = fault.ErrTooLarge
	// ErrNotConverged marks a tolerance that was not met in MaxIterations.
	ErrNotConverged = fault.ErrNotConverged
)

// A DeadEndError reports a vertex that the walk cannot leave, as it has no arc
// out. It wraps [ErrInvalid].
type DeadEndError struct {
	// Vertex is the first dead end.
	Vertex int
}

// Error names the vertex.
func (e *DeadEndError) Error() string {
	return fmt.Sprintf("randomwalk: vertex %d is a dead end, with no arc out; "+
		"set Options.Backward or Options.Teleport, or take one strong component", e.Vertex)
}

// Unwrap returns [ErrInvalid].
func (e *DeadEndError) Unwrap() error { return ErrInvalid }

// A ClosedClassesError reports that there are several stationary vectors,
// because the walk can be trapped in several places. It wraps [ErrInvalid].
type ClosedClassesError struct {
	// Classes lists the strong components that no arc leaves. Each ascends, and
	// they come in the order of their first vertices.
	Classes [][]int
}

// Error counts the classes and names a vertex in each of the first few.
func (e *ClosedClassesError) Error() string {
	const shown = 4
	var vertices []int
	for _, class := range e.Classes[:min(len(e.Classes), shown)] {
		vertices = append(vertices, class[:min(len(class), 1)]...)
	}
	return fmt.Sprintf("randomwalk: the walk has %d closed classes, such as those of vertices %v, "+
		"so its stationary vector is not unique; take one class, or set Options.Teleport "+
		"or, within a weak component, Options.Backward", len(e.Classes), vertices)
}

// Unwrap returns [ErrInvalid].
func (e *ClosedClassesError) Unwrap() error { return ErrInvalid }
