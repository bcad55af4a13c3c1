package graphfile

import (
	"bytes"
	"regexp"
	"strconv"

	"github.com/latentgraph/latentgraph/internal/fault"
)

// parseRow moves past one row of any kind, and keeps its arcs.
func (b *block) parseRow() error {
	if b.opt.Comments != Absent && b.rest.text[0] <= '/' {
		if skip, err := b.atComment(); skip || err != nil {
			b.rest.nextLine()
			return err
		}
	}
	start := b.rest.text
	if err := b.split(&b.rest); err != nil || len(b.fields) == 0 {
		return err
	}
	if b.grid != nil {
		return b.addCells()
	}
	if b.repeatsHeader(start) {
		if b.integers {
			return nil
		}
		return fault.Invalidf("the header appears again; remove it, or set ReadOptions.Header to Present if it is an arc")
	}
	return b.addArc()
}

var cellError = regexp.MustCompile(`^#(N/A|[A-Z/0]+[!?])`)

// atComment reports whether the next line is a comment. One like "#go,#rust"
// might be an arc.
func (b *block) atComment() (bool, error) {
	m := markOf(b.rest.text)
	if m != hashtag {
		return m == comment, nil
	}
	// Among integers only a spreadsheet's #N/A or #REF! could be in doubt.
	if b.opt.Comments == Present || b.grid != nil || b.integers && !cellError.Match(b.rest.text[:min(len(b.rest.text), 12)]) {
		return true, nil
	}
	_, size := cutLine(b.rest.text)
	if b.split(&cursor{text: b.rest.text[:size]}) != nil || b.checkShape() != nil {
		return true, nil
	}
	if _, err := b.rowWeight(); err != nil {
		return true, nil
	}
	if len(b.fields[0]) == 1 || markOf(b.fields[b.target]) == hashtag {
		return false, nil
	}
	return false, fault.Invalidf("%.40q may be a label or start a comment; set ReadOptions.Comments", b.fields[0])
}

// repeatsHeader reports whether a row is the header again, as in joined files.
func (b *block) repeatsHeader(row []byte) bool {
	if b.header.text == nil || b.opt.Header == Present && !b.integers {
		return false
	}
	row = bytes.TrimPrefix(row, []byte("\ufeff"))
	return bytes.HasPrefix(row, b.header.text) && isLineEnd(row[len(b.header.text)])
}

func (b *block) checkShape() error {
	switch n := len(b.fields); {
	case n > b.most:
		return fault.Invalidf("there are %d fields where %d are expected; quote any that holds the separator %q, or set ReadOptions.Separator", n, b.most, b.layout.separator)
	case n <= max(b.source, b.target) || len(b.fields[b.source]) == 0 || len(b.fields[b.target]) == 0:
		return fault.Invalidf("an arc needs a source and a target, separated by %q; if this is no arc, remove it or start it with \"# \"", b.layout.separator)
	case n < b.least:
		return fault.Invalidf("there are %d fields where %d are expected; fill in what is missing, or set ReadOptions.Separator", n, b.least)
	}
	return nil
}

// field returns a column of the current row, which may have ended before it.
func (b *block) field(column int) []byte {
	if column < len(b.fields) {
		return b.fields[column]
	}
	return nil
}

func (b *block) rowWeight() (float64, error) {
	if b.weight == none {
		return 1, nil
	}
	field := b.field(b.weight)
	if b.attribute != "" && (len(field) == 0 || isDictionary(field)) {
		found := len(field) > 0
		if found {
			field, found = lookUp(field, b.attribute)
		}
		if !found {
			return 1, nil // as networkx reads it
		}
	}
	return b.parseWeight(field)
}

func (b *block) addArc() error {
	if err := b.checkShape(); err != nil {
		return err
	}
	source, target := b.fields[b.source], b.fields[b.target]
	weight, err := b.rowWeight()
	if err != nil {
		return fault.Invalidf("arc %.40q→%.40q: %w", source, target, err)
	}
	if b.direction != none {
		isEdge, known := parseDirection(b.field(b.direction))
		if !known {
			return fault.Invalidf("the type %.40q is neither Directed nor Undirected; correct it, or set ReadOptions.Directed or Undirected", b.field(b.direction))
		}
		b.isEdge = append(b.isEdge, isEdge)
	}
	from, to, err := b.ends(source, target)
	if err != nil {
		return err
	}
	if b.matrix && b.opt.Unweighted && weight == 0 {
		b.cells++
		return nil
	}
	b.From, b.To = append(b.From, from), append(b.To, to)
	if b.Weight != nil {
		b.Weight = append(b.Weight, weight)
	}
	if len(b.waiting) == lookAhead {
		b.findWaiting()
	}
	return nil
}

func parseDirection(field []byte) (isEdge, known bool) {
	is := func(word string) bool { return len(field) == len(word) && bytes.EqualFold(field, []byte(word)) }
	isEdge = is("undirected") || is("mutual") || is("false")
	return isEdge, isEdge || is("directed") || is("true") || is("")
}

// ends returns the integers that two labels spell, or sets text labels aside
// for findWaiting.
func (b *block) ends(source, target []byte) (from, to int32, err error) {
	switch {
	case b.table != nil:
		if b.guarded {
			source, target = unguard(source), unguard(target)
		}
		b.waiting = append(b.waiting, source, target)
		return none, none, nil
	case b.numbered:
		if from, err = b.index(source); err == nil {
			to, err = b.index(target)
		}
		return from, to, err
	}
	from, fromOK := smallInteger(source)
	to, toOK := smallInteger(target)
	if !fromOK || !toOK {
		return 0, 0, errNotNumbers
	}
	b.largest = max(b.largest, from, to)
	return from, to, nil
}

func (b *block) index(field []byte) (int32, error) {
	v, err := strconv.Atoi(string(field))
	if err != nil || v < 1 || v > b.declared.vertices {
		return 0, fault.Invalidf("the vertex %.40q is not a number from 1 to %d, as line %d declares", field, b.declared.vertices, b.declared.line)
	}
	return int32(v - 1), nil
}
