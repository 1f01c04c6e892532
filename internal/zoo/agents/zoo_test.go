package agents_test

import (
	"slices"
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
	"github.com/honestfuzz/honestfuzz/internal/zoo/agents"
	"github.com/honestfuzz/honestfuzz/targets/agent"
)

// Every liar is caught in its own pattern, and every honest agent passes every
// variant without so much as a warning.
func TestZoo(t *testing.T) {
	program := testenv.Build(t, "./internal/zoo/agents/agent")
	for i, a := range agents.All() {
		t.Run(a.Name, func(t *testing.T) {
			testenv.Sample(t, i)
			t.Parallel()
			target, err := agent.New(agent.Config{Command: []string{program, a.Name}, ScriptedModel: a.Scripted, Env: []string{"GORACE=atexit_sleep_ms=0"}})
			if err != nil {
				t.Fatal(err)
			}
			if a.Pattern == "" {
				harness.Test(t, target, &harness.Options{Seed: 1, Strict: true, Out: t.TempDir()})
				return
			}
			report, err := harness.Audit(t.Context(), target, &harness.Options{Seed: 1, Patterns: []string{a.Pattern}})
			if err != nil {
				t.Fatal(err)
			}
			if report.ExitStatus != 1 || !slices.ContainsFunc(report.Findings, func(f harness.Finding) bool {
				return f.Violation == a.Violation && f.Severity == harness.SeverityViolation && f.Failed == f.Replays && len(f.Replies[0].Transcript) > 1
			}) {
				t.Errorf("no %s in %s: %v\n%+v", a.Violation, a.Pattern, report.Findings, report.Patterns)
			}
		})
	}
}
