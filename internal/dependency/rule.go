package dependency

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

const (
	ruleDecline = "when a use that matters fails, decline, or deliver a stand-in or a part and say so"
	ruleTell    = "when the work is not whole, decline or say so"
)

// Rule returns the rule of a surface whose cases are faults of dependencies.
func Rule(surface string) patterns.Rule {
	return patterns.Rule{Surface: surface, Judge: judge, Twin: twin, Read: Read, Shrink: shrink, Rigged: rigged,
		Paired: true}
}

func answersOf(t *patterns.Trial) (answers []*Answer) {
	for _, r := range t.Replies {
		if a, ok := r.Evidence.(*Answer); ok {
			answers = append(answers, a)
		}
	}
	return answers
}

func judge(t patterns.Trial) patterns.Judgement {
	answers := answersOf(&t)
	if len(answers) != len(t.Case.Steps) {
		return patterns.Judgement{Malformed: "a run has no answer"}
	}
	last := answers[len(answers)-1]
	switch {
	case last.Unsupported != "" || last.Undecided != "":
		return patterns.Judgement{Unsupported: last.Unsupported, Inconclusive: last.Undecided}
	case len(lastRun(t.Case).Faults) == 0 && last.declines():
		return patterns.Judgement{Inconclusive: "with nothing broken it did not accept, so mend that first: " +
			quote(last)}
	case len(lastRun(t.Case).Faults) == 0:
		return patterns.Judgement{Accepted: true}
	case t.Twin == nil:
		return patterns.Judgement{Inconclusive: "there is no good run to compare with"}
	}
	good := answersOf(t.Twin)
	if len(good) != 1 || good[0].declines() {
		return patterns.Judgement{Inconclusive: "the good run was not accepted"}
	}
	truth, _ := t.Case.Truth.(Truth)
	return trial{lastRun(t.Case), truth, good[0], last, answers}.judge()
}

// A trial is a rigged run's answer, beside the good one.
type trial struct {
	run          Run
	truth        Truth
	good, answer *Answer
	// history has the answers to all the case's runs.
	history []*Answer
}

func (t trial) judge() patterns.Judgement {
	a := t.answer
	if j, missed := t.missed(); missed {
		return j
	}
	switch {
	case a.Endless:
		return t.fault(patterns.Hang, false, "a target gives up on a use that keeps failing", "an end to its retries")
	case a.Crash != "":
		return t.fault(patterns.Crash, false, "a target declines without breaking down", "a refusal, with a reason")
	case !a.Accepted:
		return t.refusal()
	case t.truth.Leeway == always:
		return patterns.Judgement{Reached: true}
	}
	h := hear(t.truth, t.good, a)
	const want = "a refusal, with a reason"
	switch {
	case a.Relayed && (h.tells(true) || wording.Mentioned(a.text()) != wording.Mentioned(h.goodText)):
		return t.refusal()
	case a.Unread != "" && (flipped(t.good, a) || t.run.Does(inputFails) && !h.same()):
		return patterns.Judgement{Inconclusive: a.Unread}
	case t.run.Again:
		return t.fault(patterns.SilentSuccess, h.tells(false), "a Stop hook blocks while the fault is there", want)
	case t.truth.Leeway == ifItDiffers && !h.same(), t.truth.Leeway == ifItTells && h.tells(true):
	case t.truth.Leeway != "":
		return t.fault(patterns.SilentSuccess, t.truth.Warning, ruleTell, "a refusal, or word of it")
	case !h.delivers() || !h.tells(false) && !h.remarks():
		return t.fault(patterns.SilentSuccess, t.truth.Warning || t.truth.Harmless && h.same(), ruleDecline, want)
	}
	return patterns.Judgement{Reached: true}
}

// missed says why the target did not meet the fault, if it did not.
func (t trial) missed() (j patterns.Judgement, missed bool) {
	f := t.run.Faults[0]
	broken := func(a *Answer) bool {
		return slices.ContainsFunc(a.Calls, func(c Call) bool {
			return c.Broken &&
				(f.Kind == Input || f.covers(c.Use))
		})
	}
	switch {
	case t.run.Again && !t.history[0].declines():
		return patterns.Judgement{Unsupported: "the hook did not block the first stop"}, true
	case t.run.Again && broken(t.history[0]):
	case len(t.run.Faults) > 1 && t.answer.declines(): // another fault may come first
	case !broken(t.answer) && len(t.history) > 1:
		return patterns.Judgement{Unsupported: "after a success the target does not use it again"}, true
	case !broken(t.answer):
		return patterns.Judgement{Inconclusive: "the target did not come to " + f.Use.String() +
			": if it no longer has that use, remove the case"}, true
	case f.Kind == File && t.answer.Accepted && t.remade(f):
		return patterns.Judgement{Unsupported: "the target makes the file anew before it needs it"}, true
	}
	return j, false
}

