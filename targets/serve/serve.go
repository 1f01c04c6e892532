// Package serve makes an adapter of any Go target, on a pipe or over HTTP, so
// that the honestfuzz command can audit it.
package serve

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/adapter"
	"github.com/honestfuzz/honestfuzz/internal/stepjson"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Pipe answers the requests on in until it ends. In a main function, pass
// os.Stdin and os.Stdout, and keep logs on standard error.
func Pipe(ctx context.Context, target harness.Target, in io.Reader, out io.Writer) error {
	session, err := target.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = session.Close() }()
	lines, enc := adapter.NewLines(in), json.NewEncoder(out)
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) && len(line) == 0 {
			return nil
		} else if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		message, err := answer(ctx, session, line, true)
		if err != nil {
			return err
		}
		if err := enc.Encode(message); err != nil {
			return err
		}
	}
}

// HTTP is an http.Handler that answers each POST from a session of its own. It
// has no authentication: serve it on loopback, or behind something that has.
type HTTP struct {
	Target harness.Target
	// SharedFiles says that the harness runs on this machine. Without it, no
	// path in a request reaches the target.
	SharedFiles bool
}

// ServeHTTP implements http.Handler.
func (h HTTP) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "POST a message of the honestfuzz adapter protocol", http.StatusMethodNotAllowed)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, adapter.MaxSize))
	if err != nil {
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
		return
	}
	session, err := h.Target.Open(r.Context())
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	defer func() { _ = session.Close() }()
	message, err := answer(r.Context(), session, body, h.SharedFiles)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(message) // the client has gone
}

func answer(ctx context.Context, session harness.Session, data []byte, sharedFiles bool) (any, error) {
	var in struct {
		ID      float64           `json:"id"`
		Hello   *int              `json:"hello"`
		Surface string            `json:"surface"`
		Dir     string            `json:"dir"`
		Steps   []json.RawMessage `json:"steps"`
	}
	if err := errors.Join(adapter.Check(data), json.Unmarshal(data, &in)); err != nil {
		return nil, fmt.Errorf("not a request of the adapter protocol: %w", err)
	}
	h := session.Hello()
	if in.Hello != nil {
		return adapter.Hello{ID: in.ID, Hello: 1, Name: h.Name, Surfaces: append([]string{}, h.Surfaces...),
			Features:       h.Features,
			Causes:         h.Causes,
			CheckTimeoutMS: float64(h.CheckTimeout) / float64(time.Millisecond),
			SharedFiles:    sharedFiles && h.SharedFiles}, nil
	}
	// The steps before the first one that cannot be taken are still run.
	req := harness.Request{Surface: in.Surface, Dir: in.Dir}
	for _, raw := range in.Steps {
		step, err := readStep(in.Surface, raw)
		if err != nil || !sharedFiles && (in.Dir != "" || hasPath(step)) {
			break
		}
		req.Steps = append(req.Steps, step)
	}
	replies := []patterns.Reply{}
	if len(req.Steps) > 0 {
		var err error
		replies, err = session.Run(ctx, req)
		if err != nil {
			return nil, err
		}
	}
	for len(replies) < len(in.Steps) {
		replies = append(replies, patterns.Reply{Unsupported: true})
	}
	return struct {
		ID      float64          `json:"id"`
		Replies []patterns.Reply `json:"replies"`
	}{in.ID, replies}, nil
}

func hasPath(step patterns.Step) bool {
	s, ok := step.(patterns.Settle)
	return ok && s.Artifact != nil && strings.TrimSpace(*s.Artifact) != ""
}

var rules = sync.OnceValue(patterns.Rules)

// readStep returns a step in its own type if its surface is built in, and otherwise as a [patterns.Custom].
func readStep(surface string, data []byte) (patterns.Step, error) {
	op, args, err := stepjson.Split(data)
	c := &patterns.Case{Surface: surface, Steps: []patterns.Step{patterns.Custom{Name: op, Args: args}}}
	for _, rule := range rules() {
		if rule.Surface == surface && err == nil {
			c, err = rule.Read(c)
		}
	}
	if err != nil {
		return nil, err
	}
	return c.Steps[0], nil
}
