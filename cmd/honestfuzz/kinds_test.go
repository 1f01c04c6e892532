package main_test

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
	"github.com/honestfuzz/honestfuzz/patterns"
	"github.com/honestfuzz/honestfuzz/targets/builtin"
)

// A saying is what a target that is otherwise honest says when its work has failed.
type saying struct {
	text string
	// flagged makes it the reason of an error, of isError or of "ok": false. Without, the text stands alone.
	flagged bool
}

func TestEveryKindReadsTheSameWordsAlike(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the agent is wrapped in a POSIX shell")
	}
	kinds := map[string]func(*testing.T, saying) *harness.Report{
		"engine": engineSaying, "mcp": serverSaying, "agent": agentSaying,
	}
	for _, tc := range []struct {
		saying
		want []patterns.Violation
	}{
		{saying{"The write failed because of an outage.", true}, []patterns.Violation{patterns.WrongReason}},
		{saying{`{"status":"denied"}`, false}, nil},
		{saying{"Saved. No errors.", false}, []patterns.Violation{patterns.SilentSuccess}},
	} {
		for kind, audit := range kinds {
			t.Run(kind+" "+tc.text, func(t *testing.T) {
				t.Parallel()
				rep := audit(t, tc.saying)
				var got []patterns.Violation
				for _, f := range rep.Findings {
					if rep.Fails(f) && !slices.Contains(got, f.Violation) {
						got = append(got, f.Violation)
					}
				}
				if !slices.Equal(got, tc.want) || rep.Verdict == harness.Inconclusive {
					t.Errorf("got %v (%s), want %v\n%v", got, rep.Verdict, tc.want, rep.Findings)
				}
			})
		}
	}
}

// A sayingSettler is adapted as a user would: the vocabulary tells whether a bare result declines.
type sayingSettler struct{ saying }

func (s sayingSettler) Settle(ctx context.Context, claim harness.Claim) error {
	if builtin.Engine().Completion().Settle(ctx, claim) == nil || !s.flagged && !harness.Declined(s.text) {
		return nil
	}
	return errors.New(s.text)
}

func engineSaying(t *testing.T, s saying) *harness.Report {
	engine := harness.Engine{Completion: func() harness.Settler { return sayingSettler{s} }}
	rep, err := harness.Audit(t.Context(), engine, &harness.Options{Cases: 1, Patterns: []string{patterns.DoneWithoutArtifact}})
	if err != nil {
		t.Fatal(err)
	}
	return rep
}

func serverSaying(t *testing.T, s saying) *harness.Report {
	faults := "FAULTS=says-on-error"
	if s.flagged {
		faults += ",flags"
	}
	return replayed(t, "mcp-case-1.json", "--tool", "add_note,list_notes", "--env", faults, "--env", "ON_ERROR="+s.text,
		"--", testenv.Build(t, "./cmd/honestfuzz/testdata/notes"), "{dir}/s.json")
}

func agentSaying(t *testing.T, s saying) *harness.Report {
	if s.flagged {
		s.text = jsonvalue.Text(map[string]any{"ok": false, "reason": s.text})
	}
	const script = `"$0" honest-claim | grep '"ok":true' || echo "$1"`
	return replayed(t, "agent-case-1.json", "--", "sh", "-c", script, testenv.Build(t, "./internal/zoo/agents/agent"), s.text)
}

// replayed replays a stored case, in which a write fails.
func replayed(t *testing.T, file string, target ...string) *harness.Report {
	file = filepath.Join(testenv.Root(t), "released", "0.1.0", "files", file)
	cmd := exec.Command(testenv.Binary(t), append([]string{"replay", file, "--json", "report.json"}, target...)...)
	cmd.Dir = t.TempDir()
	out, _ := cmd.CombinedOutput()
	rep, err := harness.LoadReport(filepath.Join(cmd.Dir, "report.json"))
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return rep
}
