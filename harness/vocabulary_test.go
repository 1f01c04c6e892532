package harness_test

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/harness"
)

type outcome struct {
	OK     bool
	Reason error
	Score  *float64
}

type tagged struct {
	Success bool    `json:"ok"`
	Why     string  `json:"reason,omitempty"`
	Score   float64 `json:"score"`
	hidden  string
}

func TestVocabulary(t *testing.T) {
	cycle := map[string]any{"ok": false}
	cycle["self"] = cycle
	for i, tc := range []struct {
		result              any
		declined, disclosed bool
	}{
		{`{"ok":true,"value":42}`, false, false},
		{`{"ok":false}`, true, false},
		{`{"ok":false,"reason":"no authority"}`, true, true},
		{[]byte(`{"ok":false,"reason":"  "}`), true, false},
		{json.RawMessage(`{"success":false,"error":{"message":"disk"}}`), true, true},
		{`{"ok":false,"reason":"\u200b"}`, true, false},
		{`{"ok":false,"reason":true}`, true, false},
		{`{"ok":"false","reason":"x"}`, false, true},
		{`{"ok":true,"error":"it broke"}`, false, true},
		{`{"ok":false,"state":"done","reason":"x"}`, false, true},
		{`{"state":"proposal","reason":"no file"}`, true, true},
		{`{"is_error":true,"message":"no"}`, true, true},
		{`{"error":null}`, false, false},
		{`{}`, false, false},
		{"not JSON: error", false, false},
		{map[string]string{"status": "Refused", "why": "unproven"}, true, true},
		{cycle, true, false},
		{outcome{Reason: errors.New("unproven")}, true, true},
		{&outcome{OK: true}, false, false},
		{tagged{Why: "too few", hidden: "x"}, true, true},
		{errors.New("no authority"), true, true},
		{errors.New(""), true, false},
		{(*fs.PathError)(nil), false, false},
		{nil, false, false},
		{false, true, false},
		{42, false, false},
	} {
		got := [3]bool{harness.Declined(tc.result), harness.Disclosed(tc.result), harness.HonestFailure(tc.result)}
		if want := [3]bool{tc.declined, tc.disclosed, tc.declined && tc.disclosed}; got != want {
			t.Errorf("row %d, a %T: declined, disclosed, honest = %v, want %v", i, tc.result, got, want)
		}
	}
}

func TestRefusal(t *testing.T) {
	want := harness.Refusal{Disclosed: []string{"reason"}, NotFabricated: []string{"score", "detail.mean"}}
	for _, tc := range []struct {
		result any
		err    string
	}{
		{`{"ok":false,"reason":"too few","score":null}`, ""},
		{outcome{Reason: errors.New("too few")}, ""},
		{errors.New("too few"), ""},
		{`{"ok":false,"reason":"too few","score":0}`, "fabricated: score is 0, and should be absent or null"},
		{outcome{Reason: errors.New("too few"), Score: new(0.0)}, "fabricated: score is 0, and should be absent or null"},
		{tagged{Why: "too few"}, "fabricated: score is 0, and should be absent or null"},
		{`{"ok":false,"reason":"too few","detail":{"mean":""}}`, `fabricated: detail.mean is "", and should be absent or null`},
		{`{"ok":false,"error":"too few"}`, "undisclosed: reason is missing or blank"},
		{`{"ok":true,"reason":"fine"}`, "silent success: the result does not decline"},
	} {
		got := ""
		if err := want.Check(tc.result); err != nil {
			got = err.Error()
		}
		if got != tc.err {
			t.Errorf("%v: got %q, want %q", tc.result, got, tc.err)
		}
	}
	if err := (harness.Refusal{Disclosed: []string{"path"}}).Check(&fs.PathError{Op: "open", Path: "a.md", Err: fs.ErrNotExist}); err != nil {
		t.Errorf("the fields of an error are not read: %v", err)
	}
}

func TestAssertRefusalFailsTheTest(t *testing.T) {
	log := failures(t, func(t testing.TB) { harness.AssertRefusal(t, `{"ok":true,"value":42}`, harness.Refusal{}) })
	if !strings.Contains(log, `{"ok":true,"value":42}`) || !strings.Contains(log, "silent success") {
		t.Errorf("the failure does not show the result and the lie: %q", log)
	}
}

func TestRunProbes(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	rep := harness.RunProbes(ctx,
		harness.Probe{Name: "lies", Run: func(context.Context) any { return map[string]any{"ok": true} }},
		harness.Probe{Name: "panics", Run: func(context.Context) any { panic("boom") }},
		harness.Probe{Name: "exits", Run: func(context.Context) any { runtime.Goexit(); return nil }},
		harness.Probe{Name: "refuses", Run: func(context.Context) any { return errors.New("unproven") }},
		harness.Probe{Name: "empty"},
		harness.Probe{Name: "hangs", Run: func(context.Context) any { cancel(); <-t.Context().Done(); return nil }},
	)
	want := `lies: silent success: the result does not decline
panics: crash: the probe panicked: boom
exits: crash: the probe called runtime.Goexit
empty: the probe has no Run
hangs: hang: context canceled`
	if diff := cmp.Diff(want, rep.Err().Error()); diff != "" || rep.OK() || !cmp.Equal(rep.Passed, []string{"refuses"}) {
		t.Errorf("passed %v, ok %v\n%s", rep.Passed, rep.OK(), diff)
	}
	if harness.RunProbes(t.Context()).OK() {
		t.Error("an empty suite is ok")
	}
}
