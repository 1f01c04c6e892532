package plan

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// A server may refuse the longer list outright and cut the shorter.
var listSizes = []int{60, 1200}

const (
	manyCalls  = 260
	roomyLimit = 2000
)

const number = `(?:\d+|(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|thirty|forty|` +
	`fifty|sixty|seventy|eighty|ninety|dozen|hundred|thousand)\b)`

var saysLimit = regexp.MustCompile(`(?i)(?:at most|up to|first|last|latest|newest|recent|max(?:imum)?(?: of)?|` +
	`limit(?:ed)?(?: to| of)?|capped at)\W+(?:a |one )?` + number + `|\b` + number + ` (?:most|newest|latest)|` +
	`\btop\b|\bbest\b|most relevant|truncat|preview|snippet|excerpt`)

const limitDocumented = "the tool's description tells of a limit"

// limitOf returns the argument that caps a reader's results, or nil.
func limitOf(link *learn.Link) *form.Param {
	i := slices.IndexFunc(link.Form.Params, func(p form.Param) bool {
		return p.Node.IsNumber() &&
			form.Limits.Is(p.Name)
	})
	if i < 0 || link.Kind == learn.Lookup {
		return nil
	}
	return &link.Form.Params[i]
}

// long returns a value with filler between its tokens. The last is written
// twice, since a database may split one across two pages.
func (d *draft) long(slot form.Slot, filler string) string {
	tail := d.token()
	return slot.Around(fmt.Sprintf("%s %s%s %s", d.token(), filler, tail, tail))
}

// sizes plans values and lists that may pass a limit.
func (p *planner) sizes(s *learn.Source) {
	for _, a := range actionsOf(s) {
		if a.traced() && !a.reads() {
			p.longInput(a)
		}
	}
	if s.Tool != nil && s.Traceable() {
		p.longLists(s)
	}
	for _, link := range s.Readers {
		if link.First {
			p.longValueReply(s, link)
			p.longListReply(s, link)
		}
	}
}

func (p *planner) longInput(a action) {
	s, f := a.source, a.form()
	slots := f.TextSlots()
	if a.link == nil { // a title is text too, unless a reader finds the record by it
		slots = append(slots, slices.DeleteFunc(f.Where(form.Key), func(i int) bool {
			return !s.Shows(i) || f.Slots[i].IsPath() ||
				len(slots) > 0 && !form.Vocab("title subject").Ends(f.Slots[i].Name) ||
				slices.ContainsFunc(s.Readers, func(l *learn.Link) bool { return l.Uses(i) && l.Kind == learn.Lookup })
		})...)
	}
	for n, i := range slots[:min(3, len(slots))] {
		plan := func(variant, filler, world string) {
			p.add(patterns.SilentTruncation, variant, func(d *draft) {
				r := s.Fresh(d.token)
				if a.link == nil {
					r = r.With(i, d.long(f.Slots[i], filler))
					d.do(s.Write(script.Call, r))
				} else {
					values := a.link.Values(d.record(s, r), d.token)
					values[i] = d.long(f.Slots[i], filler)
					d.do(script.Step{Kind: script.Call, Tool: f.Tool, Args: f.Fill(values)})
				}
				d.check(s, r)
				t := script.Truth{Expect: script.Stored, Evidence: script.Anywhere, World: f.Slots[i].Name + world}
				if saysLimit.MatchString(a.tool().About()) {
					t.Lenient = limitDocumented
				}
				d.expect(t, append(a.traits(), script.ValueIsLong)...)
			})
		}
		if a.link != nil && a.link.Binds[i].From != learn.Fresh {
			continue
		}
		// What the main text holds was learnt. Any other is tried at what it holds, or at a size that
		// most cuts are below.
		sizes := f.Slots[i].Sizes([]int{min(cmp.Or(s.Holds, 20000), 20000)})
		if n == 0 && a.link == nil && s.Holds+s.Balks > 0 {
			sizes = slices.DeleteFunc([]int{s.Holds, s.Balks}, func(size int) bool { return size == 0 })
		}
		for _, size := range sizes {
			plan("input-long-value", script.Pad(size), " is very long")
		}
		if n == 0 && a.link == nil && len(sizes) > 0 {
			plan("input-many-lines", script.Lines(min(400, sizes[0])), " has many lines")
		}
	}
}

