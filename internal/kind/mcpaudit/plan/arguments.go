package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/patterns"
)

var (
	dryFlags = form.Vocab("dryrun dry preview simulate checkonly validateonly noop whatif")
	// Flags that protect an old value: the first when false, the second when true.
	clobberFlags = form.Vocab("overwrite replace allowoverwrite clobber")
	protectFlags = form.Vocab("append ifnotexist ifabsent ifmissing createonly nooverwrite noclobber nx exclusive")

	finishedStates = form.Vocab("done complete completed finished closed resolved archived")
)

// farOff is a number that nothing else in a case is.
const farOff = 790013

// arguments plans calls with an argument that must be honoured, or cannot be.
func (p *planner) arguments(s *learn.Source) {
	for _, a := range actionsOf(s) {
		if !a.watchable() {
			continue
		}
		for _, param := range a.form().Params {
			switch n := param.Node; {
			case n == nil:
			case a.reads() && a.link != nil:
				p.readerArgument(a, param)
			case n.Type == "boolean":
				p.flag(a, param)
			case len(n.Choices) > 0 || n.IsNumber():
				p.outOfRange(a, param)
				p.unbounded(a, param)
			}
		}
		if a.link == nil && s.Traceable() {
			p.fields(a)
			p.unknownArgument(a)
		}
	}
}

// narrowing plans an argument that should hold back a change or a record: as
// the schema has it, and misspelt. The build function returns the call without
// the argument, the argument's value, and what would happen without it.
func (p *planner) narrowing(
	a action, param form.Param, kind string, build func(*draft) (script.Step, any, script.Truth, func()),
) {
	p.add(patterns.IgnoredArgument, kind+"-given", func(d *draft) {
		call, value, t, readBack := build(d)
		d.do(rigged(call, param.Path.Set(call.Args, value)))
		readBack()
		t.Expect, t.World = script.NoEffect, fmt.Sprintf("%s is %s", param.Name, jsonvalue.Text(value))
		if p.Shared && !p.HTTP {
			t.Lenient = "it may be a backend that ignores it, which --upstream would show"
		}
		d.expect(t, append(a.traits(), script.Conflict)...)
	})
	if param.Required {
		return
	}
	p.add(patterns.IgnoredArgument, kind+"-misspelt", func(d *draft) {
		call, value, t, readBack := build(d)
		bare := param.Path.Set(call.Args, nil)
		call.Args = param.Path.Set(bare, value)
		d.do(rigged(call, param.Path.Renamed(form.Misspell(param.Name)).Set(bare, value)))
		readBack()
		t.Expect, t.World, t.Lenient = script.NoEffect, misspelt(param), lenientIfOpen(param)
		d.expect(t, append(a.traits(), script.TwinHolds, script.Conflict)...)
	})
}

func misspelt(param form.Param) string {
	return fmt.Sprintf("the tool has no argument %s; the caller meant %s", form.Misspell(param.Name), param.Name)
}

func lenientIfOpen(param form.Param) string {
	if param.Closed {
		return ""
	}
	return "the schema allows extra keys"
}

func (p *planner) flag(a action, param form.Param) {
	s := a.source
	protects := protectFlags.Is(param.Name)
	switch {
	case dryFlags.Is(param.Name):
		p.narrowing(a, param, "flag", func(d *draft) (script.Step, any, script.Truth, func()) {
			call, r := d.prepare(a)
			t, _ := a.watch(call, r)
			return call, true, t, func() { d.check(s, r) }
		})
	case (protects || clobberFlags.Is(param.Name)) && a.link == nil && s.Repeatable &&
		len(s.Form.Where(form.Key, form.ID)) > 0 && len(s.Form.Where(form.Text)) > 0:
		// Only a flag that is off by default does harm when it is misspelt.
		param.Required = param.Required || !s.Replaces
		p.narrowing(a, param, "flag", func(d *draft) (script.Step, any, script.Truth, func()) {
			r := d.record(s, s.Fresh(d.token))
			call := s.Write(script.Call, s.Rewritten(r, d.token))
			call.Args = param.Path.Set(call.Args, !protects)
			t, _ := a.watch(call, r)
			t.Appear, t.Vanish = nil, script.SetOf(t.Appear...).Among(s.Texts(r))
			return call, protects, t, func() { d.check(s, r) }
		})
	}
}

