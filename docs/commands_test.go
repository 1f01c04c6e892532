package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

var (
	wantedStatus = regexp.MustCompile(`(?m)^(.*\S) +# exit status (\d)$`)
	install      = regexp.MustCompile(`(?m)^examples/install (.*)$`)
	// A block that names a file of the checkout runs at its top.
	inCheckout = regexp.MustCompile(`examples/|internal/|\./cmd/|\.cache/`)
)

// TestCommandsRun runs the sh blocks of each page in order, in an empty folder of
// the page's own. A line has to succeed, unless it ends in "# exit status N".
func TestCommandsRun(t *testing.T) {
	testenv.Slow(t)
	if runtime.GOOS == "windows" {
		t.Skip("the commands are for a POSIX shell")
	}
	for _, page := range pages(t) {
		if len(blocks(t, page, "sh")) == 0 {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			empty := t.TempDir()
			for _, block := range blocks(t, page, "sh") {
				t.Run("", func(t *testing.T) { runBlock(t, block, empty) })
			}
		})
	}
}

func runBlock(t *testing.T, block, dir string) {
	for program, use := range map[string]string{"python3": `python3? |init python`, "node": `node `} {
		if regexp.MustCompile(use).MatchString(block) {
			testenv.Program(t, program)
		}
	}
	// Tests install nothing, and do not run themselves.
	for _, m := range install.FindAllStringSubmatch(block, -1) {
		for example := range strings.FieldsSeq(m[1]) {
			testenv.Example(t, example)
		}
	}
	script := regexp.MustCompile(`(?m)^go test \./\.\.\..*$`).ReplaceAllString(install.ReplaceAllString(block, ""), "")
	script = wantedStatus.ReplaceAllString(script, `$1 && got=0 || got=$$?; [ $$got = $2 ] || { echo "the exit status is $$got, not $2"; exit 1; }`)
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = dir
	if inCheckout.MatchString(block) {
		cmd.Dir = testenv.Root(t)
	}
	cmd.Env = append(os.Environ(), "GOBIN="+t.TempDir(),
		"PATH="+filepath.Dir(testenv.Binary(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s\n%s", err, block, out)
	}
	// What the README shows of an audit is what that prints.
	if readme := read(t, "../README.md"); strings.Contains(readme, block) && strings.Contains(block, "examples/script") {
		if shown := blocks(t, "../README.md", "text")[0]; !strings.Contains(string(out), shown) {
			t.Errorf("the README shows\n%s\nand the command prints\n%s", shown, out)
		}
	}
}
