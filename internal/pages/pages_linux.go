package pages

import "golang.org/x/sys/unix"

// adviseHuge ignores a refusal, which costs only speed.
func adviseHuge(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