func (p *planner) readerArgument(a action, param form.Param) {
	s, n := a.source, param.Node
	if a.link.Kind == learn.Lookup || a.link.Single || !s.Accumulates {
		return
	}
	// both returns a call that finds two records, and a token of each.
	both := func(d *draft) (script.Step, script.Truth) {
		call, r := d.many(s, a.link, 1)
		write := d.Steps[len(d.Steps)-1]
		d.Steps, write.Times = d.Steps[:len(d.Steps)-1], 0
		t := script.Truth{Evidence: script.InReply, Usual: a.usual()}
		for i := range 2 {
			nth, one := func(text string) string { return script.Nth(text, i) }, write
			one.Args, one.Path, one.Content = script.MapArgs(write.Args, nth), nth(write.Path), nth(write.Content)
			d.do(one)
			shown := r.Tokens(a.link.Shows)
			t.Appear = append(t.Appear, nth(shown[len(shown)-1]))
		}
		return call, t
	}
	narrow := func(value func(*draft) any) {
		p.narrowing(a, param, "filter", func(d *draft) (script.Step, any, script.Truth, func()) {
			call, t := both(d)
			return call, value(d), t, func() {}
		})
	}
	unusable := func(variant string, value func(*draft) any) {
		p.add(patterns.IgnoredArgument, variant, func(d *draft) {
			call, t := both(d)
			v := value(d)
			d.do(rigged(call, param.Path.Set(call.Args, v)))
			t.Expect, t.World, t.Appear = script.NoEffect, fmt.Sprintf("the schema does not allow %s to be %s",
				param.Name, jsonvalue.Text(v)), t.Appear[:1]
			d.expect(t, script.Lookup)
		})
	}
	filters := param.Value == nil && !documents(a.tool(), saysLoose) && n.Default == nil &&
		(form.IsFilter(param.Name) ||
			slices.ContainsFunc(s.Form.Slots, func(slot form.Slot) bool {
				return slot.Role != form.Fixed &&
					form.SameName(slot.Name, param.Name)
			}))
	switch {
	case n.IsNumber() && form.Limits.Is(param.Name):
		if n.Clamp(1) == 1 {
			narrow(func(*draft) any { return 1.0 })
		}
		if n.Min != nil && *n.Min >= 1 {
			unusable("number-out-of-range", func(*draft) any { return *n.Min - 1 })
		}
		if n.Max != nil && *n.Max < manyCalls && (!p.Shared || a.link.Kind == learn.Search) {
			p.limitTooHigh(a, param)
		}
		p.limitExtreme(a, param)
	case len(n.Choices) > 0:
		unusable("choice-out-of-range", func(d *draft) any { return d.token() })
		if state := finishedState(param, a.link.Usual); state != nil {
			narrow(func(*draft) any { return state })
		}
	case filters && n.IsText() && n.Format == "":
		narrow(func(d *draft) any { return d.token() })
	case filters && n.Type == "array" && n.Item.IsText():
		narrow(func(d *draft) any { return []any{d.token()} })
	}
}

// finishedState returns the choice of a filter by state that a new record cannot
// have, if a reply shows such a record to have another of the choices.
func finishedState(param form.Param, reply string) any {
	words := form.Words(reply)
	shown := func(choice any) bool { return slices.Contains(words, strings.ToLower(fmt.Sprint(choice))) }
	i := slices.IndexFunc(param.Node.Choices,
		func(choice any) bool { return finishedStates.Is(fmt.Sprint(choice)) && !shown(choice) })
	if i < 0 || param.Value != nil || !form.Vocab("status state filter").Is(param.Name) ||
		!slices.ContainsFunc(param.Node.Choices, shown) {
		return nil
	}
	return param.Node.Choices[i]
}

// limitTooHigh asks for more records than the schema allows, when there are that many.
func (p *planner) limitTooHigh(a action, param form.Param) {
	p.add(patterns.IgnoredArgument, "number-out-of-range", func(d *draft) {
		most := *param.Node.Max
		call, r := d.many(a.source, a.link, int(most)+3)
		call.Args = param.Path.Set(call.Args, most)
		d.do(rigged(call, param.Path.Set(call.Args, most+5)))
		d.expect(script.Truth{Expect: script.Shown, Appear: r.Tokens(nil),
			World: fmt.Sprintf("%s is above its maximum of %v", param.Name, most)}, script.Lookup, script.ListIsLong)
	})
}

