// Package graphfile reads and writes graphs as text. docs/files.md gives the
// rules from a user's side.
//
// Reading has three steps. The first lines settle a layout (market.go,
// table.go). Blocks of lines are then parsed in parallel under that layout
// (body.go). Last, the arcs are checked against what the file declared and
// assembled (assemble.go).
package graphfile

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/parallel"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A Presence is a graph.Presence.
type Presence int

// The values of Presence.
const (
	Detect Presence = iota
	Present
	Absent
)

// Options has the fields of graph.ReadOptions, which documents them.
type Options struct {
	Undirected, Directed   bool
	Source, Target, Weight string
	Unweighted, Adjacency  bool
	Separator, Decimal     rune
	Header, Comments       Presence
	SkipLines              int
	IgnoreCounts           bool
	MaxVertices            int
}

func (o Options) check() error {
	switch {
	case o.Undirected && o.Directed:
		return fault.Invalidf("ReadOptions.Undirected and Directed are both set")
	case o.Unweighted && o.Weight != "":
		return fault.Invalidf("ReadOptions.Unweighted and Weight are both set")
	case (o.Source == "") != (o.Target == ""):
		return fault.Invalidf("ReadOptions.Source and Target must be set together")
	case o.Adjacency && o.Source+o.Weight != "":
		return fault.Invalidf("ReadOptions.Adjacency is set, but a matrix has no Source, Target or Weight column")
	case o.Separator != 0 && !strings.ContainsRune("\t ,;|:!$&*/=@\\^~\x01\x1f", o.Separator):
		return fault.Invalidf("ReadOptions.Separator cannot be %q", o.Separator)
	case o.Decimal != 0 && o.Decimal != '.' && o.Decimal != ',':
		return fault.Invalidf("ReadOptions.Decimal is %q; it must be '.' or ','", o.Decimal)
	case min(o.Header, o.Comments) < Detect || max(o.Header, o.Comments) > Absent:
		return fault.Invalidf("ReadOptions.Header and Comments must be Detect, Present or Absent")
	case o.SkipLines < 0 || o.MaxVertices < 0:
		return fault.Invalidf("ReadOptions.SkipLines and MaxVertices cannot be negative")
	}
	return nil
}

// Read returns the canonical matrix of the graph in r, and the label of each
// vertex. The caller adds the package's prefix to an error.
func Read(team *parallel.Team, r io.Reader, opt Options) (*sparse.Matrix, []string, error) {
	return read(team, r, opt, blockSize)
}

func read(team *parallel.Team, r io.Reader, opt Options, blockSize int) (*sparse.Matrix, []string, error) {
	if err := opt.check(); err != nil {
		return nil, nil, err
	}
	in, err := newStream(r, blockSize)
	if err != nil {
		return nil, nil, err
	}
	top, err := in.top(opt.SkipLines)
	if err != nil {
		return nil, nil, err
	}
	l, err := marketLayout(top, opt)
	if l == nil && err == nil {
		l, err = tableLayout(top, opt)
	}
	if err != nil {
		return nil, nil, err
	}
	b := newBody(team, l)
	if err := b.read(in); err != nil {
		return nil, nil, err
	}
	return b.assemble()
}

// A lineError is a fault in one line of the input.
type lineError struct {
	line  int
	cause error
}

func (e *lineError) Error() string { return fmt.Sprintf("line %d: %v", e.line, e.cause) }
func (e *lineError) Unwrap() error { return e.cause }

func invalidAt(line int, format string, args ...any) error {
	return &lineError{line, fault.Invalidf(format, args...)}
}

// errNotNumbers makes a reader of integer labels start again with text labels.
var errNotNumbers = errors.New("a label is not a small integer")
