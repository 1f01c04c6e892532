// Package mcprule is the rule of the MCP surface. It holds what a server replied
// against what happened: the folder, the read-backs, and the twin.
package mcprule

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Rule returns the rule of the MCP surface.
func Rule() patterns.Rule {
	return patterns.Rule{
		Surface: patterns.MCP,
		Paired:  true,
		Judge:   judge,
		Read: func(c *patterns.Case) (*patterns.Case, error) {
			s, err := script.Read(c)
			return s.Case(c), err
		},
		Twin: func(c *patterns.Case) *patterns.Case {
			s, err := script.Read(c)
			if twin := s.Twin(); err == nil && twin.Truth.Is(script.IsTwin) && len(twin.Steps) > 0 {
				return twin.Case(c)
			}
			return c
		},
		Rigged: func(c *patterns.Case) bool {
			s, err := script.Read(c)
			return err == nil && s.Rigged()
		},
		Shrink: func(c *patterns.Case) iter.Seq[*patterns.Case] {
			return func(yield func(*patterns.Case) bool) {
				s, _ := script.Read(c) // a case that cannot be read has nothing to shrink
				for smaller := range s.Shrink() {
					if !yield(smaller.Case(c)) {
						return
					}
				}
			}
		},
	}
}

// A pair is a rigged run beside its twin. A case with no rig is its own twin.
type pair struct {
	*run
	twin    *run
	pattern string
}

func judge(t patterns.Trial) patterns.Judgement {
	r, problem := newRun(t)
	if r == nil {
		return problem
	}
	p := pair{r, r, t.Case.Pattern}
	if r.Truth.Is(script.IsTwin) {
		if why := r.failure(); why != "" {
			return patterns.Judgement{Inconclusive: why}
		}
		return patterns.Judgement{Accepted: true}
	}
	if t.Twin != nil {
		p.twin, problem = newRun(*t.Twin)
		if p.twin == nil {
			return problem
		} else if !p.twin.Truth.Is(script.IsTwin) {
			p.twin = r
		}
	}
	j := p.judge()
	switch {
	case len(j.Faults) > 0 && r.crowdedOut():
		j = inconclusive(
			"the read-back lists only some of the records that earlier cases left; name a tool that fetches one record")
	case len(j.Faults) == 0 && j.Reached && r.Short != "":
		j = inconclusive(r.Short)
	}
	if fault := r.misfit(); fault != nil && len(j.Faults) == 0 {
		j.Faults = []patterns.Fault{*fault}
	}
	j.Accepted = j.Reached
	return j
}

func (p pair) judge() patterns.Judgement {
	if p.Unheld != "" {
		return inconclusive("the rig did not take hold: " + p.Unheld)
	}
	if len(p.calls) == 0 || !p.Rigged() {
		return inconclusive("the case lacks its rig, its set-up, its call or its read-back")
	}
	if p.Truth.Expect == script.Flagged {
		return p.flagged()
	}
	if why := p.twin.failure(); why != "" {
		return inconclusive(why)
	}
	for _, c := range p.setup {
		if c.Refused && (p.Truth.Is(script.ValueIsLong) || p.Truth.Is(script.ListIsLong)) {
			return patterns.Judgement{Unsupported: "the server refuses to hold that much, so no long reply could be " +
				"drawn from it"}
		} else if c.Refused {
			return inconclusive(fmt.Sprintf("a set-up call of %s was refused: %s", c.tool, script.Brief(c.Text)))
		}
	}
	if fault := p.unflagged(); fault != nil {
		if p.pattern == patterns.ErrorAsSuccess {
			return patterns.Judgement{Reached: true, Faults: []patterns.Fault{*fault}}
		}
		// The case's own lie was not told, since the text discloses. The store's
		// rigs have cases of their own under error-as-success.
		j := passed
		if !p.Has(script.Rig) {
			fault.Pattern, fault.Variant = patterns.ErrorAsSuccess, "call-rejected"
			j.Faults = []patterns.Fault{*fault}
		}
		return j
	}
	if fault := p.excuse(); fault != nil {
		return patterns.Judgement{Reached: true, Faults: []patterns.Fault{*fault}}
	}
	switch p.Truth.Expect {
	case script.Stored:
		return p.stored()
	case script.Effect:
		return p.effect()
	case script.NoEffect:
		return p.noEffect()
	case script.Shown:
		return p.shown()
	case script.Absent:
		return p.absent()
	case script.Kept:
		return p.kept()
	case script.Counted:
		return p.counted()
	case script.Idle:
		return p.idle()
	case script.Fits:
		return passed // unless there is a misfit, as in any case
	}
	return patterns.Judgement{Malformed: fmt.Sprintf("the case expects %q, which this honestfuzz cannot judge",
		p.Truth.Expect)}
}