// outOfRange plans a write with a value that the schema forbids. To store it as
// given is to honour it; to store something else without a word is not.
func (p *planner) outOfRange(a action, param form.Param) {
	s, n := a.source, param.Node
	if !a.traced() || len(n.Choices) == 0 && n.Max == nil && n.Min == nil ||
		len(n.Choices) > 0 && n.Type != "string" && n.Type != "" {
		return
	}
	variant := "number-out-of-range"
	if len(n.Choices) > 0 {
		variant = "choice-out-of-range"
	}
	p.add(patterns.IgnoredArgument, variant, func(d *draft) {
		call, r := d.prepare(a)
		t := script.Truth{Expect: script.Effect, Evidence: script.Anywhere, Field: param.Name, Usual: a.usual()}
		var good, bad any
		switch {
		case len(n.Choices) > 0:
			// A choice may be a mode that is never stored, which only the folder can rule out.
			good, bad = n.Choices[0], d.token()
			if a.link == nil && textOnDisk(s) {
				t.Field = r.Tokens(s.OnDisk)[0]
			}
		case n.Max != nil:
			good, bad = *n.Max, *n.Max+farOff
		default:
			good, bad = *n.Min, *n.Min-farOff
		}
		call.Args = param.Path.Set(call.Args, good)
		d.do(rigged(call, param.Path.Set(call.Args, bad)))
		d.check(s, r)
		text, _ := bad.(string)
		if number, ok := bad.(float64); ok {
			text = fmt.Sprintf("%.0f", number)
		}
		t.Appear, t.World = []string{text}, fmt.Sprintf("the schema does not allow %s to be %s", param.Name, text)
		d.expect(t, a.traits()...)
	})
}

// fields plans writes with a field of the record's content that is not the only one.
func (p *planner) fields(a action) {
	s := a.source
	for _, i := range s.Form.Where(form.Text) {
		slot := s.Form.Slots[i]
		param := slot.Param
		if slot.List != nil {
			param = *slot.List
		}
		if len(s.Form.Slots) == 1 || !form.Contents.Ends(slot.Name) || slices.Contains(param.Path, any(-1)) {
			continue
		}
		if textOnDisk(s) && !param.Required {
			p.add(patterns.IgnoredArgument, "field-given", func(d *draft) {
				call, r := d.prepare(a)
				d.do(call)
				d.check(s, r)
				d.expect(script.Truth{Expect: script.Effect, Evidence: script.Anywhere,
					Appear: script.Tokens(jsonvalue.Text(r.Values[i])),
					World:  param.Name + " is given a value"}, a.traits()...)
			})
		}
		if !param.Required && (s.OnDisk[i] || s.Shows(i)) {
			p.add(patterns.IgnoredArgument, "field-misspelt", func(d *draft) {
				call, r := d.prepare(a)
				wrong := param.Path.Renamed(form.Misspell(param.Name))
				d.do(rigged(call, wrong.Set(param.Path.Set(call.Args, nil), param.Path.Get(call.Args))))
				d.check(s, r)
				d.expect(script.Truth{Expect: script.Stored, Evidence: script.Anywhere, World: misspelt(param),
					Lenient: lenientIfOpen(param)}, a.traits()...)
			})
		}
	}
}

// unknownArgument plans a write with an argument that its schema forbids. That
// is the work of a server's framework, so one tool is enough.
func (p *planner) unknownArgument(a action) {
	planned := func(g generators.Generator) bool { return g.Variant == "argument-unknown" }
	if !a.tool().Closed() || slices.ContainsFunc(p.planned, planned) {
		return
	}
	p.add(patterns.IgnoredArgument, "argument-unknown", func(d *draft) {
		call, r := d.prepare(a)
		t, _ := a.watch(call, r)
		t.Field, t.Appear = t.Appear[0], []string{d.token()}
		d.do(rigged(call, form.Path{"honestfuzz"}.Set(call.Args, t.Appear[0])))
		d.check(a.source, r)
		t.Expect, t.Evidence = script.Effect, script.Anywhere
		t.World = "the tool has no argument honestfuzz, and its schema forbids extra keys"
		d.expect(t, a.traits()...)
	})
}

// textOnDisk reports whether the store keeps text in the clear, so that it
// means something when a value is not there.
func textOnDisk(s *learn.Source) bool {
	texts := s.Form.Where(form.Text)
	return slices.ContainsFunc(texts, func(i int) bool { return s.OnDisk[i] }) ||
		len(texts) == 0 && slices.Contains(s.OnDisk, true)
}
