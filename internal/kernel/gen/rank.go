package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	family("rank", kernel{"rank", "func(ranks, keys []int32, n int)", rank})
}

// at32 addresses the 4-byte value base[index+offset].
func at32(base, index reg.Register, offset int) operand.Mem {
	if index == nil {
		return operand.Mem{Base: base, Disp: 4 * offset}
	}
	return operand.Mem{Base: base, Index: index, Scale: 4, Disp: 4 * offset}
}

// rank counts, for two vectors of keys at a time, the keys below each. It takes
// those in pairs, to keep four sums in flight.
func rank(a *asm) {
	ranks, keys, n, i := a.base("ranks"), a.base("keys"), a.integer("n"), a.counter()
	width := 2 * a.lanes
	minusOne := a.vector()
	if a.wide() {
		a.VPTERNLOGD(operand.U8(0xff), minusOne, minusOne, minusOne)
	}
	a.loopOver(i, n, 2*width, func() {
		own := []reg.VecVirtual{a.load(at32(keys, i, 0)), a.load(at32(keys, i, width))}
		counts, j := a.zeros(4), a.counter()
		a.loopOver(j, n, 2, func() {
			for u := range 2 {
				other := a.vector()
				a.VPBROADCASTD(at32(keys, j, u), other)
				for v, key := range own {
					count := counts[2*u+v]
					if a.wide() {
						below := a.K()
						a.VPCMPGTD(other, key, below)
						a.VPSUBD(minusOne, count, below, count)
					} else {
						below := a.vector()
						a.VPCMPGTD(other, key, below)
						a.VPSUBD(below, count, count)
					}
				}
			}
		})
		for v := range own {
			a.VPADDD(counts[2+v], counts[v], counts[v])
			a.VMOVUPD(counts[v], at32(ranks, i, v*width))
		}
	})
}

// loopOver emits: for ; i < end; i += step { body }.
func (a *asm) loopOver(i, end reg.Register, step int, body func()) {
	a.loop(i, end, 1, func() {
		body()
		a.ADDQ(operand.I32(step-1), i)
	})
}
