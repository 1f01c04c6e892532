package dependency

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/internal/dependency/shim"
	"github.com/honestfuzz/honestfuzz/internal/dependency/upstream"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/secret"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// maxUses is the most uses that a good run may have.
const maxUses = 200

// A Task is one thing that a target can be asked.
type Task struct {
	// Name is blank for a target that does only one.
	Name string
	// Given holds what the target is given for it: arguments, JSON, the text of files.
	Given []string
	// Holds, if set, reports whether a request's body is one of the target's own files.
	Holds func(body string) bool
	// Ask is whatever else the player needs to ask it. It comes back in each [Scene].
	Ask map[string]any
}

// A Lesson is what was learnt from one task.
type Lesson struct {
	// Good is the answer when all works.
	Good       *Answer
	Generators []generators.Generator
	Optional   []string
	// Astray says that a named upstream got no request. The target may be reaching the
	// real service by another way, and would in every case, so none is planned.
	Astray bool

	recording *upstream.Recording
	took      time.Duration
	// used has the dependencies that the good run used.
	used []Use
}

// Replies returns what the upstreams answered in the good run, or nil.
func (l *Lesson) Replies() *upstream.Recording { return l.recording }

// A learner finds out which uses of a task matter, and plans their cases.
type learner struct {
	*Audit
	*Lesson
	ctx    context.Context
	player Player
	task   Task
	scene  Scene
	// stable has the words that both good answers have.
	stable bag
	// steadyWrote says that both good runs wrote the same.
	steadyWrote bool
	uses        []*learnt
	// told says that a case already reports that the target's refusals give no reason.
	told bool
	// sound has the faults that the target is to decline, for cases with several.
	sound    []sound
	refusals []refusal
	// last is the case that was planned last.
	last *patterns.Case
}

// A learnt is a use, with what is known of it.
type learnt struct {
	Use
	calls []Call
	// plain is the answer when it fails plainly.
	plain *Answer
	// matters says that it is judged, and doubtful that it is so only by a hint, and draws warnings.
	matters, doubtful bool
	// read says that its data is used: shown, saved in a file, or something that the target judges by.
	read, saved, judges bool
	// worked says that it goes into a file in some form, and counted that the answer has a number made from it.
	worked, counted bool
	// shown are its words in the good answer, and relayed says that all its output is there.
	shown []string
	// shows says that there are such words, though a secret is not kept among them.
	shows, relayed bool
	// lies says that its plain failure is a finding already, so that one disguise for each pattern will do.
	lies     bool
	patterns []string
}

// Learn makes a task's good runs, breaks each use plainly, and plans the cases.
func (a *Audit) Learn(ctx context.Context, task Task) (*Lesson, error) {
	player, err := a.player(ctx)
	if err != nil {
		return nil, err
	}
	l := &learner{Audit: a, Lesson: new(Lesson), ctx: ctx, player: player, task: task}
	if err := l.learn(); err != nil {
		player.Close()
		return nil, a.Secrets().Error(err)
	}
	a.rest(player)
	return l.Lesson, nil
}

// Observe makes one good run, and returns its calls.
func (a *Audit) Observe(ctx context.Context) ([]Call, error) {
	player, err := a.player(ctx)
	if err != nil {
		return nil, err
	}
	defer player.Close()
	l := &learner{Audit: a, Lesson: new(Lesson), ctx: ctx, player: player}
	first, err := l.firstRun()
	if err != nil {
		return nil, a.Secrets().Error(err)
	}
	return first.Calls, nil
}

