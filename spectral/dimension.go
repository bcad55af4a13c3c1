package spectral

import "math"

const (
	// usualElbows is the number of elbows that are reported at least.
	usualElbows = 3
	// flat is the share of the first height below which differences are rounding.
	flat = 1e-7
	// gapSpan is the number of later steps that together a clear gap exceeds.
	gapSpan = 8
)

// chooseDimension returns the elbows of falling heights and the one to use,
// which is the given one, counted from 1, unless that is 0.
//
// No fixed elbow is right for block models: the first often only sets the mean
// degree apart, and when it does not, the second lies in the noise.
func chooseDimension(heights []float64, elbow int) (elbows []int, dim int) {
	elbows = findElbows(heights, max(elbow, usualElbows))
	if elbow > 0 {
		return elbows, elbows[min(elbow, len(elbows))-1]
	}
	dim = elbows[min(1, len(elbows)-1)]
	for _, candidate := range elbows {
		if hasClearGap(heights, candidate) {
			dim = candidate
		}
	}
	return elbows, dim
}

// findElbows splits the heights, then those after the split, and so on, up to
// count times. If they are all equal, the one elbow is at their end.
func findElbows(heights []float64, count int) (elbows []int) {
	last := heights[len(heights)-1]
	for at := 0; len(elbows) < count && heights[at]-last > flat*heights[0]; {
		at += bestSplit(heights[at:])
		elbows = append(elbows, at)
	}
	if elbows == nil {
		return []int{len(heights)}
	}
	return elbows
}

// bestSplit returns the size of the first of two groups that maximises the
// profile likelihood of two normal distributions with one variance (Zhu and
// Ghodsi 2006). That split has the most variance between the groups.
func bestSplit(heights []float64) (size int) {
	centre, n := mean(heights), len(heights)
	var sum, best float64
	for q := 1; q < n; q++ {
		sum += (heights[q-1] - centre) / heights[0]
		if between := sum / math.Sqrt(float64(q)*float64(n-q)); size == 0 || between > best*(1+flat) {
			size, best = q, between
		}
	}
	return size
}

// hasClearGap reports whether the drop after the first dim heights is more than
// that over the next gapSpan.
func hasClearGap(heights []float64, dim int) bool {
	if dim == len(heights) {
		return false
	}
	drop, rest := heights[dim-1]-heights[dim], heights[dim:]
	if len(rest) <= 2 { // too few to show the noise, unless they vanish
		return drop > 10*rest[0]
	}
	return drop > rest[0]-rest[min(gapSpan, len(rest)-1)]
}
