// Package demotest holds what the tests of the example programs share.
package demotest

import (
	"bytes"
	"errors"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/latentgraph/latentgraph/examples/internal/demo"
)

// Check fails the test on an error, but skips it if public data is missing.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if errors.Is(err, demo.ErrNoData) {
		tb.Skip(err)
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// Within fails the test unless lo ≤ got ≤ hi.
func Within(tb testing.TB, what string, got, lo, hi float64) {
	tb.Helper()
	if !(lo <= got && got <= hi) {
		tb.Errorf("%s is %.4g, want %v to %v", what, got, lo, hi)
	}
}

// Pictures fails the test unless each named file in dir is a PNG that is not blank.
func Pictures(tb testing.TB, dir string, names ...string) {
	tb.Helper()
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(dir, name))
		Check(tb, err)
		img, err := png.Decode(bytes.NewReader(data))
		Check(tb, err)
		size, paper, inked := img.Bounds().Size(), img.At(0, 0), 0
		for i := range size.X * size.Y {
			if img.At(i%size.X, i/size.X) != paper {
				inked++
			}
		}
		Within(tb, "the inked share of "+name, float64(inked)/float64(size.X*size.Y), 0.01, 0.7)
	}
}
