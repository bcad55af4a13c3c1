package graphfile

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/latentgraph/latentgraph/internal/fault"
)

var (
	errOpenQuote  = fault.Invalidf("a quote is never closed")
	errAfterQuote = fault.Invalidf(`text follows a closing quote; quote the whole field, and write a quote inside it as ""`)
)

// A splitter cuts rows into fields, as RFC 4180 has them but with any separator
// and line ending. The separator ' ' stands for any run of spaces and tabs.
// Unlike encoding/csv it copies nothing and can start at any row.
type splitter struct {
	separator   byte
	stop, blank [256]bool
	fields      [][]byte // of the last row, without the empty ones at its end
}

func newSplitter(separator byte) *splitter {
	s := &splitter{separator: separator}
	s.stop['\n'], s.stop['\r'], s.stop[separator] = true, true, true
	s.stop['\t'] = s.stop['\t'] || separator == ' '
	s.blank[' '], s.blank['\t'] = true, separator != '\t'
	return s
}

// split moves c past one row, which spans lines if a quoted field does. After
// an error c is unchanged.
func (s *splitter) split(c *cursor) error {
	text, fields, at, lines := c.text, s.fields[:0], 0, 1
	for {
		for s.blank[text[at]] {
			at++
		}
		start := at
		var field []byte
		switch first := text[at]; {
		case first == '"':
			var err error
			if field, at, err = s.quoted(text, at); err != nil {
				return err
			}
			lines += countLineEnds(field)
		case len(fields) >= 2 && (first == '{' && len(fields) < maxNamedColumns && isDictionary(text[at:]) || first == '#' && s.startsRemark(text[at:])):
			rest, _ := cutLine(text[at:])
			if at += len(rest); first == '{' {
				field = trim(rest)
			}
		default:
			for !s.stop[text[at]] {
				at++
			}
			field = trim(text[start:at])
		}
		fields = append(fields, field)
		if isLineEnd(text[at]) {
			break
		}
		at++
	}
	for len(fields) > 0 && len(fields[len(fields)-1]) == 0 {
		fields = fields[:len(fields)-1]
	}
	s.fields, c.text, c.line = fields, text[afterLineEnd(text, at):], c.line+lines
	return nil
}

// startsRemark reports whether a comment ends the row, as networkx allows.
func (s *splitter) startsRemark(text []byte) bool {
	return s.separator == ' ' && s.stop[text[1]]
}

// quoted returns the field that opens at text[at], and the position of the
// separator or line ending after it.
func (s *splitter) quoted(text []byte, at int) (field []byte, end int, err error) {
	end, escaped := at+1, false
	for {
		i := bytes.IndexByte(text[end:], '"')
		if i < 0 {
			return nil, 0, errOpenQuote
		}
		if end += i + 1; text[end] != '"' {
			break
		}
		end, escaped = end+1, true
	}
	field = text[at+1 : end-1]
	if escaped {
		field = bytes.ReplaceAll(field, []byte(`""`), []byte(`"`))
	}
	for ; !s.stop[text[end]]; end++ {
		if !s.blank[text[end]] {
			return nil, 0, errAfterQuote
		}
	}
	return field, end, nil
}

func countLineEnds(text []byte) (count int) {
	for i, c := range text {
		if isLineEnd(c) && afterLineEnd(text, i) == i+1 {
			count++
		}
	}
	return count
}

// trim removes what an editor does not show from both ends of a field.
func trim(field []byte) []byte {
	if len(field) == 0 || isVisible(field[0]) && isVisible(field[len(field)-1]) {
		return field
	}
	return bytes.TrimFunc(field, isInvisible)
}

func isVisible(c byte) bool { return ' ' < c && c < utf8.RuneSelf }

func isInvisible(r rune) bool {
	const byteOrderMark, zeroWidthSpace, endOfDOSFile = 0xfeff, 0x200b, 0x1a
	return unicode.IsSpace(r) || r == byteOrderMark || r == zeroWidthSpace || r == endOfDOSFile
}

// A mark says how a line starts.
type mark int

const (
	unmarked mark = iota
	comment       // "# text", "% text" or "// text"
	hashtag       // "#text" or "%text": a comment, or else a label
)

func markOf(text []byte) mark {
	if len(text) > 0 && text[0] > '/' {
		return unmarked
	}
	text = bytes.TrimLeft(text, " \t")
	rest := bytes.TrimLeft(text, "#%")
	switch {
	case bytes.HasPrefix(text, []byte("// ")):
		return comment
	case len(rest) == len(text):
		return unmarked
	case len(rest) == 0 || rest[0] <= ' ':
		return comment
	}
	return hashtag
}
