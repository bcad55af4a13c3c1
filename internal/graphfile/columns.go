package graphfile

import (
	"slices"
	"strconv"
	"strings"
)

// konectColumns sets the layout of KONECT's rows: source, target, weight, time.
func (l *layout) konectColumns(rows []row) error {
	l.least, l.most = 2, 4
	if usualWidth(rows) > 2 && !l.declared.unweighted && !l.opt.Unweighted {
		l.weight = 2
	}
	if err := l.applyOptions(rows[0].line); err != nil {
		return err
	}
	l.learnFrom(rows)
	return nil
}

// chooseColumns finds the ends, the weight and the direction among the columns.
func (l *layout) chooseColumns(rows []row) error {
	line := l.header.line
	if l.most = len(l.header.fields); l.most == 0 {
		line, l.most = rows[0].line, max(len(rows[0].fields), 2)
	}
	if l.most < 2 {
		return invalidAt(line, "the header has one column, but an arc needs two; set ReadOptions.Separator or SkipLines")
	}
	if l.separator == ' ' { // where an empty field would shift the rest
		l.least = l.most
	}
	if l.opt.Source == "" {
		if err := l.chooseEnds(rows, line); err != nil {
			return err
		}
	}
	dictionary := slices.IndexFunc(rows, func(r row) bool { return isDictionary([]byte(r.fields[len(r.fields)-1])) })
	if dictionary != none && len(rows[dictionary].fields) == max(l.most, 3) && l.header.fields == nil {
		l.most, l.least, l.attribute = max(l.most, 3), 2, "weight"
	}
	if err := l.applyOptions(line); err != nil {
		return err
	}
	l.chooseDirection(rows)
	switch {
	case l.opt.Unweighted:
		l.weight, l.attribute = none, ""
	case l.attribute != "":
		return l.chooseAttribute(rows, line)
	case l.opt.Weight == "" && l.hasNames():
		return l.chooseNamedWeight(rows)
	case l.opt.Weight == "":
		return l.chooseUnnamedWeight(rows, line)
	}
	return nil
}

// hasNames reports whether the header says more than 0, 1, 2.
func (l *layout) hasNames() bool {
	return slices.ContainsFunc(l.header.fields, func(name string) bool {
		return name != "" && !isNumber(strings.TrimLeft(name, "VX")) // R's are V1, V2, V3
	})
}

// applyOptions sets the columns that the caller chose, by name or by number.
func (l *layout) applyOptions(line int) error {
	for _, choice := range []struct {
		option, name string
		column       *int
	}{{"Source", l.opt.Source, &l.source}, {"Target", l.opt.Target, &l.target}, {"Weight", l.opt.Weight, &l.weight}} {
		if choice.name == "" || choice.option == "Weight" && l.attribute != "" {
			continue
		}
		if *choice.column = columnNamed(l.header.fields, choice.name); *choice.column != none {
			continue
		}
		number, err := strconv.Atoi(choice.name)
		if err != nil || number < 1 || number > l.most {
			return invalidAt(line, "ReadOptions.%s is %q, which is neither a column's name nor a number from 1 to %d", choice.option, choice.name, l.most)
		}
		*choice.column = number - 1
	}
	if l.source == l.target || l.weight == l.source || l.weight == l.target {
		return invalidAt(line, "one column cannot serve twice; check ReadOptions.Source, Target and Weight")
	}
	return nil
}

func isEmpty(field string) bool { return field == "" }

func (l *layout) chooseEnds(rows []row, line int) error {
	if source, target, ok := namedEnds(l.header.fields); ok {
		l.source, l.target = source, target
		return nil
	}
	first := 0
	for first+2 < l.most && l.header.field(first) == "" && every(column(rows, first), isEmpty) {
		first++
	}
	if first+2 < l.most {
		isIndex, sure := l.isIndex(rows, first)
		if !sure {
			return invalidAt(line, "column %d counts the rows, so it may be an index or the source; set ReadOptions.Source and Target", first+1)
		}
		if isIndex {
			first++
		}
	}
	l.source, l.target = first, first+1
	for _, name := range []string{l.header.field(first), l.header.field(first + 1)} {
		if name := normalize(name); name == "weight" || name == "type" {
			return invalidAt(line, "it is not clear which columns are the ends; set ReadOptions.Source and Target")
		}
	}
	if l.most == first+3 && len(rows) == 3 && allNumbers(rows, first) && rows[0].field(first)+rows[1].field(first+1)+rows[2].field(first+2) == "000" && !l.hasNames() {
		return invalidAt(line, "this may be three weighted arcs or a 3 by 3 matrix; set ReadOptions.Adjacency, or Source and Target")
	}
	if len(rows) > 0 && every(rows, func(r row) bool { return isCutTuple(r.field(first)) }) {
		return invalidAt(rows[0].line, "the label %.40q opens a bracket that it does not close; quote the labels, or set ReadOptions.Source and Target", rows[0].field(first))
	}
	return nil
}

// isCutTuple reports whether a label is the start of a Python pair, like "(1".
func isCutTuple(label string) bool {
	return strings.IndexAny(label, "([") == 0 && !strings.ContainsAny(label, ")]")
}

