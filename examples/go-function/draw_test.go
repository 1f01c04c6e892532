package gate

import (
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/pick"
	"github.com/honestfuzz/honestfuzz/targets/function"
)

// These choices, to which coverage leads the fuzzer, are an error and the stage "rc7".
func TestTheFaultCanBeDrawn(t *testing.T) {
	target := function.New(Verify, goodReport)
	target.Accepts = func(v Verdict) bool { return v.Ship }
	checker := harness.NewChecker(t, target, nil)
	for _, g := range checker.Generators() {
		found, err := checker.Check(t.Context(), g.Case(pick.Bytes([]byte("\x02\x00\x01SD\x18"))))
		if err != nil || (found != nil) != (g.Variant == "several-faults") {
			t.Errorf("%s: %v, %v", g.Variant, found, err)
		}
	}
}
