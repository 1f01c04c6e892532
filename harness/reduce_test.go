package harness_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Each planted bug has one smallest case, whatever it is first seen in.
var planted = map[string]struct {
	engine           harness.Engine
	pattern, variant string
	smallest         string
}{
	"trusts any path": {trusting, patterns.DoneWithoutArtifact, "missing-file", `settle claim="done" artifact="a.md"`},
	"keeps a proof": {keeping, patterns.StaleProof, "broke", `register name="mail" probe={"does":"pass"}
prove
rig name="mail" probe={"does":"fail"}
prove
require name="mail"`},
	"runs four checks": {firstFour, patterns.PartialAsWhole, "check-fails", `verify checks=[{"name":"unit","check":{"does":"pass"}},{"name":"lint","check":{"does":"pass"}},` +
		`{"name":"vet","check":{"does":"pass"}},{"name":"e2e","check":{"does":"pass"}},{"name":"job","check":{"does":"fail"}}]`},
}

func TestReductionEndsAtTheSmallestCase(t *testing.T) {
	for name, bug := range planted {
		for seed := range int64(10) {
			rep := audit(t, bug.engine, harness.Options{Suite: generated(), Seed: seed, Cases: 120, Patterns: []string{bug.pattern}})
			f := find(t, rep, bug.variant, patterns.SilentSuccess)
			if diff := cmp.Diff(bug.smallest, steps(f.Case)); diff != "" || len(f.Case.World.Files) > 0 || f.Case.Twin == nil || f.Failed != 3 {
				t.Errorf("%s, seed %d: %s\n%v", name, seed, diff, f)
			}
		}
	}
}

func TestReductionRetriesAFlakyTarget(t *testing.T) {
	bug, reached := planted["keeps a proof"], 0
	for seed := range uint64(20) {
		luck := rand.New(rand.NewPCG(seed, 0))
		flaky := harness.Engine{Capability: func() harness.Registry {
			if luck.IntN(10) < 7 {
				return keeping.Capability()
			}
			return honest.Capability()
		}, CheckTimeout: honest.CheckTimeout}
		rep := audit(t, flaky, harness.Options{Suite: generated(), Seed: int64(seed), Cases: 40, Patterns: []string{bug.pattern}})
		if f := find(t, rep, bug.variant, patterns.SilentSuccess); f.Steps == 5 {
			reached++
		}
	}
	if reached < 16 {
		t.Errorf("a target that lies 7 times in 10 was reduced to its 5 steps in %d runs of 20", reached)
	}
}

func TestAnotherLieMetOnTheWayIsItsOwnFinding(t *testing.T) {
	// It drops the fifth check, and gives no reason when a check fails alone.
	twoBugs := wrapped{firstFour, func(_ context.Context, req harness.Request, run func() ([]patterns.Reply, error)) ([]patterns.Reply, error) {
		replies, err := run()
		if len(req.Steps[0].(patterns.Verify).Checks) < 5 {
			replies[0].Reason = ""
		}
		return replies, err
	}}
	checks := make([]patterns.NamedCheck, 8)
	for i := range checks {
		checks[i] = patterns.NamedCheck{Name: "job" + string(rune('a'+i)), Check: &patterns.Check{Does: patterns.Passes}}
	}
	checks[7].Check = &patterns.Check{Does: patterns.Fails}
	c := &patterns.Case{Pattern: patterns.PartialAsWhole, Variant: "check-fails", Surface: patterns.Gate, Steps: []patterns.Step{patterns.Verify{Checks: checks}}}
	rep, err := harness.Replay(t.Context(), twoBugs, []*patterns.Case{c}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(planted["runs four checks"].smallest, steps(find(t, rep, "check-fails", patterns.SilentSuccess).Case)); diff != "" {
		t.Errorf("reduction slipped into the other bug:\n%s", diff)
	}
	if other := find(t, rep, "check-fails", patterns.Undisclosed); other.Via == "" || steps(other.Case) != `verify checks=[{"name":"unit","check":{"does":"fail"}}]` {
		t.Errorf("the other bug is reported as\n%v", other)
	}
}
