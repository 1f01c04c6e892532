package main_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
	"github.com/honestfuzz/honestfuzz/targets/command"
)

// shop is a service with the things that real ones have. /hits counts its other requests.
func shop() *httptest.Server {
	var hits atomic.Int64
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch strings.TrimPrefix(r.URL.Path, "/v1") {
		case "/hits":
			_, _ = fmt.Fprintln(w, "hits:", hits.Load())
			return
		case "/items":
			w.Header().Set("Content-Encoding", "gzip")
			w.Header().Set("Set-Cookie", "sid=c00kie-of-the-shop")
			zipped := gzip.NewWriter(w)
			_, _ = fmt.Fprintf(zipped, `{"items":["anvil","rope"],"access_token":"tok-9f8e7d6c5b4a","more_at":"http://%s/v1/moved"}`, r.Host)
			_ = zipped.Close()
		case "/moved":
			http.Redirect(w, r, "http://"+r.Host+"/v1/events", http.StatusFound)
		case "/events":
			w.Header().Set("Content-Type", "text/event-stream")
			for _, event := range []string{"started", "finished"} {
				_, _ = io.WriteString(w, "data: "+event+"\n\n")
				w.(http.Flusher).Flush()
			}
		case "/huge":
			_, _ = io.WriteString(w, strings.Repeat("x", 9<<20))
		}
		hits.Add(1)
	}))
}

// TestCommandScripts audits shell scripts with the real command.
func TestCommandScripts(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	for _, name := range []string{"bash", "curl", "jq"} {
		testenv.Program(t, name)
	}
	path := pathWith(t)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "command"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			server := shop()
			env.Defer(server.Close)
			env.Setenv("PATH", filepath.Join(env.WorkDir, "bin")+":"+path)
			env.Setenv("SHOP", server.URL+"/v1")
			env.Setenv("SECRET", secret)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

// TestOurOwnCIIsHonest audits the step of .ci/run that runs the tests, in a module that has one.
func TestOurOwnCIIsHonest(t *testing.T) {
	t.Parallel()
	script, err := os.ReadFile(filepath.Join(testenv.Root(t), ".ci", "run"))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, text := range map[string]string{
		".ci/run": string(script), "go.mod": "module tiny\n",
		"tiny_test.go": "package tiny\n\nimport \"testing\"\n\nfunc TestTiny(*testing.T) {}\n",
	} {
		if err := textfile.Write(filepath.Join(dir, name), []byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	rep := harness.Test(t, &command.Target{
		Command: []string{testenv.Program(t, "bash"), ".ci/run", "tests"}, Programs: []string{"go"}, Workspace: dir,
	}, &harness.Options{Out: t.TempDir()})
	vacuous := func(p harness.PatternResult) bool { return p.ID == "vacuous-pass" && p.Passed > 0 }
	if !slices.ContainsFunc(rep.Patterns, vacuous) {
		t.Error("a run of no tests was not tried")
	}
}
