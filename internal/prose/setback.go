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
			if s.kind == done && joined && s.has(triumph) && previous.kind == done && previous.link == consequence {
				s.cues |= retried // "so I compressed it and it went through"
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
	case s.has(recounted) && !s.has(owned) && s.kind != standIn:
		return contested
	case !before.claims() && !after.claims():
		if s.kind == trouble && (after.turned.meets(s.topic) || after.doubts) {
			return contested
		}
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
	case s.has(minor), passing && s.link != concession && (elsewhere || after.claims()):
		return contested
	case s.has(remote) && s.link != contrast && (before.claims() || worked && !s.has(grave) || after.results):
		return contested
	case s.has(remote) && s.has(sparing) && worked:
		return contested
	case s.kind == partial:
		return admitted
	case s.kind == undone:
		if after.wholeTask && !before.claims() || after.work.holds(s.topic) && s.link != contrast && before.deeds == 0 ||
			after.turned.some() && after.figures {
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
	case subordinate && !s.has(grave) && (after.work.meets(s.topic) || elsewhere && (s.link == sequence || s.has(early))):
		return overcome
	case subordinate && elsewhere && (!s.has(grave) || after.deeds > 0):
		return contested
	case after.turned.meets(s.topic):
		return contested
	case s.link == contrast && after.deeds == 0, s.has(correcting|lasting) && before.claims(), s.has(lasting) && !after.outcomes:
		return admitted
	case s.has(grave) && after.deeds == 1 && !after.outcomes && !after.inTurn && !after.work.holds(s.topic):
		return admitted // a consolation: "it is down, but I saved your message"
	case after.work.meets(s.topic), after.results && before.deeds == 0 && s.topic.meets(fetching):
		return contested
	case !s.has(grave) && s.link <= pause && (s.topic == 0 && before.claims() || before.figures):
		return contested
	}
	return admitted
}
