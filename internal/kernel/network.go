package kernel

import "slices"

// ShortRow is the most keys that SortShortRows sorts in a row.
const ShortRow = 16

// xorTable holds i XOR j, by which a sorting network pairs its keys.
var xorTable = func() (table [ShortRow][ShortRow]int32) {
	for i := range table {
		for j := range table {
			table[i][j] = int32(i ^ j)
		}
	}
	return table
}()

// SortShortRows sorts each row keys[start[v]:start[v+1]] that is short, and leaves
// the others. The keys are not negative, and start is trusted to ascend.
func SortShortRows(keys []int32, start []int) {
	best.sortShortRows(keys[:start[len(start)-1]], start, &xorTable)
}

func sortShortRowsGo(keys []int32, start []int, _ *[ShortRow][ShortRow]int32) {
	for v, end := range start[1:] {
		if end-start[v] <= ShortRow {
			slices.Sort(keys[start[v]:end])
		}
	}
}
