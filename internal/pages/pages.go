// Package pages allocates large arrays that are cheap to touch and to read at random.
package pages

import "unsafe"

// hugeSize is the size of a huge page on the common platforms.
const hugeSize = 2 << 20

// Make is make([]T, n), but asks the system to back a large array with huge
// pages. That saves a page fault for every 4 kB written and most TLB misses.
func Make[T any](n int) []T {
	array := make([]T, n)
	if size := n * int(unsafe.Sizeof(array[0])); size >= 2*hugeSize {
		first := unsafe.Pointer(&array[0])
		skip := int(-uintptr(first) % hugeSize)
		adviseHuge(unsafe.Slice((*byte)(first), size)[skip:][:(size-skip)/hugeSize*hugeSize])
	}
	return array
}
