package kernel

// RelaxLanes is the number of sources whose distances Relax carries at once.
const RelaxLanes = 16

// Vectorized reports whether the kernels run as vector instructions.
func Vectorized() bool { return best != portable }

// Relax makes one pass of the Bellman-Ford algorithm from RelaxLanes sources.
// For each vertex v of order with changed[v] set, it clears that, lowers
// dist[u] to dist[v] + length along each arc v→u, and sets changed[u] if any
// lane fell. It returns the number of arcs that it read.
//
// The arcs of v are [start[v], start[v+1]) of heads and lengths. The caller
// vouches that every vertex in order and heads is below len(dist).
func Relax(dist [][RelaxLanes]float64, changed []uint8, order []int32, start []int, heads []int32, lengths []float64) int {
	return best.relax(dist, changed[:len(dist)], order, start[:len(dist)+1], heads, lengths[:len(heads)])
}

func relaxGo(dist [][RelaxLanes]float64, changed []uint8, order []int32, start []int, heads []int32, lengths []float64) (read int) {
	for _, v := range order {
		if changed[v] == 0 {
			continue
		}
		changed[v] = 0
		read += start[v+1] - start[v]
		for arc := start[v]; arc < start[v+1]; arc++ {
			u := heads[arc]
			for lane, here := range dist[v] {
				if d := here + lengths[arc]; d < dist[u][lane] {
					dist[u][lane], changed[u] = d, 1
				}
			}
		}
	}
	return read
}

// PrefetchRow hints that the arcs from first on will be read soon.
func PrefetchRow(heads []int32, lengths []float64, first int) {
	best.prefetchRow(heads, lengths, first)
}

func prefetchRowGo([]int32, []float64, int) {}
