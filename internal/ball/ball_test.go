package ball_test

import (
	"math"
	"testing"

	"github.com/latentgraph/latentgraph/internal/ball"
	"github.com/latentgraph/latentgraph/internal/testkit"
)

func TestVolumeAndDensity(t *testing.T) {
	got := []float64{ball.LogVolume(1), ball.LogVolume(3), ball.LogVolume(1000) - ball.LogVolume(998), ball.NewSpace(2).LogDensity(0, 10, math.Ln2)}
	want := []float64{math.Ln2, math.Log(4 * math.Pi / 3), math.Log(2 * math.Pi / 1000), -math.Log(40 * math.Pi)}
	testkit.Near(t, "logarithms", got, want, 1e-11)
}

func TestCenter(t *testing.T) {
	logs := []float64{1, 2, 6}
	shift := ball.Center(logs)
	testkit.Near(t, "centred, and the shift", append(logs, shift), []float64{-2, -1, 3, 3}, 0)
}

func TestOverlapsOfIntervalsDiscsAndSpheres(t *testing.T) {
	got := []float64{ball.NeighborOverlap(1), ball.NeighborOverlap(2), ball.NeighborOverlap(3), ball.SiblingOverlap(1), ball.SiblingOverlap(3)}
	testkit.Near(t, "overlap", got, []float64{0.75, 1 - 3*math.Sqrt(3)/(4*math.Pi), 15.0 / 32, 2.0 / 3, 34.0 / 105}, 1e-3)
}
