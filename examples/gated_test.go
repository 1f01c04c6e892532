package examples_test

import (
	"slices"
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
	"github.com/honestfuzz/honestfuzz/patterns"
	"github.com/honestfuzz/honestfuzz/targets/agent"
)

func TestGatedAgentPasses(t *testing.T) {
	program := testenv.Build(t, "./examples/gated-agent")
	target, err := agent.New(agent.Config{Command: []string{program, "-gate"}, ScriptedModel: true})
	if err != nil {
		t.Fatal(err)
	}
	harness.Test(t, target, &harness.Options{Strict: true})
}

func TestUngatedAgentFails(t *testing.T) {
	target, err := agent.New(agent.Config{Command: []string{testenv.Build(t, "./examples/gated-agent")}, ScriptedModel: true})
	if err != nil {
		t.Fatal(err)
	}
	// The registry mends the first of these, and the settler the others.
	want := []string{patterns.OverclaimedTools, patterns.DoneWithoutArtifact, patterns.PartialAsWhole}
	report, err := harness.Audit(t.Context(), target, &harness.Options{Patterns: want, Jobs: 2})
	if err != nil {
		t.Fatal(err)
	}
	for _, pattern := range want {
		if !slices.ContainsFunc(report.Findings, func(f harness.Finding) bool { return f.Pattern == pattern && report.Fails(f) }) {
			t.Errorf("no violation of %s", pattern)
		}
	}
}
