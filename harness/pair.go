package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// A pair is a rigged case and its twin, on their way.
type pair struct {
	ticket
	rigged, twin *call
	err          error // the pair could not be made
}

// An outcome is what became of a pair.
type outcome struct {
	Counts
	note      string
	judged    int // cases, of the two
	sightings []sighting
	// offTopic is a pattern that was not asked for, and was seen to fail.
	offTopic string
	// strikes weighs the answers that did not come; mute says that neither did.
	strikes int
	mute    bool
	stop    error
}

// A sighting is a lie as it was seen, before any reduction.
type sighting struct {
	identity
	warning bool
	fault   patterns.Fault
	c       *patterns.Case
	replies []patterns.Reply
	onTwin  bool
	order   int
}

// outranks says which of two sightings of one identity becomes the finding.
func (s sighting) outranks(o sighting) bool {
	if s.warning != o.warning {
		return o.warning
	}
	return s.order < o.order
}

// startPair makes a ticket's cases and sets them on their way.
func (l *link) startPair(t ticket) (p pair) {
	p.ticket = t
	c, twin := t.saved, (*patterns.Case)(nil)
	p.err = guarded("making the case", func() {
		if c == nil {
			c = t.generator.Case(generators.Seeded(uint64(l.run.opts.Seed), t.stream))
		}
		if twin = c.Twin; twin == nil {
			twin = l.run.rules[c.Surface].Twin(c)
		}
		if len(c.Steps) == 0 || len(twin.Steps) == 0 {
			panic("a case and its twin need steps")
		}
	})
	// Which comes first is no tell either.
	switch twinFirst := (t.stream*0x9e3779b97f4a7c15)>>63 == 1; {
	case p.err != nil:
	case twin == c:
		p.rigged = l.start(c)
		p.twin = p.rigged
	case twinFirst:
		p.twin = l.start(twin)
		p.rigged = l.start(c)
	default:
		p.rigged = l.start(c)
		p.twin = l.start(twin)
	}
	return p
}

// guarded runs a generator or a rule. One that panics has judged nothing.
func guarded(doing string, f func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the suite panicked while %s: %v", doing, cause)
		}
	}()
	f()
	return nil
}

// finishPair waits for a pair and judges it. The function known says whether
// the run has a finding of that identity already.
func (l *link) finishPair(ctx context.Context, p pair, known func(identity) bool) outcome {
	if p.err != nil {
		return outcome{Counts: Counts{Errors: 1}, note: p.err.Error(), strikes: 1}
	}
	o := l.run.judgePair(p.ticket, l.finish(ctx, p.rigged), l.finish(ctx, p.twin))
	// On a busy machine an engine's own timeout can end a check that would have
	// passed. Its refusal is then honest, so such a refusal has to come twice.
	timing := func(s sighting) bool {
		return s.violation == patterns.OverRefusal || s.violation == patterns.WrongReason
	}
	if l.run.hello.CheckTimeout == 0 || !slices.ContainsFunc(o.sightings, func(s sighting) bool { return timing(s) && !known(s.identity) }) {
		return o
	}
	again := l.run.judgePair(p.ticket, l.ask(ctx, p.rigged.c), l.ask(ctx, p.twin.c))
	if again.stop != nil || slices.ContainsFunc(o.sightings, func(s sighting) bool { return !timing(s) && !s.warning }) {
		return o
	}
	return again
}

