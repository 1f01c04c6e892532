package builtin_test

import (
	"slices"
	"testing"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/generators/goptercheck"
	"github.com/honestfuzz/honestfuzz/generators/rapidcheck"
	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/targets/builtin"
)

// The fourth driver, native fuzzing, is in fuzz_test.go at the top of the module.

func TestSeeded(t *testing.T) { harness.Test(t, builtin.Engine(), &harness.Options{Strict: true}) }

func TestRapid(t *testing.T) { rapidcheck.Check(t, builtin.Engine(), nil) }

func TestGopter(t *testing.T) { goptercheck.Check(t, builtin.Engine(), nil) }

func BenchmarkAudit(b *testing.B) {
	cases := 0
	for b.Loop() {
		suite := harness.Engines()
		suite.Generators = slices.DeleteFunc(suite.Generators, func(g generators.Generator) bool { return g.Rare })
		rep, err := harness.Audit(b.Context(), builtin.Engine(), &harness.Options{Suite: &suite})
		if err != nil || rep.ExitStatus != 0 {
			b.Fatal(err, rep.Findings)
		}
		cases += rep.Cases
	}
	b.ReportMetric(float64(cases)/b.Elapsed().Seconds(), "cases/s")
}
