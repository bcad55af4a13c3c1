package graphfile

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// A declaration is what a file says about its own graph.
type declaration struct {
	line              int // of the counts
	vertices, entries int // or none
	undirected        bool
	skew              bool // each entry's mirror image is its negative
	// KONECT lists each edge once, so an edge in both directions is two edges.
	konect     bool
	unweighted bool // whatever follows the two ends
	bipartite  bool // sources and targets are numbered apart
}

var (
	saysUndirected = regexp.MustCompile(`(?i)^((this is )?(an )?undirected\s*($|[(,.]|:\s*(true|yes)|(weighted |unweighted )?(graph|network|edge))|directed\s*[:=]\s*(false|no)\b)`)
	konectFormat   = regexp.MustCompile(`^(sym|asym|bip)(\s+[a-z]+)?$`)
	snapCounts     = regexp.MustCompile(`(?i)^nodes:\s*(\d+),?\s+edges:\s*(\d+)\b[\s,;]*$`)
)

// readComments reads the comments above a table, as SNAP and KONECT write them.
func (l *layout) readComments(comments []row) error {
	d, countsLine := &l.declared, none
	for _, c := range comments {
		text := strings.Trim(string(c.text), "#% \t,;")
		words := strings.Fields(text)
		switch {
		case string(c.text) == guardComment:
			l.guarded = true
		case len(words) > 1 && strings.EqualFold(words[0]+words[1], "MatrixMarketMatrix") && c.text[0] == '%':
			return invalidAt(c.line, "a Matrix Market banner must come first; set ReadOptions.SkipLines")
		case c.text[0] == '%' && konectFormat.MatchString(text):
			d.konect, d.undirected, d.bipartite = true, words[0] != "asym", words[0] == "bip"
			d.unweighted, countsLine = words[len(words)-1] == "unweighted", c.line+1
		case c.line == countsLine:
			l.readKONECTCounts(words, c.line)
		case saysUndirected.MatchString(text):
			d.undirected = true
		default:
			if match := snapCounts.FindStringSubmatch(text); match != nil {
				counts, _ := parseCounts(match[1:])
				d.line, d.vertices, d.entries = c.line, counts[0], counts[1]
			}
		}
	}
	return nil
}

func (l *layout) readKONECTCounts(words []string, line int) {
	counts, ok := parseCounts(words)
	if !ok || len(counts) == 0 {
		return
	}
	d := &l.declared
	d.line, d.entries = line, counts[0]
	if len(counts) > 1 && !d.bipartite && !l.opt.IgnoreCounts {
		d.vertices, l.numbered = counts[1], true
	}
}

// parseCounts reads whole numbers. One too large for an int becomes the largest.
func parseCounts(words []string) (counts []int, ok bool) {
	for _, word := range words {
		count, err := strconv.ParseUint(word, 10, 64)
		if errors.Is(err, strconv.ErrSyntax) {
			return nil, false
		}
		counts = append(counts, int(min(count, math.MaxInt)))
	}
	return counts, true
}

// spareVertices is how many vertices a file may declare beyond those that its
// arcs could touch. Each costs memory, though it takes no room in the file.
const spareVertices = 1 << 20

// checkDeclaredSize comes before anything is allocated for each vertex.
func (b *body) checkDeclaredSize() error {
	d := b.declared
	if b.grid != nil {
		if b.entries != b.grid.cells() {
			return b.gridSizeError(strconv.Itoa(b.entries))
		}
		return b.opt.checkVertices(b.grid.n)
	}
	if !b.numbered {
		return nil
	}
	err := b.opt.checkVertices(d.vertices)
	if err == nil && b.opt.MaxVertices == 0 && b.labels == nil && d.vertices-spareVertices > 2*b.entries {
		err = fault.Newf(fault.ErrTooLarge, "%d vertices are declared for only %d entries; if that is right, set ReadOptions.MaxVertices", d.vertices, b.entries)
	}
	if err != nil {
		return &lineError{d.line, err}
	}
	return nil
}

// checkCounts compares the finished graph with what the file declared.
func (b *body) checkCounts(m *sparse.Matrix) error {
	const advice = "it may be cut short; if it was edited, set ReadOptions.IgnoreCounts"
	d := b.declared
	if b.opt.IgnoreCounts {
		return nil
	}
	// An undirected list with both directions may count each pair once.
	countsPairs := func() bool { return !b.matrix && b.undirected() && d.entries == countEdges(m) }
	if d.entries != none && d.entries != b.entries && !countsPairs() {
		return invalidAt(d.line, "%d entries are declared, but the file has %d; %s", d.entries, b.entries, advice)
	}
	if d.vertices != none && d.vertices != m.Len() {
		return invalidAt(d.line, "%d vertices are declared, but the file names %d; %s", d.vertices, m.Len(), advice)
	}
	return nil
}

// countEdges returns the number of edges in a symmetric matrix.
func countEdges(m *sparse.Matrix) int {
	ends := len(m.Col)
	for v := range m.Len() {
		if _, loop := m.Find(v, v); loop {
			ends++
		}
	}
	return ends / 2
}
