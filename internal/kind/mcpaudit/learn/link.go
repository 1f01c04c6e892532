package learn

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/hints"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
)

// A Kind is how a call picks its records.
type Kind int

// The kinds of link.
const (
	List   Kind = iota // it takes them all
	Search             // by something in them
	Lookup             // by key or id
)

// A Link is a working way to call a tool on a source's record.
type Link struct {
	Tool  *Tool
	Form  *form.Form
	Binds []Bind
	Kind  Kind
	// First says that no earlier source has a link to the tool.
	First bool

	// Usual is the reply when the record exists. Empty holds a reader's replies when it does not.
	Usual string
	Empty []string
	// Shows says which of the source's slots a reader shows.
	Shows []bool
	// Single says that a reader which takes no key shows only one record.
	Single bool

	// Works is false for a change that was accepted and never showed.
	Works bool
	// Traced says that an update's new tokens show, ReadBack that they do in a
	// read of the record, and Replaces that old ones then do not.
	Traced, ReadBack, Replaces bool
	// Beside says that the new tokens are in the folder along with all the old, and
	// in no read of the record: the call made another, as a task in a project.
	Beside bool
	// Inert says that after a change the folder and the readers are as they were.
	Inert bool
	// Alters says that a change which brings no token makes a read of the record differ.
	Alters bool
	// Spares says which of the source's slots still show after a change.
	Spares []bool
}

// From is where a slot gets its value.
type From int

// The places that a value comes from.
const (
	Fresh   From = iota // new tokens
	Value               // the value of one of the record's slots
	Token               // the first token in that value
	GivenID             // the id that the server gave the record
	Literal             // the Bind's Text
)

// A Bind says where one slot of a link gets its value.
type Bind struct {
	From From
	Slot int
	// Text is a literal, or else a format with %s for the value.
	Text string
	// Idle says that the call finds its record whatever this slot holds.
	Idle bool
	// sure says that the names of the two slots agree.
	sure bool
}

// Values returns a value for each slot of the link.
func (l *Link) Values(r Record, token func() string) []any {
	values := make([]any, len(l.Binds))
	for i, b := range l.Binds {
		slot := l.Form.Slots[i]
		switch b.From {
		case Fresh:
			values[i] = slot.Fresh(token)
		case Literal:
			values[i] = b.Text
		case Value:
			values[i] = r.Values[b.Slot]
		case Token:
			values[i] = append(script.Tokens(jsonvalue.Text(r.Values[b.Slot])), "none")[0]
		case GivenID:
			values[i] = r.id(slot.Name, slot.Node.IsNumber())
		}
		if b.From != Literal && b.Text != "" {
			values[i] = fmt.Sprintf(b.Text, values[i])
		}
	}
	return values
}

func (r Record) id(argument string, number bool) any {
	id := r.IDs.For(argument)
	var n float64
	if _, err := fmt.Sscan(id, &n); number && err == nil {
		return n
	}
	switch {
	case id != "":
		return id
	case r.Like != "":
		return script.ID(r.Like, number, true)
	}
	return script.ID(cmp.Or(r.own, append(r.Tokens(nil), "none")[0]), number, false)
}

// Step returns the call of the link on a record.
func (l *Link) Step(op string, r Record, token func() string) script.Step {
	return script.Step{Kind: op, Tool: l.Tool.Name, Args: l.Form.Fill(l.Values(r, token))}
}

// Uses reports whether the link is given a slot of the record.
func (l *Link) Uses(slot int) bool {
	return slices.ContainsFunc(l.Binds, func(b Bind) bool {
		return (b.From == Value || b.From == Token) &&
			b.Slot == slot
	})
}

// ByID reports whether the link is given the id from the writer's reply.
func (l *Link) ByID() bool {
	return slices.ContainsFunc(l.Binds, func(b Bind) bool { return b.From == GivenID })
}

func (l *Link) hasFresh() bool {
	return slices.ContainsFunc(l.Binds, func(b Bind) bool { return b.From == Fresh })
}

