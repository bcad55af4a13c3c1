// Package fault holds the kinds of error that all packages share. Each public
// package exports the same values, so errors.Is works with any one's name.
package fault

import (
	"errors"
	"fmt"
)

// The kinds of error.
var (
	ErrInvalid      = errors.New("invalid input")
	ErrTooLarge     = errors.New("input too large")
	ErrNotConverged = errors.New("not converged")
)

// Newf returns an error of the given kind whose message is the formatted text
// alone. The verb %w wraps as it does in fmt.Errorf.
func Newf(kind error, format string, args ...any) error {
	return &kindError{kind: kind, cause: fmt.Errorf(format, args...)}
}

// Invalidf is Newf for ErrInvalid.
func Invalidf(format string, args ...any) error {
	return Newf(ErrInvalid, format, args...)
}

type kindError struct{ kind, cause error }

func (e *kindError) Error() string   { return e.cause.Error() }
func (e *kindError) Unwrap() []error { return []error{e.kind, e.cause} }
