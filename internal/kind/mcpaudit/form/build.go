package form

import (
	"cmp"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/schema"
	"github.com/honestfuzz/honestfuzz/internal/wording"
)

// A style is one guess at what a tool wants, where its schema does not say.
type style struct {
	root, ext string // what stands around a file's name
	dir       string
	terse     bool // no value has a space in it
}

var styles = []style{
	{"", ".txt", ".", false},
	{script.Dir + "/", ".txt", script.Dir, false},
	{"", ".md", "notes", false},
	{"", "", ".", true},
}

// ending matches the ending of a file's name in a description, as in "an .xlsx file" or "'q1.xlsx'".
var ending = regexp.MustCompile(`(\.(?:[a-z]{3,4}|db))(?:['"` + "`" + `,)]| file| or )`)

// FromSchema returns forms to try, the likeliest first. Some send the optional
// arguments that look like a record's name or content; for a writer those come
// first. Each sends the preset arguments as they are. With absolute, no form
// has a relative path.
func FromSchema(tool string, root *schema.Node, preset map[string]any, writer, absolute bool) []*Form {
	var forms []*Form
	seen := map[string]bool{}
	tried := styles
	if m := ending.FindStringSubmatch(strings.ReplaceAll(root.About, ".txt", "")); m != nil {
		tried = slices.Concat(styles, []style{{"", m[1], ".", false}, {script.Dir + "/", m[1], script.Dir, false}})
	}
	for _, optional := range []bool{writer, !writer} {
		for _, st := range tried {
			if absolute {
				st.root, st.dir = script.Dir+"/", script.Dir
			}
			b := builder{Form: &Form{Tool: tool}, style: st, optional: optional, writer: writer, preset: preset}
			b.template = b.object(root, nil, nil)
			b.findBatch()
			if id := jsonvalue.Text(b.Fill(b.Fresh(func() string { return "t" }))); !seen[id] {
				seen[id], forms = true, append(forms, b.Form)
			}
		}
	}
	return forms
}

// Planted returns the form of a file that the harness writes itself.
func Planted(ext string) *Form {
	text := &schema.Node{Type: "string"}
	return &Form{Slots: []Slot{
		{Param: Param{Name: "path", Node: text}, Role: Key, After: ext},
		{Param: Param{Name: "content", Node: text}, Wordy: true},
	}}
}

type builder struct {
	*Form
	style
	optional, writer bool
	preset           map[string]any
	lists            []*Param
}

func (b *builder) object(n *schema.Node, at Path, list *Param) map[string]any {
	object := map[string]any{}
	for _, name := range n.Names {
		p := Param{Name: name, Path: at.to(name), Node: n.Fields[name], Required: slices.Contains(n.Required, name),
			Closed: n.Closed}
		role := roleOf(name, n.Names)
		switch {
		case len(at) == 0 && b.preset[name] != nil:
			object[name] = b.preset[name]
		case p.Required || b.optional && b.wanted(p, role):
			object[name] = b.value(p, role, list)
		default:
			b.Params = append(b.Params, p)
		}
	}
	return object
}

// wanted reports whether an optional argument is worth sending.
func (b *builder) wanted(p Param, role Role) bool {
	n := p.Node
	if n.Type == "array" {
		n = n.Item
	}
	if n == nil || !n.IsText() && len(n.Names) == 0 && (role != ID || !n.IsNumber()) {
		return false
	}
	brings := Contents.Ends(p.Name) || Vocab("new replacement").Index(p.Name) == 0
	return role == Key || role == ID || role == Old || b.writer && brings || !b.writer && role == Query
}

func (b *builder) value(p Param, role Role, list *Param) any {
	n := p.Node
	switch {
	case n.Type == "object" && len(n.Names) > 0:
		return b.object(n, p.Path, list)
	case len(n.Tuple) > 0:
		items := make([]any, len(n.Tuple))
		for i, node := range n.Tuple {
			item := p
			item.Node, item.Path = node, p.Path.to(i)
			items[i] = b.value(item, role, list)
		}
		return items
	case n.Type == "array" && n.Item != nil:
		b.lists = append(b.lists, &p)
		item := p
		item.Node, item.Path = n.Item, p.Path.to(0)
		var items []any
		for i := range int(max(1, min(n.Clamp(1), 20))) {
			item.Path = p.Path.to(i)
			items = append(items, b.value(item, role, &p))
		}
		return items
	case n.Type == "object" && n.Item != nil:
		b.lists = append(b.lists, &p)
		key := b.slot(Slot{Param: Param{Name: "key", Path: p.Path.to(-1), Node: &schema.Node{Type: "string"},
			Required: true}, Role: Key, List: &p})
		return map[string]any{key: b.value(Param{Name: "value", Path: p.Path.to(-1), Node: n.Item, Required: true},
			Text, &p)}
	case n.IsNumber() && role == ID:
		return b.slot(Slot{Param: p, Role: ID, List: list})
	case n.IsText():
		if s, ok := b.shape(Slot{Param: p, Role: role, List: list}); ok {
			return b.slot(s)
		}
	}
	p.Value = literal(p.Name, n)
	b.Params = append(b.Params, p)
	return p.Value
}

func (f *Form) slot(s Slot) string {
	f.Slots = append(f.Slots, s)
	return mark(len(f.Slots) - 1)
}

