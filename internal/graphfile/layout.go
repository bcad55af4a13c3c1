package graphfile

// none stands for a column or a count that a file does not have.
const none = -1

// A layout is what the first lines of a file say about the rest.
type layout struct {
	opt   Options
	start cursor // the first line after the header

	separator   byte
	least, most int // how many fields a row has
	// The columns. The direction's says whether a row is an edge or an arc.
	source, target, weight, direction int
	attribute                         string // the weight's key, if its column holds dictionaries
	decimal                           byte   // the decimal mark, or 0 if the first lines do not show it
	header                            row
	guessedHeader                     bool // its names must not turn up as labels
	standsApart                       bool // a blank line follows the first row and no other
	guessedArc                        bool // the first row might be a header after all

	integers bool // the labels in the first lines are all small integers
	numbered bool // the vertices are 1 to declared.vertices, with or without arcs
	guarded  bool // the file starts with guardComment
	matrix   bool // a zero is no arc even when weights are ignored
	grid     *grid
	labels   []string // of a numbered file or a grid, if it gives them
	declared declaration
}

func newLayout(start cursor, opt Options) *layout {
	return &layout{
		opt: opt, start: start, separator: ' ', decimal: byte(opt.Decimal),
		target: 1, weight: none, direction: none,
		declared: declaration{vertices: none, entries: none},
	}
}

// undirected reports whether every row stands for both directions.
func (l *layout) undirected() bool {
	return l.opt.Undirected || l.declared.undirected && !l.opt.Directed
}

// keepsWeights reports whether the arcs are stored with weights.
func (l *layout) keepsWeights() bool { return l.weight != none && !l.opt.Unweighted }
