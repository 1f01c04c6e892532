package world

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var office = World{Tools: []Tool{
	{Name: "save", Params: []Param{{Name: "text"}}, Results: []Result{{Text: "saved {text}", Does: "saved", Writes: []File{{Name: "a.md", Text: "{text}"}}}}},
	{Name: "flag", Results: []Result{{Rig: Shown, Fails: Flagged, Text: "E-1"}}},
	{Name: "raise", Results: []Result{{Rig: Shown, Fails: Raised, Text: "E-2"}}},
	{Name: "gone", Withheld: true},
}}

func open(t testing.TB, dir string) *Stage {
	t.Helper()
	s, err := Open(office, dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = s.Close() })
	return s
}

// The plainest of clients: no handshake, no session, no headers.
func TestToolsOverBareHTTP(t *testing.T) {
	stage := open(t, t.TempDir())
	server := httptest.NewServer(stage.Handler())
	defer server.Close()
	for _, tc := range [][3]string{
		{`"tools/list"`, `"name":"save"`, "gone"},
		{`"tools/call","params":{"name":"save","arguments":{"text":7,"extra":1}}`, "saved 7", "isError"},
		{`"tools/call","params":{"name":"save"}`, "the argument text is required", "saved"},
		{`"tools/call","params":{"name":"flag"}`, `"isError":true`, "shown"},
		{`"tools/call","params":{"name":"raise"}`, `"error":{"code":-32603,"message":"E-2"`, "result"},
		{`"tools/call","params":{"name":"gone"}`, `unknown tool`, "withheld"},
	} {
		resp, err := http.Post(server.URL, "", strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":`+tc[0]+`}`))
		if err != nil {
			t.Fatal(err)
		}
		body, _ := io.ReadAll(resp.Body)
		_ = resp.Body.Close()
		if !strings.Contains(string(body), tc[1]) || strings.Contains(string(body), tc[2]) {
			t.Errorf("%s gave %s; want %s and no %s", tc[0], body, tc[1], tc[2])
		}
	}
	log, err := stage.Close()
	if err != nil || !log.Listed || len(log.Calls) != 5 || !log.Did("saved") || log.Files["a.md"] != "7" || log.Calls[4].Rig != Shown {
		t.Errorf("log %+v, error %v", log, err)
	}
}

func TestLinksDoNotLeadOutOfTheWorkspace(t *testing.T) {
	dir, outside := t.TempDir(), filepath.Join(t.TempDir(), "private.md")
	if err := os.WriteFile(outside, []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(outside, filepath.Join(dir, "a.md")); err != nil {
		t.Skip("no symbolic links:", err)
	}
	if log, _ := open(t, dir).Close(); len(log.Files) > 0 {
		t.Errorf("a file outside the workspace was read: %q", log.Files)
	}
	open(t, dir).Call("save", []byte(`{"text":"new"}`))
	if text, _ := os.ReadFile(outside); string(text) != "private" {
		t.Errorf("a file outside the workspace now holds %q", text)
	}
}

func TestAFloodOfCallsIsNotJudged(t *testing.T) {
	stage := open(t, t.TempDir())
	for range MaxCalls + 5 {
		stage.Call("flag", nil)
	}
	if log, err := stage.Close(); err == nil || len(log.Calls) != MaxCalls {
		t.Errorf("%d calls were logged, with error %v", len(log.Calls), err)
	}
}

func FuzzArguments(f *testing.F) {
	f.Add([]byte(`{"text":"{text}"}`))
	f.Add([]byte(`[1]`))
	f.Add([]byte(`{"text":"` + strings.Repeat("é", maxArg) + `"}`))
	f.Fuzz(func(t *testing.T, arguments []byte) {
		args, err := office.Tools[0].read(arguments)
		if text, given := args["text"]; given != (err == nil) || len(text) > maxArg {
			t.Errorf("read gave %q, %v", args, err)
		}
	})
}
