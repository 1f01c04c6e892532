package main_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

// TestReleased runs the scripts of each folder in released, which put that
// release's documented programs and stored files to today's code.
func TestReleased(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	root := testenv.Root(t)
	modules, _ := filepath.Glob(filepath.Join(root, "released", "*", "go.mod"))
	if len(modules) == 0 {
		t.Fatal("no release is frozen")
	}
	path := pathWith(t, "./cmd/honestfuzz/testdata/notes", "./internal/zoo/servers/zooserver")
	for _, module := range modules {
		release := filepath.Dir(module)
		t.Run(filepath.Base(release), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir:                 release,
				RequireExplicitExec: true,
				Setup: func(env *testscript.Env) error {
					env.Setenv("PATH", filepath.Join(env.WorkDir, "bin")+string(os.PathListSeparator)+path)
					env.Setenv("RELEASE", release)
					env.Values["t"] = env.T()
					return nil
				},
				Condition: func(name string) (bool, error) { return name == "ci" && os.Getenv("CI") != "", nil },
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"status": status,
					"needs": func(ts *testscript.TestScript, _ bool, args []string) {
						testenv.Program(ts.Value("t").(testing.TB), args[0])
					},
					"go": func(ts *testscript.TestScript, _ bool, args []string) { goIn(ts, release, root, args) },
				},
			})
		})
	}
}

// goIn runs the go command in a release's module. It gets a copy of go.mod, to
// which it adds what we have come to require since, as go mod tidy would.
func goIn(ts *testscript.TestScript, release, root string, args []string) {
	sums := ts.ReadFile(filepath.Join(release, "go.sum")) + ts.ReadFile(filepath.Join(root, "go.sum"))
	ts.Check(os.WriteFile(ts.MkAbs("go.sum"), []byte(sums), 0o644))
	ts.Check(os.WriteFile(ts.MkAbs("go.mod"), []byte(ts.ReadFile(filepath.Join(release, "go.mod"))), 0o644))
	cmd := exec.Command("go", append([]string{args[0], "-mod=mod", "-modfile=" + ts.MkAbs("go.mod")}, args[1:]...)...)
	cmd.Dir, cmd.Env = release, append(os.Environ(), "PATH="+ts.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	ts.Logf("%s", out)
	ts.Check(err)
}