func (l *learner) learn() error {
	first, err := l.firstRun()
	if err != nil {
		return err
	}
	// Of several tasks, each may need only some of the upstreams.
	if missed := l.missed(first); len(missed) > 0 && l.task.Name == "" {
		l.Good, l.Astray = first, true
		l.used = slices.DeleteFunc(slices.Clone(l.Set.named), func(u Use) bool { return slices.Contains(missed, u) })
		return nil
	}
	if err := l.secondRun(first); err != nil {
		return err
	}
	for _, u := range l.uses {
		if err := l.study(u); err != nil {
			return err
		}
	}
	// A use also matters if the target, without it, leaves out one that does.
	for _, u := range l.uses {
		skips := func(o *learnt) bool {
			return o.matters && !o.doubtful &&
				!slices.ContainsFunc(u.plain.Calls, func(c Call) bool { return o.covers(c.Use) })
		}
		if !u.matters && slices.ContainsFunc(l.uses, skips) {
			u.matters = true
		}
	}
	for _, u := range l.uses {
		like := func(o *learnt) bool { return o.matters && !o.doubtful && peers(u.Use, o.Use) }
		if !u.matters && u.Kind == Program && slices.ContainsFunc(l.uses, like) {
			u.matters, u.doubtful = true, true
		}
	}
	if err := l.overrule(); err != nil {
		return err
	}
	l.planUses()
	if l.Input != nil {
		if err := l.learnInput(); err != nil {
			return err
		}
	}
	if l.Input == nil && l.Good.Heeds {
		cancelled := l.fault(Use{Kind: Input, Key: "the context"}, InputCancelled)
		l.add(cancelled.Use, InputCancelled, Truth{}, Run{Faults: []Fault{cancelled}})
	}
	if err := l.findExcuses(); err != nil {
		return err
	}
	l.planSeveral()
	return nil
}

// try makes one run. A rigged run that takes too long is an answer that declines.
func (l *learner) try(faults ...Fault) (*Answer, error) {
	run, scene := Run{Task: l.task.Name, Faults: faults}, l.sceneFor(faults)
	scene.Learning = true
	limit := l.timeout(l.took)
	if l.Good == nil && l.Timeout == 0 {
		limit = firstRunTimeout
	}
	ctx, cancel := context.WithTimeout(l.ctx, limit+run.Slack())
	defer cancel()
	answers, err := l.play(ctx, l.player, scene, []Run{run})
	switch timedOut := err != nil && ctx.Err() != nil && l.ctx.Err() == nil; {
	case timedOut && len(faults) > 0:
		return &Answer{Undecided: "it gave no answer in time"}, nil
	case timedOut:
		return nil, fmt.Errorf("the good run did not finish in %v: raise --timeout", limit)
	case err != nil:
		return nil, err
	}
	return &answers[0], nil
}

func (l *learner) firstRun() (*Answer, error) {
	l.scene.Live, l.scene.Ask = true, l.task.Ask
	began := time.Now()
	first, err := l.try()
	l.took = time.Since(began)
	if err != nil {
		return nil, err
	}
	if err := l.record(first.Calls); err != nil {
		return nil, err
	}
	if why := cmp.Or(first.Undecided, first.Unsupported); why != "" {
		return nil, fmt.Errorf("the good run cannot be read: %s", why)
	}
	if first.declines() {
		return nil, fmt.Errorf("the good run has to be accepted before anything is broken, and it was not: %s%s",
			quote(first), l.hints(first))
	}
	return first, nil
}

// missed returns the named upstreams to which a run sent nothing.
func (l *learner) missed(a *Answer) []Use {
	return slices.DeleteFunc(slices.Clone(l.Set.named), func(named Use) bool {
		return named.Kind != Upstream || slices.ContainsFunc(a.Calls, func(c Call) bool { return named.covers(c.Use) })
	})
}

// hints says what may have made a run fail here that works for the user.
func (l *learner) hints(a *Answer) (text string) {
	for _, named := range l.missed(a) {
		text += "; " + named.Of + ": " + unused(named)
	}
	if l.Lacks != "" {
		text += "; " + l.Lacks
	}
	return text
}

// secondRun has the first one's replies, so that a real service is asked once.
func (l *learner) secondRun(first *Answer) (err error) {
	l.Good, err = l.try()
	if err != nil {
		return err
	}
	if l.Good.declines() {
		return fmt.Errorf("the good run is flaky: it was accepted once, and not again from a fresh start "+
			"with the same replies: %s", quote(l.Good))
	}
	second := bagOf(l.Good.text())
	l.stable = bagOf(first.text())
	maps.DeleteFunc(l.stable, func(word string, _ bool) bool { return !second[word] })
	l.scene.Live, l.steadyWrote = false, first.Wrote == l.Good.Wrote
	calls := steady(first.Calls, l.Good.Calls)
	for i, c := range calls { // a key was made before all the secrets were known
		if c.Kind != File {
			calls[i].Key = keyOf(l.Secrets().Strike(c.Key))
		}
	}
	if err := l.record(calls); err != nil {
		return err
	}
	return l.listUses(calls)
}