// rivals returns the slots that are given a key of the record, if the link has
// more than one thing to find the record by.
func (l *Link) rivals() []int {
	var slots []int
	for i, b := range l.Binds {
		if role := l.Form.Slots[i].Role; (b.From == Value || b.From == Token) && (role == form.Key || role == form.ID) {
			slots = append(slots, i)
		}
	}
	if len(slots) < 2 && !l.ByID() {
		return nil
	}
	return slots
}

// freed returns a copy of the link that gives one slot a new value.
func (l *Link) freed(slot int) *Link {
	other := *l
	other.Binds = slices.Clone(l.Binds)
	other.Binds[slot] = Bind{From: Fresh}
	return &other
}

// sure reports whether every argument that picks the record was matched by name.
func (l *Link) sure() bool {
	return !slices.ContainsFunc(l.Binds, func(b Bind) bool { return !b.sure && b.From != Fresh })
}

const maxCandidates = 16

// candidates returns ways to call a tool on a source's record, the likeliest first.
func candidates(t *Tool, s *Source, reads, hasID, absolute bool) []*Link {
	if back := s.declared(t); reads && back.Args != nil {
		f, refers := form.Referring(t.Name, t.schema, back.Args, s.Form)
		l := &Link{Tool: t, Form: f}
		for _, slot := range refers {
			b := Bind{From: Value, Slot: slot, sure: true}
			if slot < 0 {
				b.From = GivenID
			}
			l.Binds = append(l.Binds, b)
		}
		return []*Link{l.classified(s)}
	}
	var links []*Link
	seen := map[string]bool{}
	sample := s.Fresh(script.FixedMint(0).Token)
	for _, f := range t.Forms(!reads, absolute) {
		combos := [][]Bind{nil}
		for i := range f.Slots {
			var longer [][]Bind
			for _, combo := range combos {
				for _, b := range options(t, f, i, s.Form, reads, hasID) {
					longer = append(longer, append(slices.Clone(combo), b))
				}
			}
			combos = longer[:min(len(longer), 4*maxCandidates)]
		}
		for _, binds := range combos {
			l := &Link{Tool: t, Form: f, Binds: binds}
			if id := jsonvalue.Text(l.Step("", sample, func() string { return "t" }).Args); !seen[id] &&
				len(links) < 2*maxCandidates {
				seen[id], links = true, append(links, l.classified(s))
			}
		}
	}
	return links
}

// declared returns the user's word that the tool reads the source back, if there is any.
func (s *Source) declared(t *Tool) hints.Call {
	if s.Tool != nil && s.Tool.Hint.ReadBack.Tool == t.Name {
		return s.Tool.Hint.ReadBack
	}
	return hints.Call{}
}

func (l *Link) classified(s *Source) *Link {
	for i, b := range l.Binds {
		slot := l.Form.Slots[i]
		keyed := b.From == GivenID ||
			(b.From == Value || b.From == Token) && slices.Contains(s.Form.Where(form.Key, form.ID), b.Slot)
		searches := slot.Role == form.Query ||
			searchVerbs.Index(l.Tool.Label) >= 0 && slot.Role != form.ID && (slot.Role != form.Key || !b.sure)
		switch {
		case b.From == Fresh || b.From == Literal || slot.Role == form.Fixed:
		case b.From == Value && b.Slot >= 0 && s.Form.Slots[b.Slot].Role == form.Fixed:
		case keyed && !searches:
			l.Kind = Lookup
		default:
			l.Kind = max(l.Kind, Search)
		}
	}
	return l
}

