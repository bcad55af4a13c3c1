package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	family("relax", kernel{"relax",
		"func(dist [][16]float64, changed []uint8, order []int32, start []int, heads []int32, lengths []float64) int", relax})
}

const (
	relaxLanes = 16
	relaxShift = 7 // log₂ of the bytes that a vertex's distances take
	lessThan   = operand.U8(0x11)
)

func relax(a *asm) {
	dist, changed, order, start := a.base("dist"), a.base("changed"), a.base("order"), a.base("start")
	heads, lengths, read, i := a.base("heads"), a.base("lengths"), a.counter(), a.counter()
	a.loop(i, a.length("order"), 1, func() {
		v, arc, end, skip := a.GP64(), a.GP64(), a.GP64(), a.label("skip")
		a.MOVLQSX(operand.Mem{Base: order, Index: i, Scale: 4}, v)
		flag := operand.Mem{Base: changed, Index: v, Scale: 1}
		a.CMPB(flag, operand.U8(0))
		a.JE(operand.LabelRef(skip))
		a.MOVB(operand.U8(0), flag)
		a.MOVQ(at(start, v, 0), arc)
		a.MOVQ(at(start, v, 1), end)
		a.ADDQ(end, read)
		a.SUBQ(arc, read)
		a.SHLQ(operand.U8(relaxShift), v)
		here := make([]reg.VecVirtual, relaxLanes/a.lanes)
		for part := range here {
			here[part] = a.load(operand.Mem{Base: dist, Index: v, Scale: 1, Disp: 8 * a.lanes * part})
		}
		a.loop(arc, end, 1, func() {
			u := a.GP64()
			a.MOVLQSX(operand.Mem{Base: heads, Index: arc, Scale: 4}, u)
			a.MOVQ(u, v)
			a.SHLQ(operand.U8(relaxShift), v)
			a.ADDQ(dist, v)
			lower(a, v, here, a.broadcast(at(lengths, arc, 0)))
			a.SETNE(v.As8())
			a.ORB(v.As8(), operand.Mem{Base: changed, Index: u, Scale: 1})
		})
		a.Label(skip)
	})
	a.Store(read, a.ReturnIndex(0))
}

// lower takes the minimum of here + length into the distances at there, and
// clears the zero flag if any fell. Which will cannot be predicted, so it does
// not branch.
func lower(a *asm, there reg.Register, here []reg.VecVirtual, length reg.VecVirtual) {
	var fell []reg.Register
	for part := range here {
		target, offer := at(there, nil, a.lanes*part), a.vector()
		old := a.load(target)
		a.VADDPD(length, here[part], offer)
		if a.wide() {
			fell = append(fell, a.K())
		} else {
			fell = append(fell, a.vector())
		}
		a.VCMPPD(lessThan, old, offer, fell[part])
		a.VMINPD(old, offer, offer)
		a.VMOVUPD(offer, target)
	}
	if a.wide() {
		a.KORTESTB(fell[0], fell[1])
		return
	}
	for _, other := range fell[1:] {
		a.VORPD(other, fell[0], fell[0])
	}
	a.VTESTPD(fell[0], fell[0])
}
