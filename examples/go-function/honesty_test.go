package gate

import (
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/targets/function"
)

func FuzzVerify(f *testing.F) {
	target := function.New(Verify, goodReport)
	target.Accepts = func(v Verdict) bool { return v.Ship }
	harness.Fuzz(f, target, nil)
}

// The seeded run does not come upon the fault that the fuzzer is led to.
func TestVerify(t *testing.T) {
	target := function.New(Verify, goodReport)
	target.Accepts = func(v Verdict) bool { return v.Ship }
	harness.Test(t, target, nil)
}
