package graphfile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/latentgraph/latentgraph/internal/fault"
)

// tableLayout infers the layout of an edge list or an adjacency matrix.
func tableLayout(top cursor, opt Options) (*layout, error) {
	top, opt = readSeparatorHint(top, opt)
	if err := checkFormat(top); err != nil {
		return nil, err
	}
	s, err := chooseSample(top, opt)
	if err != nil {
		return nil, err
	}
	l := newLayout(top, opt)
	l.separator = s.separator
	if len(s.rows) == 0 {
		return l, l.withoutRows(s.comments)
	}
	if l.findGrid(s.rows, s.full) {
		return l, nil
	}
	rows, named, err := l.skipTitles(s)
	if err != nil || !named && len(rows) < len(s.rows) && l.findGrid(rows, s.full) {
		return l, err
	}
	if err := l.readComments(s.commentsAbove(rows[0])); err != nil {
		return nil, err
	}
	if l.declared.konect && !named {
		return l, l.konectColumns(rows)
	}
	rows = l.takeHeader(s, rows, named)
	if l.guessedArc && startsWithDefaultNames(rows) {
		return nil, invalidAt(rows[0].line, "this may be an arc or the default header of pandas; set ReadOptions.Header")
	}
	if err := l.chooseColumns(rows); err != nil {
		return nil, err
	}
	l.learnFrom(rows)
	return l, nil
}

// withoutRows accepts a file of comments alone if they declare its size.
func (l *layout) withoutRows(comments []row) error {
	l.integers, l.least, l.most = true, 2, 2
	if err := l.readComments(comments); err != nil || l.declared.entries != none {
		return err
	}
	return fault.Invalidf("there are no arcs and no header; if labels start with # or %%, set ReadOptions.Comments")
}

// readSeparatorHint obeys a first line such as "sep=;", which is meant for Excel.
func readSeparatorHint(top cursor, opt Options) (cursor, Options) {
	rest := top
	hint, ok := bytes.CutPrefix(bytes.Trim(rest.nextLine(), `"`), []byte("sep="))
	if !ok || len(hint) != 1 || !strings.Contains(separators, string(hint)) {
		return top, opt
	}
	if opt.Separator == 0 {
		opt.Separator = rune(hint[0])
	}
	return rest, opt
}

// checkFormat names the formats that people mistake for an edge list.
func checkFormat(top cursor) error {
	first := strings.ToLower(string(trim(top.text[:min(len(top.text), 64)])))
	for _, format := range []struct{ start, name string }{
		{"pk\x03\x04", "a zip archive or an Excel workbook"},
		{"<?xml", "XML"}, {"<graphml", "XML"}, {"<!doctype", "HTML"}, {"<html", "HTML"},
		{"*vertices", "a Pajek file"}, {"graph [", "GML"}, {"graph {", "DOT"}, {"digraph {", "DOT"},
		{`{"`, "JSON"}, {"[[", "JSON"}, {"[{", "JSON"},
		{"version https://git-lfs", "a Git LFS pointer"},
	} {
		if strings.HasPrefix(first, format.start) && !strings.Contains(first, "]]\t") && !strings.Contains(first, "]],[[") {
			return invalidAt(top.line, "this looks like %s; export the graph as CSV or Matrix Market", format.name)
		}
	}
	return nil
}

// takeHeader sets the header, if there is one, and returns the rows of data.
func (l *layout) takeHeader(s sample, rows []row, named bool) []row {
	if !named && l.opt.Header != Absent {
		if header, ok := s.commentedHeader(rows, l.opt); ok {
			if l.header = header; l.start.line <= header.line {
				l.start = header.after
			}
			return rows
		}
	}
	detect := !named && l.opt.Header == Detect
	l.guessedHeader = detect && looksLikeHeader(rows[0], rows[1:])
	if !named && !l.guessedHeader && l.opt.Header != Present {
		l.guessedArc = detect
		l.standsApart = len(rows) > 2 && rows[1].afterBlank && every(rows[2:], func(r row) bool { return !r.afterBlank })
		return rows
	}
	l.header, l.start, rows = rows[0], rows[0].after, rows[1:]
	if lacksIndexName(l.header, rows) {
		l.header.fields = append([]string{""}, l.header.fields...)
	}
	return slices.DeleteFunc(rows, func(r row) bool { return bytes.Equal(trim(r.text), trim(l.header.text)) })
}

// lacksIndexName reports whether a header leaves out the index column, as R's
// write.table and pandas with blanks do.
func lacksIndexName(header row, rows []row) bool {
	if usualWidth(rows) != len(header.fields)+1 {
		return false
	}
	index := column(rows, 0)
	return header.text[0] == ' ' && countsFrom(0, index) || header.text[0] == '"' && rows[0].text[0] == '"' && countsFrom(1, index)
}

// learnFrom notes how the sample spells its labels and weights.
func (l *layout) learnFrom(rows []row) {
	isInteger := func(label string) bool { _, ok := smallInteger(label); return ok }
	l.integers = l.numbered || len(rows) > 0 && every(rows, func(r row) bool { return isInteger(r.field(l.source)) && isInteger(r.field(l.target)) })
	if l.attribute != "" {
		l.decimal = '.'
	} else if l.weight != none {
		l.learnDecimal(column(rows, l.weight)...)
	}
}

// learnDecimal takes the decimal mark from the first weight that shows it.
func (l *layout) learnDecimal(weights ...string) {
	for _, weight := range weights {
		if l.decimal == 0 && isNumber(weight) {
			l.decimal = decimalMarkOf(weight)
		}
	}
}
