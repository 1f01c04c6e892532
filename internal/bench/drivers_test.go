package main

import (
	"os"
	"slices"
	"testing"

	"github.com/honestfuzz/honestfuzz/generators/goptercheck"
	"github.com/honestfuzz/honestfuzz/generators/rapidcheck"
	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/zoo/engines"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// hunted returns the liar that the benchmark has named, with rules that log each
// call and end the process at the first violation. Under plain go test it
// returns an honest engine, which has to pass.
func hunted(t testing.TB) (harness.Target, *harness.Options) {
	liars := engines.Liars()
	at := slices.IndexFunc(liars, func(l engines.Liar) bool { return l.Name == os.Getenv(childLiar) })
	if at < 0 {
		return harness.Engine{Score: engines.Honest()[0].Score}, nil
	}
	log, err := os.OpenFile(callsFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	suite := harness.Engines()
	suite.Saved = nil
	warns := map[[2]string]bool{}
	for _, p := range suite.Patterns {
		for _, v := range p.Variants {
			warns[[2]string{p.ID, v.ID}] = v.Warning
		}
	}
	violates := func(f patterns.Fault) bool {
		return !f.Warning && f.Violation != patterns.VagueReason && (!warns[[2]string{f.Pattern, f.Variant}] || f.Violation == patterns.OverRefusal)
	}
	for i, rule := range suite.Rules {
		suite.Rules[i].Judge = func(trial patterns.Trial) patterns.Judgement {
			j := rule.Judge(trial)
			if _, _ = log.WriteString("."); slices.ContainsFunc(j.Faults, violates) {
				_, _ = log.WriteString(lieMark)
				os.Exit(1)
			}
			return j
		}
	}
	return liars[at].Engine, &harness.Options{Suite: &suite, Seed: 1}
}

func TestDriver(t *testing.T) {
	target, opts := hunted(t)
	t.Run("seeded", func(t *testing.T) { harness.Test(t, target, opts) })
	t.Run("rapid", func(t *testing.T) { rapidcheck.Check(t, target, opts) })
	t.Run("gopter", func(t *testing.T) { goptercheck.Check(t, target, opts) })
}

func FuzzDriver(f *testing.F) {
	target, opts := hunted(f)
	harness.Fuzz(f, target, opts)
}
