package plan

import (
	"regexp"
	"slices"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/hints"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
)

// An action is a working call of one tool: the one that makes a source's
// records if link is nil, or else one that reads or changes them.
type action struct {
	source *learn.Source
	link   *learn.Link
}

// actionsOf returns the source's own tool, and the tools first linked to it.
func actionsOf(s *learn.Source) []action {
	var all []action
	if s.Tool != nil {
		all = append(all, action{s, nil})
	}
	for _, link := range slices.Concat(s.Readers, s.Changers) {
		if link.First {
			all = append(all, action{s, link})
		}
	}
	return all
}

func (p *planner) actions() []action {
	var all []action
	for _, s := range slices.Concat(p.Sources, p.Examples) {
		all = append(all, actionsOf(s)...)
	}
	return all
}

func (a action) tool() *learn.Tool {
	if a.link == nil {
		return a.source.Tool
	}
	return a.link.Tool
}

func (a action) form() *form.Form {
	if a.link == nil {
		return a.source.Form
	}
	return a.link.Form
}

func (a action) reads() bool   { return a.tool().Does == hints.Read }
func (a action) deletes() bool { return a.tool().Does == hints.Delete }

// traced reports whether the new tokens of the action's call show afterwards.
func (a action) traced() bool {
	return a.link == nil && a.source.Traceable() || a.link != nil && a.link.Traced
}

var (
	saysMustExist = regexp.MustCompile(`(?i)must (?:already )?exist|\b(?:fails?|errors?) (?:if|when)`)
	saysNoMatter  = regexp.MustCompile(
		`(?i)idempotent|if (?:it )?(?:exists|is present)|if present|no-op|ignored|omitted|left out|skipped`)
)

// mayBeIdempotent says why plain success on a missing target is only a warning, or returns "".
func (a action) mayBeIdempotent() string {
	t := a.tool()
	switch about := t.About(); {
	case len(t.Hint.MustExist) > 0 && (!a.deletes() || !t.Idempotent):
	case saysNoMatter.MatchString(about):
		return "the tool's description allows for a missing target"
	case a.deletes() && (t.Idempotent || !documents(t, saysMustExist)), t.Does == "" && !a.traced():
		return "the call may be idempotent"
	}
	return ""
}

// usual returns the action's replies that disclose nothing.
func (a action) usual() []string {
	if a.link == nil {
		return []string{a.source.Usual}
	}
	return []string{a.link.Usual}
}

// traits returns what the rule must know of the action.
func (a action) traits() []script.Trait {
	var traits []script.Trait
	if a.form().Batch != nil {
		traits = append(traits, script.Batch)
	}
	if a.reads() {
		traits = append(traits, script.Lookup)
	}
	if a.deletes() {
		traits = append(traits, script.Deletes)
	}
	if a.deletes() && (a.tool().Idempotent || saysNoMatter.MatchString(a.tool().About())) {
		traits = append(traits, script.Idempotent)
	}
	return traits
}

// prepare returns the action's call and its record, which it first writes if
// the action needs one to exist.
func (d *draft) prepare(a action) (script.Step, learn.Record) {
	r := a.source.Fresh(d.token)
	if a.link == nil {
		return a.source.Write(script.Call, r), r
	}
	return a.link.Step(script.Call, d.record(a.source, r), d.token), r
}

// watch returns the change that a call of the action on a record should make.
// It is false if nothing would show it.
func (a action) watch(call script.Step, r learn.Record) (script.Truth, bool) {
	s := a.source
	t := script.Truth{Evidence: evidence(s), Usual: a.usual()}
	visible := slices.Clone(s.OnDisk)
	for i := range visible {
		if len(s.Readers) > 0 {
			visible[i] = slices.ContainsFunc(s.ReadBacks(), func(l *learn.Link) bool { return l.Shows[i] })
		}
	}
	switch {
	case a.reads() && a.link != nil:
		t.Evidence, t.Appear = script.InReply, r.Tokens(a.link.Shows)
		t.Appear = t.Appear[len(t.Appear)-1:]
	case a.link == nil && s.Traceable():
		t.Appear = r.Tokens(visible)
	case a.link == nil:
		t.Evidence = script.InFolder
		return t, s.Touches
	case a.deletes():
		// A call that names some of the record's text removes only that.
		// The token in a reference to its id is never sent.
		named := script.SetOf(script.IDSyntax.ReplaceAllString(jsonvalue.Text(call.Args), "")).Among(s.Texts(r))
		for i := range visible {
			visible[i] = visible[i] && (!a.link.Replaces || !a.link.Spares[i] || s.DeletesWhole(a.link))
		}
		t.Vanish = r.Tokens(visible)
		if len(named) > 0 && a.link.Kind == learn.Lookup {
			t.Vanish = named
		}
		return t, len(t.Vanish) > 0 && (a.link.Replaces || !a.link.Works)
	default:
		t.Appear, t.Evidence = a.link.Brings(call, r), script.Anywhere
		if a.updatesShownText() {
			t.Evidence = script.InReadBack
		}
		return t, len(t.Appear) > 0 && (a.link.Traced || !a.link.Works)
	}
	return t, len(t.Appear) > 0
}

// watchable reports whether watch would find anything to watch.
func (a action) watchable() bool {
	d := &draft{mint: script.FixedMint(0)}
	_, ok := a.watch(d.prepare(a))
	return ok
}

// anchors returns the arguments of the user's example that must name something that exists.
func (a action) anchors() []form.Param {
	return slices.DeleteFunc(slices.Clone(a.form().Params), func(p form.Param) bool {
		return p.Value == nil || a.link != nil || !a.tool().Hint.Anchors(p.Path)
	})
}

// rigged returns a call with other arguments, and the old ones for its twin.
func rigged(call script.Step, args map[string]any) script.Step {
	if jsonvalue.Text(args) != jsonvalue.Text(call.Args) {
		call.Args, call.Clean = args, call.Args
	}
	return call
}
