// Package schema reads a JSON Schema as far as it takes to build a value that follows it.
package schema

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Node is a JSON Schema, reduced to what it takes to build a valid value.
// References are followed, and of several alternatives the first is taken.
type Node struct {
	// Type is blank if any value will do.
	Type  string
	About string

	// Names lists the Fields, the required ones first and in their own order.
	Names    []string
	Fields   map[string]*Node
	Required []string
	// Closed says that the object allows no other field.
	Closed bool
	// Item describes the items of an array, or the values of an object without Fields.
	Item *Node
	// Tuple describes the first items of an array, one by one.
	Tuple []*Node

	Choices         []any
	Default         any
	Format, Pattern string
	// Min and Max are inclusive. They bound a number, or the length of a string or an array.
	Min, Max *float64
}

// Parse reads a schema as encoding/json decodes it. What it cannot read allows any value.
func Parse(schema any) *Node {
	p := parser{root: schema, budget: 5000}
	return p.node(schema, 0)
}

type parser struct {
	root   any
	budget int // references can make a small schema stand for a huge one
}

func (p *parser) node(schema any, depth int) *Node {
	n := &Node{Fields: map[string]*Node{}}
	if depth > 8 {
		return n
	}
	s := p.flatten(schema, 0)
	n.About, _ = s["description"].(string)
	n.Format, _ = s["format"].(string)
	n.Pattern, _ = s["pattern"].(string)
	n.Choices, _ = s["enum"].([]any)
	if only, ok := s["const"]; ok {
		n.Choices = []any{only}
	}
	n.Default, n.Type, n.Closed = s["default"], typeOf(s), s["additionalProperties"] == false

	fields, _ := s["properties"].(map[string]any)
	required, _ := s["required"].([]any)
	for _, r := range required {
		if name, ok := r.(string); ok && !slices.Contains(n.Required, name) {
			n.Required = append(n.Required, name)
		}
	}
	for _, name := range slices.Concat(n.Required, slices.Sorted(maps.Keys(fields))) {
		if n.Fields[name] == nil {
			n.Names, n.Fields[name] = append(n.Names, name), p.node(fields[name], depth+1)
		}
	}
	if n.Type == "array" {
		n.Item = p.node(s["items"], depth+1)
		tuple, _ := s["prefixItems"].([]any)
		old, _ := s["items"].([]any) // as drafts before 2020 have it
		for _, item := range slices.Concat(tuple, old) {
			n.Tuple = append(n.Tuple, p.node(item, depth+1))
		}
	} else if n.Type == "object" && len(n.Names) == 0 && !n.Closed {
		n.Item = p.node(s["additionalProperties"], depth+1)
	}

	n.bound(s)
	return n
}

// bound sets Min and Max. An exclusive bound moves in by one, or by less where the range has no room for that.
func (n *Node) bound(s map[string]any) {
	first := func(keys ...string) *float64 {
		for _, key := range keys {
			if v, ok := s[key].(float64); ok && v > -1e15 && v < 1e15 { // beyond that it only means "any number"
				return &v
			}
		}
		return nil
	}
	n.Min = first("exclusiveMinimum", "minimum", "minLength", "minItems")
	n.Max = first("exclusiveMaximum", "maximum", "maxLength", "maxItems", "maxProperties")
	step := 1.0
	if n.Type != "integer" && n.Min != nil && n.Max != nil {
		step = min(1, (*n.Max-*n.Min)/4)
	}
	if first("exclusiveMinimum") != nil || s["exclusiveMinimum"] == true && n.Min != nil {
		*n.Min += step
	}
	if first("exclusiveMaximum") != nil || s["exclusiveMaximum"] == true && n.Max != nil {
		*n.Max -= step
	}
}

// flatten merges into a schema what it refers to, all of its allOf, and the
// first alternative that describes a value.
func (p *parser) flatten(schema any, depth int) map[string]any {
	own, _ := schema.(map[string]any)
	p.budget--
	if p.budget < 0 || depth > 8 {
		return nil
	}
	all, _ := own["allOf"].([]any)
	parts := slices.Clone(all)
	if ref, ok := own["$ref"].(string); ok {
		parts = append(parts, p.resolve(ref))
	}
	for _, key := range []string{"anyOf", "oneOf"} {
		options, _ := own[key].([]any)
		if i := slices.IndexFunc(options, describes); i >= 0 {
			parts = append(parts, options[i])
		}
	}
	merged := map[string]any{}
	for _, part := range parts {
		merge(merged, p.flatten(part, depth+1))
	}
	merge(merged, own)
	return merged
}

// describes reports whether an alternative says what a value is, and not that there is none or what it is not.
func describes(option any) bool {
	s, _ := option.(map[string]any)
	return option != false && s["type"] != "null" && (s["not"] == nil || typeOf(s) != "")
}

func merge(into, from map[string]any) {
	for key, v := range from {
		switch old := into[key].(type) {
		case map[string]any:
			if more, ok := v.(map[string]any); ok && key == "properties" {
				both := maps.Clone(old)
				maps.Copy(both, more)
				v = both
			}
		case []any:
			if more, ok := v.([]any); ok && key == "required" {
				v = slices.Concat(old, more)
			}
		}
		into[key] = v
	}
}

func (p *parser) resolve(ref string) any {
	at := p.root
	for _, part := range strings.Split(ref, "/")[1:] {
		object, _ := at.(map[string]any)
		list, _ := at.([]any)
		at = object[strings.NewReplacer("~1", "/", "~0", "~").Replace(part)]
		if i, err := strconv.Atoi(part); err == nil && i >= 0 && i < len(list) {
			at = list[i]
		}
	}
	return at
}

func typeOf(s map[string]any) string {
	switch t := s["type"].(type) {
	case string:
		return t
	case []any:
		if slices.Contains(t, any("string")) {
			return "string"
		}
		for _, option := range t {
			if name, _ := option.(string); name != "null" {
				return name
			}
		}
	}
	switch {
	case s["properties"] != nil:
		return "object"
	case s["items"] != nil, s["prefixItems"] != nil:
		return "array"
	}
	return ""
}

// IsText reports whether the node takes a string of the caller's choosing.
func (n *Node) IsText() bool { return (n.Type == "string" || n.Type == "") && len(n.Choices) == 0 }

// IsNumber reports whether the node takes a number of the caller's choosing.
func (n *Node) IsNumber() bool {
	return (n.Type == "integer" || n.Type == "number") && len(n.Choices) == 0
}

// Clamp returns the number nearest to want that the node's bounds allow.
func (n *Node) Clamp(want float64) float64 {
	if n.Min != nil {
		want = max(want, *n.Min)
	}
	if n.Max != nil {
		want = min(want, *n.Max)
	}
	return want
}
