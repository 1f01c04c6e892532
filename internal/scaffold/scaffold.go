// Package scaffold writes a working start for a user's own target.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/textfile"
)

//go:embed python/*.py node/*.mjs golang/honesty_test.go
var templates embed.FS

const module = "github.com/honestfuzz/honestfuzz"

// Write puts the files for "go", "python" or "node" into a folder, and returns
// their names and what to do next. It writes none if it would replace one that differs.
func Write(language, dir string) (names []string, next string, err error) {
	var files map[string][]byte
	switch language {
	case "python":
		files, next = embedded("python"), "honestfuzz audit -- python3 "+filepath.Join(dir, "adapter.py")
	case "node":
		files, next = embedded("node"), "honestfuzz audit -- node "+filepath.Join(dir, "adapter.mjs")
	default:
		files, next = forGo(dir)
	}
	for name, data := range files {
		old, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil && !bytes.Equal(old, data) {
			return nil, "", fmt.Errorf("%s exists already, so nothing was written: move it, or name another folder",
				filepath.Join(dir, name))
		}
	}
	for name, data := range files {
		names = append(names, filepath.Join(dir, name))
		if err := textfile.Write(filepath.Join(dir, name), data); err != nil {
			return nil, "", err
		}
	}
	return names, next, nil
}

func embedded(dir string) map[string][]byte {
	files := map[string][]byte{}
	entries, _ := templates.ReadDir(dir) // they are part of the build
	for _, e := range entries {
		files[e.Name()], _ = templates.ReadFile(path.Join(dir, e.Name()))
	}
	return files
}

// forGo fits the test to the folder's package. Outside any module it makes one
// that takes honestfuzz from the clone that this program was built from.
func forGo(dir string) (files map[string][]byte, next string) {
	files = embedded("golang")
	files["honesty_test.go"] = bytes.Replace(files["honesty_test.go"], []byte("package starter"),
		[]byte("package "+packageOf(dir)), 1)
	_, source, _, _ := runtime.Caller(0)
	clone := filepath.Join(filepath.Dir(source), "..", "..")
	ours, errMod := os.ReadFile(filepath.Join(clone, "go.mod"))
	sums, errSum := os.ReadFile(filepath.Join(clone, "go.sum"))
	found := filepath.IsAbs(clone) && errors.Join(errMod, errSum) == nil
	if !found {
		clone = "CLONE"
	}
	next = "go test -v"
	if dir != "." {
		next = "cd " + dir + " && " + next
	}
	link := fmt.Sprintf("go mod edit -replace %q && go mod tidy && go test -v", module+"="+clone)
	if !found {
		link += "\nFor CLONE put the path of a clone of honestfuzz: its Go module is not published."
	}
	switch {
	case inModule(dir):
		return files, strings.Replace(next, "go test -v", link, 1)
	case !found:
		return files, strings.Replace(next, "go test -v", "go mod init example.com/honesty && "+link, 1)
	}
	files["go.sum"] = sums
	version := regexp.MustCompile(`(?m)^go \S+`).Find(ours)
	linked := regexp.MustCompile(`(github.com/google/go-cmp|golang.org/x/sys|golang.org/x/text) v\S+`)
	indirect := linked.FindAll(ours, -1)
	files["go.mod"] = fmt.Appendf(nil, goMod, version, module, bytes.Join(indirect, []byte(" // indirect\n\t")), clone)
	return files, next
}

const goMod = `module example.com/honesty

%s

require %s v0.0.0

require (
	%s // indirect
)

replace %[2]s => %[4]q
`

func inModule(dir string) bool {
	at, _ := filepath.Abs(dir)
	for ; ; at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, "go.mod")); !errors.Is(err, fs.ErrNotExist) {
			return true
		} else if at == filepath.Dir(at) {
			return false
		}
	}
}

func packageOf(dir string) string {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if !strings.HasSuffix(e.Name(), ".go") {
			continue
		}
		f, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, e.Name()), nil, parser.PackageClauseOnly)
		if err == nil {
			return strings.TrimSuffix(f.Name.Name, "_test")
		}
	}
	return "honesty"
}
