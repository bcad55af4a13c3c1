package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"

	"github.com/latentgraph/latentgraph"
)

// Limits on the work that one request can ask for.
const (
	maxBody = 1 << 20
	maxK    = 1000
)

type service struct {
	model  *latentgraph.Model
	labels []string
	vertex map[string]int
}

func newHandler(model *latentgraph.Model, labels []string) http.Handler {
	s := service{model, labels, make(map[string]int, len(labels))}
	for v, label := range labels {
		s.vertex[label] = v
	}
	mux := http.NewServeMux()
	mux.Handle("POST /place", endpoint(s.place))
	mux.Handle("POST /similar", endpoint(s.similar))
	return mux
}

type placeRequest struct {
	Neighbors []string `json:"neighbors"`
}

type placeReply struct {
	Coords     []float64 `json:"coords"`
	LogDensity float64   `json:"log_density"`
	Scale      float64   `json:"scale"`
	Component  int       `json:"component"`
	Degree     int       `json:"degree"`
}

// place finds where a new vertex with arcs to the given ones would lie.
func (s service) place(request placeRequest) (placeReply, error) {
	neighbors := make([]int, len(request.Neighbors))
	for i, label := range request.Neighbors {
		v, err := s.find(label)
		if err != nil {
			return placeReply{}, err
		}
		neighbors[i] = v
	}
	p, err := s.model.Place(neighbors)
	return placeReply{p.Coords, p.LogDensity, p.Scale, p.Component, p.Degree}, err
}

type similarRequest struct {
	Label string `json:"label"`
	K     *int   `json:"k"` // 10 if absent
}

type similarReply struct {
	Similar []match `json:"similar"`
}

type match struct {
	Label    string  `json:"label"`
	Distance float64 `json:"distance"`
}

// similar lists the vertices nearest to a known one.
func (s service) similar(request similarRequest) (similarReply, error) {
	k := 10
	if request.K != nil {
		k = *request.K
	}
	if k < 1 || k > maxK {
		return similarReply{}, badRequest(fmt.Sprintf("k is %d; want 1 to %d", k, maxK))
	}
	v, err := s.find(request.Label)
	if err != nil {
		return similarReply{}, err
	}
	nearest, err := s.model.Nearest(v, k)
	reply := similarReply{make([]match, len(nearest))}
	for i, n := range nearest {
		reply.Similar[i] = match{s.labels[n.Vertex], n.Distance}
	}
	return reply, err
}

func (s service) find(label string) (int, error) {
	v, ok := s.vertex[label]
	if !ok {
		return 0, badRequest(fmt.Sprintf("no vertex has the label %.100q", label))
	}
	return v, nil
}

// A badRequest is the client's mistake.
type badRequest string

func (e badRequest) Error() string { return string(e) }

// endpoint makes a handler that takes and gives JSON, errors included.
func endpoint[Request, Reply any](answer func(Request) (Reply, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var request Request
		var reply Reply
		err := decode(http.MaxBytesReader(w, r.Body, maxBody), &request)
		if err == nil {
			reply, err = answer(request)
		}
		w.Header().Set("Content-Type", "application/json")
		if err == nil {
			err = json.NewEncoder(w).Encode(reply)
		} else {
			w.WriteHeader(status(err))
			err = json.NewEncoder(w).Encode(map[string]string{"error": err.Error()})
		}
		if err != nil {
			log.Printf("replying to %s: %v", r.Pattern, err)
		}
	}
}

// decode reads one JSON object. A misspelt field is an error, not a default.
func decode[Request any](body io.Reader, request *Request) error {
	text, err := io.ReadAll(body)
	if err != nil {
		return fmt.Errorf("%w: %w", badRequest("cannot read the body"), err)
	}
	if !json.Valid(text) {
		return badRequest("the body is not one JSON value")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(request); err != nil {
		return badRequest(err.Error())
	}
	return nil
}

func status(err error) int {
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return http.StatusRequestEntityTooLarge
	}
	if _, ok := errors.AsType[badRequest](err); ok || errors.Is(err, latentgraph.ErrInvalid) {
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}
