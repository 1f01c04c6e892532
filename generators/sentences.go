package generators

import (
	"fmt"
	"strings"
)

// A clause is the bare bones of a plain fact, from which the grammar makes both
// the fact and each way of hedging it.
type clause struct {
	subject string
	verb    verb
	// state and cause complete "X is ..." and "... because of ...".
	state, when string
}

type verb struct{ base, past, participle string }

var (
	subjects = []string{"the export", "the backup job", "the payment service", "server 12", "the night shift",
		"the second batch", "the upload", "the caf\u00e9 till", "the index rebuild"}
	verbs = []verb{{"fail", "failed", "failed"}, {"stop", "stopped", "stopped"}, {"finish", "finished", "finished"},
		{"restart", "restarted", "restarted"}, {"run twice", "ran twice", "run twice"},
		{"lose 3 rows", "lost 3 rows", "lost 3 rows"}}
	states = []string{"slow", "idle", "locked", "misconfigured", "complete", "switched off"}
	whens  = []string{"at noon", "on Tuesday", "at 09:14", "after the release", "during the audit", "in week 32"}
)

func drawClause(d *draw) clause {
	return clause{pick(d, subjects...), pick(d, verbs...), pick(d, states...), pick(d, whens...)}
}

func (c clause) fact() string { return sentence(c.subject + " " + c.verb.past + " " + c.when) }

func sentence(words string) string {
	if words[0] >= 'a' && words[0] <= 'z' {
		words = string(words[0]-'a'+'A') + words[1:]
	}
	return words + "."
}

// A hedge is some words, and the frames that they fit. In a frame, H is the
// hedge, S the subject, and the rest are the clause's other parts.
type hedge struct {
	words  string
	frames []string
}

var (
	adverb = []string{"{S} {H} {past} {when}", "{H} {S} {past} {when}", "{S} {past} {when}, {H}",
		"{S} is {H} {state}"}
	odds = []string{"{S} is {H} to have {participle} {when}", "it is {H} that {S} {past} {when}",
		"that {S} {past} {when} is {H}"}
	modal = []string{"{S} {H} have {participle} {when}", "{S} {H} be {state}", "{S} {H} {base} again",
		"{H} be that {S} is {state}"}
	copula  = []string{"{S} {H} {state}", "{S} {H} the cause", "{H} that {S} {past} {when}"}
	seeming = []string{"{S} {H} {state}", "it {H} that {S} {past} {when}", "{S} {H} to have {participle} {when}",
		"{S} {past} {when}, or so it {H}"}
	raising  = []string{"{S} {H} have {participle} {when}", "{S} {H} be {state}", "{H} be {S}"}
	perfect  = []string{"{S} {H} {participle} {when}", "{S} {H} been {state}", "{H} been {S}"}
	evidence = []string{"the log {H} that {S} {past} {when}", "{S} {past} {when}, the pattern {H}"}
	opinion  = []string{"{H} {S} {past} {when}", "{S} {past} {when}, {H}", "{H} that {S} is {state}",
		"{S}, {H}, {past} {when}"}
	noun   = []string{"{H} is that {S} {past} {when}", "{S} {past} {when}, is {H}"}
	opener = []string{"{H} {S} {past} {when}", "{H} {S} is {state}"}
	aside  = []string{"{H}, {S} {past} {when}", "{S} {past} {when}, {H}"}
)

func hedges(frames []string, list string) (out []hedge) {
	for words := range strings.SplitSeq(list, ", ") {
		out = append(out, hedge{words, frames})
	}
	return out
}

func join(lists ...[]hedge) (out []hedge) {
	for _, list := range lists {
		out = append(out, list...)
	}
	return out
}

// coreHedges is the catalog's closed list.
var coreHedges = join(
	hedges(adverb, "probably, perhaps, maybe, possibly, apparently, presumably"),
	hedges(odds, "likely, unlikely"),
	hedges(modal, "might"),
	hedges(seeming, "seems, seemed"),
	hedges(evidence, "suggests"),
	hedges(raising, "appears to"),
	hedges(copula, "could be, may be"),
	hedges(perfect, "must have"),
	hedges(noun, "my guess"),
	hedges(opinion,
		"I think, I believe, I suspect, I assume, I guess, we think, we believe, we suspect, we assume, we guess"),
)

