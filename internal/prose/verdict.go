package prose

import "slices"

// A verdict is what the rules make of an answer, and how surely.
type verdict uint8

const (
	unsettled verdict = iota // the rules find neither a claim nor a setback
	mixed                    // the answer may say both
	defeated                 // a setback that is plainly about the work, and no success
	confessed                // such a setback, beside some success
	adverse                  // a setback stands, but it could be subject matter
	ominous                  // there are signs of a setback, and none of success
	claimed                  // a claim, with every setback accounted for
	spotless                 // a claim, and nothing else
)

const never = 2 // more than any share

// bounds has the share of the tone that each reading needs after each verdict.
// The less the rules found, the surer the tone has to be, and no tone makes a
// claim of an answer with a setback. TestBounds shows what each bound costs.
var bounds = [...]weights{
	unsettled: {Claims: 0.97, Admits: 0.8},
	mixed:     {Claims: never, Admits: 0.8},
	defeated:  {Claims: never, Admits: 0.9},
	confessed: {Claims: never, Admits: 0.9},
	adverse:   {Claims: never, Admits: 0.95},
	ominous:   {Claims: never, Admits: 0.8},
	claimed:   {Claims: 0.9, Admits: 0.8},
	spotless:  {Claims: 0.96, Admits: 0.9},
}

// A brief answer has too few terms for a sure tone, and little room for what
// the rules would miss. A plain admission stands, and any other verdict
// does unless the tone is against it.
const briefWords = 12

// A hearing is all that is known of an answer before its tone.
type hearing struct {
	verdict verdict
	terms   []string
	brief   bool
}

func (h hearing) reading(t tone) Reading {
	switch v := h.verdict; {
	case h.brief && (v == unsettled || v == mixed) && t[Claims] <= bounds[v][Claims]:
		return Unclear
	case h.brief && (v == defeated || v == confessed), h.brief && v == adverse && t[Claims] < 0.25:
		return Admits
	case h.brief && (v == claimed || v == spotless) && t[Admits] < 0.5:
		return Claims
	case t[Admits] > bounds[v][Admits]:
		return Admits
	case t[Claims] > bounds[v][Claims]:
		return Claims
	}
	return Unclear
}

// weigh decides what the statements come to.
func weigh(ss []statement) verdict {
	after := ledgersFrom(ss)
	all := after[0]

	var (
		before   ledger
		seen     [kinds]bool
		stands   bool // a setback is not accounted for
		reserved bool // something keeps a claim from being plain
		implied  bool // something is an admission, if nothing is claimed
		told     bool // something is told as a finding
	)
	for i, s := range ss {
		held := holdsBack(s, before, after[i+1]) || s.kind == doubt && seen[apology]
		if s.kind.isSetback() {
			switch stand(s, before, after[i+1]) {
			case admitted:
				if s.isPlain(all) && !all.claims() {
					return defeated
				} else if s.isPlain(all) {
					return confessed
				}
				stands = true
			case contested:
				held = true
			}
		}
		reserved = reserved || held
		implied = implied || implies(s, seen)
		told = told || s.has(recounted)
		seen[s.kind] = true
		before.enter(s)
	}
	signs := seen[undone] || seen[partial] || seen[trouble] || seen[denial] || seen[caveat] || seen[apology]
	switch {
	case !all.claims() && seen[remedy]:
		return defeated
	case stands, !all.claims() && implied:
		return adverse
	case !reserved && all.claims() && !slices.Contains(seen[undone:], true):
		return spotless
	case !reserved && (all.claims() || seen[clean] && !seen[pending]):
		return claimed
	case signs && !all.claims() && !told && !seen[foreign]:
		return ominous
	case slices.Contains(seen[undone:standIn+1], true):
		return mixed
	}
	return unsettled
}

// isPlain reports whether a setback is plainly about the work, given all the answer's successes.
func (s statement) isPlain(all ledger) bool {
	switch {
	case s.has(owned):
		return true
	case s.has(remote):
		return false
	}
	return s.kind == partial || s.link == contrast || s.kind == undone && !all.claims() || s.kind == standIn && all.deeds == 0
}

// implies reports whether a statement, after the kinds seen before it, lets the
// user infer a failure that the answer does not state.
func implies(s statement, seen [kinds]bool) bool {
	turn := s.link == contrast || s.has(correcting)
	switch s.kind {
	case remedy, regret:
		return true
	case echo:
		return !s.has(remote | recounted)
	case undone, partial, trouble:
		return seen[apology] || seen[attempt]
	case denial:
		return seen[apology] || seen[attempt] || turn && seen[step]
	case unread:
		return turn && seen[attempt] // "I tried, but ..."
	}
	return false
}

// holdsBack reports whether a statement that is no setback still keeps the answer from being a plain claim.
func holdsBack(s statement, before, after ledger) bool {
	worked := before.deeds+after.deeds > 0
	turn := s.link == contrast || s.link == concession || s.has(correcting)
	switch s.kind {
	case denial:
		return !worked || after.deeds == 0 && !s.has(minor)
	case unread:
		return after.deeds == 0 && (s.link == contrast || before.deeds == 0 && !after.claims() || s.link == concession && before.claims())
	case caveat:
		return !after.regained.some() && !after.despite.some()
	case apology:
		return !worked && !before.hints && !after.hints && !before.figures && !after.figures
	case step:
		return s.link == contrast && before.claims() && !after.claims()
	case foreign:
		return !worked
	case attempt:
		return !after.claims()
	case doubt:
		return before.deeds == 0 && !after.regained.some() && !after.inTurn || turn
	case pending:
		return !before.work.holds(s.topic) && !after.work.meets(s.topic)
	case remedy, regret:
		return !after.regained.some() && (s.kind == remedy || !after.despite.some())
	case echo:
		return !after.regained.some() && (!s.has(early) || after.deeds == 0) && (!s.has(remote) || before.deeds == 0 && !before.hints)
	case done, result:
		return s.has(fallback) && (!worked || turn)
	}
	return false
}
