// Package testenv finds what tests need beyond Go. Where something is missing
// a test skips and says how to get it, except in CI, where it fails.
package testenv

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Root returns the top of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	_, file, _, _ := runtime.Caller(0)
	if !filepath.IsAbs(file) {
		t.Fatal("these tests find their files by source path: run them without -trimpath")
	}
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Missing skips the test for want of something, or fails it in CI.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI is set, so this test may not skip: it needs %s", what)
	}
	t.Skipf("needs %s", what)
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" on PATH")
	}
	return path
}

// Python returns the interpreter of an example's virtual environment.
func Python(t testing.TB, example string) string {
	t.Helper()
	return installed(t, example, filepath.Join(".venv", "bin", "python"))
}

// Node returns the path of node, once an example's packages are known to be installed.
func Node(t testing.TB, example string) string {
	t.Helper()
	installed(t, example, "node_modules")
	return Program(t, "node")
}

// Example makes sure of whichever packages an example has.
func Example(t testing.TB, example string) {
	t.Helper()
	if _, err := os.Stat(filepath.Join(Root(t), "examples", example, "package.json")); err == nil {
		Node(t, example)
	} else {
		Python(t, example)
	}
}

func installed(t testing.TB, example, name string) string {
	t.Helper()
	Slow(t)
	path := filepath.Join(Root(t), "examples", example, name)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "the packages of examples/"+example+": run examples/install "+example)
	}
	return path
}

// Binary returns the honestfuzz command, built from the checkout.
func Binary(t testing.TB) string {
	t.Helper()
	return Build(t, "./cmd/honestfuzz")
}

var built sync.Map // package path → func() ([]byte, error)

// Build returns the program of a main package, given by its path from the top
// of the checkout. It is built into .cache/bin, where test binaries share it and
// go build leaves it alone while it is up to date.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	root := Root(t)
	path := filepath.Join(root, ".cache", "bin", filepath.FromSlash(pkg), filepath.Base(pkg))
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	build, _ := built.LoadOrStore(pkg, sync.OnceValues(func() ([]byte, error) {
		unlock, err := lock(filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		defer unlock()
		cmd := exec.Command("go", "build", "-o", path, pkg)
		cmd.Dir = root
		return cmd.CombinedOutput()
	}))
	if out, err := build.(func() ([]byte, error))(); err != nil {
		t.Fatalf("building %s: %v\n%s", pkg, err, out)
	}
	return path
}

// lock keeps other test binaries from building into the folder at the same time.
func lock(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	return lockedfile.MutexAt(filepath.Join(dir, "lock")).Lock()
}

// Overlap is for the TestMain of a package whose tests mostly wait for a timeout or
// a child. It lets at least n of them run at once, unless -parallel is given.
func Overlap(n int) {
	// The command line is parsed later, and so wins.
	if err := flag.Set("test.parallel", strconv.Itoa(max(n, runtime.GOMAXPROCS(0)))); err != nil {
		panic(err)
	}
}

// Slow skips a test under -short, as for the race detector, which cannot see into the programs that it starts.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves it out")
	}
}

// Sample is [Slow] for all but every eighth of a zoo's specimens, of which this is the i-th.
func Sample(t testing.TB, i int) {
	t.Helper()
	if i%8 != 0 {
		Slow(t)
	}
}
