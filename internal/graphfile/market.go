package graphfile

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"
)

// labelComment starts the comment that gives one vertex's label. A file has
// none or one for each vertex, in order.
const labelComment = "%%latentgraph label "

// marketLayout returns the layout of a Matrix Market file, or nil for any other.
func marketLayout(c cursor, opt Options) (*layout, error) {
	var banner []string
	for !c.done() && len(banner) == 0 {
		banner = strings.Fields(strings.ToLower(string(c.nextLine())))
	}
	if len(banner) == 0 || banner[0] != "%%matrixmarket" && banner[0] != "%matrixmarket" {
		return nil, nil
	}
	l := newLayout(c, opt)
	l.decimal, l.integers, l.numbered, l.matrix = cmp.Or(l.decimal, '.'), true, true, true
	l.opt.Comments = Present
	if err := l.readBanner(banner, c.line-1); err != nil {
		return nil, err
	}
	for !l.start.done() {
		line := trim(l.start.nextLine())
		if quoted, ok := bytes.CutPrefix(line, []byte(labelComment)); ok {
			label, err := strconv.Unquote(string(quoted))
			if err != nil {
				return nil, invalidAt(l.start.line-1, "the label is not a quoted string")
			}
			l.labels = append(l.labels, label)
		} else if len(line) > 0 && markOf(line) == unmarked {
			l.declared.line = l.start.line - 1
			return l, l.readSize(strings.Fields(string(line)))
		}
	}
	return nil, invalidAt(l.start.line, "the Matrix Market file ends before it gives its size")
}

func (l *layout) readBanner(banner []string, line int) error {
	if len(banner) != 5 || banner[1] != "matrix" {
		return invalidAt(line, `the banner must read like "%%%%MatrixMarket matrix coordinate real general"`)
	}
	format, field, symmetry := banner[2], banner[3], banner[4]
	switch field {
	case "pattern":
		l.least, l.most = 2, 2
	case "real", "double", "integer", "unsigned-integer":
		l.least, l.most, l.weight = 3, 3, 2
	default:
		return invalidAt(line, "%.40q values cannot be weights; they must be real, integer or pattern", field)
	}
	switch symmetry {
	case "general":
	case "symmetric", "hermitian":
		l.declared.undirected = true
	case "skew-symmetric":
		l.declared.undirected, l.declared.skew = true, true
	default:
		return invalidAt(line, "the symmetry %.40q is not general, symmetric, skew-symmetric or hermitian", symmetry)
	}
	if format == "array" && field != "pattern" {
		l.grid = &grid{byColumn: true, triangle: l.declared.undirected}
		if l.declared.skew {
			l.grid.skip = 1
		}
	} else if format != "coordinate" {
		return invalidAt(line, "the format %.40q cannot hold %s values; it must be coordinate or array", format, field)
	}
	return nil
}

func (l *layout) readSize(fields []string) error {
	d := &l.declared
	size, ok := parseCounts(fields)
	if l.grid != nil && (!ok || len(size) != 2) {
		return invalidAt(d.line, "the size must be two counts: rows and columns")
	}
	if l.grid == nil && (!ok || len(size) != 3) {
		return invalidAt(d.line, "the size must be three counts: rows, columns and entries")
	}
	if size[0] != size[1] {
		return invalidAt(d.line, "the matrix is %s by %s, which is not square, so it is no graph's adjacency matrix", fields[0], fields[1])
	}
	if d.vertices = size[0]; l.grid == nil {
		d.entries = size[2]
	} else {
		l.grid.n = d.vertices
	}
	if l.labels != nil && len(l.labels) != d.vertices {
		return invalidAt(d.line, "there are %d labels for %d vertices", len(l.labels), d.vertices)
	}
	if err := l.opt.checkVertices(d.vertices); err != nil {
		return &lineError{d.line, err}
	}
	return nil
}
