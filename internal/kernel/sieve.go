package kernel

// SieveTerms holds a term for each point of a block, and then a bound for each.
type SieveTerms [2 * BlockPoints]float32

// A Sieve holds the results of Sift for each pair of a row and a column.
type Sieve struct {
	Gaps [BlockPoints * BlockPoints]float32 // the sum of their terms less their dot product
	Hits [BlockPoints]uint32                // the columns whose gap is within either bound
}

// Sift compares all points of two float32 blocks. With half the squared norms
// as terms, a gap is half a squared distance.
func (s *Sieve) Sift(rows, cols []float32, rowTerms, colTerms *SieveTerms) {
	best.sieve(s.Gaps[:], s.Hits[:], rows[:len(cols)], cols, rowTerms[:], colTerms[:])
}

func sieveGo(gaps []float32, hits []uint32, rows, cols, rowTerms, colTerms []float32) {
	for r := range BlockPoints {
		dots := (*[BlockPoints]float32)(gaps[r*BlockPoints:])
		for c := 0; c < BlockPoints; c += 8 {
			var d0, d1, d2, d3, d4, d5, d6, d7 float32
			for j := 0; j < len(cols); j += BlockPoints {
				x, y := rows[j+r], (*[8]float32)(cols[j+c:])
				d0, d1, d2, d3 = d0+x*y[0], d1+x*y[1], d2+x*y[2], d3+x*y[3]
				d4, d5, d6, d7 = d4+x*y[4], d5+x*y[5], d6+x*y[6], d7+x*y[7]
			}
			*(*[8]float32)(dots[c:]) = [8]float32{d0, d1, d2, d3, d4, d5, d6, d7}
		}
		hits[r] = 0
		for c, dot := range dots {
			dots[c] = rowTerms[r] + colTerms[c] - dot
			if dots[c] <= rowTerms[BlockPoints+r] || dots[c] <= colTerms[BlockPoints+c] {
				hits[r] |= 1 << c
			}
		}
	}
}
