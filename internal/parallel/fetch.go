package parallel

import "math"

// Fetch reads values into the caller's cache, in order. Where other cores have
// just written them, that is several times faster than missing on them one by
// one. The result means nothing.
//
//go:noinline
func Fetch(values []float64) (bits uint64) {
	const line = 8
	for i := 0; i < len(values); i += line {
		bits |= math.Float64bits(values[i])
	}
	return bits
}
