package graph

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/graphfile"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// A Presence says whether a file has some feature.
type Presence int

const (
	// Detect judges from the file, and gives an error if that is in doubt.
	Detect Presence = iota
	// Present says that the file has the feature.
	Present
	// Absent says that it does not.
	Absent
)

// ReadOptions says what a file does not say about itself. Most files need none
// of it, and an error about an ambiguous file names the field that settles it.
type ReadOptions struct {
	// Undirected reads each row as an edge. One that is listed in both
	// directions counts once, and must have the same weight in both.
	Undirected bool
	// Directed reads each row as one arc, even if the file says it is undirected.
	Directed bool

	// Source, Target and Weight choose columns of an edge list: by name, in any
	// letter case, or else by number, with "1" for the first. Source and Target
	// go together. In networkx's dictionaries, Weight is a key.
	Source, Target, Weight string
	// Unweighted ignores weights. Every row of an edge list is then an arc, and
	// so is every entry of a matrix that is not zero.
	Unweighted bool
	// Adjacency reads the table as a dense matrix with a row for each vertex.
	// One with labels, or with five columns or more, is recognised without it.
	Adjacency bool

	// Separator stands between fields. A space means any run of spaces and tabs.
	Separator rune
	// Decimal is the decimal mark of the weights, '.' or ','. The other may
	// stand between thousands.
	Decimal rune
	// Header says whether the table's first row names its columns.
	Header Presence
	// Comments says whether lines that start with # or % are comments.
	Comments Presence
	// SkipLines is the number of lines to ignore at the top.
	SkipLines int

	// IgnoreCounts accepts a file whose declared numbers of vertices and arcs are
	// out of date.
	IgnoreCounts bool
	// MaxVertices is the most vertices to accept. By default a file may declare
	// 2²⁰ more than its arcs could touch, so a small file cannot claim much memory.
	MaxVertices int
	// Workers is the number of goroutines; 0 means GOMAXPROCS.
	Workers int
}

// ReadFile reads the graph in the named file; see [Read].
func ReadFile(name string, opt *ReadOptions) (g *CSR, labels []string, err error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, nil, fmt.Errorf("graph: %w", err)
	}
	defer file.Close() //nolint:errcheck // it was only read
	return read(file, name+": ", opt)
}

// Read reads a graph and the label of each vertex. It tells the format from the
// content, which may be gzipped:
//
//   - an edge list, as SNAP, KONECT, Gephi, networkx, pandas, R and spreadsheets
//     write it: a source, a target and perhaps a weight on each row;
//   - Matrix Market, coordinate or array, with real, integer or pattern entries;
//   - a dense adjacency matrix, with or without labels.
//
// Labels are text, so 007 is not 7. If all are plain whole numbers the vertices
// ascend by them, and otherwise they are in order of first appearance. A matrix
// keeps its order. A file that declares itself undirected is read so, and
// declared counts are checked. As in [FromEdges], the weights of a repeated arc
// add up, and a weight of 0 gives two vertices but no arc.
//
// A file that could mean two things gives an error that matches [ErrInvalid] and
// names the line and the field of [ReadOptions] that settles it. Time and memory
// are linear in the uncompressed size; a line may have up to 16 MiB.
func Read(r io.Reader, opt *ReadOptions) (g *CSR, labels []string, err error) {
	if fault.IsNil(r) {
		return nil, nil, fault.Invalidf("graph: the reader is nil")
	}
	return read(r, "", opt)
}

func read(r io.Reader, prefix string, opt *ReadOptions) (*CSR, []string, error) {
	if opt == nil {
		opt = &ReadOptions{}
	}
	team := parallel.NewTeam(context.Background(), opt.Workers)
	defer team.Close()
	m, labels, err := graphfile.Read(team, r, graphfile.Options{
		Undirected: opt.Undirected, Directed: opt.Directed,
		Source: opt.Source, Target: opt.Target, Weight: opt.Weight,
		Unweighted: opt.Unweighted, Adjacency: opt.Adjacency,
		Separator: opt.Separator, Decimal: opt.Decimal,
		Header: graphfile.Presence(opt.Header), Comments: graphfile.Presence(opt.Comments),
		SkipLines: opt.SkipLines, IgnoreCounts: opt.IgnoreCounts, MaxVertices: opt.MaxVertices,
	})
	if err != nil {
		return nil, nil, fmt.Errorf("graph: %s%w", prefix, err)
	}
	return newCSR(m), labels, nil
}
