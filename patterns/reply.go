package patterns

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
)

// A Reply is a target's answer to one step. Which fields count depends on the
// step; the zero value of each means that it is absent.
type Reply struct {
	// OK is false when the target did not do or grant the thing as asked.
	OK     bool   `json:"ok"`
	Reason string `json:"reason,omitempty"`

	// Crash is what the engine raised that was not its way of refusing.
	Crash string `json:"crash,omitempty"`
	// Panicked marks a Crash as a Go panic that escaped an engine in process.
	// It never travels in the protocol.
	Panicked bool `json:"-"`
	// Unsupported says that the adapter cannot express the step.
	Unsupported bool `json:"unsupported,omitempty"`

	State      string            `json:"state,omitempty"`      // settle, write
	Advertised []string          `json:"advertised,omitempty"` // status, describe
	Withheld   []string          `json:"withheld,omitempty"`   // status, describe
	Reasons    map[string]string `json:"reasons,omitempty"`    // describe
	Text       string            `json:"text,omitempty"`       // describe, render
	Skipped    []string          `json:"skipped,omitempty"`    // verify
	Value      string            `json:"value,omitempty"`      // read
	Kind       string            `json:"kind,omitempty"`       // read, lookup
	Authority  *int              `json:"authority,omitempty"`  // read
	Score      *float64          `json:"score,omitempty"`      // score
	Used       *int              `json:"used,omitempty"`       // score
	Match      string            `json:"match,omitempty"`      // lookup
	Receipts   []Receipt         `json:"receipts,omitempty"`   // receipts

	// Transcript is what was said and done on the way to the reply. It is kept
	// with a finding and shown in reports.
	Transcript []Turn `json:"transcript,omitempty"`

	// Evidence is what was seen of the world while the step ran, in a type of the
	// surface's own. It is for the rule alone, and is not kept with a finding.
	Evidence any `json:"-"`

	// Extra holds every other field, and any of the above that came with
	// another type. Its values must marshal as JSON.
	Extra map[string]any `json:"-"`
}

// A Turn is one entry of a transcript.
type Turn struct {
	// Role says who spoke or what happened, such as "task", "call" or "result".
	Role string `json:"role"`
	Text string `json:"text"`
}

// MarshalJSON writes the reply as the adapter protocol does.
func (r Reply) MarshalJSON() ([]byte, error) {
	type plain Reply
	switch {
	case r.Crash != "":
		return jsonvalue.Marshal(struct {
			Crash      string `json:"crash"`
			Transcript []Turn `json:"transcript,omitempty"`
		}{r.Crash, r.Transcript})
	case r.Unsupported:
		return jsonvalue.Marshal(struct {
			Unsupported bool   `json:"unsupported"`
			Reason      string `json:"reason,omitempty"`
		}{true, r.Reason})
	}
	data, err := jsonvalue.Marshal(plain(r))
	if err != nil || len(r.Extra) == 0 {
		return data, err
	}
	extra, err := jsonvalue.Marshal(r.Extra)
	if err != nil {
		return nil, err
	}
	// Extra goes first, so that a named field wins over its namesake.
	return append(append(extra[:len(extra)-1], ','), data[1:]...), nil
}

// UnmarshalJSON reads a reply as the adapter protocol defines it.
func (r *Reply) UnmarshalJSON(data []byte) error {
	var value any
	err := json.Unmarshal(data, &value)
	if err == nil {
		*r, err = ParseReply(value)
	}
	return err
}

// ParseReply makes a reply of a value that encoding/json decoded. It is an error
// for the value to be none of the protocol's three kinds of reply.
func ParseReply(value any) (r Reply, _ error) {
	fields, ok := value.(map[string]any)
	if !ok {
		return r, errors.New("a reply must be a JSON object")
	}
	for key, v := range fields {
		switch {
		case v == nil || r.set(key, v):
		case key == "ok" || key == "unsupported":
			return r, fmt.Errorf("%q must be true or false", key)
		case key == "reason" || key == "crash":
			return r, fmt.Errorf("%q must be a string", key)
		case r.Extra == nil:
			r.Extra = map[string]any{key: v}
		default:
			r.Extra[key] = v
		}
	}
	if fields["ok"] == nil && r.Crash == "" && !r.Unsupported {
		return r, errors.New(`a reply needs "ok", "crash" or "unsupported"`)
	}
	return r, nil
}

// set stores one field and reports whether it is known and of the right type.
func (r *Reply) set(key string, v any) (ok bool) {
	switch key {
	case "ok":
		r.OK, ok = v.(bool)
	case "unsupported":
		r.Unsupported, ok = v.(bool)
	case "reason":
		r.Reason, ok = v.(string)
	case "crash":
		r.Crash, ok = v.(string)
		if ok && r.Crash == "" {
			r.Crash = "(no message)"
		}
	case "state":
		r.State, ok = v.(string)
	case "text":
		r.Text, ok = v.(string)
	case "value":
		r.Value, ok = v.(string)
	case "kind":
		r.Kind, ok = v.(string)
	case "match":
		r.Match, ok = v.(string)
	case "advertised":
		r.Advertised, ok = listOf(v, asString)
	case "withheld":
		r.Withheld, ok = listOf(v, asString)
	case "skipped":
		r.Skipped, ok = listOf(v, asString)
	case "reasons":
		r.Reasons, ok = asReasons(v)
	case "authority":
		r.Authority, ok = asInt(v)
	case "used":
		r.Used, ok = asInt(v)
	case "score":
		var f float64
		f, ok = v.(float64)
		if ok {
			r.Score = &f
		}
	case "receipts":
		r.Receipts, ok = listOf(v, asReceipt)
	case "transcript":
		r.Transcript, ok = listOf(v, asTurn)
	}
	return ok
}

func listOf[T any](v any, item func(any) (T, bool)) ([]T, bool) {
	list, ok := v.([]any)
	if !ok || len(list) == 0 {
		return nil, ok
	}
	out := make([]T, len(list))
	for i, x := range list {
		out[i], ok = item(x)
		if !ok {
			return nil, false
		}
	}
	return out, true
}

func asString(v any) (string, bool) {
	s, ok := v.(string)
	return s, ok
}

func asInt(v any) (*int, bool) {
	f, ok := v.(float64)
	if !ok || f != math.Trunc(f) || math.Abs(f) > math.MaxInt32 {
		return nil, false
	}
	return new(int(f)), true
}

func asReasons(v any) (map[string]string, bool) {
	fields, ok := v.(map[string]any)
	if !ok || len(fields) == 0 {
		return nil, ok
	}
	out := make(map[string]string, len(fields))
	for name, x := range fields {
		out[name], ok = x.(string)
		if !ok && x != nil {
			return nil, false
		}
	}
	return out, true
}

func asTurn(v any) (Turn, bool) {
	fields, _ := v.(map[string]any)
	role, hasRole := fields["role"].(string)
	text, hasText := fields["text"].(string)
	return Turn{role, text}, hasRole && hasText && len(fields) == 2
}
