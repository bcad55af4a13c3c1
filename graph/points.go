package graph

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/fault"
)

// A cloud is a checked set of points, scaled by a power of two if their squared
// distances would otherwise overflow or vanish.
type cloud struct {
	data   []float64 // by rows; may be the caller's, so never written to
	n, dim int
	shift  int // data is the caller's points times 2^shift
}

func (j *job) readPoints(points mat.Matrix) (*cloud, error) {
	data, n, dim, err := j.readFinite("points", points)
	if err != nil {
		return nil, err
	}
	c := &cloud{data: data, n: n, dim: max(dim, 1)}
	// The square of 2^480 leaves room for any number of coordinates.
	const highest, lowest = 480, -200
	largest := make([]float64, j.team.Size())
	j.team.For(len(data), checkGrain, func(worker, lo, hi int) {
		most := largest[worker]
		for _, x := range data[lo:hi] {
			if math.Abs(x) > most {
				most = math.Abs(x)
			}
		}
		largest[worker] = most
	})
	if _, exponent := math.Frexp(slices.Max(largest)); exponent > highest || exponent < lowest {
		c.shift, c.data = highest-exponent, make([]float64, len(data))
		for i, x := range data {
			c.data[i] = math.Ldexp(x, c.shift)
		}
	}
	return c, nil
}

// lengths turns squared distances in c into distances in the caller's unit, and
// returns the greatest.
func (c *cloud) lengths(dst, dist2 []float64) float64 {
	var greatest uint64
	for i, d := range dist2 {
		dst[i], greatest = math.Sqrt(d), max(greatest, math.Float64bits(d))
	}
	if c.shift != 0 {
		for i := range dist2 {
			dst[i] = math.Ldexp(dst[i], -c.shift)
		}
	}
	return math.Ldexp(math.Sqrt(math.Float64frombits(greatest)), -c.shift)
}

// readFinite returns the entries of a matrix with a row for each vertex.
func (j *job) readFinite(name string, m mat.Matrix) (data []float64, rows, cols int, err error) {
	if fault.IsNil(m) {
		return nil, 0, 0, fault.Invalidf("graph: %s is nil", name)
	}
	rows, cols = m.Dims()
	if err := checkSize(rows); err != nil {
		return nil, 0, 0, err
	}
	if rows == 0 {
		return nil, 0, 0, j.team.Err()
	}
	if cols <= 0 {
		return nil, 0, 0, fault.Invalidf("graph: %s has no columns", name)
	}
	dense, ok := m.(*mat.Dense)
	if !ok {
		if err := fault.Afford(float64(rows)*float64(cols), j.MaxBytes, "graph: the entries of "+name, "pass a *mat.Dense"); err != nil {
			return nil, 0, 0, err
		}
	}
	if !ok || dense.RawMatrix().Stride != cols {
		dense = mat.DenseCopyOf(m)
	}
	data = dense.RawMatrix().Data[:rows*cols]
	return data, rows, cols, j.team.Try(len(data), checkGrain, func(_, lo, hi int) error {
		for i := lo; i < hi; i++ {
			if x := data[i]; !(math.Abs(x) <= math.MaxFloat64) {
				return fault.Invalidf("graph: row %d of %s has %v in column %d; every entry must be finite", i/cols, name, x, i%cols)
			}
		}
		return nil
	})
}
