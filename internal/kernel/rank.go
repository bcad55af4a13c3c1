package kernel

import "math"

// MaxRanked is the most keys that a Ranker holds.
const MaxRanked = 256

// A Ranker orders a few keys by comparing all pairs of them. That has no branch
// to mispredict, so it beats a sort on as many keys as WorthRanking allows.
type Ranker struct {
	Keys  [MaxRanked + 1]int32
	ranks [MaxRanked]int32
}

// WorthRanking reports whether a Ranker is the fast way to order n keys.
func WorthRanking(n int) bool {
	return n <= [...]int{portable: 16, avx2: MaxRanked / 2, avx512: MaxRanked}[best]
}

// Rank returns, for each of the first n keys, how many of them are smaller.
func (r *Ranker) Rank(n int) []int32 {
	r.Keys[n] = math.MaxInt32
	best.rank(r.ranks[:], r.Keys[:], n)
	return r.ranks[:n]
}

// Distinct reports whether ranks are of keys that all differ. A tie lowers their sum.
func Distinct(ranks []int32) bool {
	sum := 0
	for _, rank := range ranks {
		sum += int(rank)
	}
	return sum == len(ranks)*(len(ranks)-1)/2
}

// The assembly reads keys[n], and uses both slices up to a multiple of 32.
func rankGo(ranks, keys []int32, n int) {
	for i, key := range keys[:n] {
		var below int64
		for _, other := range keys[:n] {
			below -= (int64(other) - int64(key)) >> 63
		}
		ranks[i] = int32(below)
	}
}