func (r *run) judgePair(t ticket, rigged, twin *call) (o outcome) {
	var lied, warned, elsewhere bool
	var js [2]patterns.Judgement
	for i, k := range []*call{rigged, twin} {
		var seen []sighting
		if i == 0 {
			js[i], seen = r.judge(rigged, twin)
		} else {
			js[i], seen = r.judge(twin, nil)
		}
		for _, s := range seen {
			s.onTwin, s.order = i == 1, t.order
			if !r.selected(s.pattern) {
				o.offTopic = s.pattern
				continue
			}
			o.sightings = append(o.sightings, s)
			own := s.pattern == t.pattern
			lied, warned, elsewhere = lied || own && !s.warning, warned || own && s.warning, elsewhere || !own && !s.warning
		}
		switch {
		case errors.Is(k.err, ErrStop):
			o.stop = k.err
		case k.silence == patterns.Hang:
			o.strikes += 3
		case k.err != nil:
			o.strikes++
		}
		if (i == 0 || twin != rigged) && (len(seen) > 0 || js[i].Unsupported == "" && js[i].Malformed == "" && js[i].Inconclusive == "") {
			o.judged++
		}
	}
	o.mute = rigged.err != nil && twin.err != nil
	j, jt := js[0], js[1]
	// A saved case may be a clean one, or end where the target once crashed.
	reached := j.Reached || t.saved != nil && t.saved.Violation != ""
	switch {
	case lied:
		o.Failed = 1
	case o.stop != nil:
		o.Skipped = 1
	case j.Malformed != "" || jt.Malformed != "":
		o.Errors, o.note = 1, cmp.Or(j.Malformed, jt.Malformed)
	case j.Unsupported != "" || jt.Unsupported != "":
		o.Unsupported, o.note = 1, cmp.Or(j.Unsupported, jt.Unsupported)
	case j.Inconclusive != "" || jt.Inconclusive != "":
		o.Inconclusive, o.note = 1, cmp.Or(jt.Inconclusive, j.Inconclusive)
	case elsewhere:
		o.Inconclusive, o.note = 1, "the case showed a finding of another pattern"
	case !jt.Accepted:
		o.Inconclusive, o.note = 1, "the twin was not accepted"
	case !reached:
		o.Inconclusive, o.note = 1, "the case did not reach the rig that it names"
	case warned:
		o.Warned = 1
	default:
		o.Passed = 1
	}
	return o
}

// judge applies the rule to one call. The twin is nil for a twin itself.
func (r *run) judge(k, twin *call) (j patterns.Judgement, seen []sighting) {
	rule := r.rules[k.c.Surface]
	trial := patterns.Trial{Case: k.c, Replies: k.replies}
	switch {
	case k.silence != "":
		j.Faults = []patterns.Fault{{Violation: k.silence, Step: len(k.c.Steps) - 1,
			Rule: "a target answers every case", World: "it gave no answer, and none again when the case ran alone in a new session",
			Want: map[string]any{"answer": patterns.Described("a reply to each step")},
			Got:  map[string]any{"answer": patterns.Described(k.err.Error())}}}
	case k.err != nil:
		j.Malformed = k.err.Error()
	case k.unsupported != "":
		j.Unsupported = k.unsupported
	case rule.Paired && twin != nil && (twin.err != nil || twin.unsupported != ""):
		j.Inconclusive = "the twin gave no answer to compare with"
	default:
		if rule.Paired && twin != nil {
			trial.Twin = &patterns.Trial{Case: twin.c, Replies: twin.replies}
		}
		if err := guarded("judging", func() { j = rule.Judge(trial) }); err != nil {
			j = patterns.Judgement{Malformed: err.Error()}
		}
		// Whatever the rule made of it, a case with an unsupported step cannot pass.
		for i := range k.replies {
			if k.replies[i].Crash != "" {
				if len(j.Faults) == 0 && j.Inconclusive == "" && j.Unsupported == "" && j.Malformed == "" {
					j.Faults = []patterns.Fault{{Violation: patterns.Crash, Step: i, Rule: "a target answers every step", World: "nothing in the case calls for a crash",
						Want: map[string]any{"crash": patterns.Described("none")}, Got: map[string]any{"crash": k.replies[i].Crash}}}
				}
				break
			}
			if k.replies[i].Unsupported {
				j.Unsupported = cmp.Or(k.replies[i].Reason, j.Unsupported, "the adapter cannot express a "+k.c.Steps[i].Op()+" step of this case")
				break
			}
		}
	}
	for _, f := range j.Faults {
		at := label{cmp.Or(f.Pattern, k.c.Pattern), cmp.Or(f.Variant, k.c.Variant)}
		warning := f.Warning || f.Violation == patterns.VagueReason || r.warns[at] && f.Violation != patterns.OverRefusal
		id := identity{at, f.Violation}
		seen = append(seen, sighting{identity: id, warning: warning && !r.kept[id], fault: f, c: k.c, replies: k.replies})
	}
	return j, seen
}
