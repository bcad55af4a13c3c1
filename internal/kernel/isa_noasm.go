//go:build !amd64 || purego

package kernel

// best is the instruction set that the exported functions use.
const best = portable