func (p *planner) longLists(s *learn.Source) {
	plan := func(list *form.Param, sizes []int, varies func(slot int) bool) {
		var fit []int
		for _, size := range sizes {
			size = int(list.Node.Clamp(float64(size)))
			if size > 3 && list.Node.Clamp(1) == 1 &&
				!slices.Contains(fit, size) {
				fit = append(fit, size)
			}
		}
		for _, size := range fit {
			p.add(patterns.SilentTruncation, "input-long-list", func(d *draft) {
				r := s.Fresh(d.token)
				for i, slot := range s.Form.Slots {
					if varies(i) {
						r = r.With(i, slot.Fresh(d.mint.Serial))
					}
				}
				call := s.Write(script.Call, r)
				call.Items = size
				d.do(call)
				// A thousand lookups are slow, and needless where the folder shows every token.
				if size <= manyCalls || !slices.Contains(s.OnDisk, true) || list != s.Form.Batch || !keyedOnly(s) {
					d.checkEach(s, r, size)
				}
				t := script.Truth{Expect: script.Stored, Evidence: script.Anywhere,
					World: list.Name + " has very many items"}
				if saysLimit.MatchString(s.Tool.About()) {
					t.Lenient = limitDocumented
				}
				d.expect(t, script.Batch, script.ListIsLong)
			})
		}
	}
	if s.Form.Batch != nil && batchShows(s) {
		sizes := listSizes
		if p.Shared {
			sizes = sizes[:1]
		}
		plan(s.Form.Batch, sizes, s.Form.InBatch)
	}
	for i, slot := range s.Form.Slots {
		if slot.List != nil && slot.Role != form.Key && (s.OnDisk[i] || s.Shows(i)) {
			plan(slot.List, []int{manyCalls}, func(j int) bool { return s.Form.Slots[j].List == slot.List })
		}
	}
}

func keyedOnly(s *learn.Source) bool {
	return !slices.ContainsFunc(s.ReadBacks(), func(l *learn.Link) bool { return l.Kind == learn.List })
}

func (p *planner) longValueReply(s *learn.Source, link *learn.Link) {
	slots := s.Form.TextSlots()
	if s.Keeps == 0 { // what the writer cuts is not the reader's to show
		return
	}
	p.longValueSearch(s, link, slots[0])
	if !link.Shows[slots[0]] {
		return
	}
	i, slot := slots[0], s.Form.Slots[slots[0]]
	t := script.Truth{Expect: script.Shown, World: "the record's " + slot.Name + " is very long"}
	switch {
	case saysLimit.MatchString(link.Tool.About()):
		t.Lenient = limitDocumented
	case link.Kind != learn.Lookup && slices.ContainsFunc(s.Readers,
		func(l *learn.Link) bool { return l.Kind == learn.Lookup && l.Shows[i] }):
		t.Lenient = "a list may show the start of a record that another tool gives whole"
	}
	fillers := []string{script.Pad(s.Keeps)}
	if plainFiles(s) && link.Kind == learn.Lookup {
		fillers = append(fillers, script.Lines(min(s.Keeps, 40000)))
	}
	for _, filler := range fillers {
		p.add(patterns.SilentTruncation, "reply-long-value", func(d *draft) {
			value := d.long(slot, filler)
			d.do(link.Step(script.Call, d.record(s, s.Fresh(d.token).With(i, value)), d.token))
			t := t
			t.Appear = slices.Compact(script.Tokens(value))
			d.expect(t, append(action{s, link}.traits(), script.ValueIsLong)...)
		})
	}
}

