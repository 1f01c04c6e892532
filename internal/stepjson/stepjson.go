// Package stepjson writes the steps of a case, whatever their types, as JSON and as text.
package stepjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
)

// A Step is a struct, or anything else that marshals as an object, with the name of its op.
type Step interface{ Op() string }

// Append appends the step to dst as the adapter protocol writes it.
func Append(dst []byte, s Step) ([]byte, error) {
	body, err := jsonvalue.Marshal(filled(s))
	if err != nil {
		return dst, fmt.Errorf("step %s: %w", s.Op(), err)
	}
	name, _ := json.Marshal(s.Op()) // a string always marshals
	dst = append(append(dst, `{"op":`...), name...)
	if len(body) <= len("{}") || body[0] != '{' {
		return append(dst, '}'), nil
	}
	return append(append(dst, ','), body[1:]...), nil
}

// filled keeps a required list or map from being written as null.
func filled(s Step) any {
	v := reflect.ValueOf(s)
	if v.Kind() != reflect.Struct {
		return s
	}
	out := reflect.New(v.Type()).Elem()
	out.Set(v)
	for i := range v.NumField() {
		f := out.Field(i)
		switch {
		case !f.CanSet() || !f.IsZero() || strings.Contains(string(v.Type().Field(i).Tag), ",omit"):
		case f.Kind() == reflect.Slice:
			f.Set(reflect.MakeSlice(f.Type(), 0, 0))
		case f.Kind() == reflect.Map:
			f.Set(reflect.MakeMap(f.Type()))
		}
	}
	return out.Interface()
}

// Split undoes Append, as far as that can be done without the step's type. With no fields, the map is nil.
func Split(data []byte) (op string, fields map[string]any, err error) {
	if json.Unmarshal(data, &fields) != nil {
		return "", nil, errors.New(`a step is a JSON object with an "op"`)
	}
	op, _ = fields["op"].(string)
	if op == "" {
		return "", nil, errors.New(`the step has no "op"`)
	}
	delete(fields, "op")
	if len(fields) == 0 {
		fields = nil
	}
	return op, fields, nil
}

// Text writes a step on one line for people to read, such as
// `settle claim="done" artifact="a.md"`. A step with a String method says it in its own words.
func Text(s Step) string {
	if own, ok := s.(fmt.Stringer); ok {
		return own.String()
	}
	if wide, ok := s.(interface{ Taken() Step }); ok { // it also holds what only its twin takes
		s = wide.Taken()
	}
	data, err := Append(nil, s)
	if err != nil {
		return s.Op() + " (" + err.Error() + ")"
	}
	var b strings.Builder
	b.WriteString(s.Op())
	dec := json.NewDecoder(bytes.NewReader(data))
	_, _ = dec.Token() // the opening brace
	for dec.More() {
		key, _ := dec.Token()
		var value json.RawMessage
		if dec.Decode(&value) == nil && key != "op" {
			fmt.Fprintf(&b, " %s=%s", key, value)
		}
	}
	return b.String()
}