// isIndex reports whether a column, which at least two follow, numbers the rows.
func (l *layout) isIndex(rows []row, i int) (isIndex, sure bool) {
	values, next, third := column(rows, i), column(rows, i+1), column(rows, i+2)
	fromZero := countsFrom(0, values)
	counts := fromZero || countsFrom(1, values)
	if l.header.fields != nil {
		name, last := normalize(l.header.field(i)), normalize(l.header.field(i+2))
		if indexName.MatchString(name) {
			return true, true
		}
		if isWeightName(last) || otherName.MatchString(last) && name != "id" {
			return false, true
		}
		if (name == "id" || name == "row") && counts {
			return true, true
		}
	}
	isCount := func(text string) bool { _, ok := smallInteger(text); return ok }
	switch {
	case len(rows) == 0 || !counts || isDictionary([]byte(third[0])):
		return false, true
	case !slices.ContainsFunc(next, isNumber) && !slices.ContainsFunc(third, isNumber):
		return true, true
	case !every(third, isCount) || !every(next, isCount) || slices.Equal(values[1:], next[:len(next)-1]):
		return false, true // weights, or a path
	}
	return false, len(rows) < minEvidence && (len(rows) < 3 || !fromZero || l.separator == ' ')
}

func isWeightName(name string) bool {
	return strings.Contains(name, "weight") || weightName.MatchString(name)
}

// otherColumns returns those that are neither an end nor empty.
func (l *layout) otherColumns(rows []row) (columns []int) {
	for i := range l.most {
		if i != l.source && i != l.target && (l.header.field(i) != "" || !every(rows, func(r row) bool { return r.field(i) == "" })) {
			columns = append(columns, i)
		}
	}
	return columns
}

// chooseDirection finds Gephi's Type column, or one of truth values.
func (l *layout) chooseDirection(rows []row) {
	for _, kind := range []struct{ name, arc, edge string }{{"directed", "true", "false"}, {"type", "directed", "undirected"}} {
		i := columnNamed(l.header.fields, kind.name)
		isKnown := func(value string) bool {
			return strings.EqualFold(value, kind.arc) || strings.EqualFold(value, kind.edge)
		}
		if i != none && !l.opt.Directed && !l.opt.Undirected && slices.ContainsFunc(column(rows, i), isKnown) {
			l.direction = i
		}
	}
}

func (l *layout) chooseNamedWeight(rows []row) error {
	var exact, likely, unknown []int
	for _, i := range l.otherColumns(rows) {
		values := column(rows, i)
		switch name := normalize(l.header.field(i)); {
		case len(rows) > 0 && every(values, isEmpty):
		case name == "weight" || name == "weights":
			exact = append(exact, i)
		case 2*count(values, isNumber) < len(values) && !strings.Contains(name, "weight"):
		case isWeightName(name):
			likely = append(likely, i)
		case len(rows) > 0 && !otherName.MatchString(name):
			unknown = append(unknown, i)
		}
	}
	candidates := exact
	if exact == nil {
		candidates = likely
	}
	const advice = "set ReadOptions.Weight or Unweighted"
	switch {
	case len(candidates) == 1:
		l.weight = candidates[0]
	case len(candidates) > 1:
		return invalidAt(l.header.line, "the weight may be %.40q or %.40q; %s", l.header.fields[candidates[0]], l.header.fields[candidates[1]], advice)
	case len(unknown) > 0:
		return invalidAt(l.header.line, "the numbers under %.40q may or may not be weights, which are larger for closer vertices; %s", l.header.fields[unknown[0]], advice)
	default: // a weight column that starts with a gap still counts
		l.weight = slices.IndexFunc(l.header.fields, func(name string) bool { return normalize(name) == "weight" })
	}
	return nil
}

func (l *layout) chooseUnnamedWeight(rows []row, line int) error {
	others := slices.DeleteFunc(l.otherColumns(rows), func(i int) bool { return i < min(l.source, l.target) })
	if len(others) == 0 {
		return nil
	}
	if len(others) > 1 {
		return invalidAt(line, "%d columns have no names; set ReadOptions.Weight or Unweighted, with Source and Target unless the ends come first, or Adjacency for a matrix", l.most)
	}
	l.weight = others[0]
	values := column(rows, l.weight)
	if len(rows) > 1 && !slices.ContainsFunc(values, isNumber) && !slices.ContainsFunc(values, spaced.MatchString) {
		return invalidAt(rows[0].line, "column %d holds text and no weights; set ReadOptions.Unweighted, with Source and Target unless the ends come first, and Header if there is one", l.weight+1)
	}
	if len(rows) > 0 && looksLikeTimes(values) {
		return invalidAt(rows[0].line, "%s in column %d may be a time or a weight; set ReadOptions.Unweighted or Weight", values[0], l.weight+1)
	}
	return nil
}

// looksLikeTimes reports whether numbers are all years, all dates like 20240131,
// or all seconds (or a finer unit) from 1970 to between 1990 and 2100.
func looksLikeTimes(values []string) bool {
	within := func(lo, hi float64) bool {
		return every(values, func(text string) bool {
			value, ok := parseNumber(text, '.')
			return ok && lo <= value && value <= hi && !strings.ContainsAny(text, "eE")
		})
	}
	const from, to = 6.3e8, 4.1e9
	return len(values) > 1 && within(1900, 2100) || within(1900_01_01, 2100_12_31) ||
		within(from, to) || within(from*1e3, to*1e3) || within(from*1e6, to*1e6) || within(from*1e9, to*1e9)
}

// chooseAttribute takes the weight from the dictionary that ends each row.
func (l *layout) chooseAttribute(rows []row, line int) error {
	if l.most != max(l.source, l.target)+2 {
		return invalidAt(line, "there are %d labels before the dictionary; quote any that holds the separator %q", l.most-1, l.separator)
	}
	if l.weight = l.most - 1; l.opt.Weight == "" {
		return nil
	}
	l.attribute = l.opt.Weight
	if !slices.ContainsFunc(column(rows, l.weight), func(field string) bool {
		_, found := lookUp([]byte(field+" "), l.attribute)
		return found
	}) {
		return invalidAt(line, "ReadOptions.Weight is %q, but the first dictionaries have no such key", l.attribute)
	}
	return nil
}
