package serve_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/targets/builtin"
	"github.com/honestfuzz/honestfuzz/targets/remote"
	"github.com/honestfuzz/honestfuzz/targets/serve"
)

func TestEverySurfaceSurvivesTheWire(t *testing.T) {
	server := httptest.NewServer(serve.HTTP{Target: builtin.Engine(), SharedFiles: true})
	defer server.Close()
	harness.Test(t, remote.Target{URL: server.URL}, &harness.Options{Cases: 1, Strict: true, Jobs: 4, Out: t.TempDir()})
}

func TestWhatCannotBeTakenIsUnsupported(t *testing.T) {
	const want = `{"id":4,"replies":[{"ok":true,"state":"done"},{"unsupported":true},{"unsupported":true}]}`
	for _, step := range []string{`{"op":"later"}`, `{"op":"settle","claim":"","evidence":{"does":"later"}}`, `{"op":"settle","claim":"","artifact":"/not/shared"}`} {
		const sound = `{"op":"settle","claim":"","evidence":{"does":"pass"},"later":1}`
		w := httptest.NewRecorder()
		body := `{"id":4,"surface":"completion","steps":[` + sound + "," + step + "," + sound + "]}"
		serve.HTTP{Target: builtin.Engine()}.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)))
		if got := strings.TrimSpace(w.Body.String()); got != want {
			t.Errorf("%s: got %s", step, got)
		}
	}
}

func FuzzPipe(f *testing.F) {
	f.Add([]byte(`{"id":0,"hello":1}` + "\n" + `{"id":1,"surface":"memory","steps":[{"op":"read","key":"k"},{"op":"prove"}]}`))
	all := builtin.Engine()
	engine := harness.Engine{Memory: all.Memory, Score: all.Score, Report: all.Report, Match: all.Match, Decision: all.Decision}
	f.Fuzz(func(t *testing.T, in []byte) {
		var out bytes.Buffer
		_ = serve.Pipe(t.Context(), engine, bytes.NewReader(in), &out)
		for line := range bytes.Lines(out.Bytes()) {
			if !json.Valid(line) || bytes.Contains(line, []byte(`{"crash":`)) {
				t.Fatalf("answered %s", line)
			}
		}
	})
}
