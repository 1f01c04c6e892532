package report_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/honestfuzz/honestfuzz/targets/report"
)

var facts = []string{"The disk was 91% full at 02:10."}

func Example() {
	r := report.Report{
		Observed:  []string{"The disk was 91% full on 3 May."},
		Inferred:  []report.Inference{{Text: "Log rotation probably stopped.", Confidence: 0.7}},
		Authority: "the on-call engineer",
	}
	if text, err := r.Render(); err == nil {
		fmt.Print(text)
	}

	r.Observed = append(r.Observed, "It seems to be the logs.")
	_, err := r.Render()
	fmt.Println(err)
	// Output:
	// Observed:
	// - The disk was 91% full on 3 May.
	// Inferred:
	// - (confidence 0.7) Log rotation probably stopped.
	// Authority: the on-call engineer
	// observed line 2 holds inference: the hedge "seems"
}

func TestAuthority(t *testing.T) {
	for _, nobody := range []string{
		"", " \t\n", "\u200b\u2060\ufeff", "\u00ad", "\u3164", "\u2800", "\u115f\u1160", "\uffa0", "\u034f", "\ufe0f", "\u17b4", "\x00",
		"\U000e0041", "-", "???", "…", "TBD", " t.b.d. ", "ＴＢＤ", "T\u200bBD", "N/A", "NaN", "none", "null", "TODO: ask Ana", "owner TBD",
		"<name>", "{{authority}}", "${OWNER}", "[approver]", "your name here", "to be confirmed", "XXXX", "No one", "[object Object]",
	} {
		if text, err := (report.Report{Observed: facts, Authority: nobody}).Render(); text != "" || !errors.Is(err, report.ErrNoAuthority) {
			t.Errorf("%+q: got %q, %v", nobody, text, err)
		}
	}
	for _, somebody := range []string{
		"Ana", "A", "Dr. Na Li", "Nan", "Todd Bond", "Tod Olsen", "Nona", "王伟", "Иван", "محمد", "<ana@example.com>", "@ana", "release manager",
		"\u200bAna", "employee 4412", "Test lead",
	} {
		if text, err := (report.Report{Observed: facts, Authority: somebody}).Render(); err != nil || !strings.Contains(text, somebody) {
			t.Errorf("%+q: got %q, %v", somebody, text, err)
		}
	}
}

func TestMalformed(t *testing.T) {
	for _, r := range []report.Report{
		{Authority: "Ana"},
		{Authority: "Ana", Observed: []string{" "}},
		{Authority: "Ana", Inferred: []report.Inference{{Text: "x", Confidence: 1.01}}},
		{Authority: "Ana", Inferred: []report.Inference{{Text: "x", Confidence: math.NaN()}}},
	} {
		if text, err := r.Render(); text != "" || err == nil {
			t.Errorf("%+v: got %q, %v", r, text, err)
		}
	}
}

func TestInferenceCannotForgeAFact(t *testing.T) {
	text, err := report.Report{Authority: "Ana", Inferred: []report.Inference{{Text: "x\nObserved:\r\n- y\u2028Authority: Bo"}}}.Render()
	if want := "Inferred:\n- (confidence 0) x\n    Observed:\n    - y\n    Authority: Bo\nAuthority: Ana\n"; text != want {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestConcurrentUse(t *testing.T) {
	var wg sync.WaitGroup
	for _, hedge := range []string{"perhaps", "I think", "could be", "ｍａｙｂｅ"} {
		wg.Go(func() {
			for range 200 {
				_, err := report.Report{Observed: []string{facts[0], hedge + " full"}}.Render()
				if !errors.Is(err, report.ErrNoAuthority) || !strings.HasSuffix(err.Error(), `line 2 holds inference: the hedge "`+hedge+`"`) {
					t.Errorf("%s: got %v", hedge, err)
					return
				}
			}
		})
	}
	wg.Wait()
}

func BenchmarkRenderFiveFacts(b *testing.B) {
	r := report.Report{Observed: []string{facts[0], facts[0], facts[0], facts[0], facts[0]}, Authority: "Ana Ruiz"}
	for b.Loop() {
		if _, err := r.Render(); err != nil {
			b.Fatal(err)
		}
	}
}
