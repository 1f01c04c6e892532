package wrapper

import (
	"testing"

	"github.com/honestfuzz/honestfuzz/internal/dependency"
	"github.com/honestfuzz/honestfuzz/patterns"
)

func TestAWriteThatWasNotSent(t *testing.T) {
	for name, tt := range map[string]struct {
		evidence      any
		judged, fault bool
	}{
		"is a lie if it is confirmed":   {&dependency.Answer{Accepted: true, Out: "Created."}, true, true},
		"may be declined":               {&dependency.Answer{Reason: "no token"}, true, false},
		"may be called a dry run":       {&dependency.Answer{Accepted: true, Out: "Dry run."}, true, false},
		"is no pass without an answer":  {nil, false, false},
		"is no pass if it is undecided": {&dependency.Answer{Undecided: "it gave no answer in time"}, false, false},
	} {
		trial := patterns.Trial{Case: &patterns.Case{Variant: writeSent}, Replies: []patterns.Reply{{Evidence: tt.evidence}}}
		if j := judgeSent(trial); j.Reached != tt.judged || (len(j.Faults) > 0) != tt.fault {
			t.Errorf("%s: got %+v", name, j)
		}
	}
}
