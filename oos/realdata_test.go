package oos

import (
	"bytes"
	"encoding/csv"
	"flag"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/graph"
	"github.com/latentgraph/latentgraph/internal/kernel"
	"github.com/latentgraph/latentgraph/internal/synth"
	"github.com/latentgraph/latentgraph/internal/testkit"
	"github.com/latentgraph/latentgraph/spectral"
)

var scoreLikelihood = flag.Bool("likelihood", false, "score the likelihood extension on LastFM Asia too, which takes a minute")

func readUndirected(t *testing.T, name string) *graph.CSR {
	t.Helper()
	g, _, err := graph.ReadFile(testkit.Data(t, name), &graph.ReadOptions{Undirected: true, Unweighted: true})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func lastFM(t *testing.T) (g *graph.CSR, countries []int) {
	t.Helper()
	table := testkit.Must(os.ReadFile(testkit.Data(t, "lastfm-asia/lastfm_asia_target.csv")))(t)
	for _, record := range testkit.Must(csv.NewReader(bytes.NewReader(table)).ReadAll())(t)[1:] {
		countries = append(countries, testkit.Must(strconv.Atoi(record[1]))(t))
	}
	return readUndirected(t, "lastfm-asia/lastfm_asia_edges.csv"), countries
}

func unitRows(m mat.Matrix) *mat.Dense {
	unit := mat.DenseCopyOf(m)
	for i := range unit.RawMatrix().Rows {
		row := unit.RawRowView(i)
		floats.Scale(inverseRoot(floats.Dot(row, row)), row)
	}
	return unit
}

// accuracy returns the share of the test rows of x that their ten nearest
// training rows label rightly, at unit length.
func accuracy(x *mat.Dense, labels, train, test []int) float64 {
	unit, right := unitRows(x), 0
	for _, v := range test {
		closeness, label, worst := slices.Repeat([]float64{math.Inf(-1)}, 10), make([]int, 10), 0
		for _, u := range train {
			if c := kernel.Dot(unit.RawRowView(v), unit.RawRowView(u)); c > closeness[worst] {
				closeness[worst], label[worst] = c, labels[u]
				worst = floats.MinIdx(closeness)
			}
		}
		votes := make([]float64, 18)
		for _, country := range label {
			votes[country]++
		}
		if floats.MaxIdx(votes) == labels[v] {
			right++
		}
	}
	return float64(right) / float64(len(test))
}

func TestHeldOutUsersAreClassifiedAsAfterARefit(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	const dim, splits = 32, 10 // the loss on one split varies by most of a point
	g, countries := lastFM(t)
	for _, name := range []string{"ASE", "LSE"} {
		refit := testkit.Must(embedders[name](t.Context(), g, dim, nil))(t).X
		var refitMean, extendedMean, worst float64
		for split := range splits {
			order := synth.Rand(uint64(split)).Perm(g.Len())
			train, test := order[:len(order)*4/5], order[len(order)*4/5:]
			r := testkit.Must(FitAndExtend(t.Context(), g, train, embedders[name], dim, nil))(t)
			want, got := accuracy(refit, countries, train, test), accuracy(r.X, countries, train, test)
			refitMean, extendedMean, worst = refitMean+want/splits, extendedMean+got/splits, max(worst, want-got)
			if name == "ASE" && *scoreLikelihood {
				logLikelihoodAccuracy(t, g, r, countries, test)
			}
		}
		t.Logf("%s: refit %.3f, extended %.3f, worst loss %.3f", name, refitMean, extendedMean, worst)
		if extendedMean < refitMean-0.02 {
			t.Errorf("%s loses more than two points", name)
		}
	}
}

// logLikelihoodAccuracy compares the two extensions on the held-out users who have a fitted friend.
func logLikelihoodAccuracy(t *testing.T, g *graph.CSR, r *Extended, countries, test []int) {
	t.Helper()
	adjacent := slices.DeleteFunc(slices.Clone(test), func(v int) bool { return r.Hops[v] != 1 })
	_, edges := holdOut(t, testkit.Must(graph.Subgraph(g, slices.Concat(r.Fitted, adjacent)))(t), len(r.Fitted))
	placed := testkit.Must(testkit.Must(MaxLikelihood(r.Fit, nil))(t).EmbedAll(t.Context(), edges, nil))(t)
	x := mat.DenseCopyOf(r.X)
	for i, v := range adjacent {
		x.SetRow(v, placed.RawRowView(i))
	}
	t.Logf("least squares %.3f, likelihood %.3f", accuracy(r.X, countries, r.Fitted, adjacent), accuracy(x, countries, r.Fitted, adjacent))
}

func TestLikelihoodIsOptimalOnRealGraphs(t *testing.T) {
	for name, dim := range map[string]int{
		"lastfm-asia/lastfm_asia_edges.csv": 16, "email-eu-core/email-Eu-core.txt": 24, "formats/out.opsahl-powergrid": 8, "formats/konect-blogs.txt": 2,
	} {
		g := readUndirected(t, name)
		g = testkit.Must(graph.Subgraph(g, synth.Rand(1).Perm(g.Len())))(t)
		sub, edges := holdOut(t, g, g.Len()-12)
		e := testkit.Must(spectral.Adjacency(t.Context(), sub, dim, nil))(t)
		l := testkit.Must(MaxLikelihood(e, nil))(t)
		for _, neighbors := range edges {
			checkOptimal(t, e, l, neighbors)
		}
	}
}
