//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// best is the instruction set that the exported functions use.
var best = detect()

func detect() isa {
	x := &cpu.X86
	switch {
	case !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2 || !x.HasPOPCNT:
		return portable
	case x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512VL && x.HasAVX512BW:
		return avx512
	}
	return avx2
}
