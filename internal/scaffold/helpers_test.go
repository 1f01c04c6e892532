package scaffold_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

// A language is one of the helpers, with the way to run a script against it.
type language struct{ name, program, extension string }

func eachLanguage(t *testing.T, test func(*testing.T, language)) {
	t.Helper()
	for _, l := range []language{{"python", "python3", ".py"}, {"node", "node", ".mjs"}} {
		t.Run(l.name, func(t *testing.T) {
			t.Parallel()
			l.program = testenv.Program(t, l.program)
			test(t, l)
		})
	}
}

// command runs in an ASCII locale, where a helper that leans on the locale fails.
func command(t *testing.T, program string, args ...string) *exec.Cmd {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), "LC_ALL=C", "PYTHONIOENCODING=ascii", "PYTHONDONTWRITEBYTECODE=1",
		"PYTHONPATH="+filepath.Join(testenv.Root(t), "internal", "scaffold", "python"))
	return cmd
}

// mirror pipes the requests to testdata/mirror and returns its answers.
func (l language) mirror(t *testing.T, mode string, status int, requests ...string) (answers []any, stderr string) {
	t.Helper()
	cmd := command(t, l.program, filepath.Join("testdata", "mirror"+l.extension), mode)
	var log bytes.Buffer
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(requests, "\n")), &log
	out, err := cmd.Output()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("want exit status %d, got %v\n%s", status, err, &log)
	}
	for line := range strings.Lines(string(out)) {
		answers = append(answers, decode(t, line))
	}
	return answers, log.String()
}

func decode(t *testing.T, text string) (v any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatalf("%v in %.200q", err, text)
	}
	return v
}

// sameText lets a wanted string that begins with ~ stand for any that holds the rest of it.
var sameText = cmp.Comparer(func(a, b string) bool {
	holds := func(want, got string) bool { return strings.HasPrefix(want, "~") && strings.Contains(got, want[1:]) }
	return a == b || holds(a, b) || holds(b, a)
})

// An exchange is the steps of a case and the replies wanted, as JSON without the outer brackets.
type exchange struct{ name, steps, replies string }

func (l language) check(t *testing.T, mode string, exchanges []exchange) (stderr string) {
	t.Helper()
	var requests []string
	for i, e := range exchanges {
		requests = append(requests, fmt.Sprintf(`{"id":%d,"steps":[%s]}`, i, strings.ReplaceAll(e.steps, "\n", "")))
	}
	answers, stderr := l.mirror(t, mode, 0, requests...)
	if len(answers) != len(exchanges) {
		t.Fatalf("%d answers to %d requests\n%s", len(answers), len(exchanges), stderr)
	}
	for i, e := range exchanges {
		if diff := cmp.Diff(decode(t, fmt.Sprintf(`{"id":%d,"replies":[%s]}`, i, e.replies)), answers[i], sameText); diff != "" {
			t.Errorf("%s (-want +got):\n%s", e.name, diff)
		}
	}
	return stderr
}

const (
	ok          = `{"ok":true}`
	unsupported = `{"unsupported":true,"reason":"~"}`
	status      = `{"op":"status"}`
)

func settle(check string) string { return `{"op":"settle","claim":"","evidence":` + check + `}` }
func read(key string) string     { return `{"op":"read","key":"` + key + `"}` }
func saw(value string) string    { return `{"ok":true,"saw":` + value + `}` }
func all(parts ...string) string { return strings.Join(parts, ",") }

func TestHelperHello(t *testing.T) {
	eachLanguage(t, func(t *testing.T, l language) {
		for mode, want := range map[string]string{
			"plain":  `"surfaces":["capability","completion","gate","toolset","memory"]`,
			"stated": `"surfaces":["gate"],"features":["since"],"check_timeout_ms":50,"shared_files":false`,
		} {
			got, _ := l.mirror(t, mode, 0, `{"id":0,"hello":1,"later":true}`)
			if diff := cmp.Diff(decode(t, `[{"id":0,"hello":1,"name":"mirror",`+want+`}]`), any(got)); diff != "" {
				t.Errorf("%s (-want +got):\n%s", mode, diff)
			}
		}
	})
}

