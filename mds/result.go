package mds

import (
	"gonum.org/v1/gonum/mat"
)

// A Result is a layout of n points in dim dimensions.
//
// It comes from the eigenvalues of B = −½ J D² J, where D² holds the squared
// distances and J centres rows and columns. If the distances are those of
// points in a Euclidean space, B holds the centred points' inner products.
type Result struct {
	// Coords has a row for each point and a column for each axis. The axes are
	// centred and principal, and each one's entry of greatest magnitude is
	// positive. Those from Rank on are zero.
	Coords *mat.Dense
	// Values holds the greatest eigenvalues of B, descending: dim of them, or
	// all if there are fewer. A positive one is the sum of its axis's squares.
	// One that differs from zero by rounding alone is 0. Negative ones show
	// that no Euclidean space holds the distances.
	Values []float64
	// Rank is the number of axes that carry the layout: the positive Values.
	Rank int
	// Explained is the share of the spectrum that the axes hold: the sum of
	// their squared eigenvalues over that of all, negative ones included
	// (Mardia 1978). It is 1 when the coordinates reproduce the distances.
	Explained float64

	// Landmarks lists the rows of Coords from whose distances the axes were
	// found. It is nil if all were used.
	Landmarks []int
	// MeanSquares holds each landmark's mean squared distance to the landmarks,
	// which placing a new point requires.
	MeanSquares []float64
}
