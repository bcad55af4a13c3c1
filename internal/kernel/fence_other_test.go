//go:build !unix

package kernel

import "testing"

// fenced returns size bytes; this system offers no page protection to the tests.
func fenced(_ *testing.T, size int) []byte { return make([]byte, size) }