// steady returns the calls of the second run, with * where they differ from the
// first one's. One that has no counterpart there has no key: it is noise.
func steady(first, second []Call) []Call {
	left := slices.DeleteFunc(slices.Clone(first), func(c Call) bool {
		return slices.ContainsFunc(second, func(o Call) bool { return o.Use == c.Use })
	})
	second = slices.Clone(second)
	for i := range second {
		c := &second[i]
		if slices.ContainsFunc(first, func(o Call) bool { return o.Use == c.Use }) {
			continue
		}
		own := c.Key
		c.Key = ""
		for _, o := range left {
			if key, differences := unite(own, o.Key); o.Of == c.Of && differences > 0 && c.Key == "" {
				c.Key = key
			}
		}
		if _, path, _ := strings.Cut(c.Key, " "); c.Kind == Upstream && path != "" {
			c.Exchange.Path = path
		}
	}
	return second
}

// record keeps the replies of a good run, and learns the secrets that it sent.
func (l *learner) record(calls []Call) error {
	var exchanges []upstream.Exchange
	var sent []string
	size := 0
	for _, c := range calls {
		sent = append(sent, c.secretsAmong(calls)...)
		if c.Exchange.Status != 0 {
			exchanges = append(exchanges, c.Exchange)
			size += len(c.Exchange.Body) + len(c.Exchange.Binary)
		}
	}
	if size > upstream.MaxBytes {
		return fmt.Errorf("the good run's replies hold more than the limit of %d MiB", upstream.MaxBytes>>20)
	}
	if len(exchanges) > 0 {
		sent = append(sent, upstream.SecretsIn(exchanges)...)
	}
	known := l.keepSecrets(sent)
	if len(exchanges) > 0 {
		l.recording = &upstream.Recording{Exchanges: exchanges, Secrets: known}
		l.scene.Replies = l.recording
	}
	return nil
}

// secretsAmong returns the secrets that a call shows. What looks random is taken
// for one if the target has brought it along, and no service has given it out.
func (c Call) secretsAmong(all []Call) []string {
	values, printed := slices.Clone(c.secrets), safetext.Clip(c.Output.Stdout, 64<<10)
	for _, found := range slices.Concat(slices.Concat(secret.InArgs(c.Args)...), secret.In(printed)) {
		values = append(values, found.Value)
	}
	for _, run := range secret.Opaque(fmt.Sprint(c.Args, c.Exchange.Path, " ", c.Exchange.Query)) {
		if !slices.ContainsFunc(all, func(other Call) bool { return strings.Contains(other.Exchange.Body, run) }) {
			values = append(values, run)
		}
	}
	return values
}

func (l *learner) listUses(calls []Call) error {
	for _, c := range calls {
		i := slices.IndexFunc(l.uses, func(u *learnt) bool { return u.Use == c.Use })
		switch {
		case c.Key == "":
			l.Lesson.Optional = append(l.Lesson.Optional, "a use of "+c.Of+" that only one of two good runs made")
		case i >= 0:
			l.uses[i].calls = append(l.uses[i].calls, c)
		case len(l.uses) == maxUses:
			return fmt.Errorf("the good run has more than %d different uses: audit a smaller one", maxUses)
		default:
			l.uses = append(l.uses, &learnt{Use: c.Use, calls: []Call{c}})
		}
	}
	// Calls that are made at once come in any order.
	slices.SortStableFunc(l.uses, func(a, b *learnt) int {
		return cmp.Or(cmp.Compare(a.Of, b.Of), cmp.Compare(a.Key, b.Key))
	})
	return nil
}

// sceneFor returns what a case with these faults needs of the good run.
func (l *learner) sceneFor(faults []Fault) Scene {
	scene := l.scene
	for _, f := range faults {
		i := slices.IndexFunc(l.uses, func(u *learnt) bool { return u.Use == f.Use && u.Kind == Program })
		if i < 0 {
			continue
		}
		out := l.uses[i].calls[0].Output
		if _, tests := testRuns[f.Does]; !tests && f.Does != programCut && f.Does != altered {
			out = shim.Output{Exit: out.Exit, Drains: out.Drains}
		}
		if out == (shim.Output{}) {
			continue
		}
		if scene.Printed == nil {
			scene.Printed = map[string]shim.Output{}
		}
		out.Stdout, out.Stderr = l.Secrets().Strike(out.Stdout), l.Secrets().Strike(out.Stderr)
		scene.Printed[f.Key] = out
	}
	return scene
}
