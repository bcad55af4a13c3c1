// Service answers questions about a saved model over HTTP, on loopback only.
//
//	go run ./examples/recover -save
//	go run ./examples/service
//	curl localhost:8080/similar -d '{"label": "7", "k": 3}'
//	curl localhost:8080/place -d '{"neighbors": ["7"]}'
//
// A model is immutable, so the handlers share it without a lock. On an interrupt or
// SIGTERM the service finishes the requests that it has begun, and exits.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"path/filepath"
	"time"

	"github.com/latentgraph/latentgraph/examples/internal/demo"
)

func main() {
	file := flag.String("model", filepath.Join("out", "model.gob"), "the `file` that the recover example saved")
	port := flag.Int("port", 8080, "the port on 127.0.0.1; 0 picks a free one")
	demo.Main(0, func(ctx context.Context) error {
		saved, err := demo.Load(*file)
		if err != nil {
			return fmt.Errorf("%w\nMake a model with: go run ./examples/recover -save [FILE]", err)
		}
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", *port))
		if err != nil {
			return err
		}
		log.Printf("serving %d vertices on http://%v", saved.Model.Len(), listener.Addr())
		return serve(ctx, listener, newHandler(saved.Model, saved.Labels))
	})
}

// serve answers requests until ctx ends, and then waits for those under way.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	const timeout = 10 * time.Second
	server := &http.Server{Handler: handler, ReadTimeout: timeout, WriteTimeout: timeout, IdleTimeout: time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*timeout)
		defer cancel()
		return server.Shutdown(grace)
	}
}
