package scripted

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
)

// created is the time on every answer, fixed so that runs can be compared.
const created = 1735689600

// wire is what an answer needs to know of its request, and a script does not.
type wire struct {
	usageChunk bool              // Chat Completions: end the stream with the usage
	previous   string            // Responses: previous_response_id
	past       history           // Responses: the conversation to store
	namespaces map[string]string // Responses: by qualified tool name
}

type object = map[string]any

// with returns a copy of base with changes made.
func with(base, changes object) object {
	out := maps.Clone(base)
	maps.Copy(out, changes)
	return out
}

// encode cannot fail: answers hold only plain values and JSON already checked.
func encode(v any) []byte {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// writeJSON ignores write errors, as everything here does: they mean that the
// client has gone, and nobody is left to tell.
func writeJSON(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(encode(v))
}

// lost reports whether the end of the turn never reaches the client.
func (t Turn) lost() bool { return t.End == Cut || t.End == Dropped }

// writeBody sends a plain answer, or the first two thirds of one.
func writeBody(w http.ResponseWriter, t Turn, v object) {
	data := encode(v)
	if t.lost() {
		data = data[:len(data)*2/3]
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(data)
}

// stream writes server-sent events.
type stream struct{ w http.ResponseWriter }

func newStream(w http.ResponseWriter) stream {
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	w.Header().Set("Cache-Control", "no-cache")
	return stream{w}
}

func (s stream) data(data []byte) {
	_, _ = fmt.Fprintf(s.w, "data: %s\n\n", data)
	_ = http.NewResponseController(s.w).Flush()
}

// event sends v under its name, which both vendors repeat in the data.
func (s stream) event(name string, v object) {
	v["type"] = name
	_, _ = fmt.Fprintf(s.w, "event: %s\n", name)
	s.data(encode(v))
}

// pieces splits text into deltas at character boundaries: several for a
// sentence, so that clients must join them, and never more than about 64.
func pieces(text string) []string {
	size := max(16, len(text)/64)
	var out []string
	start := 0
	for i := range text {
		if i-start >= size {
			out = append(out, text[start:i])
			start = i
		}
	}
	if start < len(text) {
		out = append(out, text[start:])
	}
	return out
}

// estimate stands in for a tokenizer: four bytes a token, and at least one.
func estimate(bytes int) int { return max(1, (bytes+3)/4) }

func (r Request) tokens() int {
	n := len(r.System)
	for _, m := range r.Messages {
		n += size(m.Text, m.Calls)
	}
	for _, t := range r.Tools {
		n += len(t.Name) + len(t.Description) + len(t.Schema)
	}
	return estimate(n)
}

func (t Turn) tokens() int { return estimate(size(t.Text, t.Calls)) }

func size(text string, calls []Call) int {
	n := len(text)
	for _, c := range calls {
		n += len(c.Name) + len(c.Arguments)
	}
	return n
}