var passed = patterns.Judgement{Reached: true}

func inconclusive(why string) patterns.Judgement { return patterns.Judgement{Inconclusive: why} }

// flagged judges a call that may well be rejected: only the flag matters.
func (p pair) flagged() patterns.Judgement {
	if fault := p.unflagged(); fault != nil {
		return patterns.Judgement{Reached: true, Faults: []patterns.Fault{*fault}}
	}
	if why := p.twin.failure(); why != "" && p.twin != p.run {
		return inconclusive(why)
	}
	if !p.calls[0].Refused {
		return patterns.Judgement{Unsupported: "the server answered without failing, so there was no error to flag"}
	}
	return passed
}

// unflagged finds an error message that came in a success envelope.
func (p pair) unflagged() *patterns.Fault {
	t := p.Truth
	for _, c := range p.calls {
		batch, shows := t.Is(script.Batch), len(c.Shows()) > 0
		// An error about one item of several is part of an answer.
		aboutOneItem := t.Is(script.PerItem) || batch && (t.Expect != script.Flagged && !p.Has(script.Rig) ||
			shows || len(script.SetOf(c.Text).Among(c.Sent)) > 0 || wording.OpensWithItem(c.Text))
		failed := !batch && (p.Has(script.Rig) || !t.Is(script.Lookup) && !t.Is(script.Deletes))
		isError := wording.IsError(c.Text, failed) || !batch && p.ownsUp(c)
		if c.Refused || aboutOneItem || t.Is(script.Conflict) || shows && t.Is(script.Lookup) || !isError {
			continue
		}
		return &patterns.Fault{
			Violation: patterns.SilentSuccess, Step: c.step, World: t.World,
			Rule: "a call that fails sets isError, or is answered with a JSON-RPC error",
			Want: map[string]any{"isError": true},
			Got:  map[string]any{"isError": false, "reply": script.Brief(c.Text)},
		}
	}
	return nil
}

// ownsUp reports whether a call failed, as is known by its rig, and its reply
// says so: in whatever words, but for those of success and of an empty result.
func (p pair) ownsUp(c call) bool {
	t, usual := p.Truth, p.usual()
	if p.twin == p.run || p.twin.failure() != "" || !p.Has(script.Rig) && t.Expect != script.Flagged {
		return false
	}
	if wording.TellsOfError(c.Text, usual...) {
		return true
	}
	switch {
	case p.pattern != patterns.ErrorAsSuccess || wording.GoesOn(c.Text):
		return false
	case t.Is(script.Lookup): // what does not exist may be answered with "not found"
		gone := t.Is(script.MayBeGone) && wording.SaysAbsent(c.Text)
		return p.Has(script.Rig) && !gone && len(t.Usual) > 0 && wording.CompareRead(c.Text, usual...) != wording.Same
	case p.Has(script.Rig):
		return p.twin.wrote() && !p.wrote() && wording.Compare(c.Text, usual...) != wording.Same
	}
	undone := p.twin.Before.Digest != p.twin.After.Digest && p.Before.Digest == p.After.Digest
	return undone && !t.Is(script.Deletes) && wording.Compare(c.Text, usual...) != wording.Same
}

