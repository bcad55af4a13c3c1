package kernel

// BundleRows is the number of rows in a bundle.
const BundleRows = 8

// streamedBytes is the size from which a matrix, read once a pass, would push
// its vector out of the last-level cache.
const streamedBytes = 16 << 20

// Bundles holds the rows of a sparse matrix in bundles, whose entries are
// interleaved (Kreutzer et al. 2014). A loop over one short row would spend most
// of its time on a mispredicted exit and a chain of additions.
//
// Bundle b has the entries [Start[b], Start[b+1]), a multiple of BundleRows,
// which its rows own in turn. If it has fewer rows, the first fills the spare
// places in Head. A row that is alone owns all the entries.
type Bundles struct {
	Start []int
	Head  []int32   // BundleRows for each bundle; trusted, like Tail
	Tail  []int32   // the column of each entry
	Rate  []float64 // nil if all are 1
}

// Balance is a Gauss–Seidel pass over the bundles [first, end). For each row v it sets
//
//	dst[v] = keep·dst[v] + (1−keep)·scale[v]·(offset + Σ Rate[entry]·x[Tail[entry]])
//
// and later bundles see that if dst is a part of x.
func (m *Bundles) Balance(dst, x, scale []float64, keep, offset float64, first, end int) {
	stream := (4*len(m.Tail) + 8*len(m.Rate)) / streamedBytes
	best.balance(dst, x, scale, m.Start[first:end+1], m.Head[first*BundleRows:end*BundleRows], m.Tail, m.Rate, keep, offset, stream)
}

func balanceGo(dst, x, scale []float64, start []int, heads, tails []int32, rates []float64, keep, offset float64, _ int) {
	var sums [BundleRows]float64
	for b, end := range start[1:] {
		if len(rates) == 0 {
			sumBundle(&sums, x, tails[start[b]:end])
		} else {
			sumWeightedBundle(&sums, x, tails[start[b]:end], rates[start[b]:end])
		}
		own := heads[b*BundleRows:][:BundleRows]
		if own[0] == own[1] {
			for _, part := range sums[1:] {
				sums[0] += part
			}
		}
		for lane, v := range own {
			if lane > 0 && v == own[0] {
				break
			}
			value := (sums[lane] + offset) * scale[v]
			if keep != 0 {
				value = keep*dst[v] + (1-keep)*value
			}
			dst[v] = value
		}
	}
}

func sumBundle(sums *[BundleRows]float64, x []float64, tails []int32) {
	var a, b, c, d, e, f, g, h float64
	for k := BundleRows; k <= len(tails); k += BundleRows {
		t := (*[BundleRows]int32)(tails[k-BundleRows : k])
		a, b, c, d = a+x[t[0]], b+x[t[1]], c+x[t[2]], d+x[t[3]]
		e, f, g, h = e+x[t[4]], f+x[t[5]], g+x[t[6]], h+x[t[7]]
	}
	sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7] = a, b, c, d, e, f, g, h
}

func sumWeightedBundle(sums *[BundleRows]float64, x []float64, tails []int32, rates []float64) {
	var a, b, c, d, e, f, g, h float64
	rates = rates[:len(tails)]
	for k := BundleRows; k <= len(tails); k += BundleRows {
		t, r := (*[BundleRows]int32)(tails[k-BundleRows:k]), (*[BundleRows]float64)(rates[k-BundleRows:k])
		a, b, c, d = a+r[0]*x[t[0]], b+r[1]*x[t[1]], c+r[2]*x[t[2]], d+r[3]*x[t[3]]
		e, f, g, h = e+r[4]*x[t[4]], f+r[5]*x[t[5]], g+r[6]*x[t[6]], h+r[7]*x[t[7]]
	}
	sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7] = a, b, c, d, e, f, g, h
}
