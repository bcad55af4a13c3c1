package graphfile

import (
	"fmt"
	"slices"

	"github.com/latentgraph/latentgraph/internal/fault"
	"github.com/latentgraph/latentgraph/internal/sparse"
)

// assemble numbers the vertices and builds the matrix.
func (b *body) assemble() (*sparse.Matrix, []string, error) {
	if err := b.checkDeclaredSize(); err != nil {
		return nil, nil, err
	}
	labels := b.numberVertices()
	if b.declared.bipartite {
		labels = b.separateSides(labels)
	}
	for _, check := range []func([]string) error{b.checkLabels, b.checkGuesses, b.checkMissingEnds, b.checkSkew} {
		if err := check(labels); err != nil {
			return nil, nil, err
		}
	}
	m, err := b.buildMatrix(labels)
	if err == nil {
		err = b.checkCounts(m)
	}
	if err != nil {
		return nil, nil, err
	}
	return m, labels, nil
}

func (b *body) numberVertices() []string {
	switch {
	case b.labels != nil:
		return b.labels
	case b.numbered:
		return spell(b.team, b.declared.vertices, func(v int) int { return v + 1 })
	case b.grid != nil:
		return spell(b.team, b.grid.n, func(v int) int { return v })
	case b.table == nil && int(b.largest)/256 <= b.entries:
		values := compact(b.team, b.parts, b.largest)
		return spell(b.team, len(values), func(v int) int { return int(values[v]) })
	case b.table == nil: // too few for a bitmap to pay
		b.switchToText()
	}
	return sortIfIntegers(b.team, b.parts, b.table.strings())
}

// separateSides makes source 1 and target 1 two vertices, sources first.
func (b *body) separateSides(labels []string) []string {
	n := int32(len(labels))
	for _, p := range b.parts {
		for i := range p.To {
			p.To[i] += n
		}
	}
	var sided []string
	for _, v := range compact(b.team, b.parts, 2*n) {
		if v < n {
			sided = append(sided, "left "+labels[v])
		} else {
			sided = append(sided, "right "+labels[v-n])
		}
	}
	return sided
}

func (b *body) checkLabels(labels []string) error {
	if b.labels != nil {
		if err := checkDistinct(labels); err != nil {
			return &lineError{b.declared.line, err}
		}
	}
	return b.opt.checkVertices(len(labels))
}

// checkDistinct checks labels that are given one for each vertex.
func checkDistinct(labels []string) error {
	table := newLabelTable()
	var text []byte
	for v, label := range labels {
		if text = append(text[:0], label...); label == "" {
			return fault.Invalidf("vertex %d has an empty label", v)
		}
		if err := checkLabel(text); err != nil {
			return err
		}
		if u, isNew := table.add(table.keyOf(text), text); !isNew {
			return fault.Invalidf("vertices %d and %d both have the label %.40q", u, v, label)
		}
	}
	return nil
}

func (b *body) checkSkew(labels []string) error {
	if !b.declared.skew || b.opt.Unweighted || b.opt.Directed {
		return nil
	}
	for _, p := range b.parts {
		for i := range p.From {
			if p.Weight == nil || p.Weight[i] != 0 {
				return b.arcError(p.From[i], p.To[i], labels, "in a skew-symmetric matrix its reverse has a negative weight; set ReadOptions.Unweighted to keep just the arcs")
			}
		}
	}
	return nil
}

func (b *body) buildMatrix(labels []string) (*sparse.Matrix, error) {
	var arcs, edges []sparse.Arcs[int32]
	for _, p := range b.parts {
		switch {
		case b.undirected() || p.isEdge != nil && !slices.Contains(p.isEdge, false):
			edges = append(edges, p.Arcs)
		case slices.Contains(p.isEdge, true):
			arcs, edges = append(arcs, p.filter(false)), append(edges, p.filter(true))
		default:
			arcs = append(arcs, p.Arcs)
		}
	}
	if edges == nil {
		return b.sum(labels, arcs)
	}
	mirrored, err := b.mirror(labels, edges)
	if err != nil || arcs == nil {
		return mirrored, err
	}
	return b.sum(labels, append(arcs, arcsOf(mirrored)))
}

