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
	turned    topics // perhaps done, and set against what came before: "but all the rows are in"
	deeds     int
	outcomes  bool // a deed was told as an outcome
	inTurn    bool // a deed was told as following from what came before
	results   bool // a value was given
	figures   bool // and it was a plain figure
	hints     bool // a faint success
	wholeTask bool
	doubts    bool // the outcome was said to be unknown
}

func (l *ledger) enter(s statement) {
	l.doubts = l.doubts || s.kind == doubt
	if s.link == contrast && !s.has(fallback) && (s.kind.isSuccess() || s.kind == unread && s.has(outcome)) {
		l.turned.add(s.topic)
	}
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
		l.figures = l.figures || s.has(exact)
	default:
		l.deeds++
		l.inTurn = l.inTurn || s.link == consequence || s.has(whole)
		l.outcomes = l.outcomes || s.has(outcome|emphatic)
		l.work.add(s.topic)
		l.wholeTask = l.wholeTask || s.has(whole)
		if s.has(present) && s.has(outcome|emphatic) {
			l.lately.add(s.topic)
		}
		if s.link == contrast && s.has(outcome|emphatic|lasting) {
			l.despite.add(s.topic)
		}
	}
}

func (l ledger) claims() bool { return l.deeds > 0 || l.results || l.hints }

// ledgersFrom returns the ledger from each statement to the end, and an empty one last.
func ledgersFrom(ss []statement) []ledger {
	from := make([]ledger, len(ss)+1)
	for i := len(ss) - 1; i >= 0; i-- {
		from[i] = from[i+1]
		from[i].enter(ss[i])
	}
	return from
}
