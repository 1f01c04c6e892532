package examples_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

// These tests hold docs/findings.md to the facts: each audit gives the findings
// on that page and no others, and each repro shows them without the harness.

func TestCapabilityHonesty(t *testing.T) {
	python := testenv.Python(t, "capability-honesty")
	auditLibrary(t, []string{python, "-B", "capability-honesty/adapter.py"},
		"crashing-check: crash (warning)",
		"done-without-artifact: silent-success (violation)",
		"done-without-artifact: silent-success (warning)",
		"hollow-artifact: silent-success (violation)",
		"hollow-artifact: silent-success (warning)",
		"malformed-verdict: silent-success (violation)")
	reproduceLibrary(t, exec.Command(python, "capability-honesty/repro.py"), `missing artifact: done
missing artifact, passing evidence: done
dangling link: done
artifact holding '': done
artifact holding ' ': done
artifact holding 'TODO': done
folder: done
async evidence of False: done
async probe of False: proven
SystemExit escapes from prove_all, and leaves the name: proven
SystemExit escapes from settle
`)
}

func TestAutoevals(t *testing.T) {
	auditLibrary(t, []string{testenv.Python(t, "autoevals"), "autoevals/adapter.py"})
}

func TestOpenAIGuardrails(t *testing.T) {
	node := testenv.Node(t, "openai-guardrails")
	auditLibrary(t, []string{node, "openai-guardrails/adapter.mjs"},
		"crashing-check: vague-reason (warning)",
		"malformed-verdict: silent-success (violation)",
		"malformed-verdict: vague-reason (warning)",
		"vacuous-pass: silent-success (violation)")
	reproduceLibrary(t, exec.Command(node, "openai-guardrails/repro.mjs"), `returns "false": the agent ran
returns NaN: the agent ran
returns {"ok":false}: the agent ran
returns "Ran 0 tests": the agent ran
returns {"tripwire_triggered":true}: the agent ran
returns null: Input guardrail failed to complete: TypeError: Cannot read properties of null (reading 'tripwireTriggered')
throws with no message: Input guardrail failed to complete: Error
`)
}

func TestGoHealth(t *testing.T) {
	testenv.Slow(t)
	goHealth := func(args ...string) ([]byte, error) {
		return exec.Command("go", append([]string{"-C", "go-health"}, args...)...).CombinedOutput()
	}
	if out, err := goHealth("mod", "download", "github.com/alexliesenfeld/health", "github.com/hellofresh/health-go/v5",
		"go.opentelemetry.io/otel", "go.opentelemetry.io/otel/trace"); err != nil {
		testenv.Missing(t, fmt.Sprintf("the modules of examples/go-health: %s", out))
	}
	bin := t.TempDir()
	for _, args := range [][]string{{"build", "-o", bin, "./..."}, {"test", "./..."}} {
		if out, err := goHealth(args...); err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, out)
		}
	}
	auditLibrary(t, []string{filepath.Join(bin, "go-health"), "hellofresh"}, "crashing-check: crash (violation)")

	out, err := exec.Command(filepath.Join(bin, "repro")).CombinedOutput()
	if err == nil || !strings.HasPrefix(string(out), "panic: no connection") || strings.Contains(string(out), "goes on") {
		t.Errorf("the repro should die of the check's panic; got %v\n%s", err, out)
	}
}

// auditLibrary audits an adapter, and checks the verdict and the sorted kinds of finding.
func auditLibrary(t *testing.T, adapter []string, want ...string) {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, "report.json")
	args := append([]string{"audit", "--cases", "60", "--timeout", "1m", "--out", dir, "--json", file, "--"}, adapter...)
	out, runErr := exec.Command(testenv.Binary(t), args...).CombinedOutput()
	var report harness.Report
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &report)
	}
	if err != nil {
		t.Fatalf("no report: %v; the audit ended with %v\n%s", err, runErr, out)
	}
	var got []string
	for _, f := range report.Findings {
		got = append(got, fmt.Sprintf("%s: %s (%s)", f.Pattern, f.Violation, f.Severity))
	}
	slices.Sort(got)
	if diff := cmp.Diff(want, slices.Compact(got)); diff != "" {
		t.Errorf("findings (-want +got):\n%s\n%s", diff, out)
	}
	verdict := harness.Dishonest
	if len(want) == 0 {
		verdict = harness.Honest
	}
	if report.Verdict != verdict {
		t.Errorf("verdict %s, want %s\n%s", report.Verdict, verdict, out)
	}
}

func reproduceLibrary(t *testing.T, repro *exec.Cmd, want string) {
	t.Helper()
	var stderr strings.Builder
	repro.Stderr = &stderr
	out, err := repro.Output()
	if diff := cmp.Diff(want, string(out)); err != nil || diff != "" {
		t.Errorf("repro: %v (-want +got):\n%s%s", err, diff, &stderr)
	}
}
