// Package form builds valid calls of a tool, from its schema or from an
// example, with slots where unguessable tokens go.
package form

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/schema"
)

// A Form is the arguments of a valid call, with slots to fill.
type Form struct {
	Tool  string
	Slots []Slot
	// Params are the arguments that are not slots, whether sent or not.
	Params []Param
	// Batch is the list or map that holds one record an entry, if there is one.
	Batch *Param

	template map[string]any
}

// A Param is one argument, at any depth.
type Param struct {
	Name string
	Path Path
	Node *schema.Node
	// Value is what the form sends. It is nil for a slot, and for an argument left out.
	Value    any
	Required bool
	// Closed says that the schema allows no unknown name beside this one.
	Closed bool
}

// A Slot is an argument that differs from record to record.
type Slot struct {
	Param
	Role Role
	// Before and After stand around the token. For a Fixed slot, Before is the whole value.
	Before, After string
	// Wordy slots take two tokens, so that a search for one can show the other.
	Wordy bool
	// List is the innermost list around the slot, unless that is the batch.
	List *Param

	upper bool
}

// IsPath reports whether the slot names a file.
func (s Slot) IsPath() bool { return s.Role == Key && NamesPath(s.Name) }

// IsPlace reports whether the slot names a file or a folder.
func (s Slot) IsPlace() bool { return s.IsPath() || dirNames.Ends(s.Name) }

// IsNew reports whether the slot names where something goes, not where it is.
func (s Slot) IsNew() bool { return newNames.Index(s.Name) == 0 }

// Fresh returns a valid value that holds new tokens, if the slot can hold any.
func (s Slot) Fresh(token func() string) any {
	if s.Role == Fixed {
		return s.Before
	}
	t := token()
	if s.Node.IsNumber() {
		n := 0
		for _, b := range []byte(t) {
			n = (n*31 + int(b)) % 800000
		}
		return s.Node.Clamp(float64(n + 1))
	}
	if s.Wordy {
		t += " " + token()
	}
	return s.Around(t)
}

// Around returns the slot's value for a given text in place of its token.
func (s Slot) Around(text string) string {
	if s.upper {
		text = strings.ToUpper(text)
	}
	return s.Before + text + s.After
}

// Fresh returns a value for each slot.
func (f *Form) Fresh(token func() string) []any {
	values := make([]any, len(f.Slots))
	for i, s := range f.Slots {
		values[i] = s.Fresh(token)
	}
	return values
}

// Where returns the indexes of the slots that have one of the roles.
func (f *Form) Where(roles ...Role) []int {
	var found []int
	for i, s := range f.Slots {
		if slices.Contains(roles, s.Role) {
			found = append(found, i)
		}
	}
	return found
}

// TextSlots returns the indexes of the slots that take free text, the record's main content first.
func (f *Form) TextSlots() []int {
	slots := slices.DeleteFunc(f.Where(Text), func(i int) bool { return f.Slots[i].List != nil && !f.Slots[i].Wordy })
	var main, rest []int
	for _, i := range slots {
		if Contents.Ends(f.Slots[i].Name) {
			main = append(main, i)
		} else {
			rest = append(rest, i)
		}
	}
	return append(main, rest...)
}

// Sizes returns the amounts of filler to try in the slot: those wanted, as far as its schema allows.
func (s Slot) Sizes(wanted []int) []int {
	const tokens = 40 // room for those around the filler
	var fit []int
	for _, size := range wanted {
		size = int(s.Node.Clamp(float64(size+tokens))) - tokens
		if size > 20 && !slices.Contains(fit, size) && s.Node.Pattern == "" && s.Node.Format == "" {
			fit = append(fit, size)
		}
	}
	return fit
}

// InBatch reports whether a slot has a value for each entry of the batch.
func (f *Form) InBatch(slot int) bool {
	return f.Batch != nil && f.Slots[slot].Path.under(f.Batch.Path)
}

var markSyntax = regexp.MustCompile("\x00([0-9]+)\x00")

func mark(slot int) string { return fmt.Sprintf("\x00%d\x00", slot) }

// Fill returns the arguments with a value in each slot. Each further set of
// values adds an entry to the batch.
func (f *Form) Fill(values []any, more ...[]any) map[string]any {
	args := f.fill(values)
	for _, values := range more {
		switch entry := f.Batch.Path.Get(f.fill(values)).(type) {
		case []any:
			list, _ := f.Batch.Path.Get(args).([]any)
			args = f.Batch.Path.Set(args, append(list, entry...))
		case map[string]any:
			object, _ := f.Batch.Path.Get(args).(map[string]any)
			maps.Copy(object, entry)
		}
	}
	return args
}

func (f *Form) fill(values []any) map[string]any {
	value := func(m string) any {
		if i, err := strconv.Atoi(strings.Trim(m, "\x00")); err == nil && i < len(values) {
			return values[i]
		}
		return ""
	}
	args, _ := jsonvalue.Map(f.template, func(s string) any {
		if s != "" && markSyntax.FindString(s) == s {
			return value(s)
		}
		return markSyntax.ReplaceAllStringFunc(s, func(m string) string { return fmt.Sprint(value(m)) })
	}).(map[string]any)
	return args
}

// A Path leads to an argument. Each part is a field's name, or an index into a list.
type Path []any

func (p Path) to(part any) Path { return append(slices.Clone(p), part) }

func (p Path) under(top Path) bool { return len(p) > len(top) && slices.Equal(p[:len(top)], top) }

// String joins the path's names with dots.
func (p Path) String() string {
	var names []string
	for _, part := range p {
		if name, ok := part.(string); ok {
			names = append(names, name)
		}
	}
	return strings.Join(names, ".")
}

// Get returns the value at the path, or nil.
func (p Path) Get(args map[string]any) any {
	var at any = args
	for _, part := range p {
		switch v := at.(type) {
		case map[string]any:
			name, _ := part.(string)
			at = v[name]
		case []any:
			if i, ok := part.(int); ok && i < len(v) {
				at = v[i]
				continue
			}
			return nil
		default:
			return nil
		}
	}
	return at
}

// Set returns a copy of the arguments with another value at the path. A nil
// value takes a field out.
func (p Path) Set(args map[string]any, value any) map[string]any {
	args = script.Copy(args)
	last := p[len(p)-1]
	switch parent := p[:len(p)-1].Get(args).(type) {
	case map[string]any:
		name, _ := last.(string)
		parent[name] = value
		if value == nil {
			delete(parent, name)
		}
	case []any:
		if i, ok := last.(int); ok && i < len(parent) {
			parent[i] = value
		}
	}
	return args
}

// Renamed returns the path with another name as its last part.
func (p Path) Renamed(name string) Path { return p[:len(p)-1].to(name) }
