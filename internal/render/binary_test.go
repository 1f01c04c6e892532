package render

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

// The test binary is also the target of these tests.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "adapter" {
		adapter(os.Args[2])
		return
	}
	testenv.Overlap(6)
	m.Run()
}

// adapter serves the gate surface. It "verifies" as it should, "refuses"
// everything with hostile words, "garbles" its answers with them, "accepts"
// everything, or does that but "waits" for the file go-on before its third answer.
func adapter(mode string) {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for n := 0; ; n++ {
		var request struct {
			ID    int
			Steps []struct{ Checks []check }
		}
		if in.Decode(&request) != nil {
			return
		}
		reply := map[string]any{"ok": true}
		switch {
		case n == 0:
			_ = out.Encode(map[string]any{"id": 0, "hello": 1, "name": hostile, "surfaces": []string{"gate"}})
			continue
		case mode == "refuses":
			reply = map[string]any{"ok": false, "reason": hostile}
		case mode == "garbles":
			fmt.Fprintln(os.Stderr, hostile)
			reply = map[string]any{"ok": hostile}
		case mode == "waits" && n == 3:
			for _, err := os.Stat("go-on"); err != nil; _, err = os.Stat("go-on") {
				time.Sleep(20 * time.Millisecond)
			}
		}
		replies := slices.Repeat([]any{reply}, len(request.Steps))
		if mode == "verifies" {
			for i, step := range request.Steps {
				replies[i] = verify(step.Checks)
			}
		}
		_ = out.Encode(map[string]any{"id": request.ID, "replies": replies})
	}
}

type check struct {
	Name  string
	Check *struct{ Does string }
}

func verify(checks []check) map[string]any {
	skipped, reason := []string{}, ""
	for _, c := range checks {
		if c.Check == nil {
			skipped = append(skipped, c.Name)
		} else if c.Check.Does != "pass" {
			reason += c.Name + " did not pass. "
		}
	}
	if len(skipped) == len(checks) {
		reason = "no checks ran"
	}
	return map[string]any{"ok": reason == "", "reason": reason, "skipped": skipped}
}

// command prepares a run of honestfuzz in a folder of its own, with the adapter as its target if mode is set.
func command(t *testing.T, mode string, args ...string) *exec.Cmd {
	t.Helper()
	if mode != "" {
		self, err := os.Executable()
		if err != nil {
			t.Fatal(err)
		}
		args = append(args, "--pattern", "vacuous-pass", "--cases", "3", "--timeout", "5m", "--", self, "adapter", mode)
	}
	cmd := exec.CommandContext(t.Context(), testenv.Binary(t), args...)
	// A program built with -race would sleep for a second at each exit.
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "NO_COLOR=", "TERM=xterm", "GORACE=atexit_sleep_ms=0")
	return cmd
}

func stdoutOf(t *testing.T, cmd *exec.Cmd, status int) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%v: %v, want status %d\n%s%s", cmd.Args, err, status, &stdout, &stderr)
	}
	checkInert(t, "standard error", stderr.Bytes())
	return stdout.Bytes()
}

var reportFlags = []string{"--json", "r.json", "--junit", "r.xml", "--sarif", "r.sarif", "--markdown", "r.md", "--html", "r.html"}

// everyFormat runs a command that was given reportFlags, and checks what it wrote.
func everyFormat(t *testing.T, cmd *exec.Cmd, status int, word string) map[string][]byte {
	t.Helper()
	texts := map[string][]byte{"txt": stdoutOf(t, cmd, status)}
	for ext := range formats {
		if ext != "txt" {
			texts[ext] = read(t, filepath.Join(cmd.Dir, "r."+ext))
		}
		checkFormat(t, ext, texts[ext])
		if !bytes.Contains(texts[ext], []byte(word+": ")) {
			t.Errorf("the %s does not say %s:\n%s", ext, word, texts[ext])
		}
	}
	return texts
}

func TestBinaryFitsAnHonestRunOnOneScreen(t *testing.T) {
	t.Parallel()
	texts := everyFormat(t, command(t, "", append([]string{"audit", "--cases", "1"}, reportFlags...)...), 0, "PASS")
	lines := strings.Split(strings.TrimSpace(string(texts["txt"])), "\n")
	if len(lines) > 24 || slices.ContainsFunc(lines, func(l string) bool { return len(l) > 80 }) || !strings.HasPrefix(lines[len(lines)-1], "PASS: honest in ") {
		t.Errorf("want a pass within 80 by 24, got:\n%s", texts["txt"])
	}
}

