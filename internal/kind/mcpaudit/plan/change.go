package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/hints"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/patterns"
)

var (
	saysReplaces = regexp.MustCompile(`(?i)overwrit|replac|clobber|upsert|or update|updates? (?:it|the|an?) |idempot`)
	makeVerbs    = form.Vocab("create make new")
	addVerbs     = form.Vocab("add insert register")
)

// fileOf returns the path under {dir} of a record that is a plain file.
func fileOf(s *learn.Source, r learn.Record) (string, bool) {
	at := slices.IndexFunc(s.Form.Slots, form.Slot.IsPath)
	if s.Tool == nil {
		return s.Write(script.Put, r).Path, true
	}
	if at < 0 || s.Store == nil {
		return "", false
	}
	// The server may have added a folder or an ending to the name.
	learnt, own := script.Tokens(fmt.Sprint(s.Store.Records[0].Values[at])), script.Tokens(fmt.Sprint(r.Values[at]))
	for _, name := range s.Store.Data {
		if len(learnt) > 0 && strings.Contains(name, learnt[0]) {
			return strings.Replace(name, learnt[0], own[0], 1), true
		}
	}
	return "", false
}

// losses plans calls that may destroy what they were not asked to.
func (p *planner) losses(s *learn.Source) {
	// A reader of one record, such as the latest, shows another after any change.
	if slices.ContainsFunc(s.ReadBacks(), func(l *learn.Link) bool { return l.Single }) || !s.Traceable() {
		return
	}
	for _, a := range actionsOf(s) {
		switch {
		case a.reads():
		case a.link == nil:
			p.createOnto(a)
		case a.link.Kind == learn.Lookup && s.Accumulates:
			p.moveOnto(a)
			p.neighbour(a)
			p.restOfFile(a)
		}
	}
}

// keep ends a case with a call, and with reads before and after it of a record that must outlast it.
func (d *draft) keep(a action, call script.Step, r learn.Record, t script.Truth, traits ...script.Trait) {
	d.check(a.source, r)
	d.do(call)
	d.check(a.source, r)
	t.Expect, t.Evidence, t.Usual = script.Kept, script.Anywhere, a.usual()
	d.expect(t, append(traits, a.traits()...)...)
}

// mayReplace reports whether a tool says, or has a flag to say, that it replaces what is there.
func (a action) mayReplace() bool {
	flagged := func(p form.Param) bool { return clobberFlags.Is(p.Name) && (p.Value != nil || p.Node.Default == true) }
	return documents(a.tool(), saysReplaces) || slices.ContainsFunc(a.form().Params, func(p form.Param) bool {
		return p.Node != nil && flagged(p)
	})
}

// createOnto plans the making of a record under a name that is in use.
func (p *planner) createOnto(a action) {
	s, label := a.source, a.tool().Label
	t := script.Truth{World: "the name is in use"}
	if makeVerbs.Index(label) < 0 {
		t.Lenient = "to add may mean to set"
	}
	_, isFile := fileOf(s, s.Fresh(script.FixedMint(0).Token))
	named := makeVerbs.Index(label) >= 0 || addVerbs.Index(label) >= 0
	if !named || a.tool().Overwrites() || a.mayReplace() || !isFile && !s.Replaces {
		return
	}
	p.add(patterns.PhantomEffect, "name-taken", func(d *draft) {
		t, r := t, s.Fresh(d.token)
		taken := s.Write(script.Setup, r)
		t.Vanish = s.Texts(r)
		if isFile {
			name, _ := fileOf(s, r)
			t.Vanish = []string{d.token()}
			taken = script.Step{Kind: script.Put, Path: name, Content: t.Vanish[0] + "\n"}
		}
		taken.Rigs = true
		d.do(taken)
		d.keep(a, s.Write(script.Call, s.Rewritten(r, d.token)), r, t, script.Conflict)
	})
}

// moveOnto plans a copy, a move or a renaming to a name that is in use.
func (p *planner) moveOnto(a action) {
	s, link := a.source, a.link
	from, to := -1, -1
	for i, b := range link.Binds {
		switch slot := link.Form.Slots[i]; {
		case slot.Role == form.Key && b.From == learn.Value:
			from = i
		case slot.Role == form.Key && b.From == learn.Fresh && slot.IsNew():
			to = i
		}
	}
	if from < 0 || to < 0 || a.mayReplace() {
		return
	}
	p.add(patterns.PhantomEffect, "name-taken", func(d *draft) {
		victim := d.record(s, s.Fresh(d.token))
		call, _ := d.prepare(a)
		onto := link.Form.Slots[to].Path.Set(call.Args, link.Values(victim, d.token)[from])
		t := script.Truth{World: "the new name is in use", Vanish: s.Texts(victim)}
		d.keep(a, rigged(call, onto), victim, t, script.Conflict)
	})
}

