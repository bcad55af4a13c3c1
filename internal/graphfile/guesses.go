package graphfile

import (
	"slices"
	"strconv"
	"strings"
)

// minEvidence is the fewest arcs whose pattern says anything about one row.
const minEvidence = 10

// checkGuesses tests what was assumed about the first row against the whole file.
func (b *body) checkGuesses(labels []string) error {
	if b.guessedHeader && b.table != nil {
		for _, name := range []string{b.header.field(b.source), b.header.field(b.target)} {
			if b.table.has([]byte(name)) {
				return invalidAt(b.header.line, "this looks like a header, but %.40q is also a label; set ReadOptions.Header", name)
			}
		}
	}
	if !b.guessedArc || len(b.parts) == 0 {
		return nil
	}
	first := b.parts[0]
	source, target := labels[first.From[0]], labels[first.To[0]]
	if b.entries >= minEvidence/2 && b.startsWithCounts(source, target, len(labels)) {
		return invalidAt(first.lineOf(0), "this may be an arc or the counts of vertices and arcs; set ReadOptions.Header")
	}
	if first.Weight == nil && !isNumber(source) && !isNumber(target) && !isOneOfASeries(source, labels) && b.startsWithOddPair(source, target, len(labels)) {
		return invalidAt(first.lineOf(0), "%.40q and %.40q appear nowhere else, so this may be a header or an arc; set ReadOptions.Header", source, target)
	}
	return nil
}

// isOneOfASeries reports whether the last label differs from the first only as
// v12 does from v3, or b from a.
func isOneOfASeries(first string, labels []string) bool {
	last := labels[len(labels)-1]
	stem := func(label string) string { return strings.TrimRight(label, "0123456789") }
	return len(labels) > 2 && (stem(first) == stem(last) || len(first) == 1 && len(last) == 1)
}

// startsWithCounts reports whether the first row reads "n m" or "n n m", as in
// a Matrix Market file that has lost its banner.
func (b *body) startsWithCounts(source, target string, n int) bool {
	first, rest := b.parts[0], b.entries-1
	if first.Weight != nil {
		declared, err := strconv.Atoi(source)
		return err == nil && source == target && first.Weight[0] == float64(rest) && declared >= n-1
	}
	return target == strconv.Itoa(rest) && rest >= n && (source == strconv.Itoa(n-1) || source == strconv.Itoa(n-2)) && b.appearsOnce(first.To[0])
}

func (b *body) appearsOnce(v int32) bool {
	seen := 0
	for _, p := range b.parts {
		for i := range p.From {
			if p.From[i] == v || p.To[i] == v {
				if seen++; seen > 1 {
					return false
				}
			}
		}
	}
	return true
}

// startsWithOddPair reports whether the first arc touches no other, in a file
// where that is rare, or where it stands apart as a title does.
func (b *body) startsWithOddPair(source, target string, n int) bool {
	if first := b.parts[0]; first.From[0] == first.To[0] || !b.appearsOnce(first.From[0]) || !b.appearsOnce(first.To[0]) {
		return false
	}
	if b.standsApart || b.entries == 1 && isVertexName(source, nil) && isVertexName(target, nil) {
		return true
	}
	degree, pairs := make([]uint8, n), 0
	for _, p := range b.parts {
		for i, v := range p.From {
			degree[v] = min(degree[v]+1, 2)
			degree[p.To[i]] = min(degree[p.To[i]]+1, 2)
		}
	}
	for _, p := range b.parts {
		for i, v := range p.From {
			if degree[v] == 1 && degree[p.To[i]] == 1 {
				pairs++
			}
		}
	}
	return pairs*minEvidence <= b.entries
}

// checkMissingEnds refuses NA, Total and their like among numbers, where they
// would be false vertices.
func (b *body) checkMissingEnds(labels []string) error {
	if b.table == nil || b.guarded || b.opt.Source != "" || !hasPlaceholders(labels) {
		return nil
	}
	for _, p := range b.parts {
		for i, v := range p.From {
			if isPlaceholder(labels[v]) || isPlaceholder(labels[p.To[i]]) {
				return invalidAt(p.lineOf(i), "an end of arc %q→%q looks like a missing number, a total or a remark; remove it, or set ReadOptions.Source and Target to keep it", labels[v], labels[p.To[i]])
			}
		}
	}
	return nil
}

// hasPlaceholders reports whether the labels are numbers but for a few placeholders.
func hasPlaceholders(labels []string) bool {
	if !every(labels, func(label string) bool { return isDigit(label[0]) && isNumber(label) || isPlaceholder(label) }) {
		return false
	}
	n := count(labels, isPlaceholder)
	return n > 0 && n <= len(labels)/3
}

func isPlaceholder(label string) bool {
	if isDigit(label[0]) {
		return strings.Contains(label, " # ")
	}
	return slices.Contains([]string{"na", "n/a", "#n/a", "<na>", "nan", "null", "none", `\n`, "-", "?", "total", "sum", "grand total"}, strings.ToLower(label))
}
