package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/latentgraph/latentgraph"
	"github.com/latentgraph/latentgraph/graph"
)

// recoverWithProgress is Recover with a progress bar, which appears only in a
// terminal and only once the run has taken half a second.
func recoverWithProgress(ctx context.Context, g graph.Graph, opt latentgraph.Options) (*latentgraph.Model, error) {
	const width, line = 30, 60
	if info, err := os.Stderr.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
		next := time.Now().Add(500 * time.Millisecond)
		opt.Progress = func(stage string, fraction float64) {
			if now := time.Now(); now.After(next) {
				next = now.Add(100 * time.Millisecond)
				bar := fmt.Sprintf("[%-*s] %3.0f%% %s", width, strings.Repeat("=", int(width*fraction)), 100*fraction, stage)
				fmt.Fprintf(os.Stderr, "\r%-*s", line, bar)
			}
		}
		defer fmt.Fprintf(os.Stderr, "\r%*s\r", line, "")
	}
	return latentgraph.Recover(ctx, g, &opt)
}
