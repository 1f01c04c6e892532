package main_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
	"github.com/honestfuzz/honestfuzz/targets/builtin"
	"github.com/honestfuzz/honestfuzz/targets/serve"
)

func TestMain(m *testing.M) {
	testenv.Overlap(4)
	m.Run()
}

func adapter(t *testing.T) string { return testenv.Build(t, "./cmd/honestfuzz/testdata/adapter") }

const secret = "s3cr3t-t0ken-4711"

// overHTTP serves the built-in settler to those who have the secret, and echoes
// the header of those who do not.
func overHTTP(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if auth := r.Header.Get("Authorization"); auth != "Bearer "+secret {
			http.Error(w, "refused: "+auth, http.StatusUnauthorized)
			return
		}
		serve.HTTP{Target: harness.Engine{Completion: builtin.Engine().Completion}, SharedFiles: r.URL.Path == "/local"}.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// TestScripts runs the real command as the scripts in testdata/script say.
func TestScripts(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	path := pathWith(t, "./cmd/honestfuzz/testdata/adapter", "./cmd/honestfuzz/testdata/notes",
		"./cmd/honestfuzz/testdata/responder", "./internal/zoo/agents/agent")
	url, model, root := overHTTP(t), bareModel(t), testenv.Root(t)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", path)
			env.Setenv("URL", url)
			env.Setenv("MODEL", model)
			env.Setenv("SECRET", secret)
			env.Setenv("FORMATS", filepath.Join(root, "released", "0.1.0", "files"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": status},
	})
}

// pathWith returns a PATH that has the command, and the programs of the given packages.
func pathWith(t *testing.T, packages ...string) string {
	path := []string{filepath.Dir(testenv.Binary(t))}
	for _, pkg := range packages {
		path = append(path, filepath.Dir(testenv.Build(t, pkg)))
	}
	return strings.Join(append(path, os.Getenv("PATH")), string(os.PathListSeparator))
}

// status N CMD... runs a command and wants that exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", got, args[0])
	}
}
