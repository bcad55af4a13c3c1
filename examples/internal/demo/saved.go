package demo

import (
	"encoding/gob"
	"fmt"
	"io"
	"os"

	"github.com/latentgraph/latentgraph"
)

// Saved is what the recover example saves and the service loads. A model knows its
// vertices by number, so the labels travel with it. Gob stores the model through
// its MarshalBinary method.
type Saved struct {
	Model  *latentgraph.Model
	Labels []string
}

// Save writes s to the named file.
func (s Saved) Save(name string) error {
	return WriteFile(name, func(w io.Writer) error { return gob.NewEncoder(w).Encode(s) })
}

// Load reads what [Saved.Save] wrote.
func Load(name string) (s Saved, err error) {
	f, err := os.Open(name)
	if err != nil {
		return s, err
	}
	defer f.Close() //nolint:errcheck // only read
	if err := gob.NewDecoder(f).Decode(&s); err != nil {
		return s, fmt.Errorf("%s is not a saved model: %w", name, err)
	}
	if s.Model == nil || s.Model.Len() != len(s.Labels) {
		return s, fmt.Errorf("%s does not hold a model with a label for each vertex", name)
	}
	return s, nil
}
