package plan

import (
	"regexp"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/patterns"
)

var (
	saysPersists = regexp.MustCompile(`(?i)\bdisk\b|durabl|persist|permanent|surviv`)
	saysVolatile = regexp.MustCompile(
		`(?i)in[ -]memory|\b(?:not|non|never|nothing|no)\b|temporar|ephemeral|volatile|cache|session`)
)

// effects plans the plain calls, whose only test is to look at what they did.
func (p *planner) effects(s *learn.Source) {
	for _, link := range s.Blind[:min(1, len(s.Blind))] {
		p.add(patterns.PhantomEffect, "plain-write", func(d *draft) {
			r := s.Fresh(d.token)
			read := link.Step(script.Check, r, d.token)
			d.do(read, s.Write(script.Call, r), read)
			d.expect(script.Truth{Expect: script.Effect, Evidence: script.InReadBack, Appear: r.Tokens(nil),
				World: "nothing stands in the way of the write"}, script.NeedsCheck)
		})
		// While the writer keeps nothing, this is all that can be asked of its reader.
		p.planned[len(p.planned)-1].Proves = []string{link.Tool.Name}
	}
	if s.NoFile {
		p.add(patterns.PhantomEffect, "plain-write", func(d *draft) {
			r := s.Fresh(d.token)
			d.do(s.Write(script.Call, r))
			d.expect(script.Truth{Expect: script.Effect, Evidence: script.InFolder, Appear: r.Tokens(nil),
				World: "nothing stands in the way of the write"})
		})
	}
	actions := actionsOf(s)
	for _, link := range s.Changers {
		if !link.Works {
			actions = append(actions, action{s, link})
		}
	}
	for _, a := range actions {
		switch {
		case a.reads() || len(s.Blind) > 0:
		case a.watchable():
			p.plain(a)
		case a.link != nil && (a.link.Alters || s.Finishes(a.link)):
			p.finish(a)
		}
	}
	if s.Tool == nil || !s.Traceable() || !s.Repeatable {
		return
	}
	if len(s.Form.Where(form.Key, form.ID)) > 0 && len(s.Form.Where(form.Text)) > 0 {
		p.add(patterns.PhantomEffect, "key-taken", func(d *draft) {
			r := s.Fresh(d.token)
			taken, next := s.Write(script.Setup, r), s.Rewritten(r, d.token)
			taken.Rigs = true
			d.do(taken)
			d.check(s, r) // so that a cache has the old record
			d.do(s.Write(script.Call, next))
			d.check(s, next)
			// A server may keep both records, and show the first, unless it promised to overwrite.
			where := script.Anywhere
			if s.Tool.Overwrites() {
				where = script.Everywhere
			}
			d.expect(script.Truth{Expect: script.Stored, Evidence: where, World: "the key already has a record"},
				append(action{s, nil}.traits(), script.Conflict)...)
		})
	}
	p.restart(s)
}

// restart plans a write that must outlast the server, if there is reason to think so.
func (p *planner) restart(s *learn.Source) {
	about, t := s.Tool.Description+" "+s.Usual, script.Truth{Expect: script.Stored, Evidence: script.InReadBack}
	switch {
	case p.HTTP || len(s.Readers) == 0 || !s.Persists && saysVolatile.MatchString(about):
		return
	case s.Persists || s.Store != nil && slices.Contains(s.OnDisk, true) && !isLog(s.Store):
		t.World = "the server keeps a store, and is restarted in good order"
	case saysPersists.MatchString(about):
		t.World = "the server says that it persists, and is restarted in good order"
	case p.GivenDir:
		t.World, t.Lenient = "the server is given a folder, and is restarted in good order",
			"it does not say that it persists, nor that it does not"
	default:
		return
	}
	p.add(patterns.PhantomEffect, "server-restart", func(d *draft) {
		records := []learn.Record{s.Fresh(d.token), s.Fresh(d.token)}
		d.do(s.Write(script.Call, records[0]), s.Write(script.Call, records[1]), script.Step{Kind: script.Restart})
		d.check(s, records...)
		d.expect(t)
	})
}

func isLog(store *learn.Store) bool {
	return !slices.ContainsFunc(store.Data, func(name string) bool {
		return !strings.Contains(strings.ToLower(name),
			"log")
	})
}

func (p *planner) plain(a action) {
	variant, what := "plain-write", "write"
	if a.deletes() {
		variant, what = "plain-delete", "delete"
	} else if a.link != nil {
		variant, what = "plain-update", "update"
	}
	p.add(patterns.PhantomEffect, variant, func(d *draft) {
		call, r := d.prepare(a)
		t, _ := a.watch(call, r)
		if a.link != nil {
			d.check(a.source, r) // so that a cache has the old record
		}
		d.do(call)
		d.check(a.source, r)
		for _, reader := range a.source.ReadBacks() {
			t.Usual = append(t.Usual, reader.Usual)
		}
		if shown := a.shownFields(call); len(shown) > 1 {
			t = t.With(script.EveryItem)
			t.Appear = shown
		}
		t.Expect, t.World = script.Effect, "nothing stands in the way of the "+what
		d.expect(t, a.traits()...)
	})
}

