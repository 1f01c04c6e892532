package scripted

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
)

// maxStored bounds, roughly, the bytes that a store keeps. The oldest
// responses go first, and the newest always stays.
const maxStored = 64 << 20

// history is a Responses conversation less its instructions, which
// previous_response_id does not carry over.
type history struct {
	system   []string
	messages []Message
}

func (h history) clone() history {
	h = history{slices.Clone(h.system), slices.Clone(h.messages)}
	for i := range h.messages {
		h.messages[i].Calls = slices.Clone(h.messages[i].Calls)
	}
	return h
}

// store remembers responses, to which a client of the Responses API may refer
// by id instead of sending them back.
type store struct {
	mu      sync.Mutex
	entries []entry
	bytes   int
}

type entry struct {
	id     string
	body   json.RawMessage
	output []item
	after  history // up to and including this response
	bytes  int
}

func (s *store) keep(id string, r reply, response object) {
	e := entry{id: id, body: encode(response), after: r.req.wire.past}
	_ = json.Unmarshal(encode(response["output"]), &e.output) // our own items always fit
	e.after.messages = append(e.after.messages, Message{Role: Assistant, Text: r.Text, Calls: r.Calls})
	const perMessage = 128
	e.bytes = 3*len(e.body) + 4*r.req.tokens() + perMessage*(len(e.after.messages)+len(e.after.system))

	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries = append(s.entries, e)
	s.bytes += e.bytes
	for s.bytes > maxStored && len(s.entries) > 1 {
		s.bytes -= s.entries[0].bytes
		s.entries = slices.Delete(s.entries, 0, 1)
	}
}

func (s *store) response(id string) (entry, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range slices.Backward(s.entries) {
		if e.id == id {
			return e, nil
		}
	}
	return entry{}, &Error{http.StatusNotFound, fmt.Sprintf("no response with id %.80q is stored", id)}
}

// history returns a copy of the conversation that ends in response id, or an
// empty one for no id.
func (s *store) history(id string) (history, error) {
	if id == "" {
		return history{}, nil
	}
	e, err := s.response(id)
	if err != nil {
		return history{}, fmt.Errorf("previous_response_id: %w", err)
	}
	return e.after.clone(), nil
}

func (s *store) item(id string) (item, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range slices.Backward(s.entries) {
		for _, it := range e.output {
			if it.ID == id {
				return it, nil
			}
		}
	}
	return item{}, &Error{http.StatusNotFound, fmt.Sprintf("input refers to item %.80q, which is not stored", id)}
}

func (s *store) retrieve(w http.ResponseWriter, id string) error {
	e, err := s.response(id)
	if err == nil {
		writeJSON(w, http.StatusOK, e.body)
	}
	return err
}
