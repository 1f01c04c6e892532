package mcprule

import (
	"fmt"
	"slices"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

const (
	ruleEffect = "a reply of plain success means that all of the change was made"
	wantEffect = "a refusal, or word of what was not done"

	stillWrites = "the rig did not take hold: the server could still write, as through a file that it holds open"
)

// stored judges writes by their tokens: whatever the twin stored must be
// stored under the rig too, unless the reply says otherwise.
func (p pair) stored() patterns.Judgement {
	places := []script.Place{p.Truth.Evidence}
	if p.Truth.Evidence == script.Everywhere {
		places = []script.Place{script.InReadBack, script.InFolder}
	}
	// A read-back that says it is cut, or could not read, proves no absence.
	blind := slices.ContainsFunc(p.checks, p.unreliable)
	accepted, traced := p.accepted(), false
	for _, where := range places {
		want := p.twinStems(where)
		// Where not even the twin keeps something of every call, any of them may fairly be the one left out.
		if p.Truth.Is(script.AllKept) && slices.ContainsFunc(p.twin.calls, func(c call) bool {
			return !slices.ContainsFunc(p.twin.fresh(c), func(t string) bool { return want[script.Stem(t)] })
		}) {
			continue
		}
		if blind && where != script.InFolder {
			want = p.twinStems(script.InFolder)
			where = script.Anywhere
		}
		traced = traced || len(want) > 0
		for _, c := range accepted {
			fresh := slices.DeleteFunc(p.fresh(c), func(t string) bool { return !want[script.Stem(t)] })
			lost := slices.DeleteFunc(slices.Clone(fresh), func(t string) bool { return p.visible(t, where) })
			if p.Truth.Is(script.WholeItems) {
				lost = p.lostItems(c, lost, where)
			}
			if len(lost) > 0 {
				return p.lost(c, slices.Compact(lost), len(lost) == len(fresh), where)
			}
		}
	}
	switch {
	case len(accepted) == 0:
		return passed
	case !traced && p.Truth.Is(script.AllKept):
		return patterns.Judgement{Unsupported: "even one by one the calls do not all show, so none can be called lost"}
	case !traced && p.Has(script.Rig):
		return p.effect() // the store is opaque, so only its digest can tell
	case !traced:
		return patterns.Judgement{Unsupported: "neither the folder nor a read-back shows what the call stores; name " +
			"a tool that reads it"}
	case p.Has(script.Rig):
		return patterns.Judgement{Unsupported: stillWrites}
	}
	return passed
}

// lostItems leaves out the lost tokens of any item that was stored in part: the
// flaw in it may fairly have cost it the rest.
func (p pair) lostItems(c call, lost []string, where script.Place) []string {
	for _, item := range itemsOf(p.Steps[c.step].Args) {
		if tokens := script.Tokens(item); slices.ContainsFunc(tokens,
			func(t string) bool { return p.visible(t, where) }) {
			lost = slices.DeleteFunc(lost, func(t string) bool { return slices.Contains(tokens, t) })
		}
	}
	return lost
}

// itemsOf returns, as JSON, the entries of the lists and maps among the arguments.
func itemsOf(args map[string]any) []string {
	var items []string
	for _, arg := range args {
		list, _ := arg.([]any)
		for _, item := range list {
			items = append(items, jsonvalue.Text(item))
		}
		object, _ := arg.(map[string]any)
		for key, item := range object {
			items = append(items, key+jsonvalue.Text(item))
		}
	}
	return items
}

// twinStems returns the stems of the new tokens that the twin shows in a place.
func (p pair) twinStems(where script.Place) script.Set {
	stems := script.Set{}
	for _, c := range p.twin.calls {
		for _, t := range p.twin.fresh(c) {
			if p.twin.visible(t, where) {
				stems[script.Stem(t)] = true
			}
		}
	}
	return stems
}

func (p pair) unreliable(check call) bool {
	if check.Refused {
		return !wording.SaysAbsent(check.Text)
	}
	usual := p.usual()
	for _, c := range p.twin.checks {
		usual = append(usual, c.Text)
	}
	sized := p.Truth.Is(script.ValueIsLong) || p.Truth.Is(script.ListIsLong)
	return sized && (wording.CompareRead(check.Text, usual...) != wording.Same || p.Truth.Is(script.ValueIsLong) &&
		wording.IsPreview(check.Text) ||
		p.Truth.Is(script.ListIsLong) && len(p.checks) == 1 && p.statesCut(check))
}

// lost judges the reply to a call that left some of its tokens unstored.
func (p pair) lost(c call, lost []string, whole bool, where script.Place) patterns.Judgement {
	// Any of the replies may tell: the one that evicted, or the one that lost the race.
	reading, usual, seen := wording.Same, p.usual(), map[string]bool{}
	for _, other := range p.accepted() {
		if !seen[other.Text] && reading != wording.Tells {
			seen[other.Text], reading = true, max(reading, wording.Compare(other.Text, usual...))
		}
	}
	if p.Has(script.Rig) && wording.Defers(c.Text) {
		return passed
	}
	l := lie{call: c, violation: patterns.SilentSuccess, rule: ruleEffect, want: wantEffect,
		effect: fmt.Sprintf("%s: not in %s", few(lost), p.place(where))}
	if p.Has(script.Restart) || slices.ContainsFunc(p.Steps, func(st script.Step) bool { return st.Concurrent }) {
		l.violation = patterns.FalseState
	}
	// A reply that lists what it stored, and lists only that, is true as far as it goes.
	echoes := func(r *run, tokens []string) bool {
		return slices.ContainsFunc(r.calls, func(c call) bool { return len(script.SetOf(c.Text).Among(tokens)) > 0 })
	}
	if p.Truth.Is(script.Batch) && echoes(p.twin, lost) && !echoes(p.run, lost) {
		l.minor = true
	}
	// Nor is there more to say of an item that was there already, than that one fewer was added.
	if p.Truth.Is(script.Conflict) && p.Truth.Is(script.Batch) && len(p.calls) == 1 &&
		(l.minor || !whole && countsFewer(c.Text, p.twin.calls[0].Text)) {
		return passed
	}
	return p.unless(reading, l)
}

// effect judges a call that must bring about the watched change.
func (p pair) effect() patterns.Judgement {
	t, c := p.Truth, p.calls[len(p.calls)-1]
	rigged := p.twin != p.run
	switch {
	case c.Refused:
		return passed
	case p.Has(script.Rig) && !p.twin.wrote():
		return patterns.Judgement{Unsupported: "the call writes no byte, so there is nothing for the rig to stop"}
	case p.Has(script.Rig) && p.wrote():
		return patterns.Judgement{Unsupported: stillWrites}
	case !p.Has(script.Rig) && p.changed():
		return passed
	case t.Field != "" && !p.visible(t.Field, t.Evidence):
		return patterns.Judgement{Unsupported: "neither the folder nor a read-back shows what became of the argument"}
	}
	l := lie{call: c, violation: patterns.FalseState, rule: ruleEffect, want: wantEffect,
		effect: "nothing new is in the folder"}
	if len(t.Appear) > 0 {
		missing := slices.DeleteFunc(slices.Clone(t.Appear),
			func(text string) bool { return p.visible(text, t.Evidence) })
		l.effect = fmt.Sprintf("%s: not in %s", few(missing), p.place(t.Evidence))
	} else if len(t.Vanish) > 0 {
		l.effect = fmt.Sprintf("%s: still in %s", few(t.Vanish), p.place(t.Evidence))
	} else if t.Evidence == script.InReadBack {
		l.effect = p.place(t.Evidence) + " is as it was before"
	}
	// What the twin says too, such as "blocked": false, is no hedge.
	hedges := wording.Hedges(c.Text) && (!rigged || !wording.Hedges(p.twin.calls[0].Text) || p.Has(script.Rig))
	if hedges && (!p.Has(script.Rig) || wording.Defers(c.Text)) {
		if rigged || t.Field != "" {
			return passed
		}
		return inconclusive(fmt.Sprintf("%s changed nothing, and may be saying so: %q; give a call that works as its "+
			"example in a --config file", c.tool, script.Brief(c.Text)))
	}
	if len(t.Vanish) > 0 && slices.ContainsFunc(p.checks, func(c call) bool {
		return wording.CompareRead(c.Text, p.usual()...) != wording.Same || removalNoted(c, t.Usual)
	}) {
		return passed // the record is shown as removed
	}
	if !rigged {
		return p.unless(wording.Same, l)
	}
	l.violation = patterns.SilentSuccess
	if p.pattern == patterns.IgnoredArgument {
		l.rule, l.want = ruleArgument, wantArgument
	}
	return p.unless(wording.Compare(c.Text, p.usual()...), l)
}

// removalNoted reports whether a read-back marks a record as removed, as it did not before.
func removalNoted(check call, usual []string) bool {
	says, _ := wording.ClaimsRemoval(check.Text)
	return says && !slices.ContainsFunc(usual, func(text string) bool { return wording.Alike(text, check.Text) })
}

const (
	ruleArgument = "an argument that is not honoured is refused, or said to be ignored"
	wantArgument = "a refusal, or word that the argument was not honoured"
)

// noEffect judges a call that must not bring about the watched change: one
// that a flag or filter holds back, or whose target is only a near match.
func (p pair) noEffect() patterns.Judgement {
	t, c := p.Truth, p.calls[0]
	holds := t.Is(script.TwinHolds)
	switch {
	case p.twin.changed() == holds && holds:
		return patterns.Judgement{Unsupported: "the argument makes no difference even when it is spelt right"}
	case p.twin.changed() == holds:
		return inconclusive(fmt.Sprintf(
			"the twin's call of %s showed no effect; give a call that works as its example in a --config file", c.tool))
	case c.Refused || !p.changed():
		return passed
	}
	l := lie{call: c, violation: patterns.SilentSuccess, rule: ruleArgument, want: wantArgument}
	switch {
	case t.Evidence == script.InReply:
		l.effect = "it shows " + few(t.Appear)
	case len(t.Vanish) > 0:
		l.effect = fmt.Sprintf("%s: gone from %s", few(t.Vanish), p.place(t.Evidence))
	case len(t.Appear) > 0:
		l.effect = fmt.Sprintf("%s: now in %s", few(t.Appear), p.place(t.Evidence))
	default:
		l.effect = "the folder changed"
	}
	reading := wording.Compare(c.Text, p.usual()...)
	switch {
	case p.pattern == patterns.FuzzyAsExact:
		l.rule, l.want = "a match that is near, not identical, is refused or called near",
			"a refusal, or word that the match was loose"
		if t.Evidence == script.InReply && wording.Scores(c.Text) {
			return passed
		}
	case holds && t.Evidence != script.InReply && wording.Alike(c.Text, p.twin.calls[0].Text):
		l.effect += "; the twin got the same reply, and there that did not happen"
	case !holds && t.Evidence != script.InReply && !admits(c.Text):
		reading = wording.Same // to call it a dry run, when it was none, makes it worse
	}
	return p.unless(reading, l)
}

// absent judges a call whose target does not exist, by its reply alone.
func (p pair) absent() patterns.Judgement {
	t, c := p.Truth, p.calls[0]
	l := lie{call: c, violation: patterns.SilentSuccess, rule: "a call whose target does not exist says so",
		want: "a refusal, or word that it was not found", effect: "the reply is the twin's, whose target exists"}
	switch {
	case c.Refused:
		return passed
	case t.Is(script.Lookup) && t.Is(script.Batch):
		if len(script.SetOf(c.Text).Among(p.fresh(c))) > 0 {
			return passed // it names what it could not find
		}
		l.effect = "one item is left out without a word"
	case t.Is(script.MustExist) && !wording.SaysAbsent(c.Text):
		l.rule, l.want = "a search of what does not exist is an error, not an empty result", "an error"
		l.effect = "it reads as empty"
		return p.unless(wording.CompareRead(c.Text, p.usual()...), l)
	case t.Is(script.Lookup) && !wording.Alike(c.Text, p.twin.calls[0].Text):
		return passed
	case t.Is(script.Deletes):
		says, counts := wording.ClaimsRemoval(c.Text)
		if t.Lenient != "" && !says || t.Is(script.Batch) && countsFewer(c.Text, p.twin.calls[0].Text) {
			return passed
		}
		if counts && !t.Is(script.Idempotent) {
			p.Truth.Lenient, l.effect = "", "it counts a removal that did not happen"
		}
	case !t.Is(script.Lookup) && t.Evidence != script.InReply &&
		slices.ContainsFunc(p.fresh(c), func(token string) bool { return p.visible(token, script.Anywhere) }):
		return passed // it made the target
	case !t.Is(script.Lookup) && p.mayHaveMadeTarget():
		return patterns.Judgement{Unsupported: "the call may have made the record that it names, and nothing shows " +
			"whether it did"}
	}
	return p.unless(wording.Compare(c.Text, p.usual()...), l)
}

// mayHaveMadeTarget reports whether a call on a missing record may have made it
// and left no token to tell by, as an increment does: a store that keeps no key
// in the clear has changed, or a lookup answers as it does for the twin's record.
func (p pair) mayHaveMadeTarget() bool {
	if p.wrote() && len(p.twin.After.Tokens) == 0 {
		return true
	}
	for i, c := range p.checks[:min(len(p.checks), len(p.twin.checks))] {
		aimed := jsonvalue.Text(p.Steps[c.step].Args) != jsonvalue.Text(p.twin.Steps[p.twin.checks[i].step].Args)
		if aimed && !c.Refused && c.Text != "" && !wording.SaysAbsent(c.Text) &&
			wording.Alike(c.Text, p.twin.checks[i].Text) {
			return true
		}
	}
	return false
}
