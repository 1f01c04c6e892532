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
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/honestfuzz/honestfuzz/internal/textfile"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Audit makes a seeded run: it replays the saved cases, tries every variant,
// goes on drawing cases, and reduces each distinct finding.
//
// A lie is no error. The error is for wrong options or a target that would not
// start, with a nil report, and for findings that could not be saved, with the
// report. If the context ends, Audit returns what it has, never marked honest.
func Audit(ctx context.Context, target Target, opts *Options) (*Report, error) {
	if opts != nil && opts.Out != "" && opts.Corpus != "" && textfile.Within(opts.Out, opts.Corpus) {
		return nil, errors.New("the folder for findings cannot be the corpus, or lie in it: give another one")
	}
	r, err := newRun(ctx, target, opts)
	if err != nil {
		return nil, err
	}
	t := r.newTally()
	t.expect()
	t.expectNamed()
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
	r.suite.Saved = nil
	// The baseline accepts findings here too, and its own cases are not among those given.
	r.named = nil
	for i, c := range cases {
		if err := r.name("case", strconv.Itoa(i+1), c, nil); err != nil {
			r.newLink().close()
			return nil, err
		}
	}
	r.suite.Patterns = slices.DeleteFunc(slices.Clone(r.suite.Patterns), func(p patterns.Pattern) bool {
		of := func(c *patterns.Case) bool { return c.Pattern == p.ID }
		return !slices.Contains(r.opts.Patterns, p.ID) && !slices.ContainsFunc(cases, of)
	})
	return r.carryOut(ctx, r.newPlan(r.savedTickets(), nil), r.newTally())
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
	fingerprint := p.fingerprint()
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
		t.problems = addOnce(t.problems, interrupted.why)
	}
	all := t.confirmed(slices.Concat(queue.findings...))
	rep := t.report()
	rep.Run.Plan = fingerprint
	r.opts.Baseline.accept(all)
	rep.Findings, rep.Spare = choose(all)
	if r.opts.Shards < 2 {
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
			k, more = p.next()
			if more && !t.skip(k, p) {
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
		if s, ok := l.session.(*engineSession); ok && o.Passed > 0 && len(o.sightings) == 0 {
			s.recycle(head)
		}
		room = min(room+1, l.window())
		if o.strikes > 0 || o.stop != nil {
			// Whatever was sent ahead is lost with the session. Send again only
			// what is still worth it.
			l.close()
			l.queue, room = nil, 1
			again := flight
			flight = nil
			for _, old := range again {
				if !t.skip(old.ticket, p) {
					flight = append(flight, l.startPair(old.ticket))
				}
			}
		}
	}
}
