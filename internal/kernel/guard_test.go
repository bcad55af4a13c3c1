package kernel

import (
	"bytes"
	"testing"
	"unsafe"
)

type number interface {
	~uint8 | ~uint16 | ~int32 | ~uint32 | ~int | ~int64 | ~uint64 | ~float32 | ~float64
}

// guarded returns a copy of values that no kernel can stray from unnoticed.
// Memory that faults follows it, where the system allows. Before it lie bytes
// that read as NaN or −1 and that must be intact when the test ends.
func guarded[T number](t *testing.T, values []T) []T {
	t.Helper()
	const margin, poison = 256, 0xff
	size := len(values) * int(unsafe.Sizeof(T(0)))
	memory := fenced(t, margin+size)
	before := bytes.Repeat([]byte{poison}, margin)
	copy(memory, before)
	t.Cleanup(func() {
		if !bytes.Equal(memory[:margin], before) {
			t.Error("a kernel wrote before the start of its buffer")
		}
	})
	buffer := unsafe.Slice((*T)(unsafe.Add(unsafe.Pointer(&memory[0]), min(size, 1)*margin)), len(values))
	copy(buffer, values)
	return buffer
}
