package graphfile

import (
	"cmp"
	"errors"
	"slices"
	"strings"
)

const (
	// A sample has sampleRows rows. If they are wide it ends at wideBytes, though
	// not before it has passed any titles, and if they are huge, at sampleBytes.
	sampleRows  = 100
	wideBytes   = 16 << 10
	sampleBytes = 1 << 20
	// maxTitles is how many rows may stand above a table.
	maxTitles = 20
	// minPattern is the fewest rows in which one can differ from a pattern in the rest.
	minPattern = 3
	// minEvidence is the fewest rows in which a pattern is unlikely to be chance.
	minEvidence = 10
)

// A sample is the first rows of a file, and the layout that is being tried on them.
type sample struct {
	layout
	top            cursor // all of its text
	comments, rows []row
	more           bool // the file may go on
	beyond         int  // how many bytes after the sample have been fetched too
}

// A row is one row of a sample, or one of its comments.
type row struct {
	line          int
	text          []byte // its first line
	fields        []string
	before, after cursor
}

// sample returns the first rows, split by the file's separator, with what its
// comments declare. The text before the first row is released whenever it passes
// sampleBytes, but the copies of its comments are kept.
func (in *stream) sample() (*sample, error) {
	if err := in.checkFormat(); err != nil {
		return nil, err
	}
	s, size, rows, firstEnd := &sample{layout: *newLayout(in.opt)}, 0, 0, 0
	if hint := separatorHint.FindSubmatch(in.top.text); hint != nil && in.top.line == 1 {
		s.opt.Separator = cmp.Or(s.opt.Separator, rune(hint[1][0]))
		in.top.nextLine()
	}
	for line := in.top.line; !s.more && in.has(size); line++ {
		text, length := cutLine(in.top.text[size:])
		size += length
		if isComment(text, s.opt.Comments) { // Of many, the first and the last are kept.
			s.comments = append(s.comments[:min(len(s.comments), sampleRows)], row{line: line, text: slices.Clone(trim(text[:min(len(text), maxDeclaration)]))})
		} else if len(trim(text)) > 0 {
			rows, firstEnd = rows+1, cmp.Or(firstEnd, size)
		}
		if rows == 0 && size > sampleBytes {
			in.top, size = cursor{in.top.text[size:], line + 1}, 0
		}
		s.more = rows == sampleRows || rows > maxTitles && size-firstEnd > wideBytes || rows > 0 && size-firstEnd > sampleBytes
	}
	s.top, s.beyond = cursor{in.top.text[:size], in.top.line}, len(in.top.text)-size
	if in.err != nil && !s.more {
		return nil, atLine(s.top.line+countLineEnds(s.top.text), in.err)
	}
	s, err := s.chooseSeparator()
	if err != nil {
		return nil, err
	}
	return s, s.readComments()
}

// splitBy returns the sample as it reads under a separator.
func (s sample) splitBy(separator byte) *sample {
	s.separator, s.start, s.rows = separator, s.top, make([]row, 0, sampleRows)
	cutter := newSplitter(separator)
	for c := s.start; !c.done(); {
		r := row{line: c.line, before: c}
		r.text, _ = cutLine(c.text)
		if isComment(r.text, s.opt.Comments) {
			c.nextLine()
		} else if err := cutter.split(&c); errors.Is(err, errOpenQuote) && len(s.rows) > 0 {
			break // The sample may end inside a quoted field.
		} else if err != nil { // The parser will report the row, unless it is above a header.
			c.nextLine()
			s.rows = append(s.rows, row{line: r.line, text: r.text, fields: []string{""}, before: r.before, after: c})
		} else if len(cutter.fields) > 0 {
			r.fields, r.after = cutter.strings(), c
			s.rows, s.padded = append(s.rows, r), isPadded(r.text, separator)
		}
	}
	s.findTable()
	return &s
}

// lowerHalf returns rows that are data, whatever stands above the table.
func lowerHalf(rows []row) []row { return rows[len(rows)/2:] }

// usualWidth returns the median number of fields in the rows that are surely data.
func usualWidth(rows []row) int {
	widths := []int{0}
	for _, r := range lowerHalf(rows) {
		widths = append(widths, len(r.fields))
	}
	slices.Sort(widths)
	return widths[len(widths)/2]
}

// column returns one field of every row.
func column(rows []row, i int) []string {
	values := make([]string, len(rows))
	for j, r := range rows {
		values[j] = r.field(i)
	}
	return values
}

// topRow returns the header, or else the first row.
func (s *sample) topRow() row {
	if s.header.fields != nil {
		return s.header
	}
	return fieldAt(s.rows, 0)
}

// allFields reports whether every field from a column on passes a test.
func allFields(rows []row, first int, test func(string) bool) bool {
	return every(rows, func(r row) bool { return every(r.fields[min(first, len(r.fields)):], test) })
}

// recurs reports whether any of the labels is a field of the rows.
func recurs(rows []row, labels ...string) bool {
	return !allFields(rows, 0, func(field string) bool { return field == "" || !slices.Contains(labels, field) })
}

func isText(field string) bool   { return !isValue(field) && !isDictionary(field) }
func hasPoint(field string) bool { return strings.Contains(field, ".") }
func isEmpty(field string) bool  { return field == "" }
func hasDigit(field string) bool { return strings.ContainsFunc(field, isDigit[rune]) }

// field returns a column of the row, which may have ended before it.
func (r row) field(column int) string { return fieldAt(r.fields, column) }
