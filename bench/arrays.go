package main

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/internal/sparse"
)

// arrays is what passes between Go and a peer: flat vectors, a file each. All
// are float64, which holds every index exactly; a scalar has length one.
type arrays map[string][]float64

// withGraph adds m, which a Python peer reads with data.graph().
func (a arrays) withGraph(m *sparse.Matrix) arrays {
	a["indptr"], a["indices"] = floatsOf(m.Start), floatsOf(m.Col)
	if m.Weight != nil {
		a["weights"] = m.Weight
	}
	return a
}

// withMatrix adds m by rows, which a Python peer reads with data.matrix(name).
func (a arrays) withMatrix(name string, m mat.Matrix) arrays {
	rows, _ := m.Dims()
	a[name], a[name+"_rows"] = mat.DenseCopyOf(m).RawMatrix().Data, []float64{float64(rows)}
	return a
}

// withText adds a string, such as a path, which a Python peer reads with data.text(name).
func (a arrays) withText(name, text string) arrays {
	a[name] = floatsOf([]byte(text))
	return a
}

func floatsOf[I int | int32 | int64 | byte](values []I) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = float64(v)
	}
	return out
}

func (a arrays) write(dir string) error {
	for name, values := range a {
		raw, err := binary.Append(nil, binary.LittleEndian, values)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name+".in"), raw, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// takeAnswer reads and removes the arrays that a peer left in dir.
func takeAnswer(dir string) (arrays, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.out"))
	if err != nil {
		return nil, err
	}
	answer := arrays{}
	for _, path := range paths {
		raw, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		values := make([]float64, len(raw)/8)
		if _, err := binary.Decode(raw, binary.LittleEndian, values); err != nil {
			return nil, err
		}
		answer[strings.TrimSuffix(filepath.Base(path), ".out")] = values
		if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	return answer, nil
}

// worstRelative returns the largest |got − want| / max(|want|, floor), or NaN
// if the two cannot be compared.
func worstRelative(got, want []float64, floor float64) float64 {
	if len(got) != len(want) {
		return math.NaN()
	}
	var worst float64
	for i := range want {
		if got[i] != want[i] {
			worst = max(worst, math.Abs(got[i]-want[i])/max(math.Abs(want[i]), floor))
		}
	}
	return worst
}
