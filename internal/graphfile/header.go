package graphfile

import (
	"bytes"
	"slices"
	"strings"
)

// maxTitles is how many rows may stand above a table.
const maxTitles = 20

// namesEnds reports whether a row has the names of the source and target columns.
func namesEnds(fields []string, opt Options) bool {
	if opt.Source != "" && !isNumber(opt.Source) {
		return columnNamed(fields, opt.Source) != none && columnNamed(fields, opt.Target) != none
	}
	_, _, ok := namedEnds(fields)
	return ok
}

// findHeader returns the first row that names the ends and fits the rows below.
func (s sample) findHeader(opt Options) int {
	if opt.Header == Absent {
		return none
	}
	for i, r := range s.rows[:min(len(s.rows), maxTitles)] {
		if len(r.fields) < 2 || isNumber(r.fields[0]) || !namesEnds(r.fields, opt) {
			continue
		}
		below := s.rows[i+1:]
		if len(below) == 0 {
			return i
		}
		width := usualWidth(below)
		if width < 2 || s.separator == ' ' && width < len(r.fields) {
			continue // a sentence such as "arcs from source to target"
		}
		if opt.Source != "" || opt.Header == Present || !isArcNamedLikeEnds(r, below) {
			return i
		}
	}
	return none
}

// isArcNamedLikeEnds tells the first arc of a flow chart, start→end, from a header.
func isArcNamedLikeEnds(r row, below []row) bool {
	source, target, _ := namedEnds(r.fields)
	switch normalize(r.fields[source] + r.fields[target]) {
	case "sourcetarget", "fromto", "srcdst":
		return false
	}
	return recurs(below, r.fields[source], r.fields[target]) ||
		namesEnds(below[0].fields, Options{}) && !slices.Equal(below[0].fields, r.fields)
}

// recurs reports whether any of the labels is a field of the rows.
func recurs(rows []row, labels ...string) bool {
	return slices.ContainsFunc(rows, func(r row) bool {
		return slices.ContainsFunc(labels, func(label string) bool { return label != "" && slices.Contains(r.fields, label) })
	})
}

// skipTitles moves the layout's start past the rows above the table, and returns
// the table's rows and whether the first of them names the ends.
func (l *layout) skipTitles(s sample) (rows []row, named bool, err error) {
	if h := s.findHeader(l.opt); h != none {
		return s.rows[h:], true, s.checkTitles(h)
	}
	rows = s.rows
	for skipped := 0; len(rows) > 1 && skipped < maxTitles && s.isTitle(rows[0], rows[1:]); skipped++ {
		l.start, rows = rows[0].after, rows[1:]
	}
	return rows, false, nil
}

// checkTitles refuses to skip what looks like an arc above a header.
func (s sample) checkTitles(header int) error {
	h, data := s.rows[header], s.rows[header+1:]
	spaced := []byte{s.separator, ' '}
	for i, r := range s.rows[:header] {
		apart := slices.ContainsFunc(s.rows[i+1:header+1], func(r row) bool { return r.afterBlank })
		prose := bytes.Contains(r.text, spaced) && !bytes.Contains(h.text, spaced)
		if r.filled() == h.filled() && !apart && !prose && !hasTextOverNumbers(r, data) {
			return invalidAt(h.line, "this looks like a header, but line %d above it looks like an arc; set ReadOptions.SkipLines or Header", r.line)
		}
	}
	return nil
}

// isTitle reports whether a row has neither the shape of the table below it nor
// the look of a damaged row of it.
func (s sample) isTitle(r row, below []row) bool {
	data := lowerHalf(below)
	width, first, last := usualWidth(data), r.fields[0], r.fields[len(r.fields)-1]
	switch {
	case width < 2 || isNumber(first) && len(r.fields) <= width+1 || recurs(below, first) || !isNumber(last) && recurs(below, last):
		return false
	case r.filled() == 1:
		return r.text[0] != '"' || len(first) < len(r.text) // not a broken quote
	case len(r.fields) == width || len(r.fields) == width-1 && r.text[0] == '"':
		return false
	case below[0].afterBlank || every(column(data, 0), isNumber):
		return true
	}
	return s.separator == ' ' && len(r.fields) > 2 && !isNumber(r.fields[2]) && !isDictionary([]byte(last))
}

// hasTextOverNumbers reports whether a row has a word in a column of numbers.
func hasTextOverNumbers(r row, below []row) bool {
	for i, field := range r.fields {
		if len(below) > 0 && !isNumber(field) && !isMissing(field) && every(below, func(r row) bool { return isNumber(r.field(i)) }) {
			return true
		}
	}
	return false
}

// isMissing reports whether a field stands where a number should be.
func isMissing(field string) bool {
	return slices.Contains([]string{"", "na", "nan", "null", "none", "inf", "infinity"}, normalize(field))
}

// commentedHeader returns a header that is written as a comment, as in SNAP's
// "# FromNodeId ToNodeId".
func (s sample) commentedHeader(rows []row, opt Options) (header row, ok bool) {
	cutter, width := newSplitter(s.separator), usualWidth(rows)
	for _, c := range slices.Backward(s.commentsAbove(rows[0])) {
		// The mark may be the name of an index column.
		for _, text := range [][]byte{bytes.TrimLeft(c.text, "#% \t"), c.text} {
			if cutter.split(&cursor{text: append(slices.Clone(text), '\n')}) != nil || len(cutter.fields) != width {
				continue
			}
			if c.fields = stringsOf(cutter.fields); namesEnds(c.fields, opt) {
				return c, true
			}
		}
	}
	return row{}, false
}

// looksLikeHeader judges a first row that does not name the ends.
func looksLikeHeader(r row, below []row) bool {
	if len(below) == 0 || r.filled() < 2 {
		return false
	}
	first := slices.IndexFunc(r.fields, func(field string) bool { return field != "" })
	if first > 0 && isNumber(below[0].field(first-1)) {
		return true // above the index column of pandas or R
	}
	a, b := r.field(first), r.field(first+1)
	labels := append(column(below, first), column(below, first+1)...)
	if countsFrom(0, r.fields) { // the default names of pandas
		return !slices.ContainsFunc(labels, isNumber)
	}
	if isNumber(a) || isNumber(b) || recurs(below, a, b) {
		return false
	}
	if hasTextOverNumbers(r, below) {
		return true
	}
	hasDigit := func(label string) bool { return strings.ContainsAny(label, "0123456789") }
	if !hasDigit(a+b) && len(below) > 1 && every(labels, hasDigit) {
		return true
	}
	if pair := strings.ToLower(a + " " + b); pair == "u v" || pair == "i j" {
		return every(labels, func(label string) bool { return len(label) > 1 })
	}
	return isVertexName(a, labels) && isVertexName(b, labels)
}

// startsWithDefaultNames reports whether 0,1,2 stands above weights unlike 2.
func startsWithDefaultNames(rows []row) bool {
	return len(rows) > minEvidence && len(rows[0].fields) == 3 && countsFrom(0, rows[0].fields) &&
		every(column(rows[1:], 2), func(weight string) bool { return strings.Contains(weight, ".") })
}

// isVertexName reports whether name is a word like node_1, unlike the labels.
func isVertexName(name string, labels []string) bool {
	match := vertexName.FindStringSubmatch(normalize(name))
	return match != nil && !slices.ContainsFunc(labels, func(label string) bool {
		return strings.HasPrefix(strings.ToLower(label), match[1]) && len(label) <= len(name)+2
	})
}
