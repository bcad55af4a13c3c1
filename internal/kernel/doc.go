// Package kernel holds the library's inner loops, each in AVX2, in AVX-512 and
// in plain Go. The best version that the processor runs is chosen at start-up;
// the build tag purego leaves only the Go. Versions may round differently, but
// none depends on how its arguments are aligned.
//
// A family of kernels named f is three hand-written files:
//
//	gen/f.go   one body for each kernel, which emits both instruction sets
//	f.go       the exported functions, which check lengths, and the Go twins
//	f_test.go  every instruction set against the twins, on guarded buffers
//
// From the first, go generate writes f_amd64.s, f_amd64.go and f_noasm.go.
//
// Assembly cannot be preempted, so callers hand it a chunk at a time.
package kernel

//go:generate go run -C gen .
