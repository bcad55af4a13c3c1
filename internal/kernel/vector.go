package kernel

// Dot returns the sum of x[i]·y[i] over the length of x.
func Dot(x, y []float64) float64 { return best.dot(x, y[:len(x)]) }

// Axpy adds alpha·x[i] to y[i] over the length of y.
func Axpy(y []float64, alpha float64, x []float64) { best.axpy(y, alpha, x[:len(y)]) }

func dotGo(x, y []float64) float64 {
	var a, b, c, d float64
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		a, b, c, d = a+x[0]*y[0], b+x[1]*y[1], c+x[2]*y[2], d+x[3]*y[3]
	}
	for i, v := range x {
		a += v * y[i]
	}
	return (a + b) + (c + d)
}

func axpyGo(y []float64, alpha float64, x []float64) {
	for i, v := range x[:len(y)] {
		y[i] += alpha * v
	}
}