func (b *body) sum(labels []string, arcs []sparse.Arcs[int32]) (*sparse.Matrix, error) {
	m, err := sparse.Assemble(b.team, len(labels), arcs...)
	if err != nil {
		v, u := findArc(m, func(arc int) bool { return !sparse.IsWeight(m.Weight[arc]) })
		return nil, b.arcError(v, u, labels, "its repeats add up to +Inf; scale the weights down")
	}
	if b.opt.Unweighted {
		m.Weight = nil
	}
	return m, nil
}

// mirror returns the symmetric matrix of edges that are listed in one direction,
// or in both with one weight.
func (b *body) mirror(labels []string, edges []sparse.Arcs[int32]) (*sparse.Matrix, error) {
	if b.declared.konect {
		for _, e := range edges {
			for i, v := range e.From {
				e.From[i], e.To[i] = min(v, e.To[i]), max(v, e.To[i])
			}
		}
	}
	m, err := b.sum(labels, edges)
	if err != nil {
		return nil, err
	}
	if m.Weight == nil {
		return m.Undirected(b.team), nil
	}
	const conflict = -1
	m = sparse.Combine(b.team, m, m.Transpose(b.team), func(x, y float64) float64 {
		if x != y && x != 0 && y != 0 {
			return conflict
		}
		return max(x, y)
	})
	if slices.Contains(m.Weight, conflict) {
		v, u := findArc(m, func(arc int) bool { return m.Weight[arc] == conflict })
		return nil, b.arcError(v, u, labels, fmt.Sprintf("the graph is undirected, but the reverse arc%s has another weight; "+
			"set ReadOptions.Directed, and join the two with Symmetrize", b.onLine(u, v)))
	}
	return m, nil
}

func (p part) filter(isEdge bool) (kept sparse.Arcs[int32]) {
	for i := range p.From {
		if p.isEdge[i] == isEdge {
			kept.From, kept.To = append(kept.From, p.From[i]), append(kept.To, p.To[i])
			if p.Weight != nil {
				kept.Weight = append(kept.Weight, p.Weight[i])
			}
		}
	}
	return kept
}

func arcsOf(m *sparse.Matrix) sparse.Arcs[int32] {
	arcs := sparse.Arcs[int32]{From: make([]int32, 0, len(m.Col)), To: m.Col, Weight: m.Weight}
	for v := range m.Len() {
		for range m.Degree(v) {
			arcs.From = append(arcs.From, int32(v))
		}
	}
	return arcs
}

// findArc returns the ends of the first arc that matches, of which there is one.
func findArc(m *sparse.Matrix, matches func(arc int) bool) (from, to int32) {
	for v := range m.Len() {
		for arc := m.Start[v]; arc < m.Start[v+1]; arc++ {
			if matches(arc) {
				return int32(v), m.Col[arc]
			}
		}
	}
	return 0, 0
}

// lineOfArc returns the first line that lists an arc, or 0 if that is not known.
func (b *body) lineOfArc(from, to int32) int {
	for _, p := range b.parts {
		for i := range p.From {
			if p.From[i] == from && p.To[i] == to && b.grid == nil {
				return p.lineOf(i)
			}
		}
	}
	return 0
}

func (b *body) onLine(from, to int32) string {
	if line := b.lineOfArc(from, to); line > 0 {
		return fmt.Sprint(" on line ", line)
	}
	return ""
}

func (b *body) arcError(from, to int32, labels []string, problem string) error {
	err := fault.Invalidf("arc %.40q→%.40q: %s", labels[from], labels[to], problem)
	if line := b.lineOfArc(from, to); line > 0 {
		return &lineError{line, err}
	}
	return err
}
