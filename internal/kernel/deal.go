package kernel

// Piles is the number of piles that Deal fills.
const Piles = 256

// Deal puts each arc of some sparse rows, the first of which is the given
// vertex's, on the pile head>>shift: at next[pile] in arcs, which it advances.
// It does the same with the weights, if there are any. The places are trusted.
func Deal(arcs []uint64, weights []float64, next *[Piles]int, shift, first int, start []int, col []int32, weight []float64) {
	best.deal(arcs, weights, next, shift, first, start, col[:start[len(start)-1]], weight)
}

// Ends takes apart an arc that Deal stored.
func Ends(arc uint64) (tail, head int32) { return int32(arc >> 32), int32(arc) }

func dealGo(arcs []uint64, weights []float64, next *[Piles]int, shift, first int, start []int, col []int32, weight []float64) {
	for row, end := range start[1:] {
		for k := start[row]; k < end; k++ {
			place := &next[col[k]>>shift]
			if arcs[*place] = uint64(first+row)<<32 | uint64(col[k]); len(weight) > 0 {
				weights[*place] = weight[k]
			}
			*place++
		}
	}
}
