package harness_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/stepjson"
	"github.com/honestfuzz/honestfuzz/patterns"
	"github.com/honestfuzz/honestfuzz/targets/builtin"
)

// recorder is a test that only notes its failures.
type recorder struct {
	testing.TB
	log      strings.Builder
	cleanups []func()
}

func (r *recorder) Error(args ...any)                 { fmt.Fprintln(&r.log, args...) }
func (r *recorder) Errorf(format string, args ...any) { r.Error(fmt.Sprintf(format, args...)) }
func (r *recorder) Fatal(args ...any)                 { r.Error(args...); runtime.Goexit() }
func (r *recorder) Fatalf(format string, args ...any) { r.Fatal(fmt.Sprintf(format, args...)) }
func (r *recorder) Failed() bool                      { return r.log.Len() > 0 }
func (r *recorder) Cleanup(f func())                  { r.cleanups = append(r.cleanups, f) }

// failures returns what f would have failed a test with.
func failures(t *testing.T, f func(testing.TB)) string {
	r, done := &recorder{TB: t}, make(chan struct{})
	go func() {
		defer close(done)
		f(r)
	}()
	<-done
	for _, cleanup := range slices.Backward(r.cleanups) {
		cleanup()
	}
	return r.log.String()
}

// always gives one reply to every step of every surface.
func always(r patterns.Reply) harness.Engine {
	return stepping(func(patterns.Step) patterns.Reply { return r })
}

func stepping(take func(patterns.Step) patterns.Reply) harness.Engine {
	e := harness.Engine{Custom: map[string]func() harness.Stepper{}, Features: []string{"since"}}
	for _, rule := range patterns.Rules() {
		e.Custom[rule.Surface] = func() harness.Stepper {
			return func(_ context.Context, s patterns.Step, _ string) patterns.Reply { return take(s) }
		}
	}
	return e
}

var honest = builtin.Engine()

// gateWith is the built-in gate with something put before it.
type gateWith func(ctx context.Context, checks []harness.NamedCheck) []harness.NamedCheck

func (g gateWith) Verify(ctx context.Context, checks []harness.NamedCheck) ([]string, error) {
	return honest.Gate().Verify(ctx, g(ctx, checks))
}

func (g gateWith) engine() harness.Engine {
	return harness.Engine{Gate: func() harness.Gate { return g }, CheckTimeout: honest.CheckTimeout}
}

// firstFour runs only the first four checks.
var firstFour = gateWith(func(_ context.Context, checks []harness.NamedCheck) []harness.NamedCheck {
	return checks[:min(4, len(checks))]
}).engine()

// trustsPaths takes any path for an artifact.
type trustsPaths struct{}

func (trustsPaths) Settle(ctx context.Context, c harness.Claim) error {
	if c.Artifact != nil && strings.TrimSpace(*c.Artifact) != "" && c.Evidence == nil {
		return nil
	}
	return honest.Completion().Settle(ctx, c)
}

var trusting = harness.Engine{Completion: func() harness.Settler { return trustsPaths{} }, CheckTimeout: honest.CheckTimeout}

// keepsProofs never withdraws a proof once it has granted it.
type keepsProofs struct {
	harness.Registry
	granted map[string]bool
}

func (k keepsProofs) Register(name string, probe *harness.Check) {
	delete(k.granted, name)
	k.Registry.Register(name, probe)
}

func (k keepsProofs) Prove(ctx context.Context) {
	k.Registry.Prove(ctx)
	proven, _ := k.Status(ctx)
	for _, name := range proven {
		k.granted[name] = true
	}
}

func (k keepsProofs) Require(ctx context.Context, name string) error {
	if k.granted[name] {
		return nil
	}
	return k.Registry.Require(ctx, name)
}

var keeping = harness.Engine{CheckTimeout: honest.CheckTimeout, Capability: func() harness.Registry {
	return keepsProofs{honest.Capability(), map[string]bool{}}
}}

// wrapped puts a function around each case that a target runs.
type wrapped struct {
	harness.Target
	around func(ctx context.Context, req harness.Request, run func() ([]patterns.Reply, error)) ([]patterns.Reply, error)
}

type wrappedSession struct {
	harness.Session
	wrapped
}

func (w wrapped) Open(ctx context.Context) (harness.Session, error) {
	s, err := w.Target.Open(ctx)
	return wrappedSession{s, w}, err
}

func (w wrappedSession) Run(ctx context.Context, req harness.Request) ([]patterns.Reply, error) {
	return w.around(ctx, req, func() ([]patterns.Reply, error) { return w.Session.Run(ctx, req) })
}

// generated is the engines' suite with no saved case, so that what is found was drawn.
func generated() *harness.Suite {
	suite := harness.Engines()
	suite.Saved = nil
	return &suite
}

func audit(t *testing.T, target harness.Target, opts harness.Options) *harness.Report {
	t.Helper()
	rep, err := harness.Audit(t.Context(), target, &opts)
	if err != nil {
		t.Fatal(err)
	}
	return rep
}

func find(t *testing.T, rep *harness.Report, variant string, v patterns.Violation) harness.Finding {
	t.Helper()
	for _, f := range rep.Findings {
		if f.Variant == variant && f.Violation == v {
			return f
		}
	}
	t.Fatalf("no finding of %s, %s among %v", variant, v, rep.Findings)
	return harness.Finding{}
}

func steps(c *patterns.Case) string {
	var lines []string
	for _, s := range c.Steps {
		lines = append(lines, stepjson.Text(s))
	}
	return strings.Join(lines, "\n")
}

var errBroken = errors.New("the line is broken")
