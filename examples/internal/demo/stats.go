package demo

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Pearson returns the correlation of x and y, or 0 if either is constant.
func Pearson(x, y []float64) float64 {
	if floats.Min(x) == floats.Max(x) || floats.Min(y) == floats.Max(y) {
		return 0
	}
	return stat.Correlation(x, y, nil)
}

// Spearman returns the correlation of the ranks of x and y.
func Spearman(x, y []float64) float64 { return Pearson(Ranks(x), Ranks(y)) }

// Order returns the indices of x from its least value to its greatest. Ties break by
// index.
func Order(x []float64) []int {
	order := make([]int, len(x))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(x[i], x[j]), i-j) })
	return order
}

// Ranks returns each value's rank, from 0. Equal values share their mean rank.
func Ranks(x []float64) []float64 {
	order := Order(x)
	ranks := make([]float64, len(x))
	for start, end := 0, 0; start < len(x); start = end {
		end++
		for end < len(x) && x[order[end]] == x[order[start]] {
			end++
		}
		for _, i := range order[start:end] {
			ranks[i] = float64(start+end-1) / 2
		}
	}
	return ranks
}

// Quantile returns the least value of x that is no less than the share p of all.
func Quantile(p float64, x []float64) float64 {
	return stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(x)), nil)
}

// Map returns f of each element.
func Map[S, T any](x []S, f func(S) T) []T {
	y := make([]T, len(x))
	for i := range x {
		y[i] = f(x[i])
	}
	return y
}

// Pick returns the elements of x at the given indices.
func Pick[T any](x []T, indices []int) []T {
	return Map(indices, func(i int) T { return x[i] })
}

// RMS returns the root of the mean squared difference between x and y.
func RMS(x, y []float64) float64 { return floats.Distance(x, y, 2) / math.Sqrt(float64(len(x))) }

// Floats converts whole numbers.
func Floats(x []int) []float64 { return Map(x, func(i int) float64 { return float64(i) }) }
