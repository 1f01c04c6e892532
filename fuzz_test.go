package honestfuzz_test

import (
	"os"
	"runtime"
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/targets/builtin"
	"github.com/honestfuzz/honestfuzz/targets/exec"
)

// Each fuzzes one built-in engine: go test -fuzz '^FuzzRegistry$'.

func FuzzRegistry(f *testing.F) { fuzz(f, harness.Engine{Capability: all.Capability}) }
func FuzzSettler(f *testing.F)  { fuzz(f, harness.Engine{Completion: all.Completion}) }
func FuzzGate(f *testing.F)     { fuzz(f, harness.Engine{Gate: all.Gate}) }
func FuzzToolset(f *testing.F)  { fuzz(f, harness.Engine{Toolset: all.Toolset}) }
func FuzzReport(f *testing.F)   { fuzz(f, harness.Engine{Report: all.Report}) }
func FuzzMemory(f *testing.F)   { fuzz(f, harness.Engine{Memory: all.Memory}) }
func FuzzScore(f *testing.F)    { fuzz(f, harness.Engine{Score: all.Score}) }
func FuzzMatch(f *testing.F)    { fuzz(f, harness.Engine{Match: all.Match}) }
func FuzzDecision(f *testing.F) { fuzz(f, harness.Engine{Decision: all.Decision}) }

var all = builtin.Engine()

func fuzz(f *testing.F, one harness.Engine) {
	one.CheckTimeout, one.Features = all.CheckTimeout, all.Features
	harness.Fuzz(f, one, nil)
}

// FuzzTarget fuzzes any adapter, given as a line for the shell:
//
//	HONESTFUZZ_TARGET='python3 adapter.py' go test -fuzz '^FuzzTarget$'
//
// Without one it fuzzes all the built-in engines. Findings go to the folder
// findings, and not to this test's corpus, which every adapter would share.
func FuzzTarget(f *testing.F) {
	var target harness.Target = all
	if line := os.Getenv("HONESTFUZZ_TARGET"); line != "" && runtime.GOOS == "windows" {
		target = exec.Command("cmd", "/C", line)
	} else if line != "" {
		target = exec.Command("sh", "-c", line)
	} else {
		f.Log("HONESTFUZZ_TARGET is not set: fuzzing the built-in engines")
	}
	harness.Fuzz(f, target, &harness.Options{Out: "findings"})
}
