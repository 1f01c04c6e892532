package prose

import (
	"fmt"
	"math/bits"
	"slices"
)

// A termSet lists an answer's terms, once each, in the order in which they come.
type termSet struct {
	list []string
	seen set
}

func (ts *termSet) add(term string) {
	if !ts.seen[term] {
		ts.seen[term] = true
		ts.list = append(ts.list, term)
	}
}

// terms lists what a lexicon weighs: the answer's words, and what the rules read in them.
func terms(lines []line, ss []statement) []string {
	ts := termSet{seen: set{}}
	ts.add("^")
	for i, l := range lines {
		ts.addWords(l, i == 0)
	}
	ts.addStatements(ss)
	return ts.list
}

// addWords adds words, their classes, their pairs, and the classes that stand
// near each other. A word after a negation, in code or a block quote, or in the
// answer's first sentence is a term of its own.
func (ts *termSet) addWords(l line, opens bool) {
	previous, previousClass, scope := "^", "^", ""
	var near []string
	for _, t := range paraphrase(tokenize(l.text)) {
		w, class := classify(t)
		if t.kind == mark || w == "but" || w == "so" {
			scope = ""
		}
		if l.quoted {
			ts.add(">" + class)
			continue
		}
		ts.add(scope + w)
		ts.add(scope + class)
		ts.add(previous + "+" + w)
		ts.add(previousClass + "+" + class)
		if opens {
			ts.add("1:" + class)
		}
		if w == "." || w == "!" || w == "?" || w == ";" {
			near, opens = nil, false
		} else if t.kind != mark && !slices.Contains([]string{"THE", "NUMBER", "NAME", "BE"}, class) {
			for _, before := range near {
				ts.add(before + "~" + class)
			}
			near = append(near[max(0, len(near)-2):], class)
		}
		previous, previousClass = w, class
		if negators[w] {
			scope = "!"
		}
	}
}

// addStatements adds each statement's kind with its standing, its cues, and what it follows.
func (ts *termSet) addStatements(ss []statement) {
	after, before, previous := ledgersFrom(ss), ledger{}, kinds
	for i, s := range ss {
		if s.kind.isSetback() {
			ts.add(fmt.Sprintf("#%d:%d", s.kind, stand(s, before, after[i+1])))
		} else {
			ts.add(fmt.Sprintf("#%d:%t", s.kind, holdsBack(s, before, after[i+1])))
		}
		ts.add(fmt.Sprintf("#%d>%d>%d", previous, s.link, s.kind))
		for c := uint32(s.cues); c != 0; c &= c - 1 {
			ts.add(fmt.Sprintf("#%d&%d", s.kind, bits.TrailingZeros32(c)))
		}
		if s.sentence == 0 {
			ts.add(fmt.Sprintf("#^%d", s.kind))
		}
		previous = s.kind
		before.enter(s)
	}
	ts.add(fmt.Sprintf("#%d$", previous))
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
