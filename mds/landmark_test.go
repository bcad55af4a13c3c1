package mds_test

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/mds"
)

func upTo(n int) []int {
	values := make([]int, n)
	for i := range values {
		values[i] = i
	}
	return values
}

func rowsOf(dist *mat.Dense, rows []int) *mat.Dense {
	chosen := mat.NewDense(len(rows), dist.RawMatrix().Cols, nil)
	for i, row := range rows {
		chosen.SetRow(i, dist.RawRowView(row))
	}
	return chosen
}

func TestLandmarkEqualsClassicalWhereItCan(t *testing.T) {
	const n = 120
	order := synth.Rand(2).Perm(n)
	euclidean, cityBlock := synth.Distances(synth.Mixture(n, 3, 1), 2), synth.Distances(synth.Mixture(n, 3, 1), 1)
	for name, c := range map[string]struct {
		dist      *mat.Dense
		landmarks []int
	}{
		"just enough":  {euclidean, order[:4]},
		"plenty":       {euclidean, order[:30]},
		"repeated":     {euclidean, []int{5, 9, 5, 70, 33, 2}},
		"all":          {cityBlock, upTo(n)},
		"all, mixed":   {cityBlock, order},
		"in one place": {mat.NewDense(n, n, nil), order[:7]},
	} {
		want := testkit.Must(mds.Classical(t.Context(), c.dist, 5, nil))(t)
		got := testkit.Must(mds.Landmark(t.Context(), rowsOf(c.dist, c.landmarks), c.landmarks, 5, nil))(t)
		testkit.Near(t, name, flat(got.Coords), flat(want.Coords), 1e-9)
		testkit.Near(t, name, append(got.Values, got.Explained, float64(got.Rank)), append(want.Values, want.Explained, float64(want.Rank)), 1e-8)
	}
}

func TestLandmarkApproximatesClassical(t *testing.T) {
	const n = 1200
	dist := synth.Distances(synth.Cube(n, 2, 1), 1)
	want := testkit.Must(mds.Classical(t.Context(), dist, 2, nil))(t)
	got := testkit.Must(mds.Landmark(t.Context(), dist.Slice(0, 100, 0, n), upTo(100), 2, nil))(t)
	if residual := testkit.Must(mds.Procrustes(want.Coords, got.Coords, nil))(t).Residual; residual > 0.05 {
		t.Errorf("the layouts differ by %v", residual)
	}
	testkit.Near(t, "values", got.Values, want.Values, 0.05*want.Values[0])
	testkit.Near(t, "explained", []float64{got.Explained}, []float64{want.Explained}, 0.01)
}
