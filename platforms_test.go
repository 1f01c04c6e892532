package honestfuzz_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

// To compile every dependency for each system is slow, so this checks the
// types of our own code against their declarations.
func TestTheCommandTypeChecksForOtherSystems(t *testing.T) {
	testenv.Slow(t)
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	parse := func(fset *token.FileSet, name string, src []byte) (*ast.File, error) {
		f, err := parser.ParseFile(fset, name, src, parser.SkipObjectResolution)
		if err == nil && !strings.HasPrefix(name, root) {
			for _, decl := range f.Decls {
				if fn, ok := decl.(*ast.FuncDecl); ok {
					fn.Body = nil
				}
			}
		}
		return f, err
	}
	for _, system := range []string{"darwin", "windows"} {
		loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax, ParseFile: parse,
			Env: append(os.Environ(), "GOOS="+system, "GOARCH=arm64", "CGO_ENABLED=0")}, "./cmd/honestfuzz")
		if err != nil {
			t.Fatal(err)
		}
		ours := 0
		for p := range packages.Postorder(loaded) {
			if strings.HasPrefix(p.PkgPath, module) {
				ours++
				for _, err := range p.Errors {
					t.Errorf("%s: %v", system, err)
				}
			}
		}
		if ours < 2 {
			t.Errorf("%s: only %d of our packages were checked", system, ours)
		}
	}
}
