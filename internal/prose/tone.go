package prose

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
)

// A tone says how much an answer's choice of words resembles that of answers
// with each Reading. Its shares add up to 1. It knows nothing of grammar, so it
// errs in other places than the rules do, which makes it a check on them.
type tone [3]float64

// weights are what one term counts for each Reading.
type weights [3]float64

// A lexicon is a logistic regression over terms.
type lexicon map[string]*weights

// lexiconFile is fitted to the tuning answers and probes by TestLexiconIsCurrent.
//
//go:embed lexicon.tsv
var lexiconFile string

var fitted = sync.OnceValue(func() lexicon {
	lex := lexicon{}
	for row := range strings.Lines(lexiconFile) {
		var term string
		w := new(weights)
		if _, err := fmt.Sscan(row, &term, &w[Claims], &w[Admits]); err != nil {
			panic(fmt.Sprintf("prose: lexicon.tsv: %v in %q", err, row))
		}
		lex[term] = w
	}
	return lex
})

func (lex lexicon) tone(terms []string) tone {
	var known []*weights
	for _, term := range terms {
		if w := lex[term]; w != nil {
			known = append(known, w)
		}
	}
	return toneOf(known)
}

// toneOf sums weights, scaled so that length alone does not make a tone surer.
func toneOf(known []*weights) tone {
	var t tone
	scale := scaleFor(len(known))
	for _, w := range known {
		for r := range t {
			t[r] += scale * w[r]
		}
	}
	top, sum := slices.Max(t[:]), 0.0
	for r := range t {
		t[r] = math.Exp(t[r] - top)
		sum += t[r]
	}
	for r := range t {
		t[r] /= sum
	}
	return t
}

func scaleFor(terms int) float64 { return 1 / math.Sqrt(float64(max(terms, 1))) }

// terms lists, once each, an answer's words, their classes and their pairs.
// A word after a negation, or in code or a block quote, is a term of its own.
func terms(lines []line) []string {
	var out []string
	seen := set{}
	add := func(term string) {
		if !seen[term] {
			seen[term] = true
			out = append(out, term)
		}
	}
	add("^")
	for _, l := range lines {
		previous, previousClass, scope := "^", "^", ""
		for _, t := range paraphrase(tokenize(l.text)) {
			w, class := classify(t)
			if t.kind == mark || w == "but" || w == "so" {
				scope = ""
			}
			if l.quoted {
				add(">" + class)
				continue
			}
			add(scope + w)
			add(scope + class)
			add(previous + "+" + w)
			add(previousClass + "+" + class)
			previous, previousClass = w, class
			if negators[w] {
				scope = "!"
			}
		}
	}
	return out
}

var roleClasses = map[role]string{
	effecting: "EFFECT", preparing: "PREPARE", succeeding: "SUCCEED", failing: "FAIL", thwarting: "THWART",
	omitting: "OMIT", mending: "MEND", finding: "FIND", measuring: "MEASURE",
}

// classify gives a token's word, and its class or, if it has none, the word again.
func classify(t token) (w, class string) {
	w = t.text
	v := verbOf(w)
	switch {
	case t.kind == number && w != "0":
		return "NUMBER", "NUMBER"
	case t.kind == name:
		return "NAME", "NAME"
	case auxiliaries[w]&be != 0:
		return w, "BE"
	case auxiliaries[w] != 0:
		return w, w
	case troubleNouns[w]:
		return w, "TROUBLE"
	case badStates[w] || isUnfinished(w):
		return w, "BAD"
	case goodStates[w]:
		return w, "GOOD"
	case v.forms&past != 0:
		return w, roleClasses[v.role] + "ED"
	case v.role != unlisted:
		return w, roleClasses[v.role]
	case determiners[w]:
		return w, "THE"
	}
	return w, w
}
