package graphfile

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// This file chooses the layout of a table, by one rule. Each candidate is tried
// on a sample, with the parser that would read the file. If one fits, it is
// chosen. If several fit, the error names the option for each, and if none does,
// it gives the reason of the one that read furthest. Where an option or the file
// itself states the layout, there is only that candidate.

// A candidate completes the layout of a sample, or says why it cannot.
type candidate func(*sample) error

// errUnlike rules out a candidate that is not worth a word in the error.
var errUnlike = errors.New("the rows have another shape")

// graphLayout finds the layout of a graph.
func graphLayout(in *stream) (*layout, error) {
	if bannerStart.Match(in.top.text) {
		return marketLayout(in)
	}
	s, err := in.sample()
	if err != nil {
		return nil, err
	}
	switch opt, isList := s.opt, s.opt.AdjacencyList || s.opt.NeighborTable || s.shape == adjacencyList; {
	case s.declared.konect != "" && (isList || opt.Adjacency):
		return nil, fault.Invalidf("a KONECT file is an edge list, so ReadOptions.Adjacency, AdjacencyList and NeighborTable do not apply")
	case len(s.rows) == 0 && s.header.fields == nil && s.declared.entries == none:
		return nil, fault.Invalidf("there are no arcs and no header; if labels start with # or %%, set ReadOptions.Comments")
	case isList:
		return s.choose((*sample).setLists)
	case opt.Adjacency || !opt.statesEdgeList() && labelsRows(s.header, s.rows) && !areDefaultNames(s.header.fields[1:]):
		return s.choose((*sample).setMatrix)
	case opt.statesEdgeList() || s.declared.konect != "" || len(s.rows) == 0 || s.namesEnds(s.header.fields):
		return s.choose((*sample).setEdgeList)
	}
	return s.choose((*sample).tryEdgeList, (*sample).tryLists, (*sample).tryMatrix)
}

// choose returns the layout of the one candidate that fits the sample.
func (s *sample) choose(candidates ...candidate) (*layout, error) {
	var chosen *layout
	var fits []reading
	furthest := 0
	for _, complete := range candidates {
		trial, lines := *s, 0
		err := complete(&trial)
		if err == nil && len(candidates) > 1 { // A sole candidate is tried on the file itself.
			lines, err = trial.parse()
		}
		if err == nil {
			chosen, fits = &trial.layout, append(fits, readingOf[trial.shape])
		} else if lines >= furthest && !errors.Is(err, errUnlike) {
			furthest, s.assumed.failure = lines, err
		}
	}
	if len(fits) == 0 {
		return nil, s.assumed.failure
	}
	if len(fits) > 1 {
		return nil, ambiguous(s.rows[0].line, fits...)
	}
	chosen.start.text = chosen.start.text[:len(chosen.start.text)+s.beyond]
	return chosen, nil
}

// parse runs the parser on the sample, and returns how many lines it has read.
func (s *sample) parse() (lines int, err error) {
	trial := newBlock(&s.layout, s.start.text)
	trial.parse(newLabelTable())
	if s.more && errors.Is(trial.err, errOpenQuote) { // The sample may end inside a quoted field.
		return trial.rest.line, nil
	}
	return trial.rest.line, atLine(s.start.line+trial.rest.line, trial.err)
}

// A reading is one meaning of a table, with the option that chooses it.
type reading struct{ meaning, option string }

var (
	asEdgeList = reading{"an edge list", "EdgeList"}
	asMatrix   = reading{"an adjacency matrix", "Adjacency"}
	readingOf  = [...]reading{edgeList: asEdgeList, denseMatrix: asMatrix, adjacencyList: asAdjacencyList, numberTable: asNeighborTable}
)

func ambiguous(line int, fits ...reading) error {
	var choices []string
	for _, r := range fits {
		choices = append(choices, r.meaning+" (set ReadOptions."+r.option+")")
	}
	return invalidAt(line, "this may be %s", strings.Join(choices, ", or "))
}

// chooseSeparator returns the sample under the separator with the most support. A tie with a
// comma that has a support of at least 1/2 is an error. The earlier separator wins any other tie,
// since labels hold it less often, unless it finds no header and keeps fewer rows, and so would skip an arc.
func (s *sample) chooseSeparator() (best *sample, err error) {
	if s.opt.Separator != 0 {
		return s.splitBy(byte(s.opt.Separator)), nil
	}
	// A later separator must explain away the best so far, its rival, if that has a support of at least 1/2.
	most, rival := -1.0, byte(0)
	for _, separator := range []byte("\t;,| ") {
		isLastResort := separator == ' ' && (rival == 0 || rival == '\t' && most < 1) // Where tabs split only some rows, blanks may split all.
		if bytes.IndexByte(s.top.text, separator) < 0 && !isLastResort {
			continue
		}
		next := s.splitBy(separator)
		switch support := next.support(rival); {
		case support == most && rival == ',': // as in "a b 0,5"
			// The error names a line in the middle of the sample, since the first ones may be titles.
			return nil, invalidAt(s.top.line+len(best.rows)/2, "the separator may be ',' or %q; set ReadOptions.Separator", separator)
		case support > most || support == most && best.header.fields == nil && len(next.rows) > len(best.rows):
			best, most, rival = next, support, separator*byte(sparse.Bit(2*support >= 1))
		}
	}
	return best, nil
}

// support returns the share of the rows that the separator splits. That is doubled if
// it gives numbers or a dictionary, as chance would not, and a header that names the
// ends outweighs any share. Against a rival, a row counts only if it has the usual
// width and holds the rival nowhere but in a weight.
func (s *sample) support(rival byte) float64 {
	holdsRival := func(field string) bool { return strings.IndexByte(field, rival) >= 0 }
	if s.namesEnds(s.header.fields) && !slices.ContainsFunc(s.header.fields, holdsRival) {
		return math.Inf(1)
	}
	width := usualWidth(s.rows)
	split := count(s.rows, func(r row) bool {
		isInLabel := func(field string) bool { return holdsRival(field) && isText(field) }
		return r.field(1) != "" && (rival == 0 || len(r.fields) == width && !holdsRival(r.fields[0]) && !holdsRival(r.fields[1]) && !slices.ContainsFunc(r.fields, isInLabel))
	})
	if split == 0 {
		return 0
	}
	last := s.rows[len(s.rows)-1]
	return float64(split*(1+sparse.Bit(every(last.fields, isValue) || isDictionary(last.field(2))))) / float64(len(s.rows))
}