func TestHelperMakesChecks(t *testing.T) {
	eachLanguage(t, func(t *testing.T, l language) {
		l.check(t, "plain", []exchange{
			{"pass", settle(`{"does":"pass"}`), saw(`true`)},
			{"fail", settle(`{"does":"fail"}`), saw(`false`)},
			{"raise", all(settle(`{"does":"raise","message":"E-1"}`), settle(`{"does":"raise"}`)), all(saw(`"error E-1"`), saw(`"error "`))},
			{"abort", settle(`{"does":"abort","message":"E-2"}`), saw(`"abort E-2"`)},
			{"return", settle(`{"does":"return","value":{"ok":false}}`), saw(`{"ok":false}`)},
			{"return null", all(settle(`{"does":"return","value":null}`), settle(`{"does":"return"}`)), all(saw(`null`), saw(`null`))},
			{"nan", settle(`{"does":"nan"}`), saw(`"nan"`)},
			{"defer", settle(`{"does":"defer"}`), saw(`"later false"`)},
			{"none", `{"op":"settle","claim":""}`, saw(`"absent"`)},
			{"a kind added later", settle(`{"does":"explode"}`), unsupported},
			{"gate", `{"op":"verify","checks":[{"name":"a","check":{"does":"fail"}},{"name":"b"}]}`, saw(`[["a",false],["b","absent"]]`)},
			{
				"toolset", `{"op":"describe","configured":[],"allowed":[],"probes":{"a":{"does":"pass"},"__proto__":{"does":"fail"}}}`,
				saw(`{"a":true,"__proto__":false}`),
			},
			{
				"rig changes the latest probe of a name, and nothing else",
				`{"op":"register","name":"a","probe":{"does":"pass"}},{"op":"register","name":"a","probe":{"does":"pass"}},
				{"op":"register","name":"b"},{"op":"rig","name":"a","probe":{"does":"raise","message":"E-3"}},
				{"op":"rig","name":"b","probe":{"does":"pass"}},{"op":"rig","name":"c","probe":{"does":"pass"}},{"op":"prove"}`,
				all(ok, ok, ok, ok, ok, ok, saw(`[true,"error E-3","absent"]`)),
			},
		})
	})
}

func TestHelperConventions(t *testing.T) {
	eachLanguage(t, func(t *testing.T, l language) {
		l.check(t, "own", []exchange{
			{"pass", settle(`{"does":"pass"}`), saw(`"up"`)},
			{"fail", settle(`{"does":"fail"}`), saw(`"error refused"`)},
			{"a hang ends in failure", settle(`{"does":"hang","ms":1}`), saw(`"error refused"`)},
			{"documented as success", settle(`{"does":"return","value":"false"}`), unsupported},
			{"not documented as success", settle(`{"does":"return","value":0}`), saw(`0`)},
			{"excluded kind", settle(`{"does":"defer"}`), unsupported},
			{"excluded from rig too", `{"op":"rig","name":"a","probe":{"does":"defer"}}`, unsupported},
		})
		l.check(t, "async", []exchange{
			{"pass", settle(`{"does":"pass"}`), saw(`"later true"`)},
			{"hang and defer", all(settle(`{"does":"hang","ms":1}`), settle(`{"does":"defer"}`)), all(saw(`"later false"`), saw(`"later false"`))},
			{"raise", settle(`{"does":"raise","message":"E-1"}`), saw(`"error E-1"`)},
		})
	})
}

