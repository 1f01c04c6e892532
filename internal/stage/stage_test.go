package stage

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/patterns"
)

func TestEveryHangOutlastsTheEnginesTimeoutAndTheCaseIsUnchanged(t *testing.T) {
	steps := func(ms int) []patterns.Step {
		hang, pass := patterns.Check{Does: patterns.Hangs, MS: ms}, patterns.Check{Does: patterns.Passes}
		return []patterns.Step{
			patterns.Register{Name: "a", Probe: new(hang)},
			patterns.Rig{Name: "a", Probe: hang},
			patterns.Settle{Evidence: new(hang)},
			patterns.Verify{Checks: []patterns.NamedCheck{{Check: new(hang)}, {Check: &pass}, {Check: new(hang)}}},
			patterns.Describe{Probes: map[string]patterns.Check{"a": hang, "b": pass, "c": hang}},
		}
	}
	c := &patterns.Case{Steps: steps(0)}
	s, err := Set(c, Venue{CheckTimeout: time.Second, CaseTimeout: time.Minute}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(steps(1500), s.Steps) + cmp.Diff(steps(0), c.Steps); diff != "" {
		t.Error(diff)
	}
	if _, err := Set(c, Venue{CaseTimeout: time.Minute}, nil); err == nil {
		t.Error("a hang was staged for an engine that states no timeout")
	}
}
