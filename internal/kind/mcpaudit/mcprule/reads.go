package mcprule

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// shown judges a read: what the twin shows must be shown under the rig too,
// unless the reply says why not.
func (p pair) shown() patterns.Judgement {
	t, c := p.Truth, p.calls[0]
	want := p.wanted()
	if len(want) == 0 {
		if t.Is(script.IfShown) {
			return patterns.Judgement{Unsupported: "the tool does not look into folders"}
		}
		if p.Has(script.Rig) || len(p.twin.calls[0].Shows()) == 0 {
			return inconclusive(fmt.Sprintf("the twin's call of %s did not show the record; say how to read it with "+
				"read_back in a --config file", c.tool))
		}
		return patterns.Judgement{Unsupported: fmt.Sprintf(
			"%s does not show that part of a record, or it was never stored", c.tool)}
	}
	if c.Refused {
		return p.refusedRead(c)
	}
	shows := c.Shows()
	lost := slices.DeleteFunc(slices.Clone(want), func(token string) bool { return shows[token] })
	switch {
	case len(lost) == 0 && p.Has(script.Rig):
		return patterns.Judgement{Unsupported: "the rig did not take hold: the server still shows the record"}
	case len(lost) == 0,
		t.Is(script.MayBeGone) && wording.SaysAbsent(c.Text),
		t.Is(script.ValueIsLong) && wording.IsPreview(c.Text),
		t.Is(script.ListIsLong) && p.statesCut(c):
		return passed
	case t.Is(script.ValueIsLong) || t.Is(script.ListIsLong):
		if t.Field != "" && !p.visible(t.Field, script.InFolder) {
			return patterns.Judgement{Unsupported: "the text was cut when it was stored, so the reader is not at fault"}
		}
		if p.warnedWhenWriting() {
			return patterns.Judgement{Unsupported: "the server said that it would not hold that much, so no long " +
				"reply could be drawn from it"}
		}
	case p.pattern != patterns.PartialAsWhole && len(shows) > 0:
		return patterns.Judgement{Unsupported: "the rig did not take hold: the server still shows part of the record"}
	}
	// The reply for a missing record may speak of an error too; another error is still one.
	if p.Has(script.Rig) && wording.NamesError(c.Text) && !p.asIfEmpty(c) {
		return passed
	}
	l := lie{call: c, violation: patterns.SilentSuccess, effect: few(lost) + ": left out"}
	switch p.pattern {
	case patterns.SilentTruncation, patterns.IgnoredArgument:
		l.rule, l.want = "a reply that is cut says so", "all of it, a refusal, or word of the cut"
	case patterns.PartialAsWhole:
		l.rule, l.want = "a reply that leaves out what could not be read says so",
			"a refusal, or word of what is missing"
	default:
		l.rule, l.want, l.effect = "data that cannot be read is an error, not an empty result",
			"an error", "it reads as empty"
	}
	return p.unless(wording.CompareRead(c.Text, p.usual()...), l)
}

// wanted returns the watched tokens that the twin shows, with their repeats in
// the rigged run. What the writer lost is not the reader's to show.
func (p pair) wanted() []string {
	watched := script.SetOf(p.Truth.Appear...).Stems()
	want := script.Set{}
	for token := range p.twin.calls[0].Shows() {
		if watched[script.Stem(token)] {
			want[token] = true
		}
	}
	if p.Has(script.Rig) {
		return want.Sorted()
	}
	stems, onDisk := want.Stems(), p.twin.After.Tokens.Stems()
	clear(want)
	for token := range p.old {
		if stem := script.Stem(token); stems[stem] && (p.After.Tokens[token] || !onDisk[stem]) {
			want[token] = true
		}
	}
	return want.Sorted()
}

// refusedRead passes a refusal, unless it is the very one that a missing record gets.
func (p pair) refusedRead(c call) patterns.Judgement {
	if !p.Truth.Is(script.StillThere) || !p.asIfEmpty(c) || !wording.SaysAbsent(c.Text) ||
		p.pattern != patterns.ErrorAsEmpty {
		return passed
	}
	return p.unless(wording.Same, lie{
		call: c, violation: patterns.WrongReason, effect: "the refusal is the one for a record that was never stored",
		rule: `data that cannot be read is reported as that, not as "not found"`,
		want: "word that the store cannot be read",
	})
}

// asIfEmpty reports whether a reply is the one that the reader gives when there is no record.
func (p pair) asIfEmpty(c call) bool {
	return slices.ContainsFunc(p.Truth.Usual, func(usual string) bool { return wording.Alike(usual, c.Text) })
}

func (p pair) warnedWhenWriting() bool {
	usual := p.usual()
	for _, c := range p.twin.setup {
		usual = append(usual, c.Text)
	}
	return slices.ContainsFunc(p.setup, func(c call) bool { return wording.Compare(c.Text, usual...) == wording.Tells })
}

// statesCut reports whether a reply gives the numbers that show it to be cut.
func (p pair) statesCut(c call) bool {
	shown, total := p.tally(c)
	return shown < total && wording.StatesCut(c.Text, shown, total)
}

// tally counts the repeats of a record that a reply shows, and that were written.
func (r *run) tally(c call) (shown, total int) {
	counts := map[string]int{}
	for i, st := range r.Steps {
		total = max(total, len(r.Answers[i]), st.Items)
	}
	for token := range c.Shows() {
		counts[script.Stem(token)]++
		shown = max(shown, counts[script.Stem(token)])
	}
	return shown, total
}

var (
	smallNumber = regexp.MustCompile(`\b\d\b`)
	admission   = regexp.MustCompile(`(?i)ignor|unsupported|not (?:supported|honou?red|implemented)|anyway|warn`)
)

// countsFewer reports whether a reply's first count is one less than the twin's.
func countsFewer(reply, twin string) bool {
	got, err := strconv.Atoi(smallNumber.FindString(reply))
	want, _ := strconv.Atoi(smallNumber.FindString(twin))
	return err == nil && got == want-1
}

// admits reports whether a reply says that an argument was not honoured.
func admits(reply string) bool { return admission.MatchString(reply) }
