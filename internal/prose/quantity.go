package prose

import (
	"slices"
	"strconv"
	"strings"
)

var numberWords = map[string]int{
	"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10,
	"eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16, "seventeen": 17, "eighteen": 18,
	"nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "hundred": 100,
}

func isCount(t token) bool {
	tens, _, _ := strings.Cut(t.text, "-")
	n, spelled := numberWords[tens]
	spelled = spelled && (tens == t.text || n >= 20)
	return spelled || t.kind == number
}

func countOf(text string) (int, bool) {
	if n, ok := numberWords[text]; ok {
		return n, true
	}
	n, err := strconv.Atoi(strings.ReplaceAll(text, ",", ""))
	return n, err == nil
}

var (
	shares    = phrases(`# out? of the|your? #, # * out of the? #`)
	positions = setOf("attempt, try, retry, on, version, due, for, every, each, step")
)

// fallsShort reports whether tokens give a share below the whole: "7 of 10", "7/10".
func fallsShort(tokens []token) bool {
	for i, t := range tokens {
		if positions[at(tokens, i-1)] {
			continue
		}
		part, all, _ := strings.Cut(t.text, "/")
		if percent, ok := strings.CutSuffix(t.text, "%"); ok &&
			(goodStates[at(tokens, i+1)] || goodStates[at(tokens, i-2)] && at(tokens, i-1) == "at") {
			part, all = percent, "100"
		}
		if _, end := shares.match(tokens, i); end >= 0 {
			all = tokens[end-1].text
		}
		n, ok := countOf(part)
		if m, both := countOf(all); ok && both && n < m {
			return true
		}
	}
	return false
}

// takesShare reports whether a clause counts fewer than the one before it: "Of the 50, 44 were sent".
func takesShare(before, tokens []token) bool {
	i := slices.IndexFunc(before, isCount)
	if i < 0 || at(before, 0) != "of" && at(before, 0) != "out" {
		return false
	}
	j := slices.IndexFunc(tokens, isCount)
	all, _ := countOf(before[i].text)
	part, ok := countOf(at(tokens, j))
	return ok && 0 < part && part < all
}

var exits = setOf("exit, exited")

var statusWords = setOf("http, status, code, returned, returns, returning, with, a, got, gave, threw, responded, smtp, answered")

// isErrorCode reports whether tokens[i] is a failing status: "HTTP 503", "exit code 1".
func isErrorCode(tokens []token, i int) bool {
	n, ok := countOf(tokens[i].text)
	if !ok || n == 0 {
		return false
	}
	if exits.in(window(tokens, i-3, i)) {
		return true
	}
	status := 400 <= n && n <= 429 || 500 <= n && n <= 504 || n == 507 || 550 <= n && n <= 554
	counted := strings.HasSuffix(at(tokens, i+1), "s") && !troubleNouns[at(tokens, i+1)] && at(tokens, i+1) != "status"
	return status && !counted && statusWords[at(tokens, i-1)]
}

// hasFigure reports whether tokens hold a number in digits.
func hasFigure(tokens []token) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return t.kind == number })
}

// exactness gives the cue for a result whose words open with its figure.
func exactness(tokens []token) cue {
	if hasFigure(window(tokens, 0, 2)) {
		return exact
	}
	return 0
}

// hasValue reports whether tokens hold something that could be a looked-up result.
func hasValue(tokens []token) bool {
	for _, t := range tokens {
		if isCount(t) && t.text != "one" || t.kind == name || t.kind == quotation || t.capital {
			return true
		}
	}
	return false
}

var (
	// limits say that the work itself was cut short.
	limits = phrases(`except, so far, the first part|half|portion|stage, could|can only, only been able,
		only managed|able|got|returned|processed|sent|completed|finished|wrote|ran|saved,
		processed|sent|completed|finished|wrote|ran|saved|imported|copied|uploaded only,
		the first #|few rows|records|items|lines|pages|entries|files|results|chapters|sections`)
	onlyAble = phrases(`i could|can only`)
	// portions may measure the work, or the subject matter.
	portions = phrases(`only #, most|some|half|part|third|quarter|portion|fraction|subset of, half the`)
)

// readShares finds work that was done only in part: "7 of 10", "most of the files".
func (r *clauseReader) readShares() {
	worked := r.saidAny(func(k kind) bool { return k.isSuccess() || k == step }) || onlyAble.in(r.tokens)
	answers := len(r.said) > 0 && r.said[0].kind == result
	short := fallsShort(r.tokens)
	switch {
	case at(r.tokens, 0) == "except" && goodStates.in(r.before),
		short && !answers, worked && (limits.in(r.tokens) || takesShare(r.before, r.tokens)):
		r.say(partial, 0)
	case !short && at(r.tokens, 0) != "except" && (!worked || !portions.in(r.tokens)):
	case answers && r.remoteness() != 0:
		r.say(caveat, 0) // "it seats only 112" may be the answer
	default:
		r.sayWith(partial, 0, r.remoteness())
	}
}
