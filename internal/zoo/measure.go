package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"text/tabwriter"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/zoo/engines"
	"github.com/honestfuzz/honestfuzz/internal/zoo/hunt"
	"github.com/honestfuzz/honestfuzz/patterns"
	"github.com/honestfuzz/honestfuzz/targets/builtin"
)

func honestEngines() []harness.Engine { return append(engines.Honest(), builtin.Engine()) }

// table audits every liar on every seed. It is an error for one to get away.
func table(ctx context.Context, w io.Writer, liars []engines.Liar, seeds int) error {
	results, err := hunt.All(ctx, liars, seeds)
	if err != nil {
		return err
	}
	var missed []error
	out := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	row := func(name string, keep func(engines.Liar) bool) {
		var of, caught int
		var toFind, toReduce []int
		for _, r := range results {
			if keep(r.Liar) {
				of++
				if len(r.Missed) == 0 {
					caught++
				}
				toFind, toReduce = append(toFind, r.CallsToFind...), append(toReduce, r.CallsToReduce...)
			}
		}
		if of > 0 {
			_, _ = fmt.Fprintf(out, "%s\t%d of %d\t%d\t%d\t%d\t%d\n", name, caught, of,
				hunt.Median(toFind), slices.Max(append(toFind, 0)), hunt.Median(toReduce), slices.Max(append(toReduce,
					0)))
		}
	}
	_, _ = fmt.Fprintf(out, "pattern\tcaught on all %d seeds\tcalls to find: median\tmost\tto reduce: median\tmost\n",
		seeds)
	for _, p := range patterns.Catalog() {
		row(p.ID, func(l engines.Liar) bool { return l.Pattern == p.ID })
	}
	row("all", func(engines.Liar) bool { return true })
	for _, r := range results {
		if len(r.Missed) > 0 {
			missed = append(missed, fmt.Errorf("%s got away on seeds %v: %s", r.Liar.Name, r.Missed, r.Liar.About))
		}
	}
	return errors.Join(append(missed, out.Flush())...)
}

// acquit audits honest engines. It is an error for one not to pass.
func acquit(ctx context.Context, w io.Writer, honest []harness.Engine, cases int) error {
	const casesForEach = 2 * 17 // a case and its twin, in each pattern for engines
	var errs []error
	for _, engine := range honest {
		rep, err := harness.Audit(ctx, engine,
			&harness.Options{Seed: 1, Cases: cases/casesForEach + 1, Jobs: runtime.GOMAXPROCS(0)})
		if err != nil {
			return err
		}
		violations := 0
		for _, f := range rep.Findings {
			if rep.Fails(f) {
				violations++
				errs = append(errs, fmt.Errorf("%s is accused:\n%v", engine.Name, f))
			}
		}
		if rep.Verdict == harness.Inconclusive {
			errs = append(errs, fmt.Errorf("the audit of %s is inconclusive", engine.Name))
		}
		if _, err := fmt.Fprintf(w, "%-20s %d cases, %d violations, %d warnings, %.0f s\n", engine.Name, rep.Cases,
			violations, len(rep.Findings)-violations, rep.Run.Seconds); err != nil {
			return err
		}
	}
	return errors.Join(errs...)
}
