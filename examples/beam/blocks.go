package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/latentgraph/latentgraph/examples/internal/demo"
	"github.com/latentgraph/latentgraph/examples/internal/figure"
	"github.com/latentgraph/latentgraph/graph"
)

const blocks, shards = 3, 4

// blockModel gives a vertex about 100 edges. Vertex v is in block v mod 3.
func blockModel(ctx context.Context, n int) (*graph.CSR, error) {
	if n < 300 {
		return nil, errors.New("-n must be at least 300")
	}
	probability := mat.NewDense(blocks, blocks, []float64{260, 20, 20, 20, 240, 20, 20, 20, 220})
	probability.Scale(1/float64(n), probability)
	model := graph.BlockModel{Block: make([]int, n), Probability: probability}
	for v := range n {
		model.Block[v] = v % blocks
	}
	return model.Sample(ctx, nil)
}

// writeBlockModel spreads the edges over some files, and returns their pattern.
func writeBlockModel(ctx context.Context, dir string, n int) (string, error) {
	g, err := blockModel(ctx, n)
	for shard := 0; shard < shards && err == nil; shard++ {
		err = demo.WriteFile(filepath.Join(dir, fmt.Sprintf("blocks-%d.txt", shard)), func(file io.Writer) error {
			w := bufio.NewWriter(file)
			for v := shard; v < n; v += shards {
				for _, u := range g.AppendOut(nil, v) {
					if u < v {
						_, _ = fmt.Fprintln(w, v, u) // Flush reports any error
					}
				}
			}
			return w.Flush()
		})
	}
	return filepath.Join(dir, "blocks-*.txt"), err
}

// readPositions returns the rows of the pipeline's output by vertex.
func readPositions(name string) (map[uint64][]float64, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	records, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	positions := map[uint64][]float64{}
	for _, record := range records {
		id, idErr := strconv.ParseUint(record[0], 10, 64)
		for _, field := range record[1:] {
			x, xErr := strconv.ParseFloat(field, 64)
			positions[id], err = append(positions[id], x), cmp.Or(err, idErr, xErr)
		}
	}
	return positions, err
}

// drawBlocks plots the last two axes, as the first follows the degrees.
func drawBlocks(cfg config, output string) error {
	positions, err := readPositions(output)
	if err != nil || cfg.dim < 2 {
		return err
	}
	var panels []*figure.Panel
	for _, title := range []string{"Fitted vertices", "Other vertices"} {
		p := figure.New(title, fmt.Sprint("axis ", cfg.dim-1), fmt.Sprint("axis ", cfg.dim))
		p.Equal = true
		var x, y [blocks][]float64
		for v := range uint64(cfg.vertices) {
			if row := positions[v]; row != nil && isSampled(v, cfg.share) == (panels == nil) {
				x[v%blocks], y[v%blocks] = append(x[v%blocks], row[cfg.dim-2]), append(y[v%blocks], row[cfg.dim-1])
			}
		}
		for b := range blocks {
			p.Points(fmt.Sprint("block ", b), x[b], y[b], figure.Color(b))
		}
		panels = append(panels, p)
	}
	return figure.Save(cfg.out, "beam.png", len(panels), panels...)
}
