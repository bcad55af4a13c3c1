package graphfile

import (
	"slices"
	"strconv"

	"github.com/latentgraph/latentgraph/internal/fault"
)

// A grid is a dense n×n matrix: a table with a row for each vertex, or the
// values of a Matrix Market array, column by column.
type grid struct {
	n        int
	named    bool // each row starts with its label
	byColumn bool
	// Column j of a triangle starts at row j+skip.
	triangle bool
	skip     int
}

// A position is a cell's row and its place in that row, or its column and its
// place in that column.
type position struct{ major, minor int }

// cells returns the number of values, or none if an int cannot hold it.
func (g *grid) cells() int {
	n := int64(g.n)
	cells := n * n
	if g.triangle {
		cells = n*(n+1)/2 - n*int64(g.skip)
	}
	if int64(int(cells)) != cells {
		return none
	}
	return int(cells)
}

func (g *grid) advance(p position, cells int) position {
	if p.major == 0 {
		p.minor = max(p.minor, g.skip)
	}
	for p.minor += cells; p.minor >= g.n && p.major < g.n; {
		p.major, p.minor = p.major+1, p.minor-g.n
		if g.triangle {
			p.minor += p.major + g.skip
		}
	}
	return p
}

// addCells keeps the values of a row that are not zero. From holds their places
// among the block's cells until placeCells knows where the block starts.
func (b *block) addCells() error {
	values := b.fields
	if b.grid.named {
		if err := checkLabel(values[0]); err != nil {
			return err
		}
		b.rowNames, values = append(b.rowNames, string(values[0])), values[1:]
	}
	if !b.grid.byColumn && len(values) != b.grid.n {
		return fault.Invalidf("this row of the adjacency matrix has %d values and the first has %d", len(values), b.grid.n)
	}
	for _, field := range values {
		if len(field) != 1 || field[0] != '0' {
			weight, err := b.parseWeight(field)
			if err != nil {
				return err
			}
			if weight != 0 {
				b.From, b.To, b.Weight = append(b.From, int32(b.cells)), append(b.To, 0), append(b.Weight, weight)
			}
		}
		b.cells++
	}
	return nil
}

// placeCells turns the cells of a block into arcs.
func (b *body) placeCells(k *block) error {
	for i, name := range k.rowNames {
		v := b.cell.major + i
		if v == len(b.labels) && v < b.grid.n {
			b.labels = append(b.labels, name)
		}
		if v < b.grid.n && name != b.labels[v] {
			return invalidAt(b.header.line, "column %d is %.40q but row %d is %.40q; an adjacency matrix needs both in one order", v+1, b.labels[v], v+1, name)
		}
	}
	if b.entries += k.cells; b.entries > b.grid.cells() {
		return b.gridSizeError("more")
	}
	passed := 0
	for i, cell := range k.From {
		b.cell, passed = b.grid.advance(b.cell, int(cell)-passed), int(cell)
		k.From[i], k.To[i] = int32(b.cell.major), int32(b.cell.minor)
	}
	b.cell = b.grid.advance(b.cell, k.cells-passed)
	if b.grid.byColumn {
		k.From, k.To = k.To, k.From
	}
	return nil
}

func (b *body) gridSizeError(found string) error {
	if b.grid.byColumn {
		return invalidAt(b.declared.line, "the size needs %d values, but the file has %s", b.grid.cells(), found)
	}
	return invalidAt(b.declared.line, "an adjacency matrix of %d columns needs %d values, but the file has %s; set ReadOptions.Header if it has one, or Source and Target if it is an edge list", b.grid.n, b.grid.cells(), found)
}

// minGridWidth is the fewest columns of numbers that are taken for a matrix
// without being asked. Edge lists have up to four.
const minGridWidth = 5

// findGrid sets the layout of a table that is an adjacency matrix.
func (l *layout) findGrid(rows []row, more bool) bool {
	if l.opt.Source+l.opt.Weight != "" {
		return false
	}
	first, rest := rows[0], rows[1:]
	g := &grid{n: len(first.fields)}
	names := columnNames(first, rest)
	switch {
	case names != nil && l.opt.Header != Absent && (l.opt.Adjacency || len(names) > 3 || !countsFrom(0, names)):
		g.n, g.named = len(names), true
		if !l.opt.Adjacency && (len(rest) > g.n || !more && len(rest) < g.n || !allNumbers(rest, 1)) {
			return false
		}
	case !l.opt.Adjacency && (g.n < minGridWidth || len(rest) > g.n || len(rest) < 2 || !allNumbers(rest, 0)):
		return false
	case l.opt.Header == Present || l.opt.Header == Detect && (!allNumbers(rows[:1], 0) || len(rest) == g.n && countsFrom(0, first.fields)):
		if _, _, isEdgeList := namedEnds(first.fields); isEdgeList && !l.opt.Adjacency {
			return false
		}
		if names = first.fields; len(rest) > 0 && (names[0] == "" || len(rest[0].fields) > g.n) {
			names = names[max(0, g.n+1-len(rest[0].fields)):]
			g.n, g.named = len(names), true
		}
	default:
		names, rest = nil, rows
	}
	if l.grid, l.labels, l.weight, l.declared.line = g, slices.Clone(names), 0, first.line; names != nil {
		l.header, l.start = first, first.after
	}
	for _, r := range rest {
		l.learnDecimal(r.fields[len(r.fields)-min(g.n, len(r.fields)):]...)
	}
	return true
}

// columnNames returns the names in a header if they are also the rows' labels.
func columnNames(header row, rows []row) []string {
	if len(rows) == 0 {
		return nil
	}
	n := len(rows[0].fields) - 1
	corner := len(header.fields) - n
	if n < 2 || corner != 0 && corner != 1 || corner == 1 && isNumber(header.fields[0]) {
		return nil
	}
	names := header.fields[corner:]
	for i, r := range rows[:min(n, len(rows))] {
		if r.fields[0] != names[i] || corner == 0 && isNumber(names[i]) && header.text[0] != '"' {
			return nil
		}
	}
	return names
}

// allNumbers reports whether the rows hold only numbers from a column on.
func allNumbers(rows []row, column int) bool {
	for _, r := range rows {
		for _, field := range r.fields[min(column, len(r.fields)):] {
			if field != "0" && !isNumber(field) {
				return false
			}
		}
	}
	return true
}

// countsFrom reports whether the texts are first, first+1 and so on.
func countsFrom(first int, texts []string) bool {
	for i, text := range texts {
		if text != strconv.Itoa(first+i) {
			return false
		}
	}
	return true
}
