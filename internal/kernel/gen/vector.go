package main

func init() {
	family("vector",
		kernel{"dot", "func(x, y []float64) float64", dot},
		kernel{"axpy", "func(y []float64, alpha float64, x []float64)", axpy},
	)
}

func dot(a *asm) {
	x, y, n, i := a.base("x"), a.base("y"), a.length("x"), a.counter()
	sums := a.zeros(4)
	for _, unroll := range []int{len(sums), 1} {
		a.loop(i, n, unroll*a.lanes, func() {
			for u, sum := range sums[:unroll] {
				a.VFMADD231PD(at(y, i, u*a.lanes), a.load(at(x, i, u*a.lanes)), sum)
			}
		})
	}
	for _, sum := range sums[1:] {
		a.VADDPD(sum, sums[0], sums[0])
	}
	total := a.sumLanes(sums[0])
	a.loop(i, n, 1, func() {
		v := a.XMM()
		a.VMOVSD(at(x, i, 0), v)
		a.VFMADD231SD(at(y, i, 0), v, total)
	})
	a.Store(total, a.ReturnIndex(0))
}

func axpy(a *asm) {
	x, y, n, i := a.base("x"), a.base("y"), a.length("y"), a.counter()
	alpha := a.splat("alpha")
	a.loop(i, n, a.lanes, func() {
		v := a.load(at(y, i, 0))
		a.VFMADD231PD(at(x, i, 0), alpha, v)
		a.VMOVUPD(v, at(y, i, 0))
	})
	a.loop(i, n, 1, func() {
		v := a.XMM()
		a.VMOVSD(at(y, i, 0), v)
		a.VFMADD231SD(at(x, i, 0), alpha.AsX(), v)
		a.VMOVSD(v, at(y, i, 0))
	})
}
