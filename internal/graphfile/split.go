package graphfile

import (
	"bytes"
	"regexp"
	"unicode"
	"unicode/utf8"

	"github.com/latentgraph/latentgraph/internal/fault"
)

// maxFields bounds the memory that one row's fields can take.
const maxFields = 1 << 18

var (
	errManyFields = fault.Newf(fault.ErrTooLarge, "the row has more than %d fields", maxFields)
	errOpenQuote  = fault.Invalidf("a quote is never closed")
	errAfterQuote = fault.Invalidf(`text follows a closing quote; quote the whole field, and write a quote inside it as ""`)
)

// A splitter cuts rows into fields, as RFC 4180 has them but with any separator
// and line ending. The separator ' ' stands for any run of spaces and tabs.
// Unlike encoding/csv it can start at any row, and copies only fields that hold an escaped quote.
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
			field, at, err = s.quoted(text, at)
			if err != nil {
				return err
			}
			lines += countLineEnds(field)
		case first == '{' && len(fields) >= 2 && len(fields) < maxNamedColumns && isDictionary(text[at:]):
			// It follows the two ends. The limit keeps a row of many braces from being scanned once for each.
			rest, _ := cutLine(text[at:])
			field, at = trim(rest), at+len(rest)
		case first == '#' && len(fields) >= 2 && s.separator == ' ' && s.stop[text[at+1]]:
			remark, _ := cutLine(text[at:]) // networkx allows a comment after the fields
			at += len(remark)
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
		if len(fields) == maxFields {
			return errManyFields
		}
		at++
	}
	for len(fields) > 0 && len(fields[len(fields)-1]) == 0 {
		fields = fields[:len(fields)-1]
	}
	s.fields, c.text, c.line = fields, text[afterLineEnd(text, at):], c.line+lines
	return nil
}

// strings returns copies of the fields.
func (s *splitter) strings() []string {
	fields := make([]string, len(s.fields))
	for i, field := range s.fields {
		fields[i] = string(field)
	}
	return fields
}

// quoted returns the field that opens at text[at], and the position of the
// separator or line ending after it. A quote inside is written "", or between
// blanks and tabs as R's write.table does, \".
func (s *splitter) quoted(text []byte, at int) (field []byte, end int, err error) {
	escape := ""
	for end = at + 1; ; {
		i := bytes.IndexByte(text[end:], '"')
		if i < 0 {
			return nil, 0, errOpenQuote
		}
		end += i + 1
		if text[end-2] == '\\' && (s.separator == ' ' || s.separator == '\t' && !s.stop[text[end]]) {
			escape = `\"`
			continue
		}
		if text[end] != '"' {
			break
		}
		end, escape = end+1, `""`
	}
	field = text[at+1 : end-1]
	if escape != "" {
		field = bytes.ReplaceAll(field, []byte(escape), []byte(`"`))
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

var (
	// spacedMark matches "# text", "% text" and "// text", but not "#text", which may be a label.
	spacedMark = regexp.MustCompile(`^[ \t]*([#%]+(\s|$)|// )`)
	// hashtagPair matches the start of a row whose first two labels are hashtags.
	hashtagPair = regexp.MustCompile(`^\s*#[^\s#,;|]+[\s,;|]+#[^\s#,;|]`)
)

// isComment reports whether a line starts as a comment does. A fence counts as one.
func isComment(line []byte, comments Presence) bool {
	line = bytes.TrimLeft(line, " \t")
	isMarked := len(line) > 0 && (line[0] == '#' || line[0] == '%') || bytes.HasPrefix(line, []byte("// ")) || isFence(line)
	return isMarked && (comments == Present || comments == Detect && !hashtagPair.Match(line))
}

// isFence reports whether a line opens or closes a block of code in Markdown.
func isFence(line []byte) bool {
	return bytes.HasPrefix(line, []byte("```")) && !bytes.ContainsAny(trim(line), ",;|\t ")
}

// isProse reports whether a comment is spaced as a sentence is, and as rows are not.
func (l *layout) isProse(line []byte) bool {
	return (l.separator == ' ' || isPadded(line, l.separator) && !l.padded) && spacedMark.Match(line)
}

// isPadded reports whether a space follows a separator.
func isPadded(line []byte, separator byte) bool { return bytes.Contains(line, []byte{separator, ' '}) }
