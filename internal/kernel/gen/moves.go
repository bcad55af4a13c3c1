package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	family("moves",
		kernel{"recordStep", "func(summary *[8]float64, result, change []float64, resultMove, changeMove []float32, x, unit, start []float64)", recordStep},
		kernel{"dotMove", "func(move, other []float32, x []float64) (withOther, withX float64)", dotMove},
		kernel{"scaleMove", "func(move []float32, factor []float64)", scaleMove},
		kernel{"addMove", "func(y []float64, alpha float64, move []float32)", addMove},
		kernel{"settle", "func(x, start, result, unit []float64, share, floor float64)", settle},
	)
}

// widen returns a new vector read from float32s.
func (a *asm) widen(base, index reg.Register) reg.VecVirtual {
	v := a.vector()
	a.VCVTPS2PD(at32(base, index, 0), v)
	return v
}

// narrow stores a vector as float32s.
func (a *asm) narrow(v reg.VecVirtual, base, index reg.Register) {
	half := a.YMM().AsY()
	if a.wide() {
		a.VCVTPD2PS(v, half)
	} else {
		half = a.XMM()
		a.VCVTPD2PSY(v, half)
	}
	a.VMOVUPS(half, at32(base, index, 0))
}

// recordStep fills in the summary in the order of package kernel's constants.
func recordStep(a *asm) {
	result, change, resultMove, changeMove := a.base("result"), a.base("change"), a.base("resultMove"), a.base("changeMove")
	x, unit, start, i := a.base("x"), a.base("unit"), a.base("start"), a.counter()
	magnitude, all := a.constant(math.MaxInt64), append([]reg.VecVirtual{a.constant(math.Float64bits(math.Inf(1)))}, a.zeros(7)...)
	low, high, greatest, resultSum, moveSum, changeSquare := all[0], all[1], all[2:5], all[5], all[6], all[7]
	a.loop(i, a.length("x"), a.lanes, func() {
		v, added, byChange, byResult := a.load(at(x, i, 0)), a.vector(), a.vector(), a.vector()
		a.VDIVPD(at(unit, i, 0), v, v)
		a.VSUBPD(at(start, i, 0), v, added)
		a.VSUBPD(at(change, i, 0), added, byChange)
		a.VSUBPD(at(result, i, 0), v, byResult)
		a.VMOVUPD(v, at(result, i, 0))
		a.VMOVUPD(added, at(change, i, 0))
		a.narrow(byChange, changeMove, i)
		a.narrow(byResult, resultMove, i)
		a.VMINPD(v, low, low)
		a.VMAXPD(v, high, high)
		a.VADDPD(v, resultSum, resultSum)
		a.VADDPD(byResult, moveSum, moveSum)
		a.VFMADD231PD(added, added, changeSquare)
		a.VSUBPD(byChange, byResult, byResult)
		for k, value := range []reg.VecVirtual{added, byChange, byResult} {
			a.VANDPD(magnitude, value, value)
			a.VMAXPD(value, greatest[k], greatest[k])
		}
	})
	summary := a.integer("summary")
	for k, fold := range []func(...operand.Op){a.VMINPD, a.VMAXPD, a.VMAXPD, a.VMAXPD, a.VMAXPD, a.VADDPD, a.VADDPD, a.VADDPD} {
		a.VMOVSD(a.foldLanes(all[k], fold), at(summary, nil, k))
	}
}

func dotMove(a *asm) {
	move, other, x, n, i := a.base("move"), a.base("other"), a.base("x"), a.length("move"), a.counter()
	sums := a.zeros(2)
	a.loop(i, n, a.lanes, func() {
		v := a.widen(move, i)
		a.VFMADD231PD(a.widen(other, i), v, sums[0])
		a.VFMADD231PD(at(x, i, 0), v, sums[1])
	})
	for k, sum := range sums {
		a.Store(a.sumLanes(sum), a.ReturnIndex(k))
	}
}

func scaleMove(a *asm) {
	move, factor, i := a.base("move"), a.base("factor"), a.counter()
	a.loop(i, a.length("move"), a.lanes, func() {
		v := a.widen(move, i)
		a.VMULPD(at(factor, i, 0), v, v)
		a.narrow(v, move, i)
	})
}

func addMove(a *asm) {
	y, alpha, move, i := a.base("y"), a.splat("alpha"), a.base("move"), a.counter()
	a.loop(i, a.length("y"), a.lanes, func() {
		v := a.widen(move, i)
		a.VFMADD213PD(at(y, i, 0), alpha, v)
		a.VMOVUPD(v, at(y, i, 0))
	})
}

func settle(a *asm) {
	x, start, result, unit, i := a.base("x"), a.base("start"), a.base("result"), a.base("unit"), a.counter()
	share, floor := a.splat("share"), a.splat("floor")
	a.loop(i, a.length("x"), a.lanes, func() {
		v, least := a.load(at(start, i, 0)), a.load(at(result, i, 0))
		a.VFMADD231PD(least, share, v)
		a.VMULPD(floor, least, least)
		a.VMAXPD(v, least, v) // passes on a NaN in v
		a.VMOVUPD(v, at(start, i, 0))
		a.VMULPD(at(unit, i, 0), v, v)
		a.VMOVUPD(v, at(x, i, 0))
	})
}
