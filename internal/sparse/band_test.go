package sparse

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBandOrder(t *testing.T) {
	// Three shuffled chains of 100, in which each vertex meets the next two.
	const n = 300
	name := rand.New(rand.NewPCG(1, 2)).Perm(n)
	var arcs Arcs[int]
	for v := range n {
		for u := v + 1; u <= v+2 && u/100 == v/100; u++ {
			arcs.From, arcs.To = append(arcs.From, name[v], name[u]), append(arcs.To, name[u], name[v])
		}
	}
	m, err := Assemble(nil, n, arcs)
	if err != nil {
		t.Fatal(err)
	}
	order, width := m.BandOrder(4)
	position := Positions(n, order)
	if len(order) != n || slices.Contains(position, -1) || width > 3 {
		t.Fatalf("got %d vertices and a width of %d", len(order), width)
	}
	for v := range n {
		for _, u := range m.Row(v) {
			if span := int(position[v] - position[u]); span > width {
				t.Fatalf("an arc spans %d places, over the width %d", span, width)
			}
		}
	}
	if order, _ := m.BandOrder(1); order != nil {
		t.Error("got an order of width 1")
	}
}