// options returns the values to try in one slot of a tool's form.
func options(t *Tool, f *form.Form, at int, source *form.Form, reads, hasID bool) []Bind {
	slot := f.Slots[at]
	each := func(from From, format string, slots ...int) (binds []Bind) {
		for _, i := range slots {
			binds = append(binds, Bind{From: from, Slot: i, Text: format})
		}
		return binds
	}
	var namesakes, id []Bind
	for i, s := range source.Slots {
		sameRole := (s.Role == form.Fixed) == (slot.Role == form.Fixed)
		if s.Name == slot.Name || form.SameName(s.Name, slot.Name) && sameRole {
			namesakes = append(namesakes, Bind{From: Value, Slot: i, sure: true})
		}
	}
	if hasID {
		id = []Bind{{From: GivenID, sure: slot.Role == form.ID}}
	}
	keys, texts := source.Where(form.Key, form.ID), source.Where(form.Text, form.Query)
	picksFirst := at == 0 && len(f.Where(form.Key, form.ID, form.Old)) == 0
	switch {
	case slot.Role == form.Fixed:
		return append(namesakes, Bind{From: Literal, Text: slot.Before, sure: true})
	case slot.Role == form.Old:
		binds := each(Token, "", texts...)
		for i := range binds {
			binds[i].sure = len(texts) == 1
		}
		return binds
	case slot.Role == form.Query, slot.Role == form.Text && reads:
		binds := slices.Concat(namesakes, each(Token, "", texts...), each(Token, "", keys...),
			each(Token, "*%s*", keys...))
		if slot.Role == form.Query && len(binds) > 0 {
			binds[0].sure = true
		}
		// A key that was sent is no evidence when it comes back.
		if reads && form.Vocab("pattern glob").Ends(slot.Name) {
			binds = append(binds, Bind{From: Literal, Text: "*"})
		}
		return append(binds, id...)
	case slot.Role == form.Text && t.Does == hints.Delete:
		return slices.Concat(namesakes, each(Value, "", keys...), id, each(Value, "", texts...))
	case slot.Role == form.Text && picksFirst && len(namesakes) == 0 && len(f.Slots) > 1:
		return slices.Concat(each(Value, "", keys...), id)
	case slot.Role == form.Text:
		return []Bind{{From: Fresh}}
	case !reads && slot.IsNew() && len(f.Where(form.Key, form.ID)) > 1:
		// Where the record has a "to" of its own, as an edge does, that is part of its key.
		own := slices.DeleteFunc(namesakes, func(b Bind) bool { return source.Slots[b.Slot].Name != slot.Name })
		return append(own, Bind{From: Fresh})
	}
	if !reads && t.Does != hints.Delete && slot.Role == form.Key && len(namesakes) > 0 && len(f.Where(form.ID)) > 0 {
		return append(namesakes, Bind{From: Fresh}) // beside an id, a name may be what is changed
	}
	binds := slices.Concat(namesakes, id, each(Value, "", keys...))
	if slot.Node.IsNumber() {
		return binds
	}
	if slot.IsPath() {
		binds = append(binds, each(Value, script.Dir+"/%s", keys...)...)
		if reads {
			binds = append(binds, Bind{From: Literal, Text: "."}, Bind{From: Literal, Text: script.Dir})
		}
	}
	binds = append(binds, each(Token, "", keys...)...)
	if !reads && !slot.Required && len(namesakes) == 0 {
		return []Bind{{From: Fresh}}
	}
	return binds
}

// Nearly returns a key, and a key that is near it in the given way. The key
// holds the token, dressed by around.
func Nearly(near Near, token string, around func(string) string) (exact, close string) {
	exact = around(token)
	switch near {
	case NearCase:
		close = strings.Replace(exact, token, strings.ToUpper(token), 1)
		if close == exact {
			close = strings.Replace(exact, strings.ToUpper(token), token, 1)
		}
	case NearSpace:
		close = exact + " "
	case NearUnicode:
		exact, close = around(token+"\u00e9"), around(token+"e\u0301")
	case NearPrefix:
		close = exact[:strings.Index(strings.ToLower(exact), token)+len(token)-2]
	case NearEdit:
		close = around(OneOff(token, 7))
	}
	return exact, close
}

// OneOff returns a text with another letter at one place.
func OneOff(text string, at int) string {
	other := "j"
	if text[at] == 'j' {
		other = "k"
	}
	return text[:at] + other + text[at+1:]
}
