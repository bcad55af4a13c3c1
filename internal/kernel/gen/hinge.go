package main

import "github.com/mmcloughlin/avo/operand"

func init() {
	family("hinge",
		kernel{"norms", "func(dst, axes []float64)", norms},
		kernel{"hinge", "func(sums, tension, dist, inverse []float64, target, side, big, one float64)", hinge},
	)
}

// hingeLanes is kernel.HingeLanes.
const hingeLanes = 8

func norms(a *asm) {
	dst, axes, n, total, i := a.base("dst"), a.base("axes"), a.length("dst"), a.length("axes"), a.counter()
	a.loop(i, n, a.lanes, func() {
		sum, j, top := a.zeros(1)[0], a.clone(i), a.label("axis")
		a.Label(top)
		gap := a.load(at(axes, j, 0))
		a.VFMADD231PD(gap, gap, sum)
		a.ADDQ(n, j)
		a.CMPQ(j, total)
		a.JL(operand.LabelRef(top))
		a.VSQRTPD(sum, sum)
		a.VMOVUPD(sum, at(dst, i, 0))
	})
}

func hinge(a *asm) {
	sums, tension, dist, inverse, n := a.base("sums"), a.base("tension"), a.base("dist"), a.base("inverse"), a.length("dist")
	target, side, big, one, zero := a.splat("target"), a.splat("side"), a.splat("big"), a.splat("one"), a.zeros(1)[0]
	for lane := 0; lane < hingeLanes; lane += a.lanes {
		t, i := a.load(at(inverse, nil, lane)), a.counter()
		loss, slope, bend := a.load(at(sums, nil, lane)), a.load(at(sums, nil, hingeLanes+lane)), a.load(at(sums, nil, 2*hingeLanes+lane))
		a.loop(i, n, hingeLanes, func() {
			r, excess, active := a.load(at(dist, i, lane)), a.vector(), a.vector()
			a.VMOVAPD(r, excess)
			a.VFMSUB213PD(target, t, excess)
			a.VMULPD(side, excess, excess)
			a.VMAXPD(zero, excess, excess)
			a.VMULPD(big, excess, active)
			a.VMINPD(one, active, active)
			a.VMULPD(side, excess, excess)
			a.VFMADD231PD(excess, excess, loss)
			a.VFMADD231PD(excess, r, slope)
			a.VMULPD(r, active, active)
			a.VFMADD231PD(active, r, bend)
			a.VMULPD(big, r, r) // below, (excess·big)/(r·big + 1) is excess/r, and finite at r = 0
			a.VADDPD(one, r, r)
			a.VMULPD(big, excess, excess)
			a.VDIVPD(r, excess, excess)
			a.VMOVUPD(excess, at(tension, i, lane))
		})
		a.VMOVUPD(loss, at(sums, nil, lane))
		a.VMOVUPD(slope, at(sums, nil, hingeLanes+lane))
		a.VMOVUPD(bend, at(sums, nil, 2*hingeLanes+lane))
	}
}
