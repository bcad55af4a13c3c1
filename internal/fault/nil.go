package fault

import (
	"reflect"

	"gonum.org/v1/gonum/mat"
)

// IsNil reports whether an interface is nil, or holds a nil pointer, a nil
// function or the transpose of a nil matrix.
func IsNil[T any](value T) bool {
	if transposed, ok := any(value).(mat.Transpose); ok {
		return IsNil(transposed.Matrix)
	}
	v := reflect.ValueOf(value)
	return !v.IsValid() || (v.Kind() == reflect.Pointer || v.Kind() == reflect.Func) && v.IsNil()
}
