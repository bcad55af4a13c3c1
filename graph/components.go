package graph

// Components is a partition of a graph's vertices. The parts are numbered from
// 0 in the order of their first vertices.
type Components struct {
	// Component[v] is the component of vertex v.
	Component []int
	// Sizes[c] is the number of vertices in component c.
	Sizes []int
}

// WeakComponents returns the connected components of g with directions
// ignored, in nearly linear time, by a parallel union-find.
func WeakComponents(g Graph) (*Components, error) {
	c, err := Compile(g)
	if err != nil {
		return nil, err
	}
	team := fullTeam()
	defer team.Close()
	return newComponents(c.rows().WeakComponents(team)), nil
}

// StrongComponents returns the largest sets within which every vertex has a
// directed path to every other. It takes O(vertices + arcs) time and does not
// recurse, so paths of any length are safe.
func StrongComponents(g Graph) (*Components, error) {
	c, err := Compile(g)
	if err != nil {
		return nil, err
	}
	team := fullTeam()
	defer team.Close()
	return newComponents(c.rows().StrongComponents(team)), nil
}

func newComponents(label []int32, count int) *Components {
	parts := &Components{Component: make([]int, len(label)), Sizes: make([]int, count)}
	for v, c := range label {
		parts.Component[v] = int(c)
		parts.Sizes[c]++
	}
	return parts
}

// Largest returns the vertices of the largest component in ascending order,
// ready for [Subgraph]. Of two as large it takes the first.
func (c *Components) Largest() []int {
	if c == nil {
		return nil
	}
	largest := 0
	for i, size := range c.Sizes {
		if size > c.Sizes[largest] {
			largest = i
		}
	}
	var vertices []int
	for v, component := range c.Component {
		if component == largest {
			vertices = append(vertices, v)
		}
	}
	return vertices
}
