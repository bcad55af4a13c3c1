package pages

import (
	"slices"
	"testing"
)

func TestMakeGivesWritableZeros(t *testing.T) {
	for _, n := range []int{0, 1, hugeSize/4 - 1, hugeSize / 4, hugeSize/2 + 3} {
		array := Make[float64](n)
		if len(array) != n || slices.ContainsFunc(array, func(x float64) bool { return x != 0 }) {
			t.Fatalf("Make(%d) is not %[1]d zeros", n)
		}
		for i := range array {
			array[i] = 1
		}
	}
}
