package latentgraph_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/latentgraph/latentgraph"
	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/mds"
)

// A scene is a graph with the truth behind it.
type scene struct {
	g     *graph.CSR
	truth *mat.Dense
	radii []float64
	dim   int
}

func knnScene(t *testing.T, points *mat.Dense, k int) scene {
	t.Helper()
	nearest := testkit.Must(graph.Nearest(t.Context(), points, k, nil))(t)
	return scene{nearest.Graph, points, nearest.Radii, points.RawMatrix().Cols}
}

// thinned keeps each arc with the probability that the kernel gives.
func (s scene) thinned(t *testing.T, h graph.Kernel) scene {
	t.Helper()
	s.g = testkit.Must(graph.Isotropic(t.Context(), s.truth, s.radii, h, nil))(t)
	return s
}

// surface marks the points as lying on a surface, with the given true coordinates.
func (s scene) surface(truth *mat.Dense) scene {
	s.truth, s.dim = truth, 2
	return s
}

func (s scene) recover(t *testing.T, opt latentgraph.Options) *latentgraph.Model {
	t.Helper()
	opt.Dim, opt.Axes = float64(s.dim), s.truth.RawMatrix().Cols
	return testkit.Must(latentgraph.Recover(t.Context(), s.g, &opt))(t)
}

// errors returns the Procrustes error of the coordinates, and the standard
// deviation of the error in log density, on the largest component.
func (s scene) errors(t *testing.T, m *latentgraph.Model) (coords, density float64) {
	t.Helper()
	largest := testkit.Must(graph.WeakComponents(s.g))(t).Largest()
	logDensity := m.LogDensity()
	var gaps []float64
	for _, v := range largest {
		gaps = append(gaps, logDensity[v]-math.Log(float64(max(1, s.g.OutDegree(v))))+float64(s.dim)*math.Log(s.radii[v]))
	}
	fit := testkit.Must(mds.Procrustes(rows(s.truth, largest), rows(m.Coords(), largest), nil))(t)
	return fit.Residual, stat.StdDev(gaps, nil)
}

func rows(m *mat.Dense, which []int) *mat.Dense {
	picked := mat.NewDense(len(which), m.RawMatrix().Cols, nil)
	for i, v := range which {
		picked.SetRow(i, m.RawRowView(v))
	}
	return picked
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// everything lists all that a model says of its own vertices.
func everything(m *latentgraph.Model) []float64 {
	return slices.Concat(m.Coords().RawMatrix().Data, m.Scale(), m.LogDensity(), []float64{m.Dim(), m.Fit().Arcs, m.Fit().Spectrum})
}

func requireFinite(t *testing.T, values []float64) {
	t.Helper()
	if i := slices.IndexFunc(values, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }); i >= 0 {
		t.Fatalf("value %d is %v", i, values[i])
	}
}
