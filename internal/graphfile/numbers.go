package graphfile

import (
	"fmt"
	"math"
	"sort"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/pages"
	"github.com/latentgraph/latentgraph/internal/parallel"
)

// numbers is a table of numbers from a text or a binary array, before it is
// known what they mean. Its rows may differ in length, and NaN fills a gap.
type numbers struct {
	start  []int // row v is values[start[v]:start[v+1]]
	values []float64
	labels []string // of the rows, if the file gives them
	width  int      // the length of every row, or none if they differ

	lineOf  func(v int) int // nil for a binary array
	gapLine int             // in a ragged table, the line of the first row that follows a skipped line, or 0

	team     *parallel.Team // nil for a sample
	surveyed *survey
}

// newNumbers returns the table of values that are stored row by row.
func newNumbers(rows, columns int, values []float64) *numbers {
	t := &numbers{start: make([]int, rows+1), values: values, width: columns}
	for v := range t.start {
		t.start[v] = v * columns
	}
	return t
}

func (t *numbers) rows() int           { return len(t.start) - 1 }
func (t *numbers) row(v int) []float64 { return t.values[t.start[v]:t.start[v+1]] }

// endRow closes a row whose values have been appended.
func (t *numbers) endRow(end int) {
	t.start = append(t.start, end)
	size := len(t.start)
	if size == 2 {
		t.width = end
	} else if end-t.start[size-2] != t.width {
		t.width = none
	}
}

// column returns entry j of every row that has one which is not padding.
func (t *numbers) column(j int) (values []float64) {
	for v := range t.rows() {
		if row := t.row(v); j < len(row) && !isFiller(row[j]) {
			values = append(values, row[j])
		}
	}
	return values
}

// withoutFirstRow returns the table after a header that was read as numbers.
func (t numbers) withoutFirstRow() *numbers {
	if lineOf := t.lineOf; lineOf != nil {
		t.lineOf = func(v int) int { return lineOf(v + 1) }
	}
	t.start, t.labels, t.surveyed = t.start[1:], nil, nil
	return &t
}

// startsByCounting reports whether the first row is 0, 1, 2 and so on, as the
// default header of pandas is.
func (t *numbers) startsByCounting() bool {
	return t.rows() > 1 && len(t.row(0)) > 1 && len(t.row(0)) >= len(t.row(1)) && t.labels == nil && isCount(t.row(0), 0)
}

func isCount(values []float64, first int) bool {
	for i, x := range values {
		if x != float64(first+i) {
			return false
		}
	}
	return true
}

func isWhole(x float64) bool    { return x == math.Trunc(x) }
func isFraction(x float64) bool { return !isWhole(x) && !math.IsNaN(x) }

// isFiller reports whether a value pads a list: a gap, −1, or −1 as an unsigned
// integer of 32 or 64 bits.
func isFiller(x float64) bool {
	return !(x >= 0 && x < math.MaxUint32) && (x == -1 || math.IsNaN(x) || x == math.MaxUint32 || x == math.MaxUint64)
}

// errorAt returns an error about row v.
func (t *numbers) errorAt(v int, format string, args ...any) error {
	if t.lineOf == nil {
		return fault.Invalidf("row %d: %s", v, fmt.Sprintf(format, args...))
	}
	return invalidAt(t.lineOf(v), format, args...)
}

// numbersOf returns the rows of a sample as numbers.
func numbersOf(rows []row) *numbers {
	t := newNumbers(0, 0, nil)
	for _, r := range rows {
		for _, field := range r.fields {
			value, ok := parseNumber(field, '.')
			if !ok {
				value = 0.5 // Like any fraction, it is no vertex.
			}
			t.values = append(t.values, value)
		}
		t.endRow(len(t.values))
	}
	return t
}

// addNumbers keeps a row of a table of numbers.
func (b *block) addNumbers() error {
	fields := b.takeRowLabel()
	for _, field := range fields {
		value, err := b.parseValue(field)
		if err != nil && isMissing(string(field)) {
			value = math.NaN()
		} else if err != nil {
			return fault.Invalidf("%.40q is not a number, as the other entries are; correct it, or check ReadOptions.Header and Decimal", field)
		}
		b.Weight = append(b.Weight, value)
	}
	b.rowSizes = append(b.rowSizes, int32(len(fields)))
	return nil
}

// numbers joins the parts of a table of numbers, and leaves the body without parts.
func (b *body) numbers() *numbers {
	parts, total := b.parts, 0
	for _, p := range parts {
		total += len(p.Weight)
	}
	t := &numbers{start: make([]int, 1, b.entries+1), values: pages.Make[float64](total)[:0], labels: b.rowLabels}
	t.lineOf = func(v int) int {
		i := 0
		for ; v >= parts[i].len(); i++ {
			v -= parts[i].len()
		}
		return parts[i].lineOf(v)
	}
	for i, p := range parts {
		for _, size := range p.rowSizes {
			t.endRow(t.start[t.rows()] + int(size))
		}
		t.values, parts[i].Weight = append(t.values, p.Weight...), nil
	}
	if n := t.rows(); n > 0 && t.width == none && t.lineOf(n-1)-t.lineOf(0) >= n {
		first := t.lineOf(0)
		t.gapLine = t.lineOf(sort.Search(n, func(v int) bool { return t.lineOf(v) > first+v }))
	}
	b.parts, b.entries, b.rowLabels = nil, 0, nil
	return t
}
