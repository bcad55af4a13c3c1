package spectral

import (
	"strconv"

	"gonum.org/v1/gonum/mat"
)

// A Method names the matrix M that an [Embedding] factorises. Below, A holds
// the arc weights, and D_out and D_in the degrees plus the regularisation.
type Method int

// The methods. Saved models hold these numbers.
const (
	// MethodAdjacency is the adjacency spectral embedding (ASE): M = A.
	MethodAdjacency Method = iota
	// MethodLaplacian is the Laplacian spectral embedding (LSE):
	// M = D_out^(−½) A D_in^(−½), where 0^(−½) = 0.
	MethodLaplacian
	// MethodEigenmaps is Laplacian eigenmaps: the M of MethodLaplacian, whose
	// eigenvectors are not scaled by their eigenvalues.
	MethodEigenmaps
)

// String returns "adjacency", "laplacian" or "eigenmaps".
func (m Method) String() string {
	switch m {
	case MethodAdjacency:
		return "adjacency"
	case MethodLaplacian:
		return "laplacian"
	case MethodEigenmaps:
		return "eigenmaps"
	}
	return "Method(" + strconv.Itoa(int(m)) + ")"
}

// An Embedding gives each vertex of a graph a position, and holds all that
// package oos needs to place new vertices among them.
//
// With Λ = diag(Values) and Q = Rotation, or the identity if that is nil:
//
//	undirected  M U = U Λ               X = U |Λ|^½ Q
//	directed    M V = U Λ, Mᵀ U = V Λ   X = U Λ^½ Q, Y = V Λ^½ Q
//	eigenmaps   M U = U Λ               X = U Q
//
// where U and V have orthonormal columns. So a row m of M maps to its vertex's
// position by m X Qᵀ Λ⁻¹ Q, with Y in place of X if the graph is directed.
//
// Nothing in this module changes an Embedding after returning it, so goroutines
// may share one.
type Embedding struct {
	// X has a row for each vertex. In a directed graph it is the vertex's
	// position as a tail, and Y its position as a head. Y is nil when the
	// graph is undirected.
	X, Y *mat.Dense

	// Values holds the signed eigenvalue, or the singular value, of each axis
	// before Rotation, best first. One that is zero to within rounding is
	// exactly 0, and its axis cannot be extended to new vertices.
	Values []float64

	// Rotation is the orthogonal matrix that Align applied to the rows of X
	// and Y. It is nil in an embedding that has not been aligned.
	Rotation *mat.Dense

	// Method says which matrix was factorised.
	Method Method

	// Weighted says whether any arc had a weight other than 1.
	Weighted bool

	// OutDegree and InDegree hold the row and column sums of A, with Diagonal
	// and without Regularization. InDegree is nil when the graph is undirected.
	OutDegree, InDegree []float64

	// Regularization is the τ that was added to every degree. It is 0 for
	// MethodAdjacency.
	Regularization float64

	// Diagonal holds what diagonal augmentation added to each vertex's loop in
	// A. It is nil without augmentation.
	Diagonal []float64

	// Spectrum holds all the values that were computed, best first. It begins
	// with Values, and is longer if the dimension was chosen from it.
	Spectrum []float64

	// Elbows holds the ascending dimensions at which profile likelihood splits
	// Spectrum. It is nil if the caller chose the dimension.
	Elbows []int
}
