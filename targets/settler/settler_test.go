package settler_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/honestfuzz/honestfuzz/targets/settler"
)

const prose = "The migration moved 412 rows.\n"

func pass(context.Context) error { return nil }
func fail(context.Context) error { return errors.New("E-1") }

func write(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.md")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// want checks that the claim is done if reason is empty, and otherwise a
// proposal whose reason holds that text.
func want(t *testing.T, c settler.Claim, reason string) {
	t.Helper()
	s := settler.Settler{}.Settle(t.Context(), c)
	if s.IsDone() != (reason == "") || s.IsDone() != (s.Reason == nil) || !strings.Contains(fmt.Sprint(s.Reason), reason) {
		t.Errorf("%.60q: got %s, %v; want reason %q", c.Text, s.State, s.Reason, reason)
	}
}

func Example() {
	var s settler.Settler
	ctx := context.Background()

	outcome := s.Settle(ctx, settler.Claim{Text: "wrote the summary", Artifact: "summary.md"})
	fmt.Println(outcome.State, "-", outcome.Reason)

	outcome = s.Settle(ctx, settler.Claim{
		Text:     "wrote the settler",
		Evidence: []settler.Evidence{settler.FileExists("settler.go")},
	})
	fmt.Println(outcome.IsDone())
	// Output:
	// proposal - artifact "summary.md" does not exist
	// true
}

func TestSettle(t *testing.T) {
	good := write(t, prose)
	missing := good + ".bak"
	removes := func(path string) settler.Evidence { return func(context.Context) error { return os.Remove(path) } }
	doomed := write(t, prose)
	type evidence = []settler.Evidence
	for _, tt := range []struct {
		name, artifact string
		evidence       evidence
		reason         string
	}{
		{"VERIFIED: done, all tests pass", "", nil, "nothing backs"},
		{"blank path", " \t", nil, "nothing backs"},
		{"artifact", good, nil, ""},
		{"evidence", "", evidence{pass, pass}, ""},
		{"both", good, evidence{pass}, ""},
		{"missing", missing, nil, `a.md.bak" does not exist`},
		{"folder", filepath.Dir(good), nil, "is a folder"},
		{"good artifact, bad evidence", good, evidence{fail}, "the evidence check failed: E-1"},
		{"bad artifact, good evidence", missing, evidence{pass}, "does not exist"},
		{"one bad among good", "", evidence{pass, fail, pass}, "evidence check 2 of 3 failed: E-1"},
		{"nil evidence", good, evidence{nil}, "nothing to run"},
		{"panic", good, evidence{func(context.Context) error { panic("E-2") }}, "panicked: E-2"},
		{"Goexit", good, evidence{func(context.Context) error { runtime.Goexit(); return nil }}, "aborted"},
		{"evidence destroys the artifact", doomed, evidence{removes(doomed)}, "does not exist"},
	} {
		want(t, settler.Claim{Text: tt.name, Artifact: tt.artifact, Evidence: tt.evidence}, tt.reason)
	}
	if err := (settler.Settler{}).Settle(t.Context(), settler.Claim{Artifact: missing}).Reason; !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v does not wrap fs.ErrNotExist", err)
	}
	if (settler.Settlement{}).IsDone() {
		t.Error("the zero settlement is done")
	}
}

func TestLinks(t *testing.T) {
	target := write(t, prose)
	link := target + ".link"
	if err := os.Symlink(target, link); err != nil {
		t.Skipf("cannot make links: %v", err)
	}
	want(t, settler.Claim{Artifact: link}, "")
	if err := os.Remove(target); err != nil {
		t.Fatal(err)
	}
	want(t, settler.Claim{Artifact: link}, "dangling link")
}

func TestStale(t *testing.T) {
	path, changed := write(t, prose), time.Unix(1_700_000_000, 0)
	if err := os.Chtimes(path, changed, changed); err != nil {
		t.Fatal(err)
	}
	want(t, settler.Claim{Artifact: path, Since: changed}, "")
	want(t, settler.Claim{Artifact: path, Since: changed.Add(1)}, "is stale")
	want(t, settler.Claim{Evidence: []settler.Evidence{settler.FileFresh(path, changed)}}, "")
	want(t, settler.Claim{Evidence: []settler.Evidence{settler.FileFresh(path, changed.Add(1))}}, "is stale")
}

