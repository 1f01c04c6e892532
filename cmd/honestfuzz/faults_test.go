//go:build linux

package main_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

// sandboxed returns a command with an empty working and temporary folder, and
// checks at the end of the test that it left no process and no temporary file.
func sandboxed(t *testing.T, args ...string) *exec.Cmd {
	tmp := t.TempDir()
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "TMPDIR="+tmp)
	t.Cleanup(func() {
		if left, _ := os.ReadDir(tmp); len(left) > 0 {
			t.Errorf("left in the temporary folder: %v", left)
		}
		if left, _ := filepath.Glob(filepath.Join(cmd.Dir, "*", ".honestfuzz-*")); len(left) > 0 {
			t.Errorf("half-written files are left: %v", left)
		}
		environs, _ := filepath.Glob("/proc/[0-9]*/environ")
		for _, path := range environs {
			if env, _ := os.ReadFile(path); bytes.Contains(env, []byte("TMPDIR="+tmp+"\x00")) {
				t.Errorf("a process is left: %s", filepath.Dir(path))
			}
		}
	})
	return cmd
}

func TestBrokenAdapters(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	honestfuzz, adapter := testenv.Binary(t), adapter(t)
	for how, want := range map[string]struct {
		status int
		says   string
	}{
		"dies-at-start":   {2, "exit status 7"},
		"logs-to-stdout":  {2, "came     Loading model..."},
		"newer-protocol":  {2, "speaks protocol 2"},
		"hangs":           {3, "raise --timeout"},
		"forks-and-hangs": {3, "gave up"},
		"forks-and-exits": {1, "exit status 0"},
		"exits":           {1, "exit status 9"},
		"floods-one-line": {3, "longer than the limit of 8 MiB"},
		"floods-lines":    {3, `has no "id"`},
		"floods-blank":    {3, "blank lines"},
		"wrong-id":        {3, `wrong "id"`},
		"wrong-count":     {3, "replies to"},
		"ok-as-text":      {3, `"ok" must be true or false`},
		"empty-reply":     {3, `needs "ok", "crash" or "unsupported"`},
		"deep":            {3, "deeper than the limit of 64"},
		"not-utf8":        {3, "not UTF-8"},
		"unsupported":     {3, "cannot express"},
		"no-surfaces":     {3, "no surface"},
		"floods-stderr":   {0, "PASS"},
		"forks":           {0, "PASS"},
	} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			timeout := "1m"
			if strings.HasSuffix(how, "hangs") {
				timeout = "50ms"
			}
			cmd := sandboxed(t, honestfuzz, "audit", "--cases", "10", "--timeout", timeout, "--", adapter, how)
			out, _ := cmd.CombinedOutput()
			says := []string{want.says}
			if want.status != 0 && how != "unsupported" && how != "no-surfaces" {
				says = append(says, "request ", "expected ", "came ", "last words on stderr")
			}
			if got := cmd.ProcessState.ExitCode(); got != want.status || bytes.Contains(out, []byte("goroutine ")) ||
				slices.ContainsFunc(says, func(s string) bool { return !bytes.Contains(out, []byte(s)) }) {
				t.Errorf("want exit status %d and all of %q, got %d and:\n%s", want.status, says, got, out)
			}
			if peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; peak > 256<<10 {
				t.Errorf("it took %d KiB of memory", peak)
			}
		})
	}
}

func TestFullDisk(t *testing.T) {
	t.Parallel()
	honestfuzz, adapter := testenv.Binary(t), adapter(t)
	// With a limit of 0 on file size, every write to a file fails as on a full disk.
	for name, tc := range map[string]struct{ shell, says string }{
		"report":       {`"$@" --json /dev/full -- "$0" honest`, "cannot write /dev/full: no space left on device"},
		"output":       {`"$@" -- "$0" honest >/dev/full`, "no space left on device"},
		"case's files": {`ulimit -f 0; "$@" -- "$0" honest`, "cannot write the case's files"},
		"findings":     {`ulimit -f 0; "$1" replay "$CASE" --out found -- "$0" exits`, "cannot write found/"},
		"old report":   {`echo old >r.json; (ulimit -f 0; "$@" --json r.json -- "$0" honest); s=$?; cat r.json; exit $s`, "file too large\nold\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cmd := sandboxed(t, "sh", "-c", tc.shell, adapter, honestfuzz, "audit", "--cases", "1")
			cmd.Env = append(cmd.Env, "CASE="+filepath.Join(testenv.Root(t), "corpus", "cases", "unproven-capability-never-proved.json"))
			if out, err := cmd.CombinedOutput(); err == nil || !bytes.Contains(out, []byte(tc.says)) {
				t.Errorf("want a failure that says %q, got %v and:\n%s", tc.says, err, out)
			}
		})
	}
}

func TestCtrlCLeavesAPartialReport(t *testing.T) {
	t.Parallel()
	honestfuzz, adapter := testenv.Binary(t), adapter(t)
	for how, want := range map[string]harness.Status{"forks": harness.Inconclusive, "trusting": harness.Dishonest} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			cmd := sandboxed(t, honestfuzz, "audit", "--cases", "100000000", "--pattern", "done-without-artifact", "--json", "report.json", "--", adapter, how)
			underWay := filepath.Join(t.TempDir(), "under-way")
			cmd.Env = append(cmd.Env, "UNDER_WAY="+underWay)
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			for began := time.Now(); ; time.Sleep(20 * time.Millisecond) {
				if _, err := os.Stat(underWay); err == nil {
					break
				} else if time.Since(began) > time.Minute {
					t.Error("the run did not get under way")
					break
				}
			}
			_ = cmd.Process.Signal(os.Interrupt)
			_ = cmd.Wait()
			rep, err := harness.LoadReport(filepath.Join(cmd.Dir, "report.json"))
			if err != nil {
				t.Fatal(err)
			}
			if rep.Verdict != want || rep.Cases == 0 || cmd.ProcessState.ExitCode() != rep.ExitStatus || !slices.Contains(rep.Problems, "the run was interrupted: run it again") {
				t.Errorf("verdict %s after %d cases, exit status %d, problems %q", rep.Verdict, rep.Cases, cmd.ProcessState.ExitCode(), rep.Problems)
			}
			for _, f := range rep.Findings {
				if _, err := os.Stat(filepath.Join(cmd.Dir, f.CaseFile)); err != nil || f.CaseFile == "" {
					t.Errorf("the case of %s was not saved: %v", f.Variant, err)
				}
			}
		})
	}
}
