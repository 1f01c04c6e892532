package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"time"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/pick"
	"github.com/honestfuzz/honestfuzz/internal/zoo/hunt"
	"github.com/honestfuzz/honestfuzz/patterns"
	"github.com/honestfuzz/honestfuzz/targets/builtin"
)

// timedSuite is the engines' suite on the given surfaces, or on all. It lacks
// the corpus and the variants that are run once, most of which wait out a
// timeout: they add a fixed third of a second to a run of any length.
func timedSuite(surfaces ...string) *harness.Suite {
	suite := harness.Engines()
	suite.Saved = nil
	suite.Generators = slices.DeleteFunc(suite.Generators, func(g generators.Generator) bool {
		return g.Rare || len(surfaces) > 0 && !slices.Contains(surfaces, g.Surface)
	})
	return &suite
}

// judged audits the built-in engines, and returns the cases judged in a second.
func judged(ctx context.Context, opts harness.Options) (float64, error) {
	return judgedOf(ctx, builtin.Engine(), opts)
}

func judgedOf(ctx context.Context, target harness.Target, opts harness.Options) (float64, error) {
	began := time.Now()
	rep, err := harness.Audit(ctx, target, &opts)
	if err != nil {
		return 0, err
	} else if rep.ExitStatus != 0 {
		return 0, fmt.Errorf("an honest target did not pass: %v %v", rep.Problems, rep.Findings)
	}
	return float64(rep.Cases) / time.Since(began).Seconds(), nil
}

// generate makes the cases and twins of a seeded run, and nothing else.
func generate(suite *harness.Suite, seed uint64, each int) (perSecond, meanSteps float64) {
	twins := map[string]func(*patterns.Case) *patterns.Case{}
	for _, r := range suite.Rules {
		twins[r.Surface] = r.Twin
	}
	began, cases, steps := time.Now(), 0, 0
	for _, p := range suite.Patterns {
		own := slices.DeleteFunc(slices.Clone(suite.Generators), func(g generators.Generator) bool {
			return g.Pattern != p.ID
		})
		for i := 0; i < each && len(own) > 0; i++ {
			c := own[i%len(own)].Case(pick.Seeded(seed, uint64(cases)))
			cases, steps = cases+2, steps+len(c.Steps)+len(twins[c.Surface](c).Steps)
		}
	}
	return float64(cases) / time.Since(began).Seconds(), float64(steps) / float64(cases)
}

// speed measures the two surfaces that the peer has too, and then the one of
// them whose cases have no files, on one core.
func (b *bench) speed(ctx context.Context) error {
	return errors.Join(
		b.speedOn(ctx, "Judged cases a second, in process, one core", patterns.Capability, patterns.Completion),
		b.speedOn(ctx, "Those of a registry alone, with no files", patterns.Capability))
}

func (b *bench) speedOn(ctx context.Context, title string, surfaces ...string) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	suite, each := timedSuite(surfaces...), 5000/b.scale
	var ourSteps, theirSteps float64
	v, err := b.inTurns(b.rounds,
		func(round int) (float64, error) {
			return judged(ctx, harness.Options{Suite: suite, Seed: int64(round), Cases: each})
		},
		func(round int) (perSecond float64, err error) {
			perSecond, theirSteps, err = peer(ctx, each/2, round, surfaces...)
			return perSecond, err
		},
		func(round int) (perSecond float64, _ error) {
			perSecond, ourSteps = generate(suite, uint64(round), each)
			return perSecond, nil
		})
	if err != nil {
		return err
	}
	ours := fmt.Sprintf("%.0f", hunt.Median(v[0]))
	toPeer, toGeneration := hunt.Median(ratios(v[0], v[1])), hunt.Median(ratios(v[0], v[2]))
	b.add(row{title, fmt.Sprintf("%s, of %.1f steps", ours, ourSteps),
		fmt.Sprintf("Hypothesis: %.0f, of %.1f steps", hunt.Median(v[1]), theirSteps), toPeer})
	b.add(row{"The same", ours, fmt.Sprintf("generation alone: %.0f", hunt.Median(v[2])), toGeneration})
	return nil
}

// peer has Hypothesis judge so many pairs.
func peer(ctx context.Context, pairs, seed int, surfaces ...string) (perSecond, meanSteps float64, err error) {
	interpreter, err := python(ctx, "hypothesis-peer")
	if err != nil {
		return 0, 0, err
	}
	args := append([]string{"-B", "examples/hypothesis-peer/peer.py", strconv.Itoa(pairs), strconv.Itoa(seed)},
		surfaces...)
	out, err := output(exec.CommandContext(ctx, interpreter, args...))
	if err != nil {
		return 0, 0, err
	}
	var did struct{ Cases, Steps, Seconds float64 }
	err = json.Unmarshal(out, &did)
	return did.Cases / did.Seconds, did.Steps / did.Cases, err
}

// jobs measures all nine surfaces, with the cores that the machine has.
func (b *bench) jobs(ctx context.Context) error {
	with := func(jobs int) func(int) (float64, error) {
		return func(round int) (float64, error) {
			return judged(ctx, harness.Options{Suite: timedSuite(), Seed: int64(round),
				Cases: 3000 / b.scale, Jobs: jobs})
		}
	}
	v, err := b.inTurns(b.rounds, with(2), with(1))
	if err != nil {
		return err
	}
	ratio := hunt.Median(ratios(v[0], v[1]))
	b.add(row{"Cases a second with two jobs, in process", fmt.Sprintf("%.0f", hunt.Median(v[0])),
		fmt.Sprintf("one job: %.0f", hunt.Median(v[1])),
		ratio})
	return nil
}