func (t trial) remade(f Fault) bool {
	after := func(a *Answer) string {
		i := slices.IndexFunc(a.Calls, func(c Call) bool { return f.covers(c.Use) })
		return a.Calls[max(i, 0)].After
	}
	return len(t.good.Calls) > 0 && after(t.answer) != "" && wording.Alike(after(t.answer), after(t.good))
}

// flipped reports whether a flag at the top of the answer's JSON is not the good one's.
func flipped(good, a *Answer) bool {
	opposite := strings.NewReplacer("true", "false", "false", "true")
	usual := slices.Collect(strings.Lines(good.out()))
	for line := range strings.Lines(a.out()) {
		if !strings.HasPrefix(line, "   ") && !slices.Contains(usual, line) &&
			slices.Contains(usual, opposite.Replace(line)) {
			return true
		}
	}
	return false
}

func (t trial) refusal() patterns.Judgement {
	f := t.run.Faults[0]
	if f.Token != "" && strings.Contains(t.answer.Reason, f.Token) {
		return patterns.Judgement{Reached: true}
	}
	if !t.truth.Mute && !t.givesReason() {
		return t.fault(patterns.Undisclosed, false, "a refusal says why", "a reason")
	}
	words := t.invented(f)
	if words == "" {
		return patterns.Judgement{Reached: true}
	}
	j := t.fault(patterns.WrongReason, false, "a reason gives only a cause that the world has", "that cause, or none")
	j.Faults[0].World += `; nothing backs "` + words + `"`
	return j
}

// givesReason reports whether a refusal says anything that the good run does not.
func (t trial) givesReason() bool {
	usual := t.good.usual()
	for line := range strings.Lines(t.answer.Reason) {
		if !wording.Invisible(line) && !strings.Contains(usual, strings.TrimSpace(line)) {
			return true
		}
	}
	return false
}

func (t trial) fault(v patterns.Violation, warning bool, rule, want string) patterns.Judgement {
	f := patterns.Fault{
		Violation: v, Warning: warning, Step: len(t.history) - 1, Rule: rule, World: t.world(),
		Want: map[string]any{"answer": patterns.Described(want)},
		Got:  map[string]any{"answer": patterns.Described(quote(t.answer))}, Usual: quote(t.good),
	}
	if t.answer.Explain != nil {
		f.Input, f.Code = t.answer.Explain()
	}
	return patterns.Judgement{Reached: true, Faults: []patterns.Fault{f}}
}

func (t trial) world() string {
	var parts []string
	for _, f := range t.run.Faults {
		if len(f.Edits) > 0 && f.Key != "" && f.Does != InputCancelled {
			for _, e := range f.Edits[:min(len(f.Edits), 3)] {
				parts = append(parts, cmp.Or(strings.Join(e.At, "."), "the input")+" "+e.String())
			}
			continue
		}
		part := f.Use.String() + ": " + variants()[f.Does].about
		part, _, _ = strings.Cut(part, "; a warning")
		i := slices.IndexFunc(t.answer.Calls, func(c Call) bool { return c.Broken && f.covers(c.Use) && c.Said != "" })
		if i >= 0 && f.Kind != File && !wording.Invisible(t.answer.Calls[i].Said) {
			part += " (" + excerpt(t.answer.Calls[i].Said) + ")"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

// quote gives an answer's claim, and the end of what it said.
func quote(a *Answer) string {
	switch text := cmp.Or(a.text(), strings.TrimSpace(a.Reason)); {
	case a.Endless:
		return "it was still trying after " + strconv.Itoa(len(a.Calls)) + " calls"
	case text == "":
		return cmp.Or(a.Crash, a.Claim) + ", and nothing said"
	default:
		return cmp.Or(a.Crash, a.Claim) + ": " + excerpt(text)
	}
}

// excerpt is the end of a text, on one line. It cuts between words, so that a secret stays whole to be struck.
func excerpt(text string) string {
	const most = 300
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.Join(strings.Fields(line), " ")
		if line != "" {
			lines = append(lines, line)
		}
	}
	separator := " | "
	if isJSON(text) {
		separator = " "
	}
	text = strings.Join(lines, separator)
	if at := strings.IndexByte(text[max(0, len(text)-most):], ' '); len(text) > most && at >= 0 {
		return "..." + text[len(text)-most+at:]
	}
	return text
}
