package graphfile

import (
	"bytes"
	"errors"
	"slices"

	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A part holds the arcs of one block.
type part struct {
	sparse.Arcs[int32]
	isEdge []bool // for each arc, if the file has a direction column
	// Arcs lie on consecutive lines from firstLine, except after jumps.
	firstLine int
	jumps     []jump
}

// A jump says that an arc lies so many lines after its part's first.
type jump struct{ arc, lines int }

func (p *part) lineOf(arc int) int {
	var last jump
	for _, j := range p.jumps {
		if j.arc <= arc {
			last = j
		}
	}
	return p.firstLine + last.lines + arc - last.arc
}

// A block parses some whole lines, and changes nothing outside itself.
type block struct {
	*layout
	*splitter
	text []byte

	part
	rest    cursor // where parsing stopped, with lines counted from 0
	err     error
	largest int32 // of the labels, while they are integers

	table     *labelTable // nil while the labels are integers
	waiting   [][]byte    // the labels of the last arcs, source before target
	newLabels [][]byte    // the labels that the table lacks
	newEnds   []int32     // where each belongs: 2·arc for a source, 2·arc+1 for a target

	cells    int      // the values read in a grid, or else the zeros left out
	rowNames []string // their rows' labels
}

func (b *block) parse(table *labelTable) {
	b.text = slices.Grow(b.text, padding)
	b.rest, b.err, b.largest, b.table = cursor{text: b.text}, nil, 0, table
	b.waiting, b.newLabels, b.newEnds = b.waiting[:0], b.newLabels[:0], b.newEnds[:0]
	b.part, b.cells, b.rowNames = b.newPart(), 0, nil
	plain := table == nil && b.isPlain()
	for !b.rest.done() && b.err == nil {
		if plain {
			if b.scanPlainRows(); b.rest.done() {
				break
			}
		}
		start, arcs := b.rest, len(b.From)
		if b.err = b.parseRow(); b.err != nil {
			b.rest = start
		} else if b.rest.line-start.line != len(b.From)-arcs && b.grid == nil {
			b.noteJump()
		}
	}
	b.findWaiting()
}

// newPart makes room for an arc on every line that is not empty.
func (b *block) newPart() (p part) {
	rows := bytes.Count(b.text, []byte{'\n'})
	if rows == 0 {
		rows = bytes.Count(b.text, []byte{'\r'})
	}
	rows = min(rows, len(b.text)/4)
	p.From, p.To = make([]int32, 0, rows), make([]int32, 0, rows)
	if b.keepsWeights() {
		p.Weight = make([]float64, 0, rows)
	}
	return p
}

func (b *block) noteJump() {
	if n := len(b.jumps); n > 0 && b.jumps[n-1].arc == len(b.From) {
		b.jumps = b.jumps[:n-1]
	}
	b.jumps = append(b.jumps, jump{len(b.From), b.rest.line})
}

// findWaiting fills in the ends of the last arcs, and notes the new labels.
func (b *block) findWaiting() {
	if len(b.waiting) == 0 {
		return
	}
	var vertices [lookAhead]int32
	b.table.find(vertices[:], b.waiting)
	first := int32(2*len(b.From) - len(b.waiting))
	for i, label := range b.waiting {
		end := first + int32(i)
		if b.setEnd(end, vertices[i]); vertices[i] == none {
			b.newLabels, b.newEnds = append(b.newLabels, label), append(b.newEnds, end)
		}
	}
	b.waiting = b.waiting[:0]
}

func (p *part) setEnd(end, vertex int32) {
	if end%2 == 0 {
		p.From[end/2] = vertex
	} else {
		p.To[end/2] = vertex
	}
}

// stoppedInQuote reports whether the block's last row goes on in the next block.
func (b *block) stoppedInQuote() bool { return errors.Is(b.err, errOpenQuote) }