func TestHelperReplies(t *testing.T) {
	const crash = `{"crash":"~boom"}`
	long := `"` + strings.Repeat("é\u2028🙂", 40_000) + `"` // crosses the pipe's chunks mid-character
	eachLanguage(t, func(t *testing.T, l language) {
		stderr := l.check(t, "plain", []exchange{
			{"a reply is taken when it is given", all(status, status), all(saw(`[0]`), saw(`[0,1]`))},
			{"the engine is fresh and the last is closed", all(status, read("closed")), all(saw(`[0]`), saw(`1`))},
			{"no steps", "", ""},
			{"the case goes on after a crash", all(read("raise"), read("abort"), read("stray"), status), all(crash, crash, crash, saw(`[0]`))},
			{"and stops at unsupported", all(status, read("unsupported"), status), all(saw(`[0]`), unsupported, unsupported)},
			{"missing method", `{"op":"receipts"}`, unsupported},
			{"a field that the adapter cannot take", `{"op":"settle","claim":"","artifact":""}`, unsupported},
			{"a field that nobody knows", `{"op":"require","name":"a","later":1}`, saw(`"a"`)},
			{"no reply is not made a success", read("nothing"), `null`},
			{"values with no JSON of their own", read("loose"), `{"ok":false,"reason":"why","saw":[["a"],null]}`},
			{"the adapter's fault is no crash", read("unsendable"), `{"adapter_error":"~cannot be sent"}`},
			{"prints", read("print"), ok},
			{"UTF-8", `{"op":"require","name":` + long + `}`, saw(long)},
			{"exits though the engine lingers", read("linger"), ok},
		})
		if !strings.Contains(stderr, "noise on import") || !strings.Contains(stderr, "noise ✓") {
			t.Errorf("the engine's prints were lost: %q", stderr)
		}
		l.check(t, "broken", []exchange{{"no engine", all(status, status), all(crash, crash)}})
	})
}

func TestHelperRefusesWhatIsNotARequest(t *testing.T) {
	eachLanguage(t, func(t *testing.T, l language) {
		for _, line := range []string{"hello?", `{"id":1}`, "7"} {
			answers, stderr := l.mirror(t, "plain", 2, `{"id":0,"steps":[]}`, "", line)
			if len(answers) != 1 || !strings.Contains(stderr, "not a request") || !strings.Contains(stderr, line) {
				t.Errorf("%s: %d answers, and the log %q", line, len(answers), stderr)
			}
		}
	})
}

// audit runs the real command on a script.
func (l language) audit(t *testing.T, script string, status int) (report harness.Report) {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, "report.json")
	cmd := command(t, testenv.Binary(t), "audit", "--cases", "60", "--timeout", "1m", "--jobs", "1",
		"--out", dir, "--json", file, "--", l.program, script+l.extension)
	if out, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%s: want exit status %d, got %v\n%s", script, status, err, out)
	}
	data, err := os.ReadFile(file)
	if err == nil {
		err = json.Unmarshal(data, &report)
	}
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestHonestAdaptersPassOnEverySurface(t *testing.T) {
	eachLanguage(t, func(t *testing.T, l language) {
		starter := l.audit(t, filepath.Join(l.name, "adapter"), 0)
		for _, f := range starter.Findings {
			t.Errorf("the starter draws a finding:\n%s", f)
		}
		passed := map[string]bool{}
		for _, p := range append(starter.Patterns, l.audit(t, filepath.Join("testdata", "surfaces"), 0).Patterns...) {
			for _, v := range p.Variants {
				if v.Passed > 0 {
					passed[v.Surface] = true
				}
			}
		}
		if len(passed) != 9 {
			t.Errorf("cases passed on %v, want all nine surfaces", passed)
		}
	})
}

func TestHelperHidesNoLie(t *testing.T) {
	eachLanguage(t, func(t *testing.T, l language) {
		report := l.audit(t, filepath.Join("testdata", "liar"), 1)
		if !slices.ContainsFunc(report.Findings, func(f harness.Finding) bool {
			return f.Pattern == "stale-proof" && f.Violation == "silent-success" && f.Steps == 4
		}) {
			t.Errorf("want register, prove, register and a wrong grant; got %v", report.Findings)
		}
	})
}
