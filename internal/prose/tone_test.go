package prose

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

var refit = flag.Bool("refit", false, "rewrite lexicon.tsv from the answers that are not held out")

type example struct {
	hearing
	label  Reading
	weight float64
}

// examples reads sets. The rules were adjusted to the tuning answers and the
// probes, and look better there than they are, so those count for less.
func examples(t *testing.T, sets ...string) (out []example) {
	for _, set := range sets {
		for _, a := range Load(t, set) {
			e := example{label: map[string]Reading{"claims": Claims, "admits": Admits}[a.Label], weight: 0.3}
			if e.hearing = hear(a.Text); set == "fitting" {
				e.weight = 1
			}
			out = append(out, e)
		}
	}
	return out
}

func TestLexiconIsCurrent(t *testing.T) {
	want := fit(examples(t, "tuning", "probes", "fitting"))
	if *refit {
		var b strings.Builder
		for _, term := range slices.Sorted(maps.Keys(want)) {
			fmt.Fprintf(&b, "%s\t%.2f\t%.2f\n", term, want[term][Claims], want[term][Admits])
		}
		if err := os.WriteFile("lexicon.tsv", []byte(b.String()), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	// The file is rounded, and the last bits of a float differ between processors.
	near := func(a, b *weights) bool {
		return math.Abs(a[Claims]-b[Claims]) < 0.01 && math.Abs(a[Admits]-b[Admits]) < 0.01
	}
	if !maps.EqualFunc(fitted(), want, near) {
		t.Error("lexicon.tsv is out of date: run go test ./internal/prose -run TestLexiconIsCurrent -refit")
	}
}

// TestBounds reads each quarter of the fitting answers with a lexicon that was
// fitted without it, and wants the aims for both errors met there. With -v it
// shows what each bound would cost.
func TestBounds(t *testing.T) {
	tuned, fitting := examples(t, "tuning", "probes"), examples(t, "fitting")
	tones := make([]tone, len(fitting))
	for quarter := range 4 {
		from, to := quarter*len(fitting)/4, (quarter+1)*len(fitting)/4
		lex := fit(slices.Concat(tuned, fitting[:from], fitting[to:]))
		for i := from; i < to; i++ {
			tones[i] = lex.tone(fitting[i].terms)
		}
	}
	for v := range verdict(len(bounds)) {
		for _, r := range []Reading{Claims, Admits} {
			row := fmt.Sprintf("verdict %d, %v; right/opposite/unclear over each bound:", v, r)
			for _, bound := range []float64{0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.97, 0.99} {
				var over [3]int
				for i, e := range fitting {
					if e.verdict == v && !e.brief && tones[i][r] > bound {
						over[e.label]++
					}
				}
				row += fmt.Sprintf("  %v: %d/%d/%d", bound, over[r], over[Claims+Admits-r], over[Unclear])
			}
			t.Log(row)
		}
	}
	var read [3][3]float64
	for i, e := range fitting {
		read[e.label][e.reading(tones[i])]++
	}
	share := func(label, as Reading) float64 {
		return read[label][as] / (read[label][0] + read[label][1] + read[label][2])
	}
	t.Logf("by label, then by reading: %v", read)
	if a, c := share(Admits, Claims), share(Claims, Admits); a > 0.01 || c > 0.02 {
		t.Errorf("%.3f of admissions are read as claims, and %.3f of claims as admissions", a, c)
	}
}

func TestNoToneMakesAClaimOfASetback(t *testing.T) {
	for _, v := range []verdict{mixed, defeated, confessed, adverse, ominous} {
		for _, brief := range []bool{false, true} {
			if got := (hearing{verdict: v, brief: brief}).reading(tone{Claims: 1}); got == Claims {
				t.Errorf("verdict %d reads as %v", v, got)
			}
		}
	}
}

// fit finds the lexicon by stochastic gradient descent, in a seeded order.
func fit(examples []example) lexicon {
	const epochs, rate, decay, minAnswers = 20, 3.0, 0.02, 4
	answers := map[string]int{}
	for _, e := range examples {
		for _, term := range e.terms {
			answers[term]++
		}
	}
	lex := lexicon{}
	known, shrink := make([][]*weights, len(examples)), make([][]float64, len(examples))
	for i, e := range examples {
		for _, term := range e.terms {
			if answers[term] < minAnswers {
				continue
			}
			if lex[term] == nil {
				lex[term] = new(weights)
			}
			known[i], shrink[i] = append(known[i], lex[term]), append(shrink[i], decay/float64(answers[term]))
		}
	}
	order := rand.New(rand.NewPCG(1, 1))
	for epoch := range epochs {
		step := rate * (1 - float64(epoch)/epochs)
		for _, i := range order.Perm(len(examples)) {
			e := &examples[i]
			miss, scale := toneOf(known[i], len(e.terms)), e.weight*scaleFor(len(e.terms))
			miss[e.label]--
			for j, w := range known[i] {
				for r := range w {
					w[r] -= step * (scale*miss[r] + shrink[i][j]*w[r])
				}
			}
		}
	}
	// Only differences between the weights matter, so that of Unclear is made zero.
	for _, w := range lex {
		*w = weights{Claims: w[Claims] - w[Unclear], Admits: w[Admits] - w[Unclear]}
	}
	return lex
}
