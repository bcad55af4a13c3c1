// Package testkit holds what the tests of several packages share.
package testkit

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Data returns the path of a public data file, such as "usps/zip.train.gz",
// and skips the test without it. It looks in the folder that LATENTGRAPH_DATA
// names, or else in shared/data beside the module.
func Data(tb testing.TB, name string) string {
	tb.Helper()
	dir := os.Getenv("LATENTGRAPH_DATA")
	if dir == "" {
		_, here, _, _ := runtime.Caller(0)
		dir = filepath.Join(filepath.Dir(here), "..", "..", "..", "shared", "data")
	}
	path := filepath.Join(dir, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("%s is not under LATENTGRAPH_DATA", name)
	}
	return path
}

// Must turns a call's results into a value, failing on an error:
//
//	g := testkit.Must(graph.FromLists(lists))(t)
func Must[T any](value T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
		return value
	}
}

// Near fails unless got and want agree within tol in every entry. With a
// tolerance of zero they must have the same bits.
func Near(tb testing.TB, what string, got, want []float64, tol float64) {
	tb.Helper()
	if len(got) != len(want) {
		tb.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range got {
		same := math.Float64bits(got[i]) == math.Float64bits(want[i]) && !math.IsNaN(got[i])
		near := tol > 0 && math.Abs(got[i]-want[i]) <= tol
		if !same && !near {
			tb.Fatalf("%s[%d] = %v, want %v within %v", what, i, got[i], want[i], tol)
		}
	}
}
