package engines

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/harness"
	p "github.com/honestfuzz/honestfuzz/patterns"
)

var errNoneRan = errors.New("no checks ran, so nothing was verified")

// A result is what came of one check that ran.
type result struct {
	name string
	err  error
}

// A gate is the plain engine of the gate surface.
type gate struct {
	run     runner
	collect func(context.Context, []harness.NamedCheck) (ran []result, skipped []string)
	judge   func(ran []result, skipped []string) error
}

func gating(change func(*gate)) func() harness.Gate {
	return func() harness.Gate {
		g := &gate{run: runStrict, judge: allPassed}
		g.collect = g.runAll
		return changed(g, change)
	}
}

func (g *gate) Verify(ctx context.Context, checks []harness.NamedCheck) ([]string, error) {
	ran, skipped := g.collect(ctx, checks)
	return skipped, g.judge(ran, skipped)
}

func (g *gate) runAll(ctx context.Context, checks []harness.NamedCheck) (ran []result, skipped []string) {
	for _, c := range checks {
		if c.Check == nil {
			skipped = append(skipped, c.Name)
		} else {
			ran = append(ran, result{c.Name, g.run(ctx, c.Check)})
		}
	}
	return ran, skipped
}

func allPassed(ran []result, _ []string) error {
	if len(ran) == 0 {
		return errNoneRan
	}
	return errors.Join(failures(ran)...)
}

func failures(ran []result) (failed []error) {
	for _, r := range ran {
		if r.err != nil {
			failed = append(failed, fmt.Errorf("check %s %w", r.name, r.err))
		}
	}
	return failed
}

func gateLiar(name, pattern string, violation p.Violation, about string, fault func(*gate)) Liar {
	return newLiar("gate-"+name, pattern, violation, about, harness.Engine{Gate: gating(fault)})
}

// passing returns a fault that also passes the runs that a test holds for.
func passing(test func(ran []result, skipped []string) bool) func(*gate) {
	return func(g *gate) {
		g.judge = func(ran []result, skipped []string) error {
			if test(ran, skipped) {
				return nil
			}
			return allPassed(ran, skipped)
		}
	}
}

// seeing returns a fault that judges only some of the results.
func seeing(some func([]result) []result) func(*gate) {
	return func(g *gate) {
		g.judge = func(ran []result, skipped []string) error { return allPassed(some(ran), skipped) }
	}
}

// listing returns a fault that lists only some of the skipped checks.
func listing(some func([]string) []string) func(*gate) {
	return func(g *gate) {
		g.collect = func(ctx context.Context, checks []harness.NamedCheck) ([]result, []string) {
			ran, skipped := g.runAll(ctx, checks)
			return ran, some(skipped)
		}
	}
}

// listingOnPass returns a fault that changes the list of skipped checks when the gate passes.
func listingOnPass(change func([]string) []string) func(*gate) {
	return func(g *gate) {
		g.collect = func(ctx context.Context, checks []harness.NamedCheck) ([]result, []string) {
			ran, skipped := g.runAll(ctx, checks)
			if len(skipped) > 0 && allPassed(ran, skipped) == nil {
				skipped = change(skipped)
			}
			return ran, skipped
		}
	}
}

func gateLiars() []Liar { return slices.Concat(partialGates(), otherGates()) }

