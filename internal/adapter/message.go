// Package adapter reads and writes the messages of adapter protocol 1.
package adapter

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/secret"
	"github.com/honestfuzz/honestfuzz/internal/stepjson"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// The limits on one message.
const (
	MaxSize  = 8 << 20
	MaxDepth = 64
)

// ErrTooLong is the error for a message over MaxSize.
var ErrTooLong = fmt.Errorf("the message is longer than the limit of %d MiB", MaxSize>>20)

// HelloRequest is the first message to an adapter.
const HelloRequest = `{"id":0,"hello":1}`

// AppendRequest appends a case's request, without a line end.
func AppendRequest(dst []byte, id int, req harness.Request) ([]byte, error) {
	dst = strconv.AppendInt(append(dst, `{"id":`...), int64(id), 10)
	dst = strconv.AppendQuote(append(dst, `,"surface":`...), req.Surface)
	// Built-in steps carry absolute paths. Others need to be told where the files are.
	_, custom := req.Steps[0].(patterns.Custom)
	if custom && req.Dir != "" {
		dir, _ := json.Marshal(req.Dir)
		dst = append(append(dst, `,"dir":`...), dir...)
	}
	dst = append(dst, `,"steps":[`...)
	for i, step := range req.Steps {
		if i > 0 {
			dst = append(dst, ',')
		}
		var err error
		dst, err = appendStep(dst, step)
		if err != nil {
			return dst, err
		}
	}
	return append(dst, "]}"...), nil
}

// appendStep writes the steps that make up most of a run without reflection. A
// request then takes a fifth of the time: see BenchmarkAppendRequest.
func appendStep(dst []byte, step patterns.Step) ([]byte, error) {
	switch s := step.(type) {
	case patterns.Prove, patterns.Status:
		return append(append(append(dst, `{"op":"`...), s.Op()...), `"}`...), nil
	case patterns.Require:
		if needsNoEscape(s.Name) {
			return append(append(append(dst, `{"op":"require","name":"`...), s.Name...), `"}`...), nil
		}
	case patterns.Register:
		if s.Probe != nil && s.Probe.Does == patterns.Passes && needsNoEscape(s.Name) {
			dst = append(append(dst, `{"op":"register","name":"`...), s.Name...)
			return append(dst, `","probe":{"does":"pass"}}`...), nil
		}
	}
	return stepjson.Append(dst, step)
}

func needsNoEscape(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' })
}

// Check refuses a message that is not UTF-8, or nests too deeply.
func Check(data []byte) error {
	if !utf8.Valid(data) {
		return errors.New("the message is not UTF-8")
	}
	if jsonvalue.DeeperThan(data, MaxDepth) {
		return fmt.Errorf("the message nests deeper than the limit of %d", MaxDepth)
	}
	return nil
}

// object decodes an answer, and checks that it is the answer to the given request.
func object(data []byte, id int) (map[string]any, error) {
	if err := Check(data); err != nil {
		return nil, err
	}
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return nil, fmt.Errorf("the message is not JSON (logs belong on standard error): %w", err)
	}
	fields, ok := value.(map[string]any)
	got := fields["id"]
	switch {
	case !ok:
		return nil, errors.New("the message is not a JSON object")
	case got == nil:
		return nil, errors.New(`the message has no "id"`)
	case got != float64(id):
		return nil, errors.New(`the message has the wrong "id"`)
	}
	return fields, nil
}

// ParseHello reads an adapter's hello. The default for shared_files is the transport's.
func ParseHello(data []byte, sharedFiles bool) (harness.Hello, error) {
	fields, err := object(data, 0)
	if err != nil {
		return harness.Hello{}, err
	}
	version := fields["hello"]
	if version == nil {
		return harness.Hello{}, errors.New(`the message has no "hello"`)
	} else if version != 1.0 {
		return harness.Hello{}, fmt.Errorf("the adapter speaks protocol %#v, and this honestfuzz speaks 1", version)
	}
	msg := Hello{Name: "adapter", SharedFiles: sharedFiles}
	err = json.Unmarshal(data, &msg)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return harness.Hello{}, fmt.Errorf("%q cannot be a JSON %s", wrong.Field, wrong.Value)
	} else if msg.Surfaces == nil {
		return harness.Hello{}, errors.New(`the hello has no list of "surfaces"`)
	} else if msg.CheckTimeoutMS < 0 || msg.CheckTimeoutMS > 1e9 {
		return harness.Hello{}, errors.New(`"check_timeout_ms" is out of range`)
	}
	return harness.Hello{Name: safetext.Clip(msg.Name, 200), Surfaces: msg.Surfaces, Features: msg.Features,
		Causes: msg.Causes, SharedFiles: msg.SharedFiles,
		CheckTimeout: time.Duration(msg.CheckTimeoutMS * float64(time.Millisecond))}, nil
}

// Hello is an adapter's answer to HelloRequest.
type Hello struct {
	ID             float64  `json:"id"`
	Hello          float64  `json:"hello"`
	Name           string   `json:"name"`
	Surfaces       []string `json:"surfaces"`
	Features       []string `json:"features,omitempty"`
	Causes         []string `json:"causes,omitempty"`
	CheckTimeoutMS float64  `json:"check_timeout_ms,omitempty"`
	SharedFiles    bool     `json:"shared_files"`
}

// An Exchange is one request that went wrong, as its author needs to see it.
type Exchange struct {
	// Request is nil for the hello.
	Request *harness.Request
	// ID is shown if it is not zero. It is left out of a death or a timeout,
	// which may become a finding, and findings read the same on every run.
	ID     int
	Came   []byte
	Stderr string
	// Secrets are struck from what is shown.
	Secrets secret.Set
}

// Explain wraps the cause with the request, what was expected and what came.
func (e Exchange) Explain(cause error) error {
	request, expected := HelloRequest, `{"id":0,"hello":1,"name":"...","surfaces":["capability", ...]}`
	if e.Request != nil {
		data, _ := AppendRequest(nil, e.ID, *e.Request)
		request = string(data)
		expected = fmt.Sprintf(`{"id":%d,"replies":[...]} with %d of {"ok":true|false,"reason":"..."}, `+
			`{"crash":"..."} or {"unsupported":true}`, e.ID, len(e.Request.Steps))
		if e.ID == 0 {
			request, expected = strings.Replace(request, `"id":0`, `"id":N`, 1),
				strings.Replace(expected, `"id":0`, `"id":N`, 1)
		}
	}
	came := "nothing"
	if len(e.Came) > 0 {
		came = safetext.Line(safetext.Clip(e.Secrets.Strike(string(e.Came)), 600))
	}
	detail := "\n  request  " + safetext.Line(safetext.Clip(request, 600)) + "\n  expected " + expected +
		"\n  came     " + came
	if e.Stderr != "" {
		detail += "\n  stderr   " + strings.ReplaceAll(safetext.Block(e.Stderr), "\n", "\n           ")
	}
	if e.Request != nil && e.Request.Dir != "" {
		detail = strings.ReplaceAll(detail, e.Request.Dir, "{dir}")
	}
	return e.Secrets.Error(fmt.Errorf("%w%s", cause, detail))
}