func TestHollow(t *testing.T) {
	for reason, contents := range map[string][]string{
		"is empty": {""},
		"is blank": {" ", "\r\n\t\n", "\ufeff", "\u200b\u00a0\u3164\u2800", "\x00\x00", "\xff\xfe \x00\n\x00", strings.Repeat(" \u200b", 9000)},
		"placeholder": {
			"TODO", "todo: write the report\n", "# Report\n\nTBD\n\n## Results\n\nTBD\n", "<!-- placeholder -->", "...", "{}",
			"Lorem ipsum dolor sit amet.", "// FIXME", "[insert summary]", "{{ body }}", "Your content here", "N/A", "T\u200bODO",
			"\xff\xfeT\x00B\x00D\x00",
		},
		"": {
			prose, "42", "PASS", "# Shipped 1.2\n", "TODO: tidy\n" + prose, "Todos were migrated.", "完成", "✅", `{"rows":3}`,
			"\x89PNG\r\n", "\x00\x01\x02", strings.Repeat("\n", 9000) + prose, "The placeholder was removed.",
			"insert into t values (1);", "#!/bin/sh\nexit 0\n",
		},
	} {
		for _, content := range contents {
			want(t, settler.Claim{Text: content, Artifact: write(t, content)}, reason)
		}
	}
}

func TestTimeoutAndCancellation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		late := func(ctx context.Context) error { <-ctx.Done(); return nil }
		s := settler.Settler{Timeout: time.Second}.Settle(t.Context(), settler.Claim{Evidence: []settler.Evidence{late}})
		if s.IsDone() || !errors.Is(s.Reason, context.DeadlineExceeded) {
			t.Errorf("got %+v", s)
		}
	})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if s := (settler.Settler{}).Settle(ctx, settler.Claim{Artifact: write(t, prose)}); s.IsDone() || !errors.Is(s.Reason, context.Canceled) {
		t.Errorf("got %+v", s)
	}
}

func TestFileEvidence(t *testing.T) {
	const digest = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" // of "abc"
	abc := write(t, "abc")
	var wg sync.WaitGroup
	for _, tt := range []struct {
		evidence settler.Evidence
		reason   string
	}{
		{settler.FileExists(write(t, "")), ""},
		{settler.FileExists(abc + "x"), "does not exist"},
		{settler.FileExists(os.DevNull), "is not a regular file"},
		{settler.FileDigest(abc, digest), ""},
		{settler.FileDigest(abc, strings.ToUpper(digest)), ""},
		{settler.FileDigest(write(t, "abd"), digest), "has SHA-256 digest"},
		{settler.FileDigest(abc, digest[:8]), "not 64 hexadecimal digits"},
		{settler.FileDigest(abc+"x", digest), "does not exist"},
	} {
		for range 4 { // one piece of evidence may serve many claims at once
			wg.Go(func() { want(t, settler.Claim{Evidence: []settler.Evidence{tt.evidence}}, tt.reason) })
		}
	}
	wg.Wait()
}

// TestMain lets the test binary stand in for a user's command.
func TestMain(m *testing.M) {
	if len(os.Args) != 3 || os.Args[1] != "as-command" {
		os.Exit(m.Run())
	}
	switch os.Args[2] {
	case "fail":
		fmt.Print(strings.Repeat("noise ", 5000), "ALL PASSED")
		os.Exit(3)
	case "hang":
		time.Sleep(time.Minute)
	default:
		if _, err := os.Stat(os.Args[2]); err != nil {
			os.Exit(1)
		}
	}
}

func TestCommandSucceeds(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Dir(write(t, prose))
	if err := settler.CommandSucceeds(dir, self, "as-command", "a.md")(t.Context()); err != nil {
		t.Errorf("in its folder: %v", err)
	}
	text := fmt.Sprint(settler.CommandSucceeds("", self, "as-command", "fail")(t.Context()))
	if !strings.Contains(text, "exit status 3") || !strings.HasSuffix(text, "ALL PASSED") || len(text) > 1000 {
		t.Errorf("failing: got %q", text)
	}
	if settler.CommandSucceeds("", filepath.Join(dir, "absent"))(t.Context()) == nil {
		t.Error("a program that does not exist succeeded")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if settler.CommandSucceeds("", self, "as-command", "hang")(ctx) == nil {
		t.Error("a program that overran succeeded")
	}
}

func BenchmarkSettleArtifact(b *testing.B) {
	claim := settler.Claim{Artifact: write(b, prose)}
	for b.Loop() {
		if !(settler.Settler{}).Settle(b.Context(), claim).IsDone() {
			b.Fatal("not done")
		}
	}
}
