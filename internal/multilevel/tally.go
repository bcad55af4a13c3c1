package multilevel

// maxDepth is the most moves that a mixer remembers.
const maxDepth = 6

// A tally sums up a mixer's vectors, or one chunk of them.
type tally struct {
	unsafe    bool    // some entry is beyond the arithmetic
	low, high float64 // the extremes of the result
	// The greatest magnitudes in the change, in its newest move, and in the step
	// of the start that caused that move.
	greatestChange, greatestMove, greatestStep float64

	resultSum    float64
	moveSum      [maxDepth]float64           // of each move of the result
	changeSquare float64                     // the product of the change with itself
	withChange   [maxDepth]float64           // and with each of its moves
	gram         [maxDepth][maxDepth]float64 // and of those with each other
}

func (t *tally) include(part *tally, depth int) {
	t.unsafe = t.unsafe || part.unsafe
	t.low, t.high = min(t.low, part.low), max(t.high, part.high)
	t.greatestChange = max(t.greatestChange, part.greatestChange)
	t.greatestMove, t.greatestStep = max(t.greatestMove, part.greatestMove), max(t.greatestStep, part.greatestStep)
	t.resultSum, t.changeSquare = t.resultSum+part.resultSum, t.changeSquare+part.changeSquare
	for k := range depth {
		t.moveSum[k] += part.moveSum[k]
		t.withChange[k] += part.withChange[k]
		for j := range depth {
			t.gram[k][j] += part.gram[k][j]
		}
	}
}

// within reports whether every entry of the result is within a factor of its unit.
func (t *tally) within(factor float64) bool { return t.low > 1/factor && t.high < factor }

// bestMixture returns the weights of the result and of its moves that leave the
// least change. The mixture keeps the sum of the result: otherwise shrinking the
// whole solution towards 0 would pass for progress.
func (t *tally) bestMixture(depth, newest int) (ofResult float64, ofMoves []float64) {
	var (
		share, right [maxDepth]float64
		system       [maxDepth][maxDepth]float64
	)
	for k := range depth {
		share[k] = t.moveSum[k] / t.resultSum
		right[k] = share[k]*t.changeSquare - t.withChange[k]
	}
	for k := range depth {
		for j := range depth {
			system[k][j] = t.gram[k][j] - share[j]*t.withChange[k] + share[k]*right[j]
		}
	}
	ofResult, ofMoves = 1, solveNormal(system, right, depth, newest)
	if depth == 1 {
		ofMoves[0] = max(-0.5, min(ofMoves[0], 3)) // one move is too little to trust further
	}
	for k, weight := range ofMoves {
		ofResult -= weight * share[k]
	}
	return ofResult, ofMoves
}

// solveNormal solves the normal equations of the first depth moves. It leaves
// out any move that newer ones nearly span.
func solveNormal(gram [maxDepth][maxDepth]float64, weights [maxDepth]float64, depth, newest int) []float64 {
	system := gram
	var kept [maxDepth]bool
	for age := range depth {
		p := (newest - age + depth) % depth
		if kept[p] = system[p][p] > max(1e-10*gram[p][p], 0); !kept[p] {
			continue
		}
		for k := range depth {
			if k != p {
				factor := system[k][p] / system[p][p]
				for j := range depth {
					system[k][j] -= factor * system[p][j]
				}
				weights[k] -= factor * weights[p]
			}
		}
	}
	for k := range depth {
		if weights[k] /= system[k][k]; !kept[k] {
			weights[k] = 0
		}
	}
	return weights[:depth]
}
