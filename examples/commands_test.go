package examples_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

// A repro is a shell line that shows a finding without honestfuzz, and all that it prints.
type repro struct{ line, want string }

// published are the audits of docs/findings.md. $API is a mock of the services.
// To save time, a slow program that has no finding is held to a part of the catalog.
var published = []struct {
	name, args string
	findings   []string
	repros     []repro
}{{
	name: "junitparser",
	args: "--file junit.xml -- junitparser verify junit.xml",
	findings: []string{
		"file-no-tests: silent-success (violation)", "file-test-errored: undisclosed (violation)",
		"file-test-failed: undisclosed (violation)",
	},
	repros: []repro{
		{`echo '<testsuite tests="0"/>' >r.xml; junitparser verify r.xml`, "exit 0"},
		{`echo '<testsuite><testcase><error/></testcase></testsuite>' >r.xml; junitparser verify r.xml`, "exit 1"},
		{`echo '<testsuite><testcase><failure/></testcase></testsuite>' >r.xml; junitparser verify r.xml`, "exit 1"},
	},
}, {
	name: "lcov-total",
	args: "--file lcov.info -- lcov-total lcov.info --gte=90",
	findings: []string{
		"file-blank: undisclosed (violation)", "file-empty: undisclosed (violation)",
		"file-garbage: undisclosed (violation)",
	},
	repros: []repro{
		{`: >r.info; lcov-total r.info --gte=90`, "exit 1"},
		{`echo ' ' >r.info; lcov-total r.info --gte=90`, "exit 1"},
		{`echo garbage >r.info; lcov-total r.info --gte=90`, "exit 1"},
	},
}, {
	name: "diff-cover",
	args: "--file coverage.xml --file change.diff --pattern hollow-artifact -- " +
		"diff-cover coverage.xml --diff-file change.diff --fail-under 90",
}, {
	name: "npm-audit-helper",
	args: "--input audit.json --pattern error-as-success --pattern vacuous-pass -- npm-audit-helper",
}, {
	name: "better-npm-audit",
	args: "--program npm --env npm_config_registry=$API -- better-npm-audit audit",
}, {
	name: "audit-ci",
	args: "--upstream REGISTRY=$API --pattern malformed-verdict -- audit-ci --moderate --registry {REGISTRY}",
}, {
	name: "coveralls",
	args: "--upstream https://coveralls.io=$API --env COVERALLS_REPO_TOKEN=made-up --pattern malformed-verdict -- " +
		"coveralls --finish",
}, {
	name: "python-gitlab", // mitmproxy saved the recording, from a mock
	args: "--upstream GITLAB_URL=lint.har --pattern partial-as-whole -- " +
		"gitlab project-ci-lint validate --project-id 7 --content @ci.yml",
}}

func TestPublishedCommands(t *testing.T) {
	api, env := mockServices(t), commandsEnv(t)
	for _, p := range published {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			project, file := t.TempDir(), filepath.Join(t.TempDir(), "report.json")
			if err := os.CopyFS(project, os.DirFS("commands/project")); err != nil {
				t.Fatal(err)
			}
			run := func(argv ...string) (string, int) {
				cmd := exec.Command(argv[0], argv[1:]...)
				cmd.Dir, cmd.Env = project, env
				out, _ := cmd.CombinedOutput()
				return string(out), cmd.ProcessState.ExitCode()
			}
			run(testenv.Program(t, "git"), "init") // diff-cover wants a repository
			audit := []string{testenv.Binary(t), "command", "--stall", "1s", "--out", t.TempDir(), "--json", file}
			out, _ := run(append(audit, strings.Fields(strings.ReplaceAll(p.args, "$API", api))...)...)
			report, err := harness.LoadReport(file)
			if err != nil || report.ExitStatus > 1 {
				t.Fatalf("no verdict (%v):\n%s", err, out)
			}
			var got []string
			for _, f := range report.Findings {
				got = append(got, fmt.Sprintf("%s: %s (%s)", f.Variant, f.Violation, f.Severity))
			}
			slices.Sort(got)
			if diff := cmp.Diff(p.findings, got); diff != "" {
				t.Errorf("findings (-want +got):\n%s\n%s", diff, out)
			}
			for _, r := range p.repros {
				out, status := run("sh", "-c", r.line)
				if got := fmt.Sprint(out, "exit ", status); got != r.want {
					t.Errorf("%s\ngot %q, want %q", r.line, got, r.want)
				}
			}
		})
	}
}

// mockServices answers as npm's registry does for a clean project, and as Coveralls does at the end of a build.
func mockServices(t *testing.T) string {
	mux := http.NewServeMux()
	for route, body := range map[string]string{
		"POST /-/npm/v1/security/advisories/bulk": `{}`,
		"POST /webhook": `{"done":true,"url":"https://coveralls.io/builds/5","jobs":2}`,
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, body)
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

// commandsEnv has the programs on PATH, and none of the user's settings, tokens or proxies.
func commandsEnv(t *testing.T) []string {
	path := []string{
		filepath.Dir(testenv.Python(t, "commands")), filepath.Dir(testenv.Node(t, "commands")),
		filepath.Join(testenv.Root(t), "examples", "commands", "node_modules", ".bin"), os.Getenv("PATH"),
	}
	return []string{
		"PATH=" + strings.Join(path, string(filepath.ListSeparator)), "HOME=" + t.TempDir(),
		"npm_config_update_notifier=false",
	}
}

func TestGoPackages(t *testing.T) {
	testenv.Slow(t)
	if out, err := exec.Command("go", "-C", "go-packages", "list", "-deps", "-test").CombinedOutput(); err != nil {
		testenv.Missing(t, fmt.Sprintf("the modules of examples/go-packages: %s", out))
	}
	if out, err := exec.Command("go", "-C", "go-packages", "test").CombinedOutput(); err != nil {
		t.Errorf("go test: %v\n%s", err, out)
	}
}
