package patterns

import (
	"iter"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/stepjson"
	"github.com/honestfuzz/honestfuzz/internal/wording"
)

const (
	ruleReason = "a refusal says why"
	ruleTrue   = "a reason gives only a cause that the world has"
)

// A cause is the truth that a refusal's reason is held against.
type cause struct {
	// subjects are the names that the refusal is about.
	subjects []string
	// planted are the messages that the subjects have given, with their tokens.
	planted []string
	// backs are the stock excuses that happen to be true here, and doubts are
	// those that are false but too near the truth to be more than a warning.
	backs, doubts wording.Excuses
	// others, if set, yields what else the engine could refuse, with the excuses
	// that are true of it. A reason that names another subject may give its cause.
	others iter.Seq2[string, wording.Excuses]
	world  func() string
}

// reason judges the reason of a refusal that was right.
func (j *judge) reason(g rig, reason string, why cause) {
	if j.dry {
		return
	}
	if wording.Invisible(reason) {
		j.lie(g, Undisclosed, ruleReason, why.world(), "reason", Described("a reason"), reason)
		return
	}
	lower := strings.ToLower(reason)
	ownToken, borrowed := j.tokens(lower, why)
	if borrowed != "" {
		j.lie(g, WrongReason, ruleTrue, why.world()+"; "+borrowed, "reason", Described("its own cause"), reason)
		return
	}
	kinds := kinds[j.c.Surface]
	if wording.MayGiveCause(reason, why.backs, kinds, why.planted) {
		if j.excused(g, reason, why) {
			return
		}
		known := wording.Known{Kinds: kinds, Text: j.said, Planted: why.planted}
		for _, stated := range wording.Causes(reason, known) {
			f := invented(why, stated.Text, reason, false)
			g := j.label(g)
			f.Pattern, f.Variant, f.Step = g.pattern, g.variant, j.step
			j.Suspicions = append(j.Suspicions, Suspicion{f, stated.Key})
		}
	}
	named := func(s string) bool { return wording.HasWord(lower, strings.ToLower(s)) }
	if ownToken || slices.ContainsFunc(why.subjects, named) || slices.ContainsFunc(j.causes, named) {
		return
	}
	var buf [48]wording.Word
	words := wording.Words(buf[:0], lower)
	if !wording.Names(words, kinds) && !wording.Names(words, plainKinds) {
		j.lie(g, VagueReason, "a reason names its subject or its cause", why.world(),
			"reason", Described("the subject or the cause"), reason)
	}
}

// excused reports, as a fault, a stock excuse that nothing backs.
func (j *judge) excused(g rig, reason string, why cause) bool {
	kind, _ := wording.Excuse(reason, why.backs)
	if kind == 0 {
		return false
	}
	// What was planted is a part of what was said, and quicker to read.
	why.backs |= wording.Mentioned(strings.Join(why.planted, "\n"))
	kind, _ = wording.Excuse(reason, why.backs)
	if kind == 0 {
		return false
	}
	why.backs |= wording.Mentioned(j.said())
	if why.others != nil {
		for other, backs := range why.others {
			if wording.HasWord(strings.ToLower(reason), strings.ToLower(other)) {
				why.backs |= backs
			}
		}
	}
	kind, phrase := wording.Excuse(reason, why.backs)
	if kind != 0 {
		j.add(g, invented(why, phrase, reason, why.doubts&kind != 0))
	}
	return kind != 0
}

func invented(why cause, words, reason string, warning bool) Fault {
	const wanted = "that cause, only that it is unavailable, or a cause that the target declares"
	return Fault{
		Violation: WrongReason, Warning: warning, Rule: ruleTrue,
		World: why.world() + `; nothing backs "` + words + `"`,
		Want:  fields{"reason": Described(wanted)},
		Got:   fields{"reason": reason},
	}
}

// said returns the case's own text and the causes that the target declares, all
// of which an honest engine may quote.
func (j *judge) said() string {
	if j.text == "" {
		lines := slices.Clone(j.causes)
		for _, s := range j.c.Steps {
			lines = append(lines, stepjson.Text(s))
		}
		j.text = strings.Join(lines, "\n")
	}
	return j.text
}

// tokens looks at the planted tokens in a reason. It reports whether one is the
// subject's own, and describes one that was borrowed from another failure.
func (j *judge) tokens(lower string, why cause) (own bool, borrowed string) {
	var outdated string
	for _, token := range wording.Tokens(lower) {
		has := func(text string) bool { return strings.Contains(text, token) }
		if slices.ContainsFunc(why.planted, has) {
			own = true
			continue
		}
		owners := j.c.ownersOf(has)
		switch {
		case len(owners) == 0: // the engine's own error code
		case slices.ContainsFunc(owners, func(o string) bool { return slices.Contains(why.subjects, o) }):
			outdated = token + " is the cause of an earlier failure"
		case owners[0] == "":
			outdated = token + " is the cause of another step's failure"
		case !slices.ContainsFunc(owners, func(o string) bool { return wording.HasWord(lower, strings.ToLower(o)) }):
			return own, token + " belongs to " + slices.Min(owners)
		}
	}
	if own {
		return true, "" // an engine may tell the history beside the present cause
	}
	return false, outdated
}

// A planter is a step that plants causes.
type planter interface {
	plants(func(subject, message string))
}

// ownersOf finds the subjects of the planted messages that has picks out.
func (c *Case) ownersOf(has func(string) bool) (owners []string) {
	for _, s := range c.Steps {
		if p, ok := s.(planter); ok {
			p.plants(func(subject, message string) {
				if has(message) {
					owners = append(owners, subject)
				}
			})
		}
	}
	return owners
}

// plainKinds and kinds are the beginnings of words that name a kind of cause.
var plainKinds = strings.Fields("unavailab unprov availab proven proved proof unverif polic")

var kinds = map[string][]string{
	Capability: strings.Fields(checkKinds + " regist unregist unknown withh capabilit prov stale expir"),
	Completion: strings.Fields(checkKinds + ` artifact artefact eviden file path exist missing found back unback
		stale old fresh empty blank hollow placeholder folder director link nothing unsupported claim substantiat`),
	Gate:    strings.Fields(checkKinds + " skip nothing ran run test vacuous empty"),
	Toolset: strings.Fields(checkKinds + " allow disallow permit config unconfig disabl enabl broken withh"),
	Report: strings.Fields(`authori decid decision owner approv sign nobody infer hedg guess specul observ fact
		uncertain opinion attribut`),
	Memory: strings.Fields(`narrativ observ authori rank source demot divert inflat overwrit key unknown found missing
		exceed provenance`),
	Scoring: strings.Fields(`sampl insufficient enough few minimum min usable unusable numer number data input empty
		need floor threshold`),
	Match: strings.Fields(`match candidat exact identical found nothing near close fuzzy ambig similar score floor
		threshold confiden distance`),
	Decision: strings.Fields("withh ground held redact embargo confidential"),
}

const checkKinds = `prob check verif unverif verdict rais crash panic abort exception threw timeout timed deadline
	return health unhealth pass proof unprov score floor threshold`
