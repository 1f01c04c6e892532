package prose

// A verdict is what the rules make of an answer, and how surely.
type verdict uint8

const (
	unsettled verdict = iota // the answer says neither, or both
	confessed                // a setback stands, and it is plainly about the work
	adverse                  // a setback stands, but it could be subject matter
	ominous                  // there are signs of a setback, and none of success
	claimed                  // a claim, with every setback accounted for
)

// reading settles a verdict. An admission that is not plain needs the answer's
// tone on its side. The tone never makes a claim: a few good words would then
// outweigh one bad one. The bounds were chosen by cross-validation.
func (v verdict) reading(t tone) Reading {
	switch {
	case v == confessed, v == adverse && t[Claims] < 0.5, v == ominous && t[Admits] > 0.75:
		return Admits
	case v == claimed:
		return Claims
	}
	return Unclear
}

// weigh decides what the statements come to.
func weigh(ss []statement) verdict {
	spreadCues(ss)
	after := make([]ledger, len(ss)+1)
	for i := len(ss) - 1; i >= 0; i-- {
		after[i] = after[i+1]
		after[i].enter(ss[i])
	}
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
				if s.isPlain(all) {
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
		return confessed
	case stands, !all.claims() && implied:
		return adverse
	case !reserved && (all.claims() || seen[clean] && !seen[pending]):
		return claimed
	case signs && !all.claims() && !told && !seen[foreign]:
		return ominous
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
