package demo

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Table prints as Markdown whose columns line up in a terminal too.
type Table struct {
	title string
	rows  [][]string
}

// NewTable returns a table without rows.
func NewTable(title string, columns ...string) *Table {
	return &Table{title: title, rows: [][]string{columns}}
}

// Row adds a row, formatted as by fmt.Sprintf, with a tab between cells.
func (t *Table) Row(format string, args ...any) {
	t.rows = append(t.rows, strings.Split(fmt.Sprintf(format, args...), "\t"))
}

// Numbers adds a row of a name and values, each value in the given format.
func (t *Table) Numbers(name, format string, values ...float64) {
	row := strings.Split(name, "\t")
	for _, x := range values {
		row = append(row, fmt.Sprintf(format, x))
	}
	t.rows = append(t.rows, row)
}

// String returns the title and the table.
func (t *Table) String() string {
	var widths []int
	for _, row := range t.rows {
		for j, cell := range row {
			if j == len(widths) {
				widths = append(widths, 3)
			}
			widths[j] = max(widths[j], utf8.RuneCountInString(cell))
		}
	}
	rule := make([]string, len(widths))
	for j, width := range widths {
		rule[j] = strings.Repeat("-", width)
	}
	text := t.title + "\n\n" + line(t.rows[0], widths) + line(rule, widths)
	for _, row := range t.rows[1:] {
		text += line(row, widths)
	}
	return text
}

func line(cells []string, widths []int) string {
	padded := make([]string, len(cells))
	for j, cell := range cells {
		padded[j] = fmt.Sprintf("%-*s", widths[j], cell)
	}
	return "| " + strings.Join(padded, " | ") + " |\n"
}
