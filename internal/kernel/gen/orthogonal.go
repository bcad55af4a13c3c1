package main

import (
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func init() {
	family("orthogonal",
		kernel{"reflectColumns", "func(block []float64, stride int, v, w, next, vs, ws, products []float64)", reflectColumns},
		kernel{"reflectPanel", "func(panel, v []float64)", reflectPanel},
		kernel{"rotatePanel", "func(panel, rotations []float64)", rotatePanel},
	)
}

const panelWidth = 16

func reflectColumns(a *asm) {
	column, stride, rows := a.base("block"), a.integer("stride"), a.length("v")
	v, w, next := a.base("v"), a.base("w"), a.base("next")
	vs, ws, products, j := a.base("vs"), a.base("ws"), a.base("products"), a.counter()
	a.loop(j, a.length("products"), 1, func() {
		vj, wj := a.broadcast(at(vs, j, 0)), a.broadcast(at(ws, j, 0))
		sum, i := a.zeros(1)[0], a.counter()
		a.loop(i, rows, a.lanes, func() {
			x := a.load(at(column, i, 0))
			a.VFNMADD231PD(at(v, i, 0), wj, x)
			a.VFNMADD231PD(at(w, i, 0), vj, x)
			a.VMOVUPD(x, at(column, i, 0))
			a.VFMADD231PD(at(next, i, 0), x, sum)
		})
		a.VMOVSD(a.sumLanes(sum), at(products, j, 0))
		a.LEAQ(at(column, stride, 0), column)
	})
}

func reflectPanel(a *asm) {
	v, rows, sums := a.base("v"), a.length("v"), a.zeros(panelWidth/a.lanes)
	eachPart := func(body func(part operand.Mem, factor, sum reg.Register)) {
		row, i := a.base("panel"), a.counter()
		a.loop(i, rows, 1, func() {
			factor := a.broadcast(at(v, i, 0))
			for j, sum := range sums {
				body(at(row, nil, j*a.lanes), factor, sum)
			}
			a.ADDQ(operand.I32(8*panelWidth), row)
		})
	}
	eachPart(func(part operand.Mem, factor, sum reg.Register) { a.VFMADD231PD(part, factor, sum) })
	eachPart(func(part operand.Mem, factor, sum reg.Register) {
		x := a.load(part)
		a.VFNMADD231PD(factor, sum, x)
		a.VMOVUPD(x, part)
	})
}

// rotatePanel runs upwards, and carries in registers the row that two
// successive rotations share.
func rotatePanel(a *asm) {
	row, rotations, left := a.base("panel"), a.base("rotations"), a.length("rotations")
	a.ADDQ(a.scaled(left, 8*panelWidth/2), row)
	lower := make([]reg.VecVirtual, panelWidth/a.lanes)
	for i := range lower {
		lower[i] = a.load(at(row, nil, i*a.lanes))
	}
	a.loop(a.counter(), a.clone(left), 2, func() {
		a.SUBQ(operand.I32(2), left)
		a.SUBQ(operand.I32(8*panelWidth), row)
		cos, sin := a.broadcast(at(rotations, left, 0)), a.broadcast(at(rotations, left, 1))
		for i := range lower {
			upper, finished := a.load(at(row, nil, i*a.lanes)), a.vector()
			a.VMULPD(upper, sin, finished)
			a.VFMADD231PD(lower[i], cos, finished)
			a.VMOVUPD(finished, at(row, nil, panelWidth+i*a.lanes))
			a.VMULPD(upper, cos, upper)
			a.VFNMADD213PD(upper, sin, lower[i])
		}
	})
	for i := range lower {
		a.VMOVUPD(lower[i], at(row, nil, i*a.lanes))
	}
}

// scaled returns a new register that holds r times a constant.
func (a *asm) scaled(r reg.Register, factor int) reg.GPVirtual {
	product := a.GP64()
	a.IMUL3Q(operand.U32(factor), r, product)
	return product
}
