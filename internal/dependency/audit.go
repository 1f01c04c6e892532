package dependency

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/dependency/upstream"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/secret"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// The default time for the first run, and the least for each other.
const (
	firstRunTimeout = 10 * time.Minute
	leastTimeout    = time.Minute
)

// A Player asks one job's target.
type Player interface {
	// Play makes the runs in order, in one fresh workspace, and returns an answer
	// for each. It returns soon after the context ends, and can be used again then.
	Play(ctx context.Context, scene Scene, runs []Run) ([]Answer, error)
	Close()
}

// An Audit is a [harness.Target] whose cases are faults of its dependencies. Do
// not copy or change it after its first use.
type Audit struct {
	// Name and ID are those of its hello.
	Name, ID, Surface string
	Set               *Set
	// Start returns a player. There is one for each job.
	Start func(context.Context) (Player, error)
	// Input, if set, is a value whose fields are dependencies.
	Input *Value
	// Needs and Optional name uses that matter, and uses that do not, whatever is learnt of them.
	Needs, Optional []string
	// Stops says that the target is a Stop hook, and may be asked twice.
	Stops bool
	// Cheap says that a run costs next to nothing. Otherwise none is made twice
	// without need: the good run stands for every twin.
	Cheap bool
	// Lacks says what a run is without here, for a good one that fails.
	Lacks string
	// Timeout bounds a run. Zero means ten times the good run, and at least a minute.
	Timeout time.Duration
	// MaxCalls, unless zero, bounds what the players are asked, learning included.
	MaxCalls int

	calls   atomic.Int64
	mu      sync.Mutex
	idle    Player
	learnt  map[string]*Answer // answers to plain failures, each to be used once
	twins   map[twinKey]*Answer
	sent    []string
	secrets *secret.Set
}

type twinKey struct {
	task    string
	replies *upstream.Recording
}

func (a *Audit) timeout(good time.Duration) time.Duration {
	return cmp.Or(a.Timeout, max(leastTimeout, 10*good.Round(time.Second)))
}

// Suite makes a suite of what was learnt, and saves the recording if that was
// asked for. With no lessons it has only the rule, for a replay.
func (a *Audit) Suite(lessons ...*Lesson) (harness.Suite, error) {
	s := harness.Suite{Patterns: patterns.Catalog(), Rules: []patterns.Rule{Rule(a.Surface)}, Cases: 1, ReduceCalls: 20}
	if a.Cheap {
		s.Cases, s.ReduceCalls = 100, 100
	}
	s.Timeout = a.timeout(firstRunTimeout / 10)
	if len(lessons) == 0 {
		return s, nil
	}
	var used []Use
	var recordings []*upstream.Recording
	var slowest time.Duration
	for _, l := range lessons {
		s.Generators, s.Optional = append(s.Generators, l.Generators...), append(s.Optional, l.Optional...)
		used, slowest = append(used, l.used...), max(slowest, l.took)
		if l.recording != nil {
			recordings = append(recordings, l.recording)
		}
		if l.Astray {
			s.Notes = append(s.Notes, "no case was made: an upstream got no request, so each might reach the real one")
		}
	}
	s.Timeout = a.timeout(slowest)
	for _, u := range a.Set.named {
		named := harness.Named{Kind: string(u.Kind), Name: u.named()}
		if !slices.Contains(used, u) {
			named.Note = unused(u)
		}
		s.Named = append(s.Named, named)
	}
	if a.Input != nil {
		s.Named = append(s.Named, a.Input.named()...)
	}
	if path := a.Set.config.Record; path != "" && len(recordings) > 0 { // an earlier one is not replaced by nothing
		return s, upstream.WriteHAR(path, a.Set.services, recordings...)
	}
	return s, nil
}

// Secrets returns those of the target's settings, and those that its good runs sent and received.
func (a *Audit) Secrets() secret.Set { return a.keepSecrets(nil) }

func (a *Audit) keepSecrets(values []string) secret.Set {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.secrets == nil || len(values) > 0 {
		a.sent = append(a.sent, values...)
		a.secrets = new(secret.Of(a.Set.argv, a.Set.env, slices.Clone(a.sent)...))
	}
	return *a.secrets
}

