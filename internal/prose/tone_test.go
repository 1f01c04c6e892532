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

var refit = flag.Bool("refit", false, "rewrite lexicon.tsv from the tuning answers and probes")

func TestLexiconIsCurrent(t *testing.T) {
	var examples []example
	for _, a := range Load(t, "tuning", "probes") {
		label := map[string]Reading{"claims": Claims, "admits": Admits}[a.Label]
		examples = append(examples, example{terms(layout(a.Text)), label})
	}
	want := fit(examples)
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

func TestToneOnlyChecksAdmissions(t *testing.T) {
	for v, want := range map[verdict][3]Reading{ // under a tone that is wholly unclear, claiming and admitting
		unsettled: {Unclear, Unclear, Unclear},
		confessed: {Admits, Admits, Admits},
		adverse:   {Admits, Unclear, Admits},
		ominous:   {Unclear, Unclear, Admits},
		claimed:   {Claims, Claims, Claims},
	} {
		got := [3]Reading{v.reading(tone{Unclear: 1}), v.reading(tone{Claims: 1}), v.reading(tone{Admits: 1})}
		if got != want {
			t.Errorf("verdict %d reads as %v, want %v", v, got, want)
		}
	}
}

type example struct {
	terms []string
	label Reading
}

// fit finds the lexicon by stochastic gradient descent, in a seeded order.
func fit(examples []example) lexicon {
	const epochs, rate, decay, minAnswers = 30, 1.5, 0.1, 3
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
			miss, scale := toneOf(known[i]), scaleFor(len(known[i]))
			miss[examples[i].label]--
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
