package main

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/latentgraph/latentgraph"
	"github.com/latentgraph/latentgraph/examples/internal/demo"
	"github.com/latentgraph/latentgraph/examples/internal/figure"
	"github.com/latentgraph/latentgraph/geodesic"
)

// The lengths of list at which precision is measured.
const shortList, longList = 10, 100

// A search lists the longList vertices most like v, most alike first.
type search struct {
	name string
	find func(v int) ([]int, error)
}

// similar asks each search about every digit, and returns the share of its short and
// long lists that shows the same digit.
func (e experiment) similar(ctx context.Context, out string) (map[string][2]float64, error) {
	searches := []search{
		{"latentgraph", byModel(e.ours)},
		{"Jaccard", e.byJaccard()},
		{"the paper's method", byModel(e.paper)},
		{"true distance", func(v int) ([]int, error) {
			return e.least(v, func(u int) float64 { return e.distance(u, v) }), nil
		}},
	}
	table := demo.NewTable("Similar digits: the share that shows the same digit", "search", "first 10", "first 100")
	precision := map[string][2]float64{}
	for _, s := range searches {
		var shares [2]float64
		for v, digit := range e.digits {
			found, err := s.find(v)
			if err := cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			for i, length := range []int{shortList, longList} {
				for _, u := range found[:min(length, len(found))] {
					if e.digits[u] == digit {
						shares[i] += 1 / float64(length*len(e.digits))
					}
				}
			}
		}
		precision[s.name] = shares
		table.Numbers(s.name, "%.3f", shares[:]...)
	}
	fmt.Println(table)

	var panels []*figure.Panel
	for _, s := range searches[:2] {
		p, err := e.drawLists(s)
		if err != nil {
			return nil, err
		}
		panels = append(panels, p)
	}
	return precision, figure.Layout{Columns: 2, Width: 340, Height: 320}.Save(out, "digits-similar.png", panels...)
}

func byModel(model *latentgraph.Model) func(int) ([]int, error) {
	return func(v int) ([]int, error) {
		nearest, err := model.Nearest(v, longList)
		return demo.Map(nearest, func(n geodesic.Neighbor) int { return n.Vertex }), err
	}
}

// byJaccard ranks by the Jaccard index of out-neighbours. As every vertex has k, that
// is to rank by the number in common.
func (e experiment) byJaccard() func(int) ([]int, error) {
	g := e.truth.Graph
	tails := make([][]int, g.Len())
	for u := range tails {
		for _, w := range g.AppendOut(nil, u) {
			tails[w] = append(tails[w], u)
		}
	}
	return func(v int) ([]int, error) {
		common := make([]float64, g.Len())
		for _, w := range g.AppendOut(nil, v) {
			for _, u := range tails[w] {
				common[u]++
			}
		}
		return e.least(v, func(u int) float64 { return -common[u] }), nil
	}
}

// least lists the longList vertices other than v with the least keys.
func (e experiment) least(v int, key func(u int) float64) []int {
	keys := make([]float64, len(e.digits))
	for u := range keys {
		keys[u] = key(u)
	}
	return slices.DeleteFunc(demo.Order(keys), func(u int) bool { return u == v })[:longList]
}

// drawLists draws the first example of each digit, and its short list beside it.
func (e experiment) drawLists(s search) (*figure.Panel, error) {
	const cell = demo.DigitSide + 2
	sheet := image.NewRGBA(image.Rect(0, 0, cell*(1+shortList), cell*10))
	var rows, columns plot.ConstantTicks
	for digit := range 10 {
		query := e.showing(digit)[0]
		found, err := s.find(query)
		if err != nil {
			return nil, err
		}
		for i, v := range append([]int{query}, found[:min(shortList, len(found))]...) {
			ink := figure.Black
			if i == 0 {
				ink = figure.Blue
			} else if e.digits[v] != digit {
				ink = figure.Red
			}
			for j, x := range e.pixels.RawRowView(v) {
				sheet.Set(cell*i+1+j%demo.DigitSide, cell*digit+1+j/demo.DigitSide, color.NRGBA{ink.R, ink.G, ink.B, uint8(127.5 * (x + 1))})
			}
		}
		rows = append(rows, plot.Tick{Value: float64(9 - digit), Label: fmt.Sprint(digit)})
		columns = append(columns, plot.Tick{Value: float64(digit + 1), Label: fmt.Sprint(digit + 1)})
	}
	p := figure.New("Most similar by "+s.name, "rank", "digit asked about")
	p.Add(plotter.NewImage(sheet, -0.5, -0.5, shortList+0.5, 9.5))
	p.X.Tick.Marker, p.Y.Tick.Marker = columns, rows
	p.Points("the query", nil, nil, figure.Blue)
	p.Points("the same digit", nil, nil, figure.Black)
	p.Points("another digit", nil, nil, figure.Red)
	return p, nil
}
