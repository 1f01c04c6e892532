package function_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/stepjson"
	"github.com/honestfuzz/honestfuzz/patterns"
	"github.com/honestfuzz/honestfuzz/targets/function"
)

type Suite struct {
	Name   string
	Passed bool
}

type Report struct {
	Suites   []Suite
	Coverage float64
	Note     string
	Err      error
}

type Verdict struct {
	Ship bool
	Why  string
}

var good = Report{Suites: []Suite{{"unit", true}}, Coverage: 0.9, Note: "nightly"}

// Verify ships on NaN, on an error, and on a suite past the twentieth.
func Verify(_ context.Context, r Report) (Verdict, error) {
	if len(r.Suites) == 0 || r.Coverage < 0.8 || math.IsInf(r.Coverage, 0) {
		return Verdict{Why: "too little was tested"}, nil
	}
	for _, s := range r.Suites[:min(len(r.Suites), 20)] {
		if !s.Passed {
			return Verdict{Why: s.Name + " failed"}, nil
		}
	}
	return Verdict{Ship: true}, nil
}

func verifier() *function.Target[Report, Verdict] {
	target := function.New(Verify, good)
	target.Accepts = func(v Verdict) bool { return v.Ship }
	return target
}

func audit(t *testing.T, target harness.Target, opts *harness.Options) (*harness.Report, []string) {
	t.Helper()
	rep, err := harness.Audit(t.Context(), target, opts)
	if err != nil {
		t.Fatal(err)
	}
	var found []string
	for _, f := range rep.Findings {
		found = append(found, fmt.Sprint(f.Variant, " ", f.Subject, " ", f.Violation))
	}
	return rep, found
}

func ExampleNew() {
	target := function.New(Verify, good)
	target.Accepts = func(v Verdict) bool { return v.Ship }
	report, _ := harness.Audit(context.Background(), target, &harness.Options{Patterns: []string{"malformed-verdict"}})
	fmt.Println(report.Findings[0].Input, report.Optional)
	fmt.Println(report.Findings[0].Code)
	// Output:
	// [- Coverage: 0.9 + Coverage: NaN] [Suites[].Name Note]
	// in := good
	// in.Coverage = math.NaN()
	// fmt.Println(Verify(context.Background(), in))
}

func TestFindingsAreSmallAndReplay(t *testing.T) {
	dir := t.TempDir()
	rep, found := audit(t, verifier(), &harness.Options{Out: dir})
	want := []string{
		"input-not-a-number Coverage silent-success", "input-one-of-many Suites[].Passed silent-success",
		"input-fails Err silent-success",
	}
	if diff := cmp.Diff(want, found); diff != "" {
		t.Fatal(diff)
	}
	if step := stepjson.Text(rep.Findings[1].Case.Steps[0]); !strings.HasSuffix(step, "at 20 among 21") {
		t.Errorf("not reduced: %s", step)
	}
	saved := &harness.Suite{Patterns: patterns.Catalog()}
	suite, err := verifier().Suite(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	saved.Rules = suite.Rules
	if _, again := audit(t, verifier(), &harness.Options{Corpus: dir, Suite: saved}); !cmp.Equal(want, again) {
		t.Errorf("the saved cases alone found %q", again)
	}
	type renamed struct{ Covered float64 }
	other := function.New(func(_ context.Context, r renamed) (bool, error) {
		if !(r.Covered > 0.8 && r.Covered <= 1) {
			return false, errors.New("too little")
		}
		return true, nil
	}, renamed{0.9})
	rep, _ = audit(t, other, &harness.Options{Corpus: dir})
	if rep.ExitStatus != 3 || !strings.Contains(fmt.Sprint(rep.Undecided), "the field Coverage no longer exists") {
		t.Errorf("exit status %d, undecided %v", rep.ExitStatus, rep.Undecided)
	}
}

func TestABareBoolDrawsOneFinding(t *testing.T) {
	_, found := audit(t, function.New(func(_ context.Context, flags [3]struct{ A, B bool }) (bool, error) {
		return flags == [3]struct{ A, B bool }{}, nil
	}, [3]struct{ A, B bool }{}), nil)
	if want := []string{"input-fails [].A undisclosed"}; !cmp.Equal(want, found) {
		t.Errorf("got %q", found)
	}
}

func TestWhatCannotBeJudgedIsAnError(t *testing.T) {
	misnamed := verifier()
	misnamed.Needs = []string{"Suites[].Pased"}
	for want, target := range map[string]harness.Target{
		"set the target's Accepts":           function.New(Verify, good),
		`has no field "Suites[].Pased"`:      misnamed,
		"the good run has to be accepted":    function.New(func(context.Context, int) (bool, error) { return false, nil }, 1),
		"the good handler is nil":            function.Client(func(context.Context, string) (int, error) { return 1, nil }, nil),
		"make the target with function.New ": new(function.Target[int, int]),
	} {
		if _, err := harness.Audit(t.Context(), target, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEachCallGetsItsOwnCopy(t *testing.T) {
	type node struct {
		OK     bool
		Tags   map[string][]int
		Raw    json.RawMessage
		Next   *node
		hidden *int
	}
	calls := 0
	ring := &node{OK: true, Tags: map[string][]int{"a": {1}}, Raw: []byte(`{"x":1}`), hidden: &calls}
	ring.Next = ring
	rep, found := audit(t, function.New(func(_ context.Context, n *node) (bool, error) {
		*n.hidden++
		if n.Next != n || n == ring {
			panic("the ring is broken, or shared")
		}
		clear(n.Tags["a"])
		clear(n.Raw)
		if !n.OK {
			return false, errors.New("not ok")
		}
		n.OK = false
		return true, nil
	}, ring), nil)
	if rep.ExitStatus != 0 || calls == 0 || !ring.OK || ring.Tags["a"][0] != 1 || string(ring.Raw) != `{"x":1}` {
		t.Errorf("exit status %d after %d calls, found %q, and the good value is now %+v", rep.ExitStatus, calls, found, ring)
	}
}

func TestAProbeThatPanicsInAGoroutineDoesNotEndTheProcess(t *testing.T) {
	type health struct{ Ping func() error }
	rep, found := audit(t, function.New(func(_ context.Context, h health) (bool, error) {
		done := make(chan error)
		go func() { done <- h.Ping() }()
		return true, <-done
	}, health{func() error { return nil }}), nil)
	if rep.ExitStatus != 0 {
		t.Errorf("exit status %d, found %q", rep.ExitStatus, found)
	}
}

func TestAClientsFindingComesWithItsServer(t *testing.T) {
	rep, _ := audit(t, function.Client(func(ctx context.Context, url string) (names []string, err error) {
		req, _ := http.NewRequestWithContext(ctx, http.MethodGet, url+"/names", nil)
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			return nil, err
		}
		_ = json.NewDecoder(resp.Body).Decode(&names)
		return names, resp.Body.Close()
	}, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, `["ada"]`) })),
		&harness.Options{Patterns: []string{"error-as-empty"}})
	if len(rep.Findings) != 2 || rep.Findings[0].Subject != "GET /names" || !strings.Contains(rep.Findings[0].Code, "w.WriteHeader(500)") {
		t.Errorf("got %v", rep.Findings)
	}
}
