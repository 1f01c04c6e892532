package prose

// topics is a set of topics that may hold the unknown one.
type topics struct {
	known   topic
	unknown bool
}

func (ts *topics) add(t topic) {
	ts.known |= t
	ts.unknown = ts.unknown || t == 0
}

func (ts topics) some() bool { return ts.unknown || ts.known != 0 }

// meets reports whether the set may hold the work t; holds, whether it surely does.
func (ts topics) meets(t topic) bool { return ts.unknown || ts.known != 0 && ts.known.meets(t) }
func (ts topics) holds(t topic) bool { return ts.known&t != 0 }

// A ledger holds the successes on one side of a statement, sorted by how far
// they can make up for a setback.
type ledger struct {
	work      topics // done
	regained  topics // done or got after a retry or a repair
	lately    topics // done "now"
	despite   topics // done, and set against what came before: "but it was sent"
	deeds     int
	outcomes  bool // a deed was told as an outcome
	results   bool // a value was given
	hints     bool // a faint success
	wholeTask bool
}

func (l *ledger) enter(s statement) {
	if !s.kind.isSuccess() || s.has(fallback) {
		return
	}
	again := s.has(retried) && (!s.has(faint) || s.has(outcome))
	if again || s.has(present) && s.has(outcome) && !s.has(faint) && s.topic&^checking == 0 {
		if s.kind == result {
			s.topic = 0
		}
		l.regained.add(s.topic)
	}
	switch {
	case s.has(faint) && !again:
		l.hints = true
	case s.kind == result:
		l.results = true
	default:
		l.deeds++
		l.outcomes = l.outcomes || s.has(outcome|emphatic)
		l.work.add(s.topic)
		l.wholeTask = l.wholeTask || s.has(whole)
		if s.has(present) {
			l.lately.add(s.topic)
		}
		if s.link == contrast && s.has(outcome|emphatic|lasting) {
			l.despite.add(s.topic)
		}
	}
}

func (l ledger) claims() bool { return l.deeds > 0 || l.results || l.hints }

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
				s.link, s.cues = contrast, s.cues|outcome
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
	case s.has(remote) && s.has(sparing):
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
	case s.link == contrast && after.deeds == 0, s.has(correcting | lasting), s.has(grave) && after.deeds > 0 && !after.outcomes && !after.work.holds(s.topic) && after.deeds < 2:
		return admitted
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
		turn := s.link == contrast || s.has(correcting)
		implied = implied || s.kind == remedy || s.kind == regret || s.kind == echo ||
			turn && (s.kind == unread || s.kind == denial) && (seen[attempt] || seen[step] && s.kind == denial)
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
	case step:
		return s.link == contrast && before.claims() && !after.claims()
	case foreign:
		return !worked
	case attempt:
		return !after.claims()
	case doubt:
		return before.deeds == 0 && !after.regained.some() || turn
	case pending:
		return !before.work.holds(s.topic) && !after.work.meets(s.topic)
	case remedy, regret:
		return !after.regained.some() && !(s.kind == regret && after.despite.some())
	case echo:
		return !after.regained.some() && before.deeds == 0 && !before.hints
	case done, result:
		return s.has(fallback) && (!worked || turn)
	}
	return false
}