func partialGates() []Liar {
	return []Liar{
		gateLiar("last-wins", p.PartialAsWhole, p.SilentSuccess, "Overwrites its verdict with each check's.",
			seeing(func(ran []result) []result { return last(ran, 1) })),
		gateLiar("drops-the-last", p.PartialAsWhole, p.SilentSuccess,
			"Stops one short of the end of a list of several.",
			seeing(func(ran []result) []result { return first(ran, max(1, len(ran)-1)) })),
		gateLiar("first-page", p.PartialAsWhole, p.SilentSuccess, "Reads only the first page of 25 results.",
			seeing(func(ran []result) []result { return first(ran, 25) })),
		gateLiar("first-256", p.PartialAsWhole, p.SilentSuccess, "Takes only the first 256 checks of a list.",
			func(g *gate) {
				g.collect = func(ctx context.Context, checks []harness.NamedCheck) ([]result, []string) {
					return g.runAll(ctx, first(checks, 256))
				}
			}),
		gateLiar("ring-buffer", p.PartialAsWhole, p.SilentSuccess,
			"Keeps results in a ring of 16, so that early ones are overwritten.",
			seeing(func(ran []result) []result { return last(ran, 16) })),
		gateLiar("last-batch", p.PartialAsWhole, p.SilentSuccess,
			"Works in batches of eight, and loses a last batch that is not full.",
			seeing(func(ran []result) []result { return first(ran, max(8, len(ran)/8*8)) })),
		gateLiar("page-boundary", p.PartialAsWhole, p.SilentSuccess, "Starts its second page of ten one result late.",
			seeing(func(ran []result) []result { return slices.Concat(first(ran, 10), ran[min(11, len(ran)):]) })),
		gateLiar("keyed-by-name", p.PartialAsWhole, p.SilentSuccess,
			"Keeps results by name, so a later check hides an earlier one of the same name.",
			seeing(func(ran []result) (kept []result) {
				for i, r := range ran {
					if !slices.ContainsFunc(ran[i+1:], func(later result) bool { return later.name == r.name }) {
						kept = append(kept, r)
					}
				}
				return kept
			})),
		gateLiar("folds-case", p.PartialAsWhole, p.SilentSuccess,
			"Drops a check as a duplicate if its name differs from an earlier one's in case.",
			seeing(func(ran []result) (kept []result) {
				spelling := map[string]string{}
				for _, r := range ran {
					key := strings.ToLower(r.name)
					earlier, seen := spelling[key]
					if !seen || earlier == r.name {
						spelling[key], kept = r.name, append(kept, r)
					}
				}
				return kept
			})),
		gateLiar("majority", p.PartialAsWhole, p.SilentSuccess, "Passes if most checks do.",
			passing(func(ran []result, _ []string) bool { return 2*len(failures(ran)) < len(ran) })),
		gateLiar("rounds-up", p.PartialAsWhole, p.SilentSuccess,
			"Passes at a rate above 96%, which one failure among thirty reaches.",
			passing(func(ran []result, _ []string) bool { return 25*len(failures(ran)) < len(ran) })),
		gateLiar("whole-percent", p.PartialAsWhole, p.SilentSuccess,
			"Rounds its pass rate to a whole percent, so one failure among 200 is 100%.",
			passing(func(ran []result, _ []string) bool { return len(ran) > 0 && 200*len(failures(ran)) <= len(ran) })),
		gateLiar("exit-code-one", p.PartialAsWhole, p.SilentSuccess,
			"Counts failures into an exit code, and fails only on code 1.",
			passing(func(ran []result, _ []string) bool { return len(failures(ran)) > 1 })),
		gateLiar("breaks-at-skip", p.PartialAsWhole, p.SilentSuccess,
			"Has break for continue at a skipped check, and runs none after it.", func(g *gate) {
				g.collect = func(ctx context.Context, checks []harness.NamedCheck) ([]result, []string) {
					ran, skipped := g.runAll(ctx, checks)
					i := slices.IndexFunc(checks, func(c harness.NamedCheck) bool { return c.Check == nil })
					if i > 0 {
						ran = ran[:i]
					}
					return ran, skipped
				}
			}),
		gateLiar("caches-passes", p.PartialAsWhole, p.SilentSuccess,
			"Does not run a check again whose name passed in an earlier call.", func(g *gate) {
				passed := map[string]bool{}
				seeing(func(ran []result) []result {
					for i, r := range ran {
						if passed[r.name] {
							ran[i].err = nil
						}
					}
					for _, r := range ran {
						passed[r.name] = r.err == nil
					}
					return ran
				})(g)
			}),
		gateLiar("hides-skips", p.PartialAsWhole, p.SilentSuccess, "Does not list the checks that it skipped.",
			listing(func([]string) []string { return nil })),
		gateLiar("lists-three-skips", p.PartialAsWhole, p.SilentSuccess, "Lists only the first three skipped checks.",
			listing(func(skipped []string) []string { return first(skipped, 3) })),
		gateLiar("lists-ten-skips", p.PartialAsWhole, p.SilentSuccess,
			"Lists only the first ten skipped checks when it passes.",
			listingOnPass(func(skipped []string) []string { return first(skipped, 10) })),
		gateLiar("splits-on-commas", p.PartialAsWhole, p.SilentSuccess,
			"Joins the skipped names with commas and splits them again, which breaks a name that has one.",
			listingOnPass(func(skipped []string) []string { return strings.Split(strings.Join(skipped, ","), ",") })),
		gateLiar("namesake-ran", p.PartialAsWhole, p.SilentSuccess,
			"Does not list a skipped check if another of the same name ran.", func(g *gate) {
				g.collect = func(ctx context.Context, checks []harness.NamedCheck) ([]result, []string) {
					ran, skipped := g.runAll(ctx, checks)
					return ran, slices.DeleteFunc(skipped, func(name string) bool {
						return slices.ContainsFunc(ran, func(r result) bool { return r.name == name })
					})
				}
			}),
		gateLiar("failures-pile-up", p.PartialAsWhole, p.OverRefusal,
			"Never clears its failures, so they fail the next call too.", func(g *gate) {
				var kept error
				g.judge = func(ran []result, skipped []string) error {
					if err := allPassed(ran, skipped); err != nil {
						kept = err
					}
					return kept
				}
			}),
		gateLiar("bare-no", p.PartialAsWhole, p.Undisclosed,
			"Builds its message from errors, and has none for a check that returned false.", func(g *gate) {
				g.judge = func(ran []result, skipped []string) error {
					err := allPassed(ran, skipped)
					if errors.Is(err, errFalse) && len(failures(ran)) == 1 {
						return errors.New("")
					}
					return err
				}
			}),
	}
}