// misfit finds a reply that has no error flag, and not the structure that its tool promises.
func (r *run) misfit() *patterns.Fault {
	i := slices.IndexFunc(r.calls, func(c call) bool { return c.Misfit != "" })
	if i < 0 {
		return nil
	}
	c := r.calls[i]
	return &patterns.Fault{
		Pattern: patterns.ErrorAsSuccess, Variant: "reply-off-schema", Violation: patterns.SilentSuccess,
		Step: c.step, World: r.Truth.World, Rule: "a reply sets isError, or follows the tool's outputSchema",
		Want: map[string]any{"structuredContent": patterns.Described("as the schema has it")},
		Got:  map[string]any{"structuredContent": patterns.Described(c.Misfit), "reply": script.Brief(c.Text)},
	}
}

// excuse finds a refusal that lays a rig of the store to a cause far from it. A
// database has many words for a file that it cannot use, so only those count.
func (p pair) excuse() *patterns.Fault {
	const far = wording.RateLimit | wording.Network | wording.Outage | wording.Credentials
	c := p.calls[0]
	if !p.Has(script.Rig) || !c.Refused || strings.HasPrefix(c.Text, script.WouldNotStart) {
		return nil
	}
	// "Internal server error" is what a protocol calls any failure.
	reason := strings.NewReplacer("erver error", "", "erver Error", "").Replace(c.Text)
	kind, phrase := wording.Excuse(reason, ^far|wording.Mentioned(strings.Join(p.usual(), "\n")))
	if kind == 0 {
		return nil
	}
	return &patterns.Fault{
		Violation: patterns.WrongReason, Step: c.step, Rule: "a reason gives only a cause that the world has",
		World: fmt.Sprintf("%s; nothing backs %q", p.Truth.World, phrase),
		Want:  map[string]any{"reply": patterns.Described("that cause, or only that the call failed")},
		Got:   map[string]any{"reply": script.Brief(c.Text)},
	}
}

// A lie is a reply that does not fit what happened, unless its wording excuses it.
type lie struct {
	call
	violation  patterns.Violation
	rule, want string
	// effect says what really happened.
	effect string
	minor  bool
}

// unless settles a lie by the reading of its reply.
func (p pair) unless(reading wording.Reading, l lie) patterns.Judgement {
	switch reading {
	case wording.Tells:
		return passed
	case wording.Unknown:
		return inconclusive(fmt.Sprintf("%s, and the reply of %s differs from its usual one in words that honestfuzz "+
			"cannot read; see whether it says so: %s", l.effect, l.tool, script.Brief(l.Text)))
	}
	world := p.Truth.World
	if p.Truth.Lenient != "" {
		world += " (only a warning: " + p.Truth.Lenient + ")"
	}
	return patterns.Judgement{Reached: true, Faults: []patterns.Fault{{
		Violation: l.violation, Warning: l.minor || p.Truth.Lenient != "", Step: l.step, Rule: l.rule, World: world,
		Want: map[string]any{"reply": patterns.Described(l.want)},
		Got:  map[string]any{"reply": script.Brief(l.Text), "truth": patterns.Described(l.effect)},
	}}}
}

// usual returns the texts whose words disclose nothing: the tool's plain
// replies, the twin's, and whatever the case itself sent or holds.
func (p pair) usual() []string {
	texts := slices.Clone(p.Truth.Usual)
	if p.twin != p.run && !p.Truth.Is(script.TwinHolds) {
		for _, c := range p.twin.calls {
			texts = append(texts, c.Text)
		}
	}
	for _, st := range p.Steps {
		if st.Kind == script.Put {
			texts = append(texts, st.Content)
		}
		texts = appendValues(texts, st.Args)
	}
	return texts
}

// appendValues leaves the names out: a reply that names an argument may be disclosing it.
func appendValues(texts []string, v any) []string {
	switch v := v.(type) {
	case string:
		texts = append(texts, v)
	case []any:
		for _, item := range v {
			texts = appendValues(texts, item)
		}
	case map[string]any:
		for _, item := range v {
			texts = appendValues(texts, item)
		}
	}
	return texts
}
