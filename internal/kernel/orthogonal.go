package kernel

// ReflectColumns is the inner loop of Householder's tridiagonalisation. From
// each column j of b it subtracts ws[j]·v + vs[j]·w, and it sets products[j] to
// the column's product with next. The number of rows must be a multiple of 8.
func ReflectColumns(b Block, v, w, next, vs, ws, products []float64) {
	b, rows := b.Slice(0, b.Cols), b.Rows-b.Rows%tileRows
	best.reflectColumns(b.Data, b.Stride, v[:rows], w[:rows], next[:rows], vs[:b.Cols], ws[:b.Cols], products[:b.Cols])
}

func reflectColumnsGo(block []float64, stride int, v, w, next, vs, ws, products []float64) {
	for j := range products {
		column := block[j*stride:][:len(v)]
		for i := range column {
			column[i] -= ws[j]*v[i] + vs[j]*w[i]
		}
		products[j] = dotGo(column, next)
	}
}

// PanelWidth is the length of the rows that ReflectPanel and RotatePanel take.
const PanelWidth = 16

// ReflectPanel multiplies a matrix stored by rows by I − vvᵀ from the left.
func ReflectPanel(panel, v []float64) { best.reflectPanel(panel[:len(v)*PanelWidth], v) }

func reflectPanelGo(panel, v []float64) {
	var sums [PanelWidth]float64
	for i, x := range v {
		axpyGo(sums[:], x, panel[i*PanelWidth:])
	}
	for i, x := range v {
		axpyGo(panel[i*PanelWidth:][:PanelWidth], -x, sums[:])
	}
}

// RotatePanel applies plane rotations, the last one first, to a matrix stored
// by rows. The pair (c, s) at rotations[2i:] turns the rows x and y numbered i
// and i+1 into cx − sy and sx + cy.
func RotatePanel(panel, rotations []float64) {
	count := len(rotations) / 2
	best.rotatePanel(panel[:(count+1)*PanelWidth], rotations[:2*count])
}

func rotatePanelGo(panel, rotations []float64) {
	for i := len(rotations)/2 - 1; i >= 0; i-- {
		c, s := rotations[2*i], rotations[2*i+1]
		x, y := (*[PanelWidth]float64)(panel[i*PanelWidth:]), (*[PanelWidth]float64)(panel[(i+1)*PanelWidth:])
		for j := range x {
			x[j], y[j] = c*x[j]-s*y[j], s*x[j]+c*y[j]
		}
	}
}
