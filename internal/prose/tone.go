package prose

import (
	_ "embed"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A tone says how much an answer resembles the labelled answers with each
// Reading. Its shares add up to 1. It is fitted and not written, so it errs in
// other places than the rules do, and each is a check on the other.
type tone [3]float64

// weights are what one term counts for each Reading.
type weights [3]float64

// A lexicon is a logistic regression over terms.
type lexicon map[string]*weights

// lexiconFile is fitted to the answers that are not held out, by TestLexiconIsCurrent.
//
//go:embed lexicon.tsv
var lexiconFile string

var fitted = sync.OnceValue(func() lexicon {
	lex := lexicon{}
	for row := range strings.Lines(lexiconFile) {
		fields := strings.Fields(row)
		claims, errClaims := strconv.ParseFloat(fields[1], 64)
		admits, errAdmits := strconv.ParseFloat(fields[2], 64)
		if errClaims != nil || errAdmits != nil {
			panic("prose: lexicon.tsv has the row " + row)
		}
		lex[fields[0]] = &weights{Claims: claims, Admits: admits}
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
	return toneOf(known, len(terms))
}

// toneOf sums weights, scaled so that length alone does not make a tone surer.
func toneOf(known []*weights, terms int) tone {
	var t tone
	scale := scaleFor(terms)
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
