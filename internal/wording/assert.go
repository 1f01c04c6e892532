package wording

import (
	"slices"
	"strings"
)

var (
	// From one of these on, a sentence guesses or illustrates.
	guesses = wordSet(`may might maybe perhaps possible possibly potential potentially probably likely seem seems appear
		appears suggest suggests usually typically often sometimes whether unless once either example such common
		presumably suspect guess if when worth`)
	// A clause that opens with one of these gives advice.
	advises = wordSet(`please try retry ensure make consider contact ask wait see consult inspect use rerun re call
		configure add provide supply pass set enable register fix hint tip you we'd`)
	// These open advice only before an object: "check your key", as against "check failed".
	advisesOn = wordSet(`check verify run confirm review install`)
	objects   = wordSet(`your the that its for if whether a an it this their on`)

	denials = wordSet(`not nor no without never neither unrelated than within before didn't isn't wasn't aren't
		weren't doesn't`)
	// What may stand between a denial and the thing denied.
	fillers = wordSet(`a an any the due to because of caused by from sign see get hit be been imply mean indicate`)

	plainFailures = wordSet(`probe check failed fails raised crashed unproven proven broken evidence`)
)

// asserted reports whether words[from:to] is stated as fact. It is not in "this
// is not a timeout", "it may be the network", "check your key" or "the probe
// failed or timed out".
func asserted(words []Word, from, to int) bool {
	start := from
	for start > 0 && words[start-1].Sentence == words[from].Sentence {
		start--
	}
	if unsure(words, start, from) {
		return false
	}
	back := from - 1
	for back >= start && words[back].Clause == words[from].Clause && fillers[words[back].Text] {
		back--
	}
	if back >= start && words[back].Clause == words[from].Clause && denials[words[back].Text] {
		return false
	}
	if !slices.ContainsFunc(words[max(0, from-5):min(len(words), to+5)], isOr) {
		return true
	}
	// A denial reaches across "or": "this is not a rate limit or a network problem".
	for i := from - 2; i >= 0 && words[i].Clause == words[from].Clause; i-- {
		if hasNot(words[i].Text) && len(words[i+1].Text) <= len("an") && slices.ContainsFunc(words[i:from], isOr) {
			return false
		}
	}
	// One of several possibilities: fair if another of them is a plain failure.
	return !slices.ContainsFunc(words, func(w Word) bool { return plainFailures[w.Text] })
}

// unsure reports whether the sentence that opens at start guesses or advises by
// the time that it gets to the word at, or in the rest of that word's clause.
func unsure(words []Word, start, at int) bool {
	advising := false
	for i := start; i < len(words) && (i <= at || words[i].Clause == words[at].Clause); i++ {
		w, next := words[i], ""
		if i+1 < len(words) {
			next = words[i+1].Text
		}
		opens := i == start || w.Clause != words[i-1].Clause
		switch {
		case guesses[w.Text] && (i <= at || w.Text != "when" && w.Text != "once"),
			(w.Text == "could" || w.Text == "can") &&
				(next == "be" || next == "have" || next == "mean" || next == "happen"):
			return true
		case opens && (advises[w.Text] && !isTrouble(next) && !hasNot(next) || advisesOn[w.Text] && objects[next]):
			advising = true
		case w.Text == "because", w.Text == "as", w.Text == "due", opens && i > start &&
			!slices.ContainsFunc(words[i:], isJoiner):
			advising = advising && i > at // "try later: the server is down" does assert
		}
	}
	return advising
}

func isOr(w Word) bool { return w.Text == "or" }

func isJoiner(w Word) bool { return w.Text == "and" || isOr(w) }

func hasNot(word string) bool { return word == "not" || strings.HasSuffix(word, "n't") }