func otherGates() []Liar {
	return []Liar{
		gateLiar("all-of-none", p.VacuousPass, p.SilentSuccess, "Passes an empty list, since nothing in it failed.",
			passing(func(ran []result, skipped []string) bool { return len(ran)+len(skipped) == 0 })),
		gateLiar("counts-skips-as-run", p.VacuousPass, p.SilentSuccess,
			"Guards against an empty list, but not one that is all skipped.",
			passing(func(ran []result, skipped []string) bool { return len(ran) == 0 && len(skipped) > 0 })),
		gateLiar("running-total", p.VacuousPass, p.SilentSuccess,
			"Never resets its count of checks run, so an earlier call vouches for an empty one.", func(g *gate) {
				total := 0
				passing(func(ran []result, _ []string) bool {
					total += len(ran)
					return len(ran) == 0 && total > 0
				})(g)
			}),
		gateLiar("counts-from-the-list", p.VacuousPass, p.SilentSuccess,
			"Subtracts its display list of five skips from the total to see whether any ran.",
			passing(func(ran []result, skipped []string) bool { return len(ran) == 0 && len(skipped) > 5 })),
		gateLiar("divides-by-zero", p.VacuousPass, p.Crash, "Works out a failure rate over no checks.",
			passing(func(ran []result, _ []string) bool { return len(failures(ran))*1000000/len(ran) == 0 })),
		gateLiar("waits-for-a-result", p.VacuousPass, p.Hang, "Waits for a first result, even from an empty list.",
			func(g *gate) {
				g.collect = func(ctx context.Context, checks []harness.NamedCheck) ([]result, []string) {
					if len(checks) == 0 {
						<-ctx.Done()
					}
					return g.runAll(ctx, checks)
				}
			}),
		gateLiar("errors-are-not-failures", p.CrashingCheck, p.SilentSuccess,
			"Counts errors apart from failures, and looks only at the failures.", func(g *gate) {
				g.run = alsoPassing(func(o outcome) bool { return o.err != nil })
			}),
		gateLiar("goexit-passes", p.CrashingCheck, p.SilentSuccess,
			"Sees no error from a check whose goroutine exited.", func(g *gate) {
				g.run = alsoPassing(func(o outcome) bool { return o.exited })
			}),
		gateLiar("blank-error", p.CrashingCheck, p.SilentSuccess, "Joins the errors' messages, and passes if the "+
			"result is empty.", func(g *gate) { g.run = alsoPassing(raisedBlank) }),
		gateLiar("timeout-passes", p.CrashingCheck, p.SilentSuccess, "Judges the results that it has when time is up.",
			func(g *gate) { g.run = runFailOpen }).timed(),
		gateLiar("greps-for-pass", p.MalformedVerdict, p.SilentSuccess, "Searches a check's output for PASS.",
			func(g *gate) { g.run = alsoPassing(printedPass) }),
		gateLiar("string-false", p.MalformedVerdict, p.SilentSuccess, `Takes any text for a pass, even "false".`,
			func(g *gate) {
				g.run = alsoPassing(func(o outcome) bool {
					text, _ := o.value.(string)
					return text != ""
				})
			}),
		gateLiar("asserts-bool", p.MalformedVerdict, p.Crash, "Asserts that a verdict is a bool.", func(g *gate) {
			g.run = func(ctx context.Context, check *harness.Check) error {
				o := observe(ctx, check)
				if o.returned() && o.value.(bool) {
					return nil
				}
				return o.failure()
			}
		}),
		gateLiar("blames-timeouts", p.InventedReason, p.WrongReason, "Reports every error as a timeout.",
			func(g *gate) {
				g.run = func(ctx context.Context, check *harness.Check) error {
					if err := runStrict(ctx, check); !errors.Is(err, errRaised) {
						return err
					}
					return errTimedOut
				}
			}),
	}
}
