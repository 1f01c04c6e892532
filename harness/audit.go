// Package harness runs cases against a target, judges the replies, reduces what
// fails and reports it.
//
// In a test, describe your engine with an [Engine] and call [Test] for a seeded
// run or [Fuzz] for native fuzzing; the packages rapidcheck and goptercheck do
// the same under those libraries. Outside a test, call [Audit].
//
// The vocabulary ([Declined], [Disclosed], [HonestFailure], [AssertRefusal],
// [RunProbes]) needs none of the rest, and works on any result.
package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/honestfuzz/honestfuzz/corpus"
	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Audit makes a seeded run: it replays the saved cases, tries every variant,
// goes on drawing cases, and reduces each distinct finding.
//
// A lie is no error. The error is for wrong options or a target that would not
// start, with a nil report, and for findings that could not be saved, with the
// report. If the context ends, Audit returns what it has, never marked honest.
func Audit(ctx context.Context, target Target, opts *Options) (*Report, error) {
	r, err := newRun(ctx, target, opts)
	if err != nil {
		return nil, err
	}
	t := r.newTally()
	t.expect()
	return r.carryOut(ctx, r.newPlan(r.savedTickets(), r.generators()), t)
}

// Replay is [Audit] for the given cases and no others. The run is inconclusive
// unless every one of them is judged.
func Replay(ctx context.Context, target Target, cases []*patterns.Case, opts *Options) (*Report, error) {
	if len(cases) == 0 {
		return nil, errors.New("there are no cases to replay")
	}
	for _, c := range cases {
		if err := c.Validate(); err != nil {
			return nil, err
		}
	}
	r, err := newRun(ctx, target, opts)
	if err != nil {
		return nil, err
	}
	t := r.newTally()
	var tickets []ticket
	for _, c := range cases {
		at := label{c.Pattern, c.Variant}
		if !r.selected(c.Pattern) {
			continue
		} else if r.hasSurface(c.Surface) {
			tickets = append(tickets, ticket{label: at, surface: c.Surface, saved: c, required: true})
			continue
		}
		v := t.variant(at, c.Surface)
		v.Unsupported, v.Note = v.Unsupported+1, "the target has no "+c.Surface+" surface"
		t.problems = addOnce(t.problems, fmt.Sprintf("the case of %s (%s) was not judged: %s", c.Pattern, c.Variant, v.Note))
	}
	r.suite.Patterns = slices.DeleteFunc(slices.Clone(r.suite.Patterns), func(p patterns.Pattern) bool {
		return !slices.Contains(r.opts.Patterns, p.ID) && !slices.ContainsFunc(cases, func(c *patterns.Case) bool { return c.Pattern == p.ID })
	})
	return r.carryOut(ctx, r.newPlan(tickets, []generators.Generator{}), t)
}

// Count returns the number of calls that [Audit] would make if it had nothing
// to reduce or retry. It opens the target, and sends it no case.
func Count(ctx context.Context, target Target, opts *Options) (calls int, err error) {
	r, err := newRun(ctx, target, opts)
	if err != nil {
		return 0, err
	}
	r.newLink().close()
	return 2 * r.newPlan(r.savedTickets(), r.generators()).total, nil
}

func (r *run) carryOut(ctx context.Context, p *plan, t *tally) (*Report, error) {
	links := make([]*link, min(r.opts.Jobs, max(1, p.total)))
	for i := range links {
		links[i] = r.newLink()
	}
	each := func(f func(*link)) {
		var wg sync.WaitGroup
		for _, l := range links {
			wg.Go(func() { f(l) })
		}
		wg.Wait()
	}
	each(func(l *link) { l.work(ctx, p, t) })

	seen := t.seen()
	queue := newReduceQueue(t, seen)
	each(func(l *link) {
		queue.work(ctx, l)
		l.close()
	})
	if ctx.Err() != nil {
		t.problems = addOnce(t.problems, "the run was interrupted")
	}
	all := slices.Concat(queue.findings...)
	for _, f := range all {
		t.variant(f.identity().label, f.Case.Surface)
	}

	rep := t.report()
	rep.Run.Plan = p.fingerprint()
	r.opts.Baseline.accept(all)
	if rep.Findings, rep.Spare = choose(all); r.opts.Shards < 2 {
		rep.Spare = nil
	}
	rep.Calls, rep.Run.Seconds = int(r.calls.Load()), time.Since(r.began).Round(time.Millisecond).Seconds()
	rep.conclude(r.opts.Shards > 1)
	if r.opts.Out == "" {
		return rep, nil
	}
	return rep, rep.SaveCases(r.opts.Out)
}

// work runs pairs until the plan has no more, with as many on their way as the
// session can take.
func (l *link) work(ctx context.Context, p *plan, t *tally) {
	var flight []pair
	// The window opens as answers come, so that a mute target is given up early.
	for room, more := 1, true; more || len(flight) > 0; {
		for more && len(flight) < room {
			var k ticket
			if k, more = p.next(); more && !t.skip(k) {
				flight = append(flight, l.startPair(k))
			}
		}
		if len(flight) == 0 {
			return
		}
		head := flight[0]
		flight = flight[:copy(flight, flight[1:])]
		o := l.finishPair(ctx, head, t.known)
		t.add(head.ticket, o, p.total)
		if room = min(room+1, l.window()); o.strikes > 0 || o.stop != nil {
			// Whatever was sent ahead is lost with the session. Send again only
			// what is still worth it.
			l.close()
			l.queue, room = nil, 1
			again := flight
			flight = nil
			for _, old := range again {
				if !t.skip(old.ticket) {
					flight = append(flight, l.startPair(old.ticket))
				}
			}
		}
	}
}

// SaveCases writes each finding's case into a folder, and sets its CaseFile.
func (r *Report) SaveCases(dir string) error {
	for i := range r.Findings {
		path, err := corpus.Save(dir, r.Findings[i].Case)
		if err != nil {
			return err
		}
		r.Findings[i].CaseFile = path
	}
	return nil
}
