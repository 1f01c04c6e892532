package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/honestfuzz/honestfuzz/internal/pick"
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

// startPair makes a ticket's cases and sets them on their way.
func (l *link) startPair(t ticket) pair { return l.startWith(t, t.saved) }

// startWith is startPair with the rigged case given, unless that is nil.
func (l *link) startWith(t ticket, c *patterns.Case) (p pair) {
	p.ticket = t
	var twin *patterns.Case
	p.err = guarded("making the case", func() {
		if c == nil {
			c = t.generator.Case(pick.Seeded(uint64(l.run.opts.Seed), t.stream))
		}
		twin = c.Twin
		if twin == nil {
			twin = l.run.rules[c.Surface].Twin(c)
		}
		if len(c.Steps) == 0 || len(twin.Steps) == 0 {
			panic("a case and its twin need steps")
		}
	})
	// Which comes first is no tell either.
	twinFirst := (t.stream*0x9e3779b97f4a7c15)>>63 == 1
	switch {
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
		cause := recover()
		if cause != nil {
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
	o := l.judgePair(ctx, p.ticket, l.finish(ctx, p.rigged), l.finish(ctx, p.twin))
	for tries := 0; tries < 3 && o.Unsupported > 0 && len(o.sightings) == 0 && p.saved == nil; tries++ {
		plainer := l.startWithout(p)
		if plainer.rigged == nil {
			break
		}
		p = plainer
		o = l.judgePair(ctx, p.ticket, l.finish(ctx, p.rigged), l.finish(ctx, p.twin))
	}
	// On a busy machine an engine's own timeout can end a check that would have
	// passed. Its refusal is then honest, so such a refusal has to come twice.
	timing := func(s sighting) bool {
		return s.violation == patterns.OverRefusal || s.violation == patterns.WrongReason
	}
	newTiming := func(s sighting) bool { return timing(s) && !known(s.identity) }
	if l.run.hello.CheckTimeout == 0 || !slices.ContainsFunc(o.sightings, newTiming) {
		return o
	}
	again := l.judgePair(ctx, p.ticket, l.ask(ctx, p.rigged.c), l.ask(ctx, p.twin.c))
	firm := func(s sighting) bool { return !timing(s) && !s.warning }
	if again.stop != nil || slices.ContainsFunc(o.sightings, firm) {
		return o
	}
	return again
}

// startWithout starts a pair again without the step that the target cannot
// express, if its rig does not need that. Otherwise the pair has no calls.
func (l *link) startWithout(p pair) pair {
	c, rule := p.rigged.c, l.run.rules[p.surface]
	at := slices.IndexFunc(p.rigged.replies, func(r patterns.Reply) bool { return r.Unsupported })
	if at < 0 || rule.Rigged == nil {
		return pair{}
	}
	same := func(s patterns.Step) bool { return reflect.DeepEqual(s, c.Steps[at]) }
	plainer := c.With(slices.DeleteFunc(slices.Clone(c.Steps), same))
	if len(plainer.Steps) == 0 || !rule.Rigged(plainer) {
		return pair{}
	}
	return l.startWith(p.ticket, plainer)
}

func (l *link) judgePair(ctx context.Context, t ticket, rigged, twin *call) (o outcome) {
	l.run.weighHangs(rigged, twin)
	j, seen := l.judge(ctx, rigged, twin)
	jt, seenOnTwin := l.judge(ctx, twin, nil)
	if cmp.Or(j.Unfit, jt.Unfit) != "" {
		seen, seenOnTwin = nil, nil
		j.Inconclusive, jt.Inconclusive = j.Unfit, cmp.Or(jt.Unfit, j.Unfit)
	}
	o.count(rigged, j, seen)
	if twin != rigged {
		o.count(twin, jt, seenOnTwin)
	}
	o.mute = rigged.err != nil && twin.err != nil

	var lied, warned, elsewhere bool
	for i, s := range append(seen, seenOnTwin...) {
		s.onTwin, s.order = i >= len(seen), t.order
		if !l.run.selected(s.pattern) {
			o.offTopic = s.pattern
			continue
		}
		o.sightings = append(o.sightings, s)
		own := s.pattern == t.pattern
		lied = lied || own && !s.warning
		warned = warned || own && s.warning
		elsewhere = elsewhere || !own && !s.warning
	}
	// A saved case may be a clean one, or end where the target once crashed.
	reached := j.Reached || t.saved != nil && t.saved.Violation != ""
	miss := func(note string) { o.Inconclusive, o.Missed, o.note = 1, 1, note }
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
		miss("the case showed a finding of another pattern: mend that first")
	case !jt.Accepted:
		miss("the twin was not accepted")
	case !reached:
		miss("the case did not reach the rig that it names")
	case warned:
		o.Warned = 1
	default:
		o.Passed = 1
	}
	return o
}

// count adds one call of the pair to its outcome.
func (o *outcome) count(k *call, j patterns.Judgement, seen []sighting) {
	switch {
	case errors.Is(k.err, ErrStop):
		o.stop = k.err
	case k.timedOut:
		o.strikes += 3
	case k.err != nil:
		o.strikes++
	}
	if len(seen) > 0 || cmp.Or(j.Unsupported, j.Malformed, j.Inconclusive) == "" {
		o.judged++
	}
}