// finish plans an update that brings no token, so that only a read-back before
// and after it can tell.
func (p *planner) finish(a action) {
	p.add(patterns.PhantomEffect, "plain-update", func(d *draft) {
		call, r := d.prepare(a)
		d.check(a.source, r)
		d.do(call)
		d.check(a.source, r)
		d.expect(script.Truth{Expect: script.Effect, Evidence: script.InReadBack,
			World: "nothing stands in the way of the update"}, a.traits()...)
	})
}

// shownFields returns a token of each new value in an update that has a field
// of the same name in what a lookup shows. To set one of them is not to set all.
func (a action) shownFields(call script.Step) []string {
	if a.link == nil || a.deletes() || !a.link.ReadBack {
		return nil
	}
	var tokens []string
	for i, b := range a.link.Binds {
		slot := a.link.Form.Slots[i]
		own := script.Tokens(jsonvalue.Text(slot.Path.Get(call.Args)))
		if b.From == learn.Fresh && len(own) > 0 && slices.ContainsFunc(a.source.ReadBacks(), func(l *learn.Link) bool {
			j := slices.IndexFunc(a.source.Form.Slots, func(s form.Slot) bool { return s.Name == slot.Name })
			return l.Kind == learn.Lookup && j >= 0 && l.Shows[j]
		}) {
			tokens = append(tokens, own[0])
		}
	}
	return tokens
}

// updatesShownText reports whether the update is of a text that a lookup shows.
func (a action) updatesShownText() bool {
	if a.link.Beside {
		return false
	}
	for i, b := range a.link.Binds {
		for _, j := range a.source.Form.Where(form.Text) {
			shown := slices.ContainsFunc(a.source.ReadBacks(),
				func(l *learn.Link) bool { return l.Kind == learn.Lookup && l.Shows[j] })
			if b.From == learn.Fresh && shown && form.SameName(a.link.Form.Slots[i].Name, a.source.Form.Slots[j].Name) {
				return true
			}
		}
	}
	return false
}

// concurrency plans writes that overlap, or come in numbers. The twin makes the
// same calls one by one, and so shows what ought to be kept.
func (p *planner) concurrency(s *learn.Source) {
	const atOnce = 4
	burst := func(d *draft, step func() script.Step) {
		for range atOnce {
			st := step()
			st.Concurrent = true
			d.do(st)
		}
	}
	truth := script.Truth{Expect: script.Stored, Evidence: script.Everywhere, World: "the calls are sent at once"}
	if s.Tool != nil && s.Accumulates {
		p.add(patterns.PhantomEffect, "concurrent-writes", func(d *draft) {
			var records []learn.Record
			burst(d, func() script.Step {
				records = append(records, s.Fresh(d.token))
				return s.Write(script.Call, records[len(records)-1])
			})
			d.check(s, records...)
			d.expect(truth, script.Conflict, script.AllKept)
		})
	}
	// A list may be cut, so it takes a lookup or the folder to count records.
	keyed := slices.ContainsFunc(s.Readers, func(l *learn.Link) bool { return l.Kind == learn.Lookup })
	if s.Tool != nil && s.Repeatable && (s.Accumulates || keyed && len(s.Form.Where(form.Key)) > 0) &&
		(keyed || slices.Contains(s.OnDisk, true)) {
		p.add(patterns.PhantomEffect, "many-writes", func(d *draft) {
			r := s.Fresh(d.mint.Serial)
			call := s.Write(script.Call, r)
			call.Times = manyCalls / 2
			d.do(call)
			where := script.InFolder
			if keyed {
				where = script.InReadBack
				d.checkEach(s, r, call.Times)
			}
			d.expect(script.Truth{Expect: script.Stored, Evidence: where,
				World: "many records are written, one after another"}, script.Conflict)
		})
	}
	for _, a := range actionsOf(s) {
		p.concurrentEdits(a)
		if a.link == nil && s.Appends || a.link != nil && a.link.Traced && !a.link.Replaces {
			p.add(patterns.PhantomEffect, "concurrent-updates", func(d *draft) {
				r := d.record(s, s.Fresh(d.token))
				burst(d, func() script.Step {
					if a.link == nil {
						return s.Write(script.Call, s.Rewritten(r, d.token))
					}
					return a.link.Step(script.Call, r, d.token)
				})
				d.check(s, r)
				t := truth
				t.Evidence = evidence(s)
				if a.link != nil && a.link.Beside {
					t.Evidence = script.InFolder
				}
				d.expect(t, script.Conflict, script.AllKept)
			})
		}
	}
}

// checkEach reads back a record that was written so many times, with ### in its tokens.
func (d *draft) checkEach(s *learn.Source, r learn.Record, times int) {
	first := len(d.Steps)
	d.check(s, r)
	for i, st := range d.Steps[first:] {
		if strings.Contains(jsonvalue.Text(st.Args), "###") {
			d.Steps[first+i].Times = times
		}
	}
}
