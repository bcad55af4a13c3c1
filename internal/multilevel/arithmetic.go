package multilevel

import "math"

// A product of two numbers between these limits is a normal float64.
const (
	tiny = 1e-150
	huge = 1e150
)

// negligible is the logarithm of a ratio at which adding changes nothing.
const negligible = -40

// inRange is false for NaN too.
func inRange(v float64) bool { return v >= tiny && v <= huge }

// An arithmetic says how a float64 stands for a positive number: as itself,
// which is fast, or as its logarithm, which cannot overflow. Both keep order.
type arithmetic bool

const (
	linear      arithmetic = false
	logarithmic arithmetic = true
)

// of returns the representation of v.
func (a arithmetic) of(v float64) float64 {
	if a == linear {
		return v
	}
	return Log(v)
}

// all returns the representations of values: values itself if they are the same.
func (a arithmetic) all(values []float64) []float64 {
	if a == linear || values == nil {
		return values
	}
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = Log(v)
	}
	return logs
}

// value undoes of.
func (a arithmetic) value(v float64) float64 {
	if a == linear {
		return v
	}
	return math.Exp(v)
}

func (a arithmetic) zero() float64 {
	if a == linear {
		return 0
	}
	return math.Inf(-1)
}

func (a arithmetic) one() float64 {
	if a == linear {
		return 1
	}
	return 0
}

func (a arithmetic) mul(x, y float64) float64 {
	if a == linear {
		return x * y
	}
	return x + y
}

func (a arithmetic) div(x, y float64) float64 {
	if a == linear {
		return x / y
	}
	return x - y
}

func (a arithmetic) add(x, y float64) float64 {
	if a == linear {
		return x + y
	}
	return addLogs(x, y)
}

// holds reports whether v is safe to compute with.
func (a arithmetic) holds(v float64) bool {
	if a == linear {
		return inRange(v)
	}
	return math.Abs(v) <= math.MaxFloat64
}

func (a arithmetic) sum(values []float64) (total float64) {
	if a == logarithmic {
		return sumLogs(values)
	}
	for _, v := range values {
		total += v
	}
	return total
}

func sumLogs(logs []float64) float64 {
	total := math.Inf(-1)
	for _, v := range logs {
		total = addLogs(total, v)
	}
	return total
}

func addLogs(x, y float64) float64 {
	if x < y {
		x, y = y, x
	}
	if y-x > negligible { // false for two zeros, whose difference is NaN
		return x + math.Log(1+math.Exp(y-x))
	}
	return x
}

// Log is math.Log, but right for subnormal numbers on every architecture.
func Log(v float64) float64 {
	if v < 0x1p-1000 {
		return math.Log(v*0x1p100) - 100*math.Ln2
	}
	return math.Log(v)
}

func fill(dst []float64, v float64) {
	for i := range dst {
		dst[i] = v
	}
}