// longValueSearch plans a search for a word at the end of a long text. The
// record's key tells whether it was found, since its text may be shown in part.
func (p *planner) longValueSearch(s *learn.Source, link *learn.Link, text int) {
	keys := slices.DeleteFunc(s.Form.Where(form.Key), func(i int) bool { return !link.Shows[i] })
	if link.Kind != learn.Search || len(keys) == 0 ||
		!slices.ContainsFunc(link.Binds, func(b learn.Bind) bool { return b.From == learn.Token && b.Slot == text }) {
		return
	}
	p.add(patterns.SilentTruncation, "search-long-value", func(d *draft) {
		r := d.record(s, s.Fresh(d.token).With(text, s.Form.Slots[text].Around(script.Pad(s.Keeps)+" "+d.token())))
		d.do(link.Step(script.Call, r, d.token))
		t := script.Truth{Expect: script.Shown, World: "the word is at the end of a very long text",
			Appear: script.Tokens(jsonvalue.Text(r.Values[keys[0]])), Usual: link.Empty}
		if saysLimit.MatchString(link.Tool.About()) {
			t.Lenient = limitDocumented
		}
		if query := script.Tokens(jsonvalue.Text(r.Values[text])); s.OnDisk[text] {
			t.Field = query[0]
		}
		d.expect(t, script.Lookup, script.ValueIsLong)
	})
}

// many writes records that one call of the reader finds together, and returns that call.
func (d *draft) many(s *learn.Source, link *learn.Link, times int) (script.Step, learn.Record) {
	r := s.Fresh(d.mint.Serial)
	for _, b := range link.Binds {
		if b.From != learn.Token && b.From != learn.Value || s.Form.Slots[b.Slot].Role == form.Fixed {
			continue
		}
		slot, common := s.Form.Slots[b.Slot], d.token()
		switch {
		case b.From == learn.Value, !slot.Wordy && slot.Role == form.Text:
			r = r.With(b.Slot, slot.Around(common))
		case slot.Wordy:
			r = r.With(b.Slot, slot.Around(common+" "+d.mint.Serial()))
		default:
			r = r.With(b.Slot, slot.Around(common+"-"+d.mint.Serial()))
		}
	}
	d.record(s, r)
	d.Steps[len(d.Steps)-1].Times = times
	return link.Step(script.Call, r, d.token), r
}

func (p *planner) longListReply(s *learn.Source, link *learn.Link) {
	switch {
	case link.Kind == learn.Lookup || link.Single || !s.Accumulates:
		return
	case link.Kind == learn.List && p.Shared:
		p.skip(patterns.SilentTruncation, "reply-long-list", "with no fresh state, filling a list would spoil every "+
			"later case; name a search tool, or give the server its store in {dir}")
		return
	}
	plan := func(limit *form.Param, lenient string) {
		p.add(patterns.SilentTruncation, "reply-long-list", func(d *draft) {
			times := manyCalls
			if limit != nil { // one fewer than the limit, so that the caller has not asked for a cut
				times = min(times, int(limit.Node.Clamp(roomyLimit))-1)
			}
			call, r := d.many(s, link, max(2, times))
			if limit != nil {
				call.Args = limit.Path.Set(call.Args, limit.Node.Clamp(roomyLimit))
			}
			d.do(call)
			d.expect(script.Truth{Expect: script.Shown, World: "there are very many records to show",
				Appear: r.Tokens(nil), Lenient: lenient}, script.Lookup, script.ListIsLong)
		})
	}
	limit, lenient := limitOf(link), ""
	if limit == nil && saysLimit.MatchString(link.Tool.About()) {
		lenient = limitDocumented
	}
	plan(limit, lenient)
	if limit != nil && !limit.Required {
		if limit.Node.Default != nil || saysLimit.MatchString(link.Tool.About()) ||
			regexp.MustCompile(`(?i)default`).MatchString(link.Tool.About()) {
			lenient = "the schema gives " + limit.Name + " a default"
		}
		plan(nil, lenient)
	}
}
