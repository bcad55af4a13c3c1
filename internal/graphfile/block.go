package graphfile

import (
	"bytes"
	"slices"

	"github.com/latentgraph/latentgraph/internal/keyindex"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A part holds the arcs of one block. For a table of numbers it holds the size
// of each row instead, and their values in Weight.
type part struct {
	sparse.Arcs[int32]
	isEdge   []bool // for each arc, if the file has a direction column
	rowSizes []int32
	cells    int // how many entries of a dense matrix it stands for

	// Arcs lie on consecutive lines from firstLine, but for the gaps.
	firstLine int
	gaps      []gap
}

// A gap says that so many lines without an arc come just before an arc.
type gap struct{ arc, lines int }

// An arc is one entry of a part. Its weight is 1 if the part has none.
type arc struct {
	from, to int32
	weight   float64
	isEdge   bool
}

func (p *part) arc(i int) arc {
	a := arc{p.From[i], p.To[i], 1, p.isEdge != nil && p.isEdge[i]}
	if p.Weight != nil {
		a.weight = p.Weight[i]
	}
	return a
}

// len returns the number of arcs, or of rows of numbers.
func (p *part) len() int { return len(p.From) + len(p.rowSizes) }

// lineOf returns the line of an arc, or 0 if that is not known.
func (p *part) lineOf(arc int) int {
	if p.firstLine == 0 {
		return 0
	}
	line := p.firstLine + arc
	for _, g := range p.gaps {
		line += g.lines * sparse.Bit(g.arc <= arc)
	}
	return line
}

// addGap notes that so many lines without an arc come before the next.
func (p *part) addGap(lines int) {
	last := len(p.gaps) - 1
	if last >= 0 && p.gaps[last].arc == p.len() {
		p.gaps[last].lines += lines
	} else if lines > 0 {
		p.gaps = append(p.gaps, gap{p.len(), lines})
	}
}

// filter returns the arcs that pass a test, without their lines.
func (p *part) filter(test func(arc) bool) (kept part) {
	for i := range p.From {
		if a := p.arc(i); test(a) {
			kept.add(a, p)
		}
	}
	return kept
}

// add appends an arc, with those of its fields that another part stores.
func (p *part) add(a arc, like *part) {
	p.From, p.To = append(p.From, a.from), append(p.To, a.to)
	if like.Weight != nil {
		p.Weight = append(p.Weight, a.weight)
	}
	if like.isEdge != nil {
		p.isEdge = append(p.isEdge, a.isEdge)
	}
}

// A block parses some whole lines, and changes nothing outside itself.
type block struct {
	*layout
	*splitter
	text []byte

	part
	rest    cursor // where parsing stopped, with lines counted from 0
	err     error
	largest int32 // of the labels, while they are small integers

	table *labelTable // nil while the labels are small integers
	// ends holds the labels that the table lacks, and then those that are still to be
	// looked up. For the former, missing holds 2·arc for a source, or 2·arc+1 for a target.
	ends    [][]byte
	missing []int

	newRowLabels []string
}

func newBlock(l *layout, text []byte) *block {
	return &block{layout: l, splitter: newSplitter(l.separator), text: text}
}

// parse reads rows up to the first error, and looks their labels up in the table, if any.
func (b *block) parse(table *labelTable) {
	b.text = slices.Grow(b.text, spareBytes)
	b.rest, b.err, b.largest, b.table = cursor{text: b.text}, nil, 0, table
	b.part, b.ends, b.missing, b.newRowLabels = b.newPart(), b.ends[:0], b.missing[:0], nil
	plain := table == nil && b.isPlain()
	for b.err == nil {
		if plain {
			b.scanPlainRows()
		}
		if b.rest.done() {
			break
		}
		start, arcs := b.rest, b.len()
		b.err = b.parseRow()
		if b.err != nil {
			b.rest = start
		} else if b.shape != adjacencyList {
			b.addGap(b.rest.line - start.line - (b.len() - arcs))
		}
	}
	if table != nil {
		b.findEnds()
	}
}

// findEnds fills in the ends of the last arcs, and notes the labels that are new.
func (b *block) findEnds() {
	waiting := b.ends[len(b.missing):]
	first := 2*len(b.From) - len(waiting)
	var vertices [keyindex.Batch]int32
	b.table.index.Find(vertices[:], keysOf(make([]labelKey, 0, keyindex.Batch), waiting))
	for i, v := range vertices[:len(waiting)] {
		b.setEnd(first+i, v)
		if v == keyindex.Missing {
			b.ends[len(b.missing)], b.missing = waiting[i], append(grow(b.missing), first+i)
		}
	}
	b.ends = slices.Grow(b.ends[:len(b.missing)], cap(b.missing)-len(b.missing)+keyindex.Batch)
}

// newPart makes room for an arc on every line, or for a value at every separator.
func (b *block) newPart() (p part) {
	size := bytes.Count(b.text, []byte{'\n'})
	if b.shape == adjacencyList || b.shape == numberTable {
		size += bytes.Count(b.text, []byte{b.layout.separator})
	}
	size = min(size, len(b.text)/len("1 2\n"), blockSize) // Blank lines and empty fields need no room.
	if b.shape != numberTable {
		p.From, p.To = make([]int32, 0, size), make([]int32, 0, size)
	}
	if b.storesWeights() {
		p.Weight = make([]float64, 0, size)
	}
	return p
}

// setEnd sets the source of arc end/2 if end is even, and otherwise its target.
func (p *part) setEnd(end int, vertex int32) {
	if end%2 == 0 {
		p.From[end/2] = vertex
	} else {
		p.To[end/2] = vertex
	}
}
