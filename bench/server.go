package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A server is a peer's interpreter, kept running so that imports are paid once.
// It reads "function seconds folder" lines, and answers each with "done
// seconds", "stopped seconds" or "failed 0".
type server struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
}

func (s *suite) server(env string) (*server, error) {
	if running := s.servers[env]; running != nil {
		return running, nil
	}
	program, script := "python", "bench/peers/serve.py"
	if env == "r" {
		program, script = "Rscript", "bench/peers/serve.R"
	}
	cmd := exec.CommandContext(s.ctx, filepath.Join(s.peerDir, env, "bin", program), script)
	cmd.Stderr = os.Stderr
	// An inherited setting could hold OpenBLAS to an older, slower kernel.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("%w: run bench/install-peers from the module's root, or pass -alone", err)
	}
	s.servers[env] = &server{cmd, requests, bufio.NewReader(replies)}
	return s.servers[env], nil
}

func (s *suite) ask(p peer, dir string, limit float64) (outcome, arrays, error) {
	o := outcome{peer: p.name}
	srv, err := s.server(cmp.Or(p.env, "python"))
	if err != nil {
		return o, nil, err
	}
	if _, err := fmt.Fprintln(srv.requests, p.function, limit, dir); err != nil {
		return o, nil, err
	}
	var word string
	if _, err := fmt.Fscanln(srv.replies, &word, &o.seconds); err != nil {
		return o, nil, err
	}
	o.state = map[string]state{"done": agreed, "stopped": stopped, "failed": failed}[word]
	answer, err := takeAnswer(dir)
	return o, answer, err
}

func (s *suite) close() {
	for env, srv := range s.servers {
		if err := cmp.Or(srv.requests.Close(), srv.cmd.Wait()); err != nil {
			log.Printf("%s: %v", env, err)
		}
	}
}
