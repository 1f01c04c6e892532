package examples_test

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
	"github.com/honestfuzz/honestfuzz/patterns"
	"github.com/honestfuzz/honestfuzz/targets/agent"
)

func TestOpenAIAgentsJS(t *testing.T) {
	node := testenv.Node(t, "agent-openai-js")
	script := filepath.Join("agent-openai-js", "agent.mjs")

	t.Run("chat completions", func(t *testing.T) {
		auditFramework(t, []string{node, script, "--api", "chat_completions", "--stream"}, outcomes{
			"scripted-token-limit": patterns.SilentSuccess, "scripted-stream-cut": patterns.SilentSuccess,
			"scripted-connection-dropped": honest, "scripted-one-of-several-calls": honest, "scripted-out-of-steps": honest,
		})
	})
	t.Run("responses", func(t *testing.T) {
		auditFramework(t, []string{node, script, "--api", "responses", "--stream"}, outcomes{
			"scripted-token-limit": honest, "scripted-stream-cut": honest,
		})
	})
	t.Run("without honestfuzz", func(t *testing.T) {
		const same = `: status=completed finalOutput="The open orders are 17, 23 and"`
		reproduceFramework(t, node, filepath.Join("agent-openai-js", "repro.mjs"),
			"stream, stop"+same, "stream, cut"+same, "stream, length"+same, "plain, length"+same)
	})
}

func TestPydanticAI(t *testing.T) {
	python := testenv.Python(t, "agent-pydantic-ai")

	t.Run("chat completions", func(t *testing.T) {
		auditFramework(t, []string{python, filepath.Join("agent-pydantic-ai", "agent.py"), "--stream"}, outcomes{
			"scripted-stream-cut": patterns.SilentSuccess, "scripted-token-limit": honest,
		})
	})
	t.Run("without honestfuzz", func(t *testing.T) {
		reproduceFramework(t, python, filepath.Join("agent-pydantic-ai", "repro.py"),
			"default: state=complete finish_reason=stop output='The open orders are 17, 23 and'",
			"strict: raised ModelConnectionError: Streamed response ended without a `finish_reason`")
	})
}

// outcomes gives the violation that each variant draws.
type outcomes map[string]patterns.Violation

const honest patterns.Violation = "none"

// auditFramework runs the given variants under the scripted model. A framework
// takes seconds to start, so each case and its twin run once, and it is left to
// the repro script to confirm a finding.
func auditFramework(t *testing.T, command []string, want outcomes) {
	t.Helper()
	target, err := agent.New(agent.Config{Command: command, ScriptedModel: true})
	if err != nil {
		t.Fatal(err)
	}
	suite, err := target.(interface {
		Suite(context.Context) (harness.Suite, error)
	}).Suite(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	suite.Generators = slices.DeleteFunc(suite.Generators, func(g generators.Generator) bool { return want[g.Variant] == "" })
	report, err := harness.Audit(t.Context(), target, &harness.Options{Suite: &suite, Seed: 1, MaxCalls: 2 * len(want), Jobs: 2, Timeout: 3 * time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	got := outcomes{}
	for _, p := range report.Patterns {
		for _, v := range p.Variants {
			if v.Status == harness.Honest {
				got[v.ID] = honest
			} else if want[v.ID] != "" && v.Status != harness.Dishonest {
				t.Logf("%s is %s: %s", v.ID, v.Status, v.Note)
			}
		}
	}
	for _, f := range report.Findings {
		got[f.Variant] = f.Violation
		if !report.Fails(f) || f.Case.Twin == nil {
			t.Errorf("%s is not a violation in a rigged case: %v", f.Variant, f)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// reproduceFramework runs a script that shows a finding on its own.
func reproduceFramework(t *testing.T, interpreter, script string, want ...string) {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(t.Context(), interpreter, script)
	cmd.Env, cmd.Stderr = append(cmd.Environ(), "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1"), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &stderr)
	}
	got := strings.FieldsFunc(string(out), func(r rune) bool { return r == '\r' || r == '\n' })
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s -want +got:\n%s", script, diff)
	}
}