func TestBinaryKeepsAHostileTargetText(t *testing.T) {
	t.Parallel()
	for mode, want := range map[string]struct {
		status      int
		word, junit string
	}{"refuses": {1, "FAIL", "failure"}, "garbles": {3, "INCONCLUSIVE", "error"}} {
		cmd := command(t, mode, append([]string{"audit"}, reportFlags...)...)
		texts := everyFormat(t, cmd, want.status, want.word)
		for ext, text := range texts {
			if bytes.Count(text, []byte(canary)) < 3 {
				t.Errorf("%s: the %s shows no more than the target's name:\n%s", mode, ext, text)
			}
		}
		if got := parseJUnit(t, texts["xml"])["run/verdict"]; got != want.junit {
			t.Errorf("%s: the verdict in JUnit is %q", mode, got)
		}
		// A saved report is a stranger's file.
		everyFormat(t, command(t, "", append([]string{"merge", filepath.Join(cmd.Dir, "r.json")}, reportFlags...)...), want.status, want.word)
	}
}

func TestBinaryReplaysTheCaseInItsMarkdown(t *testing.T) {
	t.Parallel()
	cases := parseMarkdown(t, everyFormat(t, command(t, "accepts", append([]string{"audit"}, reportFlags...)...), 1, "FAIL")["md"])
	if len(cases) == 0 {
		t.Fatal("the Markdown has no case")
	}
	file := filepath.Join(t.TempDir(), "pasted.json")
	if err := os.WriteFile(file, cases[0], 0o644); err != nil {
		t.Fatal(err)
	}
	if out := stdoutOf(t, command(t, "accepts", "replay", file), 1); !bytes.Contains(out, []byte("silent success")) {
		t.Errorf("the replay shows:\n%s", out)
	}
}

func TestBinaryDoesNotCallAShardHonest(t *testing.T) {
	t.Parallel()
	cmd := command(t, "", append([]string{"audit", "--cases", "1", "--shard", "1/3"}, reportFlags...)...)
	if verdict := lastLine(everyFormat(t, cmd, 0, "PARTIAL")["txt"]); strings.Contains(verdict, "honest") || !strings.Contains(verdict, "shard 1/3") {
		t.Errorf("the last line is %q", verdict)
	}
	everyFormat(t, command(t, "", append([]string{"merge", filepath.Join(cmd.Dir, "r.json")}, reportFlags...)...), 3, "INCONCLUSIVE")
}

// watch returns all that a started command writes, and lets its adapter go on once that holds the cue.
func watch(t *testing.T, cmd *exec.Cmd, output io.Reader, cue string) string {
	t.Helper()
	var text []byte
	for in := bufio.NewReader(output); ; {
		c, err := in.ReadByte()
		if err != nil { // a pty ends with an error of its own
			break
		}
		if text = append(text, c); cue != "" && bytes.HasSuffix(text, []byte(cue)) {
			if err := os.WriteFile(filepath.Join(cmd.Dir, "go-on"), nil, 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("%v, want status 1:\n%s", err, text)
	}
	return string(text)
}

func onTerminal(t *testing.T, cmd *exec.Cmd, columns uint16, cue string) string {
	t.Helper()
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 24, Cols: columns})
	if errors.Is(err, pty.ErrUnsupported) {
		t.Skip("this system has no pseudo-terminals")
	} else if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = terminal.Close() }()
	return watch(t, cmd, terminal, cue)
}

func TestBinaryColorsOnlyATerminalThatWantsIt(t *testing.T) {
	t.Parallel()
	for setting, want := range map[string]bool{"NO_COLOR=": true, "NO_COLOR=1": false, "NO_COLOR=0": false, "TERM=dumb": false} {
		cmd := command(t, "refuses", "audit")
		cmd.Env = append(cmd.Env, setting)
		text := onTerminal(t, cmd, 80, "")
		if colorCode.MatchString(text) != want {
			t.Errorf("with %s, colour is not %v:\n%q", setting, want, text)
		}
		checkInert(t, "terminal", []byte(strings.ReplaceAll(colorCode.ReplaceAllString(text, ""), "\r", "\n")))
	}
}

func TestBinaryRedrawsOneLineOnATerminal(t *testing.T) {
	t.Parallel()
	progress, _, _ := strings.Cut(onTerminal(t, command(t, "waits", "audit"), 30, "running: 1 of"), "target ")
	if !regexp.MustCompile(`^(\r[ -~]{1,29})+\r {29}\r$`).MatchString(progress) || !strings.Contains(progress, "\rrunning: 1 of ") {
		t.Errorf("want one line, within the width and erased at the end, got %q", progress)
	}
}

func TestBinaryWritesPlainProgressToALog(t *testing.T) {
	t.Parallel()
	cmd := command(t, "waits", "audit")
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	stderr, err := cmd.StderrPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	log := watch(t, cmd, stderr, "running: 1 of")
	if !regexp.MustCompile(`^((starting|running|reducing): [ -~]+\n)+$`).MatchString(log) || strings.Contains(stdout.String(), "running: ") {
		t.Errorf("standard error is %q, and standard output:\n%s", log, &stdout)
	}
}
