// Package figure draws the examples' pictures with gonum/plot, in one style.
//
// Fill a [Panel] for each plot and pass them to [Save]. Named series go into one
// legend below the figure, where it hides no data.
package figure

import (
	"errors"
	"fmt"
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Panel is one plot. An error in what is added to it comes out of [Save].
type Panel struct {
	*plot.Plot
	// Equal gives both axes one scale, as a map needs.
	Equal bool
	// Dot is the radius of the points added from now on.
	Dot vg.Length

	keys []key
	bar  *colorBar
	err  error
}

// A key is an entry of the legend.
type key struct {
	name   string
	thumbs []plot.Thumbnailer
}

// New returns an empty panel.
func New(title, xLabel, yLabel string) *Panel {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, xLabel, yLabel
	p.Title.TextStyle.Font, p.Title.Padding = sans(12), 6
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Label.Padding = sans(10.5), 3
		axis.Tick.Label.Font, axis.Tick.Length = sans(9.5), 4
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	return &Panel{Plot: p, Dot: 1.2}
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// roundTicks marks the multiples of a round step, about five of them.
func roundTicks(lo, hi float64) []plot.Tick {
	power := math.Floor(math.Log10((hi - lo) / 7))
	step := math.Pow(10, power)
	for _, factor := range []float64{2, 2.5, 2} {
		if (hi-lo)/step > 7 {
			step *= factor
		}
	}
	digits := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	var ticks []plot.Tick
	for i := range 8 {
		if x := (math.Ceil(lo/step-1e-9) + float64(i)) * step; x <= hi+1e-9*step {
			ticks = append(ticks, plot.Tick{Value: x, Label: strconv.FormatFloat(x, 'f', digits, 64)})
		}
	}
	return ticks
}

// Log makes an axis logarithmic, with ticks at the given values or else at the
// powers of ten. Its data must be positive.
func Log(axis *plot.Axis, ticks ...float64) {
	axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
	if len(ticks) > 0 {
		marks := make(plot.ConstantTicks, len(ticks))
		for i, x := range ticks {
			marks[i] = plot.Tick{Value: x, Label: strconv.FormatFloat(x, 'f', -1, 64)}
		}
		axis.Tick.Marker = marks
	}
}

// Line adds a line through the points. Here and below, a series with an empty
// name stays out of the legend.
func (p *Panel) Line(name string, x, y []float64, c color.Color) {
	p.add(name, p.line(x, y, c))
}

// Dashed adds a dashed line, as for a prediction.
func (p *Panel) Dashed(name string, x, y []float64, c color.Color) {
	line := p.line(x, y, c)
	line.Dashes = []vg.Length{4, 3}
	p.add(name, line)
}

// Curve adds a line with a mark at each point, as for a few measurements.
func (p *Panel) Curve(name string, x, y []float64, c color.Color) {
	line := p.line(x, y, c)
	p.add(name, line, &plotter.Scatter{XYs: line.XYs, GlyphStyle: dot(c, 2.2)})
}

// Points adds a cloud of points.
func (p *Panel) Points(name string, x, y []float64, c color.Color) {
	p.Add(&plotter.Scatter{XYs: p.pairs(x, y), GlyphStyle: dot(c, p.Dot)})
	p.Key(name, &plotter.Scatter{GlyphStyle: dot(c, 3)})
}

// Key adds an entry to the legend, for a plotter that was added with Add.
func (p *Panel) Key(name string, thumbs ...plot.Thumbnailer) {
	if name != "" {
		p.keys = append(p.keys, key{name, thumbs})
	}
}

type series interface {
	plot.Plotter
	plot.Thumbnailer
}

func (p *Panel) add(name string, parts ...series) {
	var thumbs []plot.Thumbnailer
	for _, part := range parts {
		p.Add(part)
		thumbs = append(thumbs, part)
	}
	p.Key(name, thumbs...)
}

func (p *Panel) line(x, y []float64, c color.Color) *plotter.Line {
	return &plotter.Line{XYs: p.pairs(x, y), LineStyle: draw.LineStyle{Color: c, Width: 1.3}}
}

func dot(c color.Color, radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: radius, Shape: draw.CircleGlyph{}}
}

func (p *Panel) pairs(x, y []float64) plotter.XYs {
	if len(x) != len(y) {
		p.err = errors.Join(p.err, fmt.Errorf("%d values of x and %d of y", len(x), len(y)))
		return nil
	}
	points := make(plotter.XYs, len(x))
	for i := range points {
		if err := plotter.CheckFloats(x[i], y[i]); err != nil {
			p.err = errors.Join(p.err, err)
			return nil
		}
		points[i] = plotter.XY{X: x[i], Y: y[i]}
	}
	return points
}
