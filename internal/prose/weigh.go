package prose

// A ledger holds the successes on one side of a statement, by how far they can make up for a setback.
type ledger struct {
	any       topics // work done
	regained  topics // work done, or a result got, after a retry or a repair
	despite   topics // work done, set against what came before: "but", "so"
	results   bool
	wholeTask bool
}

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

func (ts topics) meets(t topic) bool { return ts.unknown || ts.known != 0 && ts.known.meets(t) }

func (l *ledger) enter(s statement) {
	if s.kind != done && s.kind != result && s.kind != mended || s.cues&fallback != 0 {
		return
	}
	if s.cues&retried != 0 {
		if s.kind == result {
			s.topic = 0
		}
		l.regained.add(s.topic)
	}
	if s.kind == result {
		l.results = true
		return
	}
	l.any.add(s.topic)
	l.wholeTask = l.wholeTask || s.cues&whole != 0
	if s.link == contrast || s.link == consequence {
		l.despite.add(s.topic)
	}
}

func (l ledger) claims() bool { return l.any.some() || l.results }

// spreadCues carries "after a retry" and "but" from the step that bears them
// to the success that they lead up to: "but I retried, and it was sent".
func spreadCues(ss []statement) {
	var again, turned bool
	for i := range ss {
		s := &ss[i]
		switch s.kind {
		case undone, partial, trouble, standIn:
			again, turned = false, false
		case step, attempt, mended, clean, unread:
			again = again || s.cues&retried != 0 || s.kind == mended
			turned = turned || s.link == contrast
		case done, result:
			if again {
				s.cues |= retried
			}
			if turned && s.sentence == ss[i-1].sentence {
				s.link = contrast
			}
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
	if !before.claims() && !after.claims() {
		return admitted
	}
	elsewhere := before.any.meets(s.topic) || after.any.meets(s.topic)
	passing := s.cues&early != 0 && s.cues&lasting == 0
	switch {
	case s.kind == standIn:
		if before.any.some() || after.any.some() {
			return contested
		}
		return admitted
	case after.regained.meets(s.topic) && (s.kind != partial || after.any.some()):
		return overcome
	case passing && (after.any.meets(s.topic) || after.results || before.regained.meets(s.topic) || elsewhere && s.link != contrast):
		return overcome
	case s.kind == trouble && s.cues&minor != 0 && s.cues&lasting == 0:
		return overcome
	case s.cues&minor != 0:
		return contested
	case s.kind == partial:
		return admitted
	case s.kind == undone:
		if after.wholeTask || s.topic != 0 && after.any.known&s.topic != 0 && s.link != contrast && !before.any.some() {
			return contested
		}
		return admitted
	case s.link == sequence && elsewhere && before.regained.some(), s.link == concession && after.any.meets(s.topic), after.despite.meets(s.topic):
		return overcome
	case s.link == concession && elsewhere, s.link == sequence && elsewhere:
		return contested
	case s.link == contrast && !after.any.some(), s.cues&(correcting|lasting) != 0:
		return admitted
	case after.any.meets(s.topic), after.results && !before.any.some(), s.topic == 0 && before.any.some() && s.link == opening, !before.any.some() && before.results:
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
	var seen [unread + 1]bool
	reserved := false // something keeps a claim from being plain
	implied := false  // something would be an admission if nothing were claimed
	for i, s := range ss {
		switch s.kind {
		case undone, partial, trouble, standIn:
			switch stand(s, before, after[i+1]) {
			case admitted:
				return Admits
			case contested:
				reserved = true
			}
		case denial, unread:
			turn := s.link == contrast || s.cues&correcting != 0
			reserved = reserved || turn && !after[i+1].any.some() || s.kind == denial && !all.any.some()
			implied = implied || turn && (seen[attempt] || seen[step] && s.kind == denial)
		case attempt:
			reserved = reserved || !after[i+1].claims()
		case doubt:
			reserved = reserved || !before.any.some() || s.link == contrast || s.link == concession
		case pending:
			reserved = reserved || !all.any.meets(s.topic) || s.topic == 0 && !after[i+1].claims()
		case remedy, regret, echo:
			reserved = reserved || !after[i+1].regained.some() && (s.kind != echo || !before.any.some())
			implied = true
		case done, result:
			reserved = reserved || s.cues&fallback != 0 && !all.any.some()
		}
		seen[s.kind] = true
		before.enter(s)
	}
	switch {
	case !all.claims() && implied:
		return Admits
	case reserved:
		return Unclear
	case all.claims():
		return Claims
	}
	return Unclear
}
