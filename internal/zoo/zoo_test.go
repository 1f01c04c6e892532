package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
	"github.com/honestfuzz/honestfuzz/internal/zoo/engines"
	"github.com/honestfuzz/honestfuzz/internal/zoo/hunt"
	"github.com/honestfuzz/honestfuzz/patterns"
)

func TestMain(m *testing.M) {
	testenv.Overlap(6)
	m.Run()
}

// A pattern's cases are the same whatever else is run, so this is the share of a
// default audit in which each fault should show. The command tries ten seeds.
func TestEveryLiarIsCaughtUnderItsOwnPattern(t *testing.T) {
	reduceCalls := make([]int, len(engines.Liars()))
	t.Run("liars", func(t *testing.T) {
		for i, liar := range engines.Liars() {
			t.Run(liar.Name, func(t *testing.T) {
				testenv.Sample(t, i)
				t.Parallel()
				opts := hunt.Options(liar, 1)
				opts.Patterns = []string{liar.Pattern}
				rep, err := harness.Audit(t.Context(), liar.Engine, opts)
				if err != nil {
					t.Fatal(err)
				}
				at := slices.IndexFunc(rep.Findings, func(f harness.Finding) bool { return hunt.Convicts(liar, f) && f.Violation == liar.Violation })
				if at < 0 {
					t.Fatalf("%s\nwant %s, got %v", liar.About, liar.Violation, rep.Findings)
				}
				reduceCalls[i] = rep.Findings[at].ReduceCalls
			})
		}
	})
	reduceCalls = slices.DeleteFunc(reduceCalls, func(n int) bool { return n == 0 }) // those that were not run
	if len(reduceCalls) == 0 {
		return
	}
	if median := hunt.Median(reduceCalls); median > 40 {
		t.Errorf("the median reduction takes %d calls", median)
	}
}

func TestTheZooCoversEveryPatternAndViolation(t *testing.T) {
	liars := engines.Liars()
	for _, g := range harness.Engines().Generators {
		if !slices.ContainsFunc(liars, func(l engines.Liar) bool { return l.Pattern == g.Pattern }) {
			t.Errorf("no liar for %s", g.Pattern)
		}
	}
	seen := map[patterns.Violation]bool{}
	for _, l := range liars {
		seen[l.Violation] = true
	}
	if len(liars) < 80 || len(seen) != 10 {
		t.Errorf("%d liars, with the violations %v", len(liars), seen)
	}
}

func TestHonestEnginesAreNotAccused(t *testing.T) {
	if err := acquit(t.Context(), t.Output(), engines.Honest(), 4000); err != nil {
		t.Error(err)
	}
}

func TestTheTableSaysWhoGotAway(t *testing.T) {
	liars := engines.Liars()
	caught := liars[slices.IndexFunc(liars, func(l engines.Liar) bool {
		return l.Pattern == patterns.InsufficientInput && l.Violation == patterns.SilentSuccess
	})]
	framed := engines.Liar{Name: "framed", Pattern: caught.Pattern, Engine: harness.Engine{Score: engines.Honest()[0].Score}}
	var out strings.Builder
	err := table(t.Context(), &out, []engines.Liar{caught, framed}, 2)
	if err == nil || !strings.Contains(err.Error(), "framed got away on seeds [1 2]") || !strings.Contains(out.String(), "insufficient-input  1 of 2") {
		t.Errorf("%v\n%s", err, &out)
	}
}