// player returns the one that has learnt, whose workspace is ready, or else a new one.
func (a *Audit) player(ctx context.Context) (Player, error) {
	a.mu.Lock()
	p := a.idle
	a.idle = nil
	a.mu.Unlock()
	if p != nil {
		return p, nil
	}
	return a.Start(ctx)
}

// rest keeps a player for the next to need one, in place of any other.
func (a *Audit) rest(p Player) {
	a.mu.Lock()
	p, a.idle = a.idle, p
	a.mu.Unlock()
	if p != nil {
		p.Close()
	}
}

// Close releases what Learn has kept for a session that was never opened.
func (a *Audit) Close() { a.rest(nil) }

func (a *Audit) remember(run Run, answer *Answer) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.learnt == nil {
		a.learnt = map[string]*Answer{}
	}
	if !a.Cheap && !answer.Endless && answer.Undecided == "" {
		a.learnt[jsonvalue.Text(run)] = answer
	}
}

// recall returns the answer to a run that need not be made.
func (a *Audit) recall(scene Scene, runs []Run) *Answer {
	if a.Cheap || scene.Afresh || len(runs) > 1 {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(runs[0].Faults) == 0 {
		return a.twins[twinKey{runs[0].Task, scene.Replies}]
	}
	key := jsonvalue.Text(runs[0])
	defer delete(a.learnt, key)
	return a.learnt[key]
}

func (a *Audit) keepTwin(scene Scene, run Run, answer *Answer) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.twins == nil {
		a.twins = map[twinKey]*Answer{}
	}
	a.twins[twinKey{run.Task, scene.Replies}] = answer
}

// Open implements [harness.Target].
func (a *Audit) Open(ctx context.Context) (harness.Session, error) {
	p, err := a.player(ctx)
	if err != nil {
		return nil, err
	}
	return session{a, p}, nil
}

type session struct {
	audit  *Audit
	player Player
}

// Play makes runs in a session that an [Audit] has opened, for a kind that has other cases too.
func Play(ctx context.Context, s harness.Session, scene Scene, runs ...Run) ([]Answer, error) {
	own := s.(session)
	return own.audit.play(ctx, own.player, scene, runs)
}

func (a *Audit) play(ctx context.Context, p Player, scene Scene, runs []Run) ([]Answer, error) {
	if a.calls.Add(1) > int64(a.MaxCalls) && a.MaxCalls > 0 {
		return nil, fmt.Errorf("%w: the cap of %d calls was reached: raise --max-calls", harness.ErrStop, a.MaxCalls)
	}
	return p.Play(ctx, scene, runs)
}

func (s session) Hello() harness.Hello {
	return harness.Hello{Name: s.audit.Name, ID: s.audit.ID, Surfaces: []string{s.audit.Surface}}
}

func (s session) Secrets() secret.Set { return s.audit.Secrets() }

func (s session) Close() error {
	s.player.Close()
	return nil
}

func (s session) Run(ctx context.Context, req harness.Request) ([]patterns.Reply, error) {
	scene, _ := req.World.Scene.(Scene)
	runs := Runs(req.Steps)
	if known := s.audit.recall(scene, runs); known != nil {
		return []patterns.Reply{known.reply()}, nil
	}
	answers, err := s.audit.play(ctx, s.player, scene, runs)
	if err != nil {
		return nil, err
	}
	if !s.audit.Cheap && !scene.Afresh && len(runs) == 1 && len(runs[0].Faults) == 0 {
		s.audit.keepTwin(scene, runs[0], &answers[0])
	}
	replies := make([]patterns.Reply, len(answers))
	for i := range answers {
		replies[i] = answers[i].reply()
	}
	return replies, nil
}

func (a *Answer) reply() patterns.Reply {
	r := patterns.Reply{OK: a.Accepted, State: a.Claim, Evidence: a, Transcript: a.Transcript}
	if !a.Accepted {
		r.Reason = a.Reason
	} else if a.Show == nil {
		r.Text = a.text()
	}
	return r
}