// shape finds how a token must be dressed to be a valid value of the slot.
func (b *builder) shape(s Slot) (Slot, bool) {
	const sample = wording.MarkStart + "abcdefg"
	about := strings.ToLower(s.Node.About)
	if s.Role == Fixed && b.writer && dirNames.Ends(s.Name) && Vocab("dir directory folder mkdir").Ends(b.Tool) {
		s.Role, s.Before = Key, b.root
	}
	if Vocab("source target").Is(s.Name) && (strings.Contains(about, "path") || Vocab("file").Index(b.Tool) >= 0) {
		s.Name += "Path"
	}
	root, dir := b.root, b.dir
	if Vocab("absolute abs").Index(s.Name) >= 0 {
		root, dir = script.Dir+"/", script.Dir
	}
	switch {
	case s.Node.Format == "uuid" && s.Role == Fixed:
		return s, false
	case s.Node.Format == "uuid":
		s.Before, s.After = script.UUIDOpens, script.UUIDCloses
		return s, true
	case s.Role == Fixed && dirNames.Ends(s.Name):
		s.Before = dir
	case s.Role == Fixed:
		s.Before = "honestfuzz"
	case s.IsPath():
		s.Before, s.After = root, b.ext
	case s.Node.Format == "email":
		s.After = "@example.invalid"
	case s.Node.Format == "uri" || s.Node.Format == "url" || Vocab("url uri link").Ends(s.Name):
		s.Before = "https://example.invalid/"
	case formats[s.Node.Format] != "":
		return s, false
	default:
		s.Wordy = s.Role == Text && !b.terse && (s.List == nil || !Vocab("tag label").Ends(s.Name))
	}
	pattern, _ := regexp.Compile(s.Node.Pattern)
	for _, try := range []func(*Slot){
		func(*Slot) {},
		func(s *Slot) { s.Wordy = false },
		func(s *Slot) {
			s.After = strings.Repeat("0", int(max(0, min(s.Node.Clamp(0), 1000)-float64(len(sample)))))
		},
		func(s *Slot) { s.upper = true },
		func(s *Slot) { s.upper, s.After = false, ".md" },
		func(s *Slot) { s.After = ".txt" },
	} {
		try(&s)
		value, _ := s.Fresh(func() string { return sample }).(string)
		if size := float64(len(value)); s.Node.Clamp(size) == size && (pattern == nil || pattern.MatchString(value)) {
			return s, true
		}
	}
	return s, false
}

// findBatch picks the outermost list whose entries are records, or edits.
func (b *builder) findBatch() {
	for _, list := range b.lists {
		inside, namedOutside := false, false
		for _, s := range b.Slots {
			under := s.Path.under(list.Path)
			inside = inside || under
			namedOutside = namedOutside || !under && s.Role != Fixed
		}
		if inside && (!namedOutside || list.Node.Item != nil && len(list.Node.Item.Names) > 1) {
			b.Batch = list
			break
		}
	}
	for i, s := range b.Slots {
		if s.List != nil && s.List == b.Batch {
			b.Slots[i].List = nil
		} else if s.List != nil && s.Role == Key && b.writer && len(b.Slots) > 1 && !s.IsPath() {
			b.Slots[i].Role = Text // one of many labels does not name the record
		}
	}
}

var formats = map[string]string{
	"date": "2030-01-02", "date-time": "2030-01-02T03:04:05Z", "time": "03:04:05Z", "duration": "P1D",
	"ipv4": "192.0.2.1", "ipv6": "2001:db8::1", "hostname": "example.invalid",
	"uuid": "00000000-0000-4000-8000-000000000001",
}

// literal returns a valid value for an argument that can hold no token.
func literal(name string, n *schema.Node) any {
	switch {
	case n.Default != nil:
		return n.Default
	case len(n.Choices) > 0:
		return n.Choices[0]
	case n.Type == "boolean":
		return yesNames.Is(name)
	case n.IsNumber() && Limits.Is(name):
		return n.Clamp(50)
	case n.IsNumber() && pageNames.Is(name):
		return n.Clamp(0)
	case n.IsNumber() && Vocab("ttl expire expiry timeout").Index(name) >= 0:
		return n.Clamp(3600)
	case n.IsNumber():
		return n.Clamp(1)
	case n.Type == "object":
		return map[string]any{}
	case n.Type == "array":
		return []any{}
	case n.Pattern != "":
		if re, err := syntax.Parse(n.Pattern, syntax.Perl); err == nil {
			return matching(re.Simplify())
		}
	}
	return cmp.Or(formats[n.Format], strings.Repeat("a", int(max(0, min(n.Clamp(3), 1000)))))
}

// matching returns a short text that a regular expression matches.
func matching(re *syntax.Regexp) string {
	switch re.Op {
	case syntax.OpLiteral:
		return string(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "a"
	case syntax.OpCharClass:
		for _, want := range "1aA" {
			for i := 0; i < len(re.Rune); i += 2 {
				if re.Rune[i] <= want && want <= re.Rune[i+1] {
					return string(want)
				}
			}
		}
		return string(re.Rune[:min(1, len(re.Rune))])
	case syntax.OpCapture, syntax.OpPlus, syntax.OpAlternate:
		return matching(re.Sub[0])
	case syntax.OpConcat:
		var text strings.Builder
		for _, sub := range re.Sub {
			text.WriteString(matching(sub))
		}
		return text.String()
	}
	return ""
}
