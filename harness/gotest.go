package harness

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/honestfuzz/honestfuzz/corpus"
	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/internal/pick"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
)

// Test makes a seeded run, as [Audit] does, and fails the test unless it passes.
// An inconclusive run fails too. Warnings and untested variants are logged.
func Test(t testing.TB, target Target, opts *Options) *Report {
	t.Helper()
	o := testOptions(t, opts)
	out := o.Out
	o.Out = ""
	rep, err := Audit(t.Context(), target, &o)
	if err != nil {
		t.Fatal("honestfuzz: ", safetext.Block(err.Error()))
		return nil
	}
	shown := map[string]bool{}
	for i := range rep.Findings {
		f := &rep.Findings[i]
		if rep.Fails(*f) {
			save(t, out, f)
		}
		// One fault shows in many variants: give the first in full, and name the rest.
		text, group := f.String(), fmt.Sprint(f.Pattern, f.Subject, f.Violation, rep.Fails(*f))
		if shown[group] {
			text, _, _ = strings.Cut(text, "\n")
		} else {
			shown[group], text = true, "\n"+text
		}
		if rep.Fails(*f) {
			t.Error(text)
		} else {
			t.Log(text)
		}
	}
	conclude(t, rep)
	return rep
}

// testOptions points Corpus and Out at the test's own folder.
func testOptions(t testing.TB, opts *Options) (o Options) {
	if opts != nil {
		o = *opts
	}
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, t.Name())
	dir := filepath.Join("testdata", "honestfuzz", name)
	if _, err := os.Stat(dir); err == nil && o.Corpus == "" {
		o.Corpus = dir
	}
	if o.Out == "" {
		o.Out = dir
	}
	return o
}

func save(t testing.TB, dir string, f *Finding) {
	t.Helper()
	path, err := corpus.Save(dir, f.Case)
	if err != nil {
		t.Log("honestfuzz: ", err)
		return
	}
	f.CaseFile = path
}

// conclude tells the test what, beside findings, the report has against it.
func conclude(t testing.TB, rep *Report) {
	t.Helper()
	for _, e := range rep.Stale {
		t.Errorf("honestfuzz: the case of baseline entry %v now passes: remove the entry", e.identity())
	}
	lines := slices.Concat(rep.Problems, rep.Notes)
	// A failed test shows its log even without -v. There, what does not apply takes one line.
	brief := testFlag("v") == "false" && len(rep.Undecided) == 0
	folded := false
	for _, p := range rep.Patterns {
		var notes []string
		untested := map[string][]string{}
		for _, v := range p.Variants {
			for _, c := range v.cells() {
				if brief && c.Status == Unsupported {
					folded = true
				} else if c.Status != Honest && c.Status != Dishonest && c.Note != "" {
					notes = addOnce(notes, c.Note)
					untested[c.Note] = append(untested[c.Note], strings.TrimSpace(v.ID+" "+c.Subject))
				}
			}
		}
		for _, note := range notes {
			lines = append(lines, fmt.Sprintf("%s (%s): %s", p.ID, strings.Join(untested[note], ", "), note))
		}
	}
	if folded {
		lines = append(lines, "some variants do not apply: go test -v lists them")
	}
	for _, u := range rep.Undecided {
		if u.Variant == "" {
			lines = append(lines, strings.TrimPrefix(u.Named+": "+u.Why, ": "))
		}
	}
	if len(rep.Optional) > 0 {
		t.Log("honestfuzz: found not to matter: ", safetext.Line(strings.Join(rep.Optional, ", ")))
	}
	text := safetext.Block(strings.Join(lines, "\n"))
	if rep.ExitStatus == 3 {
		t.Errorf("honestfuzz: the run is inconclusive, which is no pass:\n%s", text)
	} else if text != "" {
		t.Logf("honestfuzz: not tested:\n%s", text)
	}
}

// Fuzz runs the target under native fuzzing. The fuzzer's bytes are the
// generators' choices, and every variant is seeded, so plain go test tries each.
// A failure is printed and saved as a reduced case.
//
// Do not fuzz a target that calls a model: the fuzzer allows an input 10 seconds.
func Fuzz(f *testing.F, target Target, opts *Options) {
	f.Helper()
	var o Options
	if opts != nil {
		o = *opts
	}
	if o.Timeout == 0 {
		o.Timeout = 1500 * time.Millisecond
	}
	if testFlag("fuzz") != "" {
		o.longest = 3 * time.Second // a case and its twin may each hang twice
	}
	c := NewChecker(f, target, &o)
	gens := c.Generators()
	try := func(t testing.TB, data []byte) {
		t.Helper()
		began := time.Now()
		found, err := c.Check(context.Background(), pick.Any(pick.Bytes(data), gens))
		if err != nil {
			t.Fatal("honestfuzz: ", err)
		} else if found != nil {
			ctx, cancel := context.WithDeadline(context.Background(), began.Add(8*time.Second))
			defer cancel()
			t.Fatal("\n", c.Reduce(ctx, found))
		}
	}
	fuzzing := testFlag("fuzz") != ""
	seeds, single := fuzzSeeds(gens, o.Seed)
	for i, seed := range slices.Concat(seeds, single) {
		// A variant with one case would only thin out the fuzzer's choice of inputs to change.
		if !fuzzing || i < max(1, len(seeds)) {
			f.Add(seed)
		}
		// When fuzzing, only the workers run inputs. This process is the one
		// that checks that something was judged, so it has to try them too.
		if fuzzing && !isFuzzWorker() {
			try(f, seed)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) { try(t, data) })
}

// fuzzSeeds gives each generator an input of its simplest case, and a random one.
// Few generators get short ones too, in which a change is likelier to fall on a choice.
// The inputs of rare generators come apart.
func fuzzSeeds(gens []generators.Generator, seed int64) (seeds, rare [][]byte) {
	lengths := []int{0, 192}
	common := slices.DeleteFunc(slices.Clone(gens), func(g generators.Generator) bool { return g.Rare })
	if len(common) <= 4 {
		lengths = append(lengths, slices.Repeat([]int{12}, 8)...)
	}
	for i, g := range gens {
		choice := []byte{byte(i)}
		if len(gens) > 256 {
			choice = []byte{byte(i >> 8), byte(i)}
		}
		if g.Rare {
			rare = append(rare, choice)
			continue
		}
		random := pick.Seeded(uint64(seed), uint64(i))
		for _, n := range lengths {
			data := slices.Clone(choice)
			for range n {
				data = append(data, byte(random.Intn(256)))
			}
			seeds = append(seeds, data)
		}
	}
	return seeds, rare
}

func testFlag(name string) string {
	f := flag.Lookup("test." + name)
	if f != nil {
		return f.Value.String()
	}
	return ""
}

func isFuzzWorker() bool { return testFlag("fuzzworker") == "true" }
