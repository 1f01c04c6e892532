package commands_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
)

func TestMain(m *testing.M) {
	testenv.Overlap(4)
	m.Run()
}

func api(t *testing.T) string {
	var routes map[string]struct {
		Status  int
		Headers map[string]string
		Body    json.RawMessage
	}
	if err := textfile.ReadJSON("testdata/api.json", &routes); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		route, ok := routes[r.Method+" "+r.URL.RequestURI()]
		if !ok {
			route, ok = routes[r.Method+" "+r.URL.Path]
		}
		if !ok {
			http.NotFound(w, r)
			return
		}
		for name, value := range route.Headers {
			w.Header().Set(name, value)
		}
		w.WriteHeader(route.Status)
		_, _ = w.Write(route.Body)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestZoo(t *testing.T) {
	var zoo []struct {
		Name, About string
		Honest      bool
		Args        []string
	}
	if err := textfile.ReadJSON("testdata/zoo.json", &zoo); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"bash", "curl", "jq", "timeout", "gzip", "node"} {
		testenv.Program(t, name)
	}
	// A version manager's stand-in for Python takes longer to start than Python does.
	python, err := exec.Command(testenv.Program(t, "python3"), "-c", "import sys; print(sys.executable)").Output()
	if err != nil {
		t.Fatal(err)
	}
	bin, err := filepath.Abs("testdata/bin")
	if err != nil {
		t.Fatal(err)
	}
	honestfuzz, url := testenv.Binary(t), api(t)
	path := []string{bin, filepath.Dir(testenv.Build(t, "./internal/zoo/commands/gozoo")), filepath.Dir(string(python)), os.Getenv("PATH")}
	for i, s := range zoo {
		t.Run(s.Name, func(t *testing.T) {
			testenv.Sample(t, i)
			if i%8 != 0 && os.Getenv("CI") == "" {
				t.Skip("the whole zoo takes minutes: set CI=true to run it")
			}
			t.Parallel()
			report := filepath.Join(t.TempDir(), "report.json")
			args := []string{"command", "--out", t.TempDir(), "--json", report, "--stall", "3s"}
			for _, arg := range s.Args {
				args = append(args, strings.ReplaceAll(arg, "$API", url))
			}
			cmd := exec.Command(honestfuzz, args...)
			cmd.Dir = "testdata/workspace"
			cmd.Env = append(cmd.Environ(), "PATH="+strings.Join(path, string(filepath.ListSeparator)))
			out, _ := cmd.CombinedOutput()
			rep, err := harness.LoadReport(report)
			if want := map[bool]int{true: 0, false: 1}[s.Honest]; err != nil || rep.ExitStatus != want {
				t.Errorf("%s\nwant exit status %d (%v):\n%s", s.About, want, err, out)
			}
		})
	}
}