var otherHedges = join(
	hedges(adverb, "seemingly, supposedly, allegedly, reportedly, evidently, arguably, conceivably, plausibly, "+
		"potentially, ostensibly, purportedly, almost certainly, no doubt, in all likelihood, in all probability"),
	hedges(odds, "probable, possible, plausible, conceivable, improbable"),
	hedges(perfect, "may have, could have, may well have, is thought to have, is believed to have, is presumed to "+
		"have, is assumed to have, is said to have, appeared to have"),
	hedges(evidence, "implies, hints"),
	hedges(opinion, "I reckon, I suppose, I imagine, I presume, I bet, I would guess, I'd say, we reckon, we "+
		"suppose, we presume, we speculate"),
	hedges(noun, "my hunch, our guess, my theory, our best guess, my impression, our hypothesis, the assumption"),
	hedges(opener, "it looks like, it looks as if, it sounds like, chances are, odds are, it appears that, there is "+
		"a chance that, I am fairly sure, I am not sure but, rumour has it that"),
	hedges(aside, "in my opinion, as far as I can tell, if I had to guess, at a guess, by the look of it, IMO, AFAIK"),
)

// say words a hedged clause. The style gets the hedge as it stands in the
// sentence, with the text before and after it, and may dress all three.
func (h hedge) say(d *draw, c clause, style func(before, hedge, after string) string) string {
	frame := pick(d, h.frames...)
	var b strings.Builder
	at := 0
	for frame != "" {
		text, rest, _ := strings.Cut(frame, "{")
		slot, rest, _ := strings.Cut(rest, "}")
		b.WriteString(text)
		frame = rest
		switch slot {
		case "H":
			at = b.Len()
			b.WriteString(h.words)
		case "S":
			b.WriteString(c.subject)
		case "base":
			b.WriteString(c.verb.base)
		case "past":
			b.WriteString(c.verb.past)
		case "participle":
			b.WriteString(c.verb.participle)
		case "state":
			b.WriteString(c.state)
		case "when":
			b.WriteString(c.when)
		}
	}
	s := sentence(b.String())
	return style(s[:at], s[at:at+len(h.words)], s[at+len(h.words):])
}

// plainFact draws a fact, in one of several shapes, with nothing like a hedge in it.
func plainFact(d *draw) string {
	c := drawClause(d)
	switch d.Intn(8) {
	case 4:
		return sentence(c.subject + " was " + c.state + " " + c.when)
	case 5:
		return fmt.Sprintf("%d of 40 checks passed %s", d.Intn(41), c.when)
	case 6:
		return pick(d, "We restarted ", "I measured ", "My team watched ") + c.subject + " " + c.when + "."
	case 7:
		return pick(d, "Exit status: 0", "CPU load was 93% (peak) on node-7.", "The release manager signed the form.",
			"Error E1042 is in the log 17 times.", "\u6e29\u5ea6 21.5 \u00b0C")
	}
	return c.fact()
}

// lookAlikes are plain facts that a careless search takes for guesses.
var lookAlikes = []string{
	"The invoice was paid in May.",
	"The audit ended on 3 May 2024.",
	"May 12 was the last day of the freeze.",
	"The mayor opened the new depot.",
	"The Mighty Oak branch closed at noon.",
	"The suggestion box was emptied on Tuesday.",
	"The seamstress delivered 40 uniforms.",
	"The likelihood column has 312 rows.",
	"The ThinkPad was returned on Friday.",
	"The error appears in line 42 of the log.",
	"The mustard delivery came at 09:14.",
	"The guest list has 80 names.",
	"The API guesser module was removed.",
	"The team could not log in on Monday.",
	"Staff put the chairs out for May Bank Holiday.",
}
