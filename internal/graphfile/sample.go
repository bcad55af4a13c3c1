package graphfile

import (
	"bytes"
	"slices"
	"strings"
)

// A row is one of the first rows of a file.
type row struct {
	line       int
	text       []byte // its first line
	fields     []string
	after      cursor
	afterBlank bool
}

// field returns a column of the row, which may have ended before it.
func (r row) field(column int) string {
	if column < len(r.fields) {
		return r.fields[column]
	}
	return ""
}

// filled returns the number of fields that are not empty.
func (r row) filled() (count int) {
	for _, field := range r.fields {
		if field != "" {
			count++
		}
	}
	return count
}

// A sample is the start of a file, split by one separator.
type sample struct {
	separator byte
	comments  []row // of those near the top, the first few and the last
	rows      []row
	full      bool // more rows may follow
}

// newSample leaves out lines like "#go #rust" unless there are no others.
func newSample(top cursor, separator byte, comments Presence) sample {
	s := splitSample(top, separator, func(m mark) bool { return m != unmarked && comments != Absent })
	if len(s.rows) == 0 && comments == Detect {
		if tagged := splitSample(top, separator, func(m mark) bool { return m == comment }); slices.ContainsFunc(tagged.rows, func(r row) bool {
			return markOf([]byte(r.field(1))) == hashtag
		}) {
			return tagged
		}
	}
	return s
}

func splitSample(c cursor, separator byte, isComment func(mark) bool) sample {
	s, cutter, afterBlank := sample{separator: separator}, newSplitter(separator), false
	for size := 0; !c.done() && !s.full; {
		r := row{line: c.line, after: c, afterBlank: afterBlank}
		r.text = r.after.nextLine()
		if isComment(markOf(r.text)) {
			if c = r.after; len(s.rows) < maxTitles {
				r.text = trim(r.text)
				s.comments = append(s.comments[:min(len(s.comments), sampleRows)], r)
			}
			continue
		}
		if err := cutter.split(&c); err != nil {
			c, cutter.fields = r.after, append(cutter.fields[:0], r.text) // the body reports it, unless it is a title
		}
		if afterBlank = len(cutter.fields) == 0; !afterBlank {
			r.fields, r.after = stringsOf(cutter.fields), c
			s.rows, size = append(s.rows, r), size+len(r.text)+2
			s.full = sampleIsFull(len(s.rows), size)
		}
	}
	return s
}

func stringsOf(fields [][]byte) []string {
	texts := make([]string, len(fields))
	for i, field := range fields {
		texts[i] = string(field)
	}
	return texts
}

// commentsAbove returns the comments that precede a row.
func (s sample) commentsAbove(r row) []row {
	return s.comments[:count(s.comments, func(c row) bool { return c.line < r.line })]
}

// column returns one field of every row.
func column(rows []row, i int) []string {
	values := make([]string, len(rows))
	for j, r := range rows {
		values[j] = r.field(i)
	}
	return values
}

func every[T any](values []T, test func(T) bool) bool {
	return !slices.ContainsFunc(values, func(value T) bool { return !test(value) })
}

func count[T any](values []T, test func(T) bool) (n int) {
	for _, value := range values {
		if test(value) {
			n++
		}
	}
	return n
}

// lowerHalf returns rows that are data, whatever stands above the table.
func lowerHalf(rows []row) []row { return rows[len(rows)/2:] }

// usualWidth returns the commonest number of fields, and of two the first seen.
func usualWidth(rows []row) (width int) {
	seen := map[int]int{}
	for _, r := range rows {
		if seen[len(r.fields)]++; seen[len(r.fields)] > seen[width] {
			width = len(r.fields)
		}
	}
	return width
}

// separators are tried in this order: a file is likelier to hold commas in its
// fields than tabs.
const separators = "\t;,|"

// chooseSample returns the sample under the file's separator.
func chooseSample(top cursor, opt Options) (sample, error) {
	if opt.Separator != 0 {
		return newSample(top, byte(opt.Separator), opt.Comments), nil
	}
	var candidates []sample
	for _, separator := range []byte(separators) {
		if bytes.IndexByte(top.text, separator) >= 0 {
			candidates = append(candidates, newSample(top, separator, opt.Comments))
		}
	}
	best, bestRows := sample{}, 0
	for _, s := range candidates {
		if s.separator != '\t' && s.findHeader(opt) != none {
			return s, nil
		}
		if n := count(s.rows, func(r row) bool { return len(r.fields) >= 2 }); 2*n >= len(s.rows) && n > bestRows {
			best, bestRows = s, n
		}
	}
	if bestRows > 0 && !slices.ContainsFunc(best.rows, func(r row) bool { return bytes.IndexByte(r.text, ' ') >= 0 || bytes.Contains(r.text, []byte("\t\t")) }) {
		return best, best.checkRivals(candidates)
	}
	blank := newSample(top, ' ', opt.Comments)
	if bestRows == 0 || blank.outranks(best, opt) {
		return blank, nil
	}
	if best.separator == ',' && every(lowerHalf(blank.rows), endsInDecimalComma) {
		return best, best.ambiguousWith(' ')
	}
	return best, best.checkRivals(candidates)
}

// endsInDecimalComma reports whether a row reads like "a b 0,5".
func endsInDecimalComma(r row) bool {
	return len(r.fields) == 3 && isNumber(r.fields[2]) && bytes.Count(r.text, []byte(",")) == 1 && strings.Contains(r.fields[2], ",")
}

// outranks reports whether blanks separate the fields of a file in which
// another separator appears as well.
func (s sample) outranks(other sample, opt Options) bool {
	data, otherData := lowerHalf(s.rows), lowerHalf(other.rows)
	width := usualWidth(data)
	if width < 2 {
		return false
	}
	if other.separator == '\t' {
		ragged := !every(other.rows, func(r row) bool { return len(r.fields) == len(other.rows[0].fields) })
		if ragged && every(s.rows, func(r row) bool { return len(r.fields) == width }) {
			return true
		}
		return allNumbers(data, 0) && !every(otherData, func(r row) bool { return !strings.Contains(strings.Join(r.fields, ""), " ") })
	}
	inDictionary := func(r row) bool {
		return len(r.fields) == 3 && isDictionary([]byte(r.fields[2])) && !strings.Contains(r.fields[0]+r.fields[1], string(other.separator)+"{")
	}
	return allNumbers(data, 0) || every(data, inDictionary) || s.findHeader(opt) != none
}

// checkRivals refuses a choice that leaves a likelier separator in every row.
func (s sample) checkRivals(candidates []sample) error {
	for _, rival := range candidates {
		if rival.separator == s.separator {
			break
		}
		if len(rival.rows) > 0 && every(lowerHalf(rival.rows), func(r row) bool { return r.filled() >= 2 }) {
			return s.ambiguousWith(rival.separator)
		}
	}
	return nil
}

func (s sample) ambiguousWith(rival byte) error {
	return invalidAt(lowerHalf(s.rows)[0].line, "the separator may be %q or %q; set ReadOptions.Separator", s.separator, rival)
}