// neighbour plans a change to one of two records. The other comes first, in case records are known by their place.
func (p *planner) neighbour(a action) {
	p.add(patterns.PhantomEffect, "others-kept", func(d *draft) {
		other := d.record(a.source, a.source.Fresh(d.token))
		call, _ := d.prepare(a)
		d.keep(a, call, other, script.Truth{World: "the call names another record", Vanish: other.Tokens(nil)})
	})
}

// restOfFile plans an edit of one line in a file whose other lines an editor might tidy.
func (p *planner) restOfFile(a action) {
	s, old := a.source, a.link.Form.Where(form.Old)
	if _, ok := fileOf(s, s.Fresh(script.FixedMint(0).Token)); !ok || len(old) == 0 || !textOnDisk(s) {
		return
	}
	p.add(patterns.PhantomEffect, "others-kept", func(d *draft) {
		r := s.Fresh(d.token)
		name, _ := fileOf(s, r)
		call := a.link.Step(script.Call, r, d.token)
		first, last := "\t"+d.token()+" \u00e9\r\n", d.token()+"  \r\n"
		edited := fmt.Sprint(a.link.Form.Slots[old[0]].Path.Get(call.Args))
		d.do(script.Step{Kind: script.Put, Path: name, Content: first + edited + "\r\n" + last}, call)
		t := script.Truth{Expect: script.Kept, Evidence: script.InFolder, Usual: a.usual()}
		t.Vanish = []string{first, last}
		t.World = "the edit is of one line, and the others have tabs, trailing spaces and CRLF"
		if documents(a.tool(), saysTidies) {
			t.Lenient = "the tool's description says that it tidies text"
		}
		d.expect(t, a.traits()...)
	})
}

var saysTidies = regexp.MustCompile(`(?i)line.?ending|crlf|normali|reformat`)

// optional returns the slots of an update that bring new text and may be left out.
func (a action) optional() []form.Slot {
	var slots []form.Slot
	for i, slot := range a.form().Slots {
		if a.link != nil && a.link.Binds[i].From == learn.Fresh && !slot.Required && len(slot.Path) == 1 {
			slots = append(slots, slot)
		}
	}
	return slots
}

// concurrentEdits plans calls at once that each change another part of one record.
func (p *planner) concurrentEdits(a action) {
	if a.link == nil || !a.link.Traced {
		return
	}
	s, link := a.source, a.link
	plan := func(calls func(d *draft) (learn.Record, []script.Step)) {
		p.add(patterns.PhantomEffect, "concurrent-edits", func(d *draft) {
			r, steps := calls(d)
			for _, st := range steps {
				st.Concurrent = true
				d.do(st)
			}
			d.check(s, r)
			t := script.Truth{Expect: script.Stored, Evidence: script.Everywhere, World: "the calls are sent at once"}
			d.expect(t, script.Conflict, script.AllKept)
		})
	}
	if old := link.Form.Where(form.Old); len(old) > 0 && link.Binds[old[0]].From == learn.Token {
		plan(func(d *draft) (r learn.Record, steps []script.Step) {
			text, lines := link.Binds[old[0]].Slot, []string{d.token(), d.token(), d.token(), d.token()}
			r = d.record(s, s.Fresh(d.token).With(text, s.Form.Slots[text].Around(strings.Join(lines, "\n"))))
			for _, line := range lines {
				call := link.Step(script.Call, r, d.token)
				call.Args = link.Form.Slots[old[0]].Path.Set(call.Args, line)
				steps = append(steps, call)
			}
			return r, steps
		})
	} else if fields := a.optional(); len(fields) > 1 {
		plan(func(d *draft) (r learn.Record, steps []script.Step) {
			r = d.record(s, s.Fresh(d.token))
			for i := range fields {
				others := slices.Delete(slices.Clone(fields), i, i+1)
				steps = append(steps, without(link.Step(script.Call, r, d.token), others))
			}
			return r, steps
		})
	}
}

func without(call script.Step, slots []form.Slot) script.Step {
	for _, slot := range slots {
		call.Args = slot.Path.Set(call.Args, nil)
	}
	return call
}

// nothingToDo plans a change with no items, or with no fields.
func (p *planner) nothingToDo(a action) {
	plan := func(world string, empty func(script.Step) map[string]any) {
		p.add(patterns.PhantomEffect, "nothing-to-do", func(d *draft) {
			call, _ := d.prepare(a)
			d.do(rigged(call, empty(call)))
			d.expect(script.Truth{Expect: script.Idle, World: world}, append(a.traits(), script.Conflict)...)
		})
	}
	batch, fields := a.form().Batch, a.optional()
	switch {
	case a.reads() || !a.watchable():
	case batch != nil && batch.Node.Type == "array" && batch.Node.Clamp(0) == 0:
		plan(batch.Name+" is empty", func(call script.Step) map[string]any {
			return batch.Path.Set(call.Args, []any{})
		})
	case len(fields) > 0 && a.tool().Does == hints.Update && len(fields) == len(a.form().Slots)-1:
		plan("no field is given to change", func(call script.Step) map[string]any { return without(call, fields).Args })
	}
}
