package figure

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"
)

// paletted returns img in at most 256 colours, which makes its PNG a third of the
// size. It keeps the commonest colours, and merges the rest into near ones.
func paletted(img image.Image) *image.Paletted {
	bounds := img.Bounds()
	pixels := make([]color.RGBA, 0, bounds.Dx()*bounds.Dy())
	counts := map[color.RGBA]int{}
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			c := color.RGBAModel.Convert(img.At(x, y)).(color.RGBA)
			pixels = append(pixels, c)
			counts[c]++
		}
	}
	colors := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	})
	palette := spread(colors, 12)
	for gap := 16; len(palette) > 256; gap += 4 {
		palette = spread(colors, gap)
	}
	index := make(map[color.RGBA]uint8, len(colors))
	for _, c := range colors {
		index[c] = uint8(palette.Index(c))
	}
	result := image.NewPaletted(bounds, palette)
	for i, c := range pixels {
		result.Pix[i] = index[c]
	}
	return result
}

// spread takes each colour in turn that is at least gap from all those taken.
func spread(colors []color.RGBA, gap int) (palette color.Palette) {
	for _, c := range colors {
		near := func(taken color.Color) bool {
			t := taken.(color.RGBA)
			r, g, b := int(c.R)-int(t.R), int(c.G)-int(t.G), int(c.B)-int(t.B)
			return r*r+g*g+b*b < gap*gap
		}
		if !slices.ContainsFunc(palette, near) {
			palette = append(palette, c)
		}
	}
	return palette
}
