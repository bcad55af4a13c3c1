// Package spatial finds the exact nearest neighbours of points.
//
// Points are the rows of a flat []float64. A squared distance is the sum of
// (x[j] − y[j])² in order, with the same bits on every path, and of two points
// at one distance the lower index is the nearer.
package spatial
