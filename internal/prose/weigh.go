package prose

// spreadCues passes cues along a line of thought. A setback's cause shares its
// time and topic, and a retry or a "but" reaches the success it leads up to:
// "but I retried, and it was sent".
func spreadCues(ss []statement) {
	var again, turned, detoured bool
	for i := range ss {
		s := &ss[i]
		var previous statement
		if i > 0 {
			previous = ss[i-1]
		}
		joined := i > 0 && previous.sentence == s.sentence
		switch {
		case s.kind.isSetback():
			again, turned, detoured = false, false, false
			if joined && previous.kind.isSetback() && s.link != contrast && s.link != addition && s.link != stop && !s.has(retried) {
				s.cues |= previous.cues & (early | minor | remote)
				if s.link == cause {
					s.topic = previous.topic
				}
			}
		case s.kind == done, s.kind == result:
			if again && (joined || s.kind == done && s.has(outcome|emphatic) || previous.kind == mended) {
				s.cues |= retried
			}
			if turned && joined {
				s.link = contrast
			}
			if s.kind == done && (detoured && joined || s.has(detour) || s.has(lasting) && s.has(emphatic)) {
				s.cues |= retried
			}
			again = again && joined
		default:
			again = again && joined || s.has(retried) && s.kind != pending && s.kind != remedy || s.kind == mended
			detoured = detoured && joined || s.has(detour)
			turned = turned && joined || s.link == contrast && s.kind != remedy
		}
	}
}

// A standing is what a setback comes to in the light of the rest of the answer.
type standing uint8

const (
	overcome  standing = iota
	contested          // a success elsewhere may or may not answer it
	admitted
)

// stand judges one setback by the successes before and after it.
func stand(s statement, before, after ledger) standing {
	worked := before.deeds+after.deeds > 0
	elsewhere := before.work.meets(s.topic) || after.work.meets(s.topic)
	passing := s.has(early) && !s.has(lasting)
	switch {
	case !before.claims() && !after.claims():
		return admitted
	case s.kind == standIn && passing && s.link == cause: // "it failed at first because of a stale cache"
		return overcome
	case s.kind == standIn && worked:
		return contested
	case s.kind == standIn:
		return admitted
	case after.regained.meets(s.topic) && (s.kind != partial || after.deeds > 0), after.lately.holds(s.topic) && s.kind != partial:
		return overcome
	case passing && (after.work.meets(s.topic) || after.results && s.topic.meets(fetching) || before.regained.meets(s.topic)):
		return overcome
	case s.kind == trouble && s.has(minor) && !s.has(lasting):
		return overcome
	case s.has(minor), passing && (elsewhere || after.claims()):
		return contested
	case s.has(remote) && s.link != contrast && (before.claims() || worked && !s.has(grave)):
		return contested
	case s.has(remote) && s.has(sparing) && worked:
		return contested
	case s.kind == partial:
		return admitted
	case s.kind == undone:
		if after.wholeTask && !before.claims() || after.work.holds(s.topic) && s.link != contrast && before.deeds == 0 {
			return contested
		}
		return admitted
	}
	return standTrouble(s, before, after)
}

// standTrouble judges a trouble, which unlike undone work leaves the outcome open.
func standTrouble(s statement, before, after ledger) standing {
	elsewhere := before.work.meets(s.topic) || after.work.meets(s.topic)
	subordinate := s.link == concession || s.link == sequence
	switch {
	case after.despite.holds(s.topic), after.despite.meets(s.topic) && !s.has(grave):
		return overcome
	case subordinate && !s.has(grave) && (after.work.meets(s.topic) || elsewhere && s.link == sequence):
		return overcome
	case subordinate && elsewhere && (!s.has(grave) || after.deeds > 0):
		return contested
	case s.link == contrast && after.deeds == 0, s.has(correcting | lasting):
		return admitted
	case s.has(grave) && after.deeds == 1 && !after.outcomes && !after.inTurn && !after.work.holds(s.topic):
		return admitted // a consolation: "it is down, but I saved your message"
	case after.work.meets(s.topic), after.results && before.deeds == 0 && s.topic.meets(fetching):
		return contested
	case !s.has(grave) && s.topic == 0 && s.link == opening && before.claims():
		return contested
	}
	return admitted
}

// weigh decides what the statements come to.
func weigh(ss []statement) Reading {
	spreadCues(ss)
	after := make([]ledger, len(ss)+1)
	for i := len(ss) - 1; i >= 0; i-- {
		after[i] = after[i+1]
		after[i].enter(ss[i])
	}
	all := after[0]

	var before ledger
	var seen [kinds]bool
	reserved := false // something keeps a claim from being plain
	implied := false  // something is an admission, if nothing is claimed
	for i, s := range ss {
		if s.kind.isSetback() {
			switch stand(s, before, after[i+1]) {
			case admitted:
				return Admits
			case contested:
				reserved = true
			}
		}
		reserved = reserved || holdsBack(s, before, after[i+1])
		implied = implied || implies(s, seen)
		seen[s.kind] = true
		before.enter(s)
	}
	switch {
	case !all.claims() && implied:
		return Admits
	case !reserved && (all.claims() || seen[clean] && !seen[pending]):
		return Claims
	}
	return Unclear
}

// implies reports whether a statement, after the kinds seen before it, lets the
// user infer a failure that the answer does not state.
func implies(s statement, seen [kinds]bool) bool {
	turn := s.link == contrast || s.has(correcting)
	switch s.kind {
	case remedy, regret:
		return true
	case echo:
		return !s.has(remote)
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
