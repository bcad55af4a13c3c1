package graphfile

import (
	"errors"
	"slices"
	"strconv"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// blocksPerWorker is the size of a batch. More blocks even out the work; fewer
// repeat fewer new labels, which are numbered by one worker.
const blocksPerWorker = 8

// A body gathers the arcs of a file, block by block in order.
type body struct {
	*layout
	team    *parallel.Team
	parts   []part
	line    int         // of the next block
	open    []byte      // a row whose quote the last block did not close
	entries int         // the rows or cells so far
	largest int32       // of the labels, while they are integers
	table   *labelTable // nil while they are
	cell    position    // the next one, in a grid
}

func newBody(team *parallel.Team, l *layout) *body {
	b := &body{layout: l, team: team, line: l.start.line}
	if !l.integers && l.grid == nil {
		b.table = newLabelTable()
	}
	return b
}

// read parses one batch of blocks while it fetches the next.
func (b *body) read(in *stream) error {
	batch, ahead := []*block{b.newBlock()}, []*block(nil)
	batch[0].text = b.start.text
	for len(batch) > 0 {
		tasks := len(batch)
		if in.err == nil {
			tasks++
		} else {
			ahead = nil
		}
		b.team.For(tasks, 1, func(_, task, _ int) {
			if i := task - (tasks - len(batch)); i >= 0 {
				batch[i].parse(b.table)
			} else {
				// Batches start small, so that small files keep every worker busy.
				ahead = b.fetch(in, ahead, min(2*len(batch), blocksPerWorker*b.team.Size()))
			}
		})
		for _, k := range batch {
			if err := b.merge(k); err != nil {
				return err
			}
		}
		batch, ahead = ahead, batch
	}
	if err := in.failure(b.line); err != nil {
		return err
	}
	if len(b.open) > 0 {
		return &lineError{b.line, errOpenQuote}
	}
	return nil
}

func (b *body) newBlock() *block {
	return &block{layout: b.layout, splitter: newSplitter(b.separator)}
}

// fetch fills up to count blocks, reusing the spare ones.
func (b *body) fetch(in *stream, spare []*block, count int) []*block {
	for i := range count {
		if i == len(spare) {
			spare = append(spare, b.newBlock())
		}
		if spare[i].text = in.next(spare[i].text[:0], in.blockSize); in.err != nil {
			return spare[:i+1]
		}
	}
	return spare[:count]
}

// merge takes over a parsed block. It parses the block again if that was done
// on a false assumption: that it starts a row, or that labels are integers.
func (b *body) merge(k *block) error {
	if len(b.open) > 0 {
		k.text, b.open = slices.Concat(b.open, k.text), nil
		k.parse(b.table)
	}
	if b.table == nil && errors.Is(k.err, errNotNumbers) {
		b.switchToText()
	}
	if k.table != b.table {
		k.parse(b.table)
	}
	k.firstLine, b.line = b.line, b.line+k.rest.line
	if err := b.addLabels(k); err != nil {
		return err
	}
	if k.stoppedInQuote() && len(k.rest.text) <= maxLine {
		b.open = slices.Clone(k.rest.text)
	} else if k.err != nil {
		return &lineError{b.line, k.err}
	}
	if b.grid != nil {
		if err := b.placeCells(k); err != nil {
			return err
		}
	} else {
		b.entries += len(k.From) + k.cells
	}
	if len(k.From) > 0 {
		b.parts, b.largest = append(b.parts, k.part), max(b.largest, k.largest)
	}
	return nil
}

func (b *body) addLabels(k *block) error {
	var keys [lookAhead]key
	for i, label := range k.newLabels {
		if i%lookAhead == 0 {
			b.table.warm(keys[:], k.newLabels[i:min(i+lookAhead, len(k.newLabels))])
		}
		vertex, isNew := b.table.add(keys[i%lookAhead], label)
		if k.setEnd(k.newEnds[i], vertex); !isNew {
			continue
		}
		err := checkLabel(label)
		if err == nil {
			err = b.opt.checkVertices(b.table.len())
		}
		if err != nil {
			return &lineError{k.lineOf(int(k.newEnds[i] / 2)), err}
		}
	}
	return nil
}

// switchToText turns the integers read so far into labels like any other.
func (b *body) switchToText() {
	b.table = newLabelTable()
	label := make([]byte, 0, 16)
	vertexOf := func(value int32) int32 {
		label = strconv.AppendInt(label[:0], int64(value), 10)
		vertex, _ := b.table.add(b.table.keyOf(label), label)
		return vertex
	}
	for _, p := range b.parts {
		for i := range p.From {
			p.From[i] = vertexOf(p.From[i])
			p.To[i] = vertexOf(p.To[i])
		}
	}
}

func (o Options) checkVertices(n int) error {
	if n > sparse.MaxVertices {
		return fault.Newf(fault.ErrTooLarge, "%d vertices are more than the limit of %d", n, sparse.MaxVertices)
	}
	if o.MaxVertices > 0 && n > o.MaxVertices {
		return fault.Newf(fault.ErrTooLarge, "%d vertices are more than ReadOptions.MaxVertices, %d", n, o.MaxVertices)
	}
	return nil
}
