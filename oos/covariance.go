package oos

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/spectral"
)

// Covariance stores in dst the estimated covariance of the position w that
// Embed gives a new vertex with these neighbours. It is the plug-in estimate
// Σ pᵢ(1−pᵢ) gᵢgᵢᵀ of the central limit theorems of Levin et al. (2021), where
// J holds the signs of the eigenvalues, pᵢ is clipped to [0, 1], and
//
//	adjacency  gᵢ = Λ⁻¹Xᵢ                      pᵢ = XᵢᵀJw
//	Laplacian  gᵢ = Λ⁻¹Xᵢ/√(dᵢdᵥ) − w/(2dᵥ)    pᵢ = √(dᵢdᵥ) XᵢᵀJw
//
// The theorems assume independent edges that are present or absent, and a
// degree large enough to average over; with no edges the estimate is zero.
// Weighted graphs and eigenmaps, which they do not cover, give an error.
//
// An empty dst is resized. Covariance takes O(n d²) time. [NewRegion] turns its
// result into a confidence region.
func (l *Linear) Covariance(dst *mat.SymDense, neighbors []int) error {
	if err := l.check(); err != nil {
		return err
	}
	switch {
	case l.method == spectral.MethodEigenmaps:
		return fault.Invalidf("oos: eigenmaps have no covariance estimate; embed with spectral.Laplacian")
	case l.weighted:
		return fault.Invalidf("oos: the covariance estimate needs an unweighted graph; embed the graph without its weights")
	}
	w, edges := make([]float64, l.dim), make([]float64, l.dim)
	if err := l.Embed(w, neighbors, nil); err != nil {
		return err
	}
	degree := float64(len(new(sieve).distinct(neighbors, l.n)))
	scale, pull := l.normalizer(degree), 0.0
	if l.degrees != nil {
		pull = scale * scale / 2
	}
	multiplyRow(edges, w, l.toEdges)
	floats.Scale(inverseRoot(scale*scale), edges)
	return storeCovariance(dst, sumSquares(l.n, l.dim, func(i int, g []float64) float64 {
		row := l.row(i)
		for j, x := range row {
			g[j] = scale*x - pull*w[j]
		}
		p := kernel.Dot(row, edges)
		if l.degrees != nil {
			p *= l.degrees[i]
		}
		return max(p*(1-p), 0)
	}))
}

func storeCovariance(dst, covariance *mat.SymDense) error {
	dim := covariance.SymmetricDim()
	switch {
	case dst == nil:
		return fault.Invalidf("oos: dst is nil; pass an empty mat.SymDense")
	case !allFinite(covariance.RawSymmetric().Data):
		return errHugeCoordinates()
	case dst.IsEmpty():
		dst.ReuseAsSym(dim)
	case dst.SymmetricDim() != dim:
		return fault.Invalidf("oos: dst is %[1]d × %[1]d, want %[2]d × %[2]d or empty", dst.SymmetricDim(), dim)
	}
	dst.CopySym(covariance)
	return nil
}
