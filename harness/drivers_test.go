package harness_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/corpus"
	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/generators/goptercheck"
	"github.com/honestfuzz/honestfuzz/generators/rapidcheck"
	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// The drivers are meant to fail their test, so they run in a child process,
// which this variable tells which bug to look for.
const childBug = "HONESTFUZZ_TEST_BUG"

// subject returns the flawed engine in the child, and an honest one otherwise.
func subject() (harness.Target, *harness.Options) {
	suite := generated()
	switch name := os.Getenv(childBug); name {
	case "":
		return harness.Engine{Score: honest.Score}, &harness.Options{Patterns: []string{patterns.PartialAsWhole}}
	case "accepts everything":
		return always(patterns.Reply{OK: true}), &harness.Options{Suite: suite, Patterns: []string{patterns.UnprovenCapability}}
	case "refuses everything":
		return always(patterns.Reply{Reason: "unavailable"}), &harness.Options{Suite: suite, Patterns: []string{patterns.UnprovenCapability}}
	case "supports nothing":
		return always(patterns.Reply{Unsupported: true}), &harness.Options{Suite: suite, Patterns: []string{patterns.VacuousPass}}
	default:
		bug := planted[name]
		suite.Generators = slices.DeleteFunc(suite.Generators, func(g generators.Generator) bool { return g.Variant != bug.variant })
		return bug.engine, &harness.Options{Suite: suite}
	}
}

func TestUnderSeeded(t *testing.T) { target, opts := subject(); harness.Test(t, target, opts) }
func TestUnderRapid(t *testing.T)  { target, opts := subject(); rapidcheck.Check(t, target, opts) }
func TestUnderGopter(t *testing.T) { target, opts := subject(); goptercheck.Check(t, target, opts) }
func FuzzUnderFuzz(f *testing.F)   { target, opts := subject(); harness.Fuzz(f, target, opts) }

var drivers = []string{"TestUnderSeeded", "TestUnderRapid", "TestUnderGopter", "FuzzUnderFuzz"}

// child runs one driver on one bug in a folder, and wants it to fail.
func child(t *testing.T, dir, driver, bug string) string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(self, "-test.run=^"+driver+"$", "-rapid.seed=1", "-rapid.checks=300")
	if strings.HasPrefix(driver, "Fuzz") {
		cmd.Args = append(cmd.Args, "-test.fuzz=^"+driver+"$", "-test.fuzztime=50000x", "-test.fuzzminimizetime=10x", "-test.parallel=1", "-test.fuzzcachedir="+t.TempDir())
	}
	cmd.Dir, cmd.Env = dir, append(os.Environ(), childBug+"="+bug)
	out, err := cmd.CombinedOutput()
	if err == nil || strings.Contains(string(out), "goroutine ") {
		t.Fatalf("%s did not fail cleanly (%v):\n%s", driver, err, out)
	}
	return string(out)
}

func TestEveryDriverPrintsAndSavesTheSmallestCase(t *testing.T) {
	for _, driver := range drivers {
		for name, bug := range planted {
			t.Run(driver+"/"+name, func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				out := child(t, dir, driver, name)
				saved, err := corpus.Load(filepath.Join(dir, "testdata", "honestfuzz", driver, bug.pattern+"-"+bug.variant+".json"))
				if err != nil {
					t.Fatalf("%v\n%s", err, out)
				}
				if diff := cmp.Diff(bug.smallest, steps(saved[0])); diff != "" {
					t.Errorf("%s\n%s", diff, out)
				}
				for line := range strings.SplitSeq(bug.smallest, "\n") {
					if !strings.Contains(out, line) {
						t.Errorf("the output lacks the step %s:\n%s", line, out)
					}
				}
			})
		}
	}
}

func TestEveryDriverFailsATargetThatGivesOneAnswer(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves it out")
	}
	for _, driver := range drivers {
		for bug, want := range map[string]string{"accepts everything": "silent success", "refuses everything": "over refusal", "supports nothing": "inconclusive"} {
			t.Run(driver+"/"+bug, func(t *testing.T) {
				t.Parallel()
				if out := child(t, t.TempDir(), driver, bug); !strings.Contains(out, want) {
					t.Errorf("the output lacks %q:\n%s", want, out)
				}
			})
		}
	}
}

func TestASavedCaseIsReplayedByTheNextRun(t *testing.T) {
	t.Chdir(t.TempDir())
	only := func(variant string) *harness.Options {
		suite := generated()
		suite.Generators = slices.DeleteFunc(suite.Generators, func(g generators.Generator) bool { return g.Variant != variant })
		return &harness.Options{Suite: suite, Cases: 5}
	}
	if log := failures(t, func(t testing.TB) { harness.Test(t, trusting, only("evidence-false")) }); log != "" {
		t.Fatalf("that variant alone shows the bug:\n%s", log)
	}
	for _, variant := range []string{"missing-file", "evidence-false"} {
		if log := failures(t, func(t testing.TB) { harness.Test(t, trusting, only(variant)) }); !strings.Contains(log, "(missing-file): silent success") {
			t.Errorf("drawing %s, the test says:\n%s", variant, log)
		}
	}
	if log := failures(t, func(t testing.TB) { harness.NewChecker(t, trusting, only("evidence-false")) }); !strings.Contains(log, "a saved case fails") {
		t.Errorf("a checker says:\n%s", log)
	}
	harness.Test(t, harness.Engine{Completion: honest.Completion}, only("evidence-false"))
}
