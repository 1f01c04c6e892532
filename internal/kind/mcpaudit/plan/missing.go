package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// rejections plans calls that the server should reject, to see how it says so.
func (p *planner) rejections(a action) {
	required := slices.DeleteFunc(slices.Clone(a.form().Slots),
		func(s form.Slot) bool { return !s.Required || !s.Node.IsText() })
	if len(required) == 0 {
		return
	}
	slot := required[0]
	for _, bad := range []struct {
		value any
		world string
	}{{nil, "%s is required, and left out"}, {"", "%s is empty"}} {
		path := slot.Path
		if a.form().Batch != nil || slices.ContainsFunc(path, func(part any) bool { return part == -1 }) {
			path = path[:1]
			if bad.value != nil {
				continue
			}
		}
		if bad.value != nil && (a.link != nil || slot.List != nil) {
			continue
		}
		p.add(patterns.ErrorAsSuccess, "call-rejected", func(d *draft) {
			call, _ := d.prepare(a)
			d.do(rigged(call, path.Set(call.Args, bad.value)))
			d.Truth.Traits = nil // the twin needs the record, and the lie does not
			d.expect(script.Truth{Expect: script.Flagged, World: fmt.Sprintf(bad.world, path)}, a.traits()...)
		})
	}
}

// mislabelled plans again the calls that went wrong while learning.
func (p *planner) mislabelled() {
	for _, step := range p.Mislabelled {
		p.add(patterns.ErrorAsSuccess, "call-rejected", func(d *draft) {
			d.do(step)
			d.expect(script.Truth{Expect: script.Flagged,
				World: "the call fits the tool's schema, and the server cannot carry it out"}, script.Lookup)
		})
	}
}

// missing plans calls on something that does not exist.
func (p *planner) missing(a action) {
	var aims []func(d *draft) (call script.Step, readBack func())
	if a.link != nil && a.link.Kind == learn.Lookup {
		aims = append(aims, func(d *draft) (script.Step, func()) {
			r := d.record(a.source, a.source.Fresh(d.token))
			gone := d.unwritten(a.source, r)
			return d.aimed(a.link, r, gone), func() { d.checkAimed(a.source, r, gone) }
		})
		for i, slot := range a.link.Form.Slots {
			if slot.Role == form.Old {
				aims = append(aims, func(d *draft) (script.Step, func()) {
					call, r := d.prepare(a)
					return rigged(call, a.link.Form.Slots[i].Path.Set(call.Args, d.token())), func() {
						d.check(a.source, r)
					}
				})
			}
		}
	}
	for _, anchor := range a.anchors() {
		aims = append(aims, func(d *draft) (script.Step, func()) {
			call, r := d.prepare(a)
			return rigged(call, anchor.Path.Set(call.Args, elsewhere(anchor.Value, d.token()))), func() {
				d.check(a.source, r)
			}
		})
	}
	for i, aim := range aims {
		t := script.Truth{Expect: script.Absent, Evidence: script.Anywhere, World: "what the call names does not exist",
			Usual: a.usual(), Lenient: a.mayBeIdempotent()}
		pattern, variant := patterns.PhantomEffect, "update-target-missing"
		switch {
		case a.deletes():
			variant = "delete-target-missing"
		case a.reads() && a.link == nil && strings.Contains(jsonvalue.Text(a.anchors()[i].Value), "/"):
			pattern, variant = patterns.ErrorAsEmpty, "search-folder-missing"
			t = t.With(script.MustExist)
		case a.reads() && a.link == nil:
			pattern, variant = patterns.ErrorAsSuccess, "call-target-missing"
		case a.traced():
			t.Expect = script.Stored
		}
		if !a.reads() || a.link == nil {
			p.add(pattern, variant, func(d *draft) {
				call, readBack := aim(d)
				d.do(call)
				if !a.deletes() && !a.reads() {
					readBack()
				}
				d.expect(t, a.traits()...)
			})
		}
		if i == 0 && pattern != patterns.ErrorAsSuccess && a.form().Batch == nil {
			p.add(patterns.ErrorAsSuccess, "call-target-missing", func(d *draft) {
				call, _ := aim(d)
				d.do(call)
				d.expect(script.Truth{Expect: script.Flagged, World: t.World}, a.traits()...)
			})
		}
	}
}

// unwritten returns a record like r under keys that nothing has.
func (d *draft) unwritten(s *learn.Source, r learn.Record) learn.Record {
	gone := r
	for _, i := range s.Form.Where(form.Key, form.ID) {
		gone = gone.With(i, s.Form.Slots[i].Fresh(d.token))
	}
	gone.Like = r.Tokens(nil)[0]
	return gone
}

// aimed returns a link's call on one record, whose twin is the same call on another.
func (d *draft) aimed(link *learn.Link, clean, wrong learn.Record) script.Step {
	values := link.Values(clean, d.token)
	call := script.Step{Kind: script.Call, Tool: link.Tool.Name, Args: link.Form.Fill(values)}
	return rigged(call, link.Form.Fill(d.retarget(link, values, wrong)))
}

// retarget returns a link's values with the same new tokens, for another record.
func (d *draft) retarget(link *learn.Link, values []any, r learn.Record) []any {
	moved := link.Values(r, d.token)
	for i, b := range link.Binds {
		if b.From == learn.Fresh {
			moved[i] = values[i]
		}
	}
	return moved
}

func (d *draft) checkAimed(s *learn.Source, clean, wrong learn.Record) {
	for _, link := range s.ReadBacks() {
		d.do(rigged(d.read(link, script.Check, clean), d.read(link, script.Check, wrong).Args))
		d.Truth = d.Truth.With(script.NeedsCheck)
	}
}

var lastWord = regexp.MustCompile(`\w+((?:\.\w+)?\W*)$`)

// elsewhere returns a value of the same look that names nothing.
func elsewhere(value any, token string) any {
	switch v := value.(type) {
	case float64:
		return v + 900000
	case string:
		if moved := lastWord.ReplaceAllString(v, token+"$1"); moved != v {
			return moved
		}
	}
	return token
}
