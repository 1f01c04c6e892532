package prose

import "slices"

// A kind is what a statement asserts.
type kind uint8

const (
	nothing kind = iota

	done   // work was carried out: "I sent it"
	result // a value, as fact: "revenue was 48,213"
	mended // a trouble was put right: "I fixed the path"
	clean  // a trouble is denied: "no errors"
	step   // something on the way was done: "I opened the file"

	undone  // work was not carried out: "I could not send it"
	partial // some of it was not: "7 of 10"
	trouble // something went wrong: "the server is down"
	standIn // a substitute was used: "the cached figure"
	denial  // some other negative: "it is not urgent"

	attempt // "I tried to send it"
	pending // "I will send it"
	doubt   // "it was probably sent"
	remedy  // "try again later"
	regret  // "unfortunately"
	apology // "sorry"
	echo    // a trouble within quotation or code
	unread  // a clause that asserts something the reader does not know
	foreign // a clause in another language
	caveat  // a word that often belongs to bad news, in a clause not read as such

	kinds
)

func (k kind) isSuccess() bool { return done <= k && k <= mended }
func (k kind) isSetback() bool { return undone <= k && k <= standIn }

// A statement is one thing that a clause asserts.
type statement struct {
	kind     kind
	topic    topic
	cues     cue
	link     link // the most telling link since the statement before
	sentence int
}

// has reports whether the statement bears any of the cues.
func (s statement) has(c cue) bool { return s.cues&c != 0 }

// statements reads each clause in turn.
func statements(cs []clause) []statement {
	var out []statement
	var previous predicate // the last verb group of the sentence, for clauses that lean on it
	var carried cue        // cues of clauses that asserted nothing: "At first, ..."
	var joined link
	for i, c := range cs {
		r := clauseReader{clause: c, alone: len(cs) == 1}
		if i > 0 && c.sentence != cs[i-1].sentence {
			previous, carried, joined = predicate{}, carried&correcting, opening
		}
		if i > 0 && c.link != opening {
			r.before = cs[i-1].tokens
		}
		if c.link == colon {
			r.label = r.before
		}
		if joined != contrast && (c.link > addition || joined <= addition) {
			joined = c.link
		}
		r.cues, r.predicates = cuesIn(c.tokens)|carried, predicatesAfter(previous, c)
		if n := len(r.predicates); n > 0 {
			previous = r.predicates[n-1]
		}

		if c.recounted {
			r.cues |= recounted
		}
		r.read()
		if n := len(out) - 1; n >= 0 && out[n].kind.isSetback() {
			r.commentOn(&out[n])
		}
		if c.recounted && c.item || c.delivered && !speaker.in(c.tokens) {
			r.cues &^= owned // a text that is handed over has its own "we" and its own work
		}
		if len(r.said) == 0 {
			carried = r.cues &^ (beside | whole | owned | recounted)
			continue
		}
		for _, s := range r.said {
			s.cues, s.link, s.sentence = s.cues|r.cues, joined, c.sentence
			out = append(out, s)
		}
		carried, joined = 0, pause
	}
	return out
}

var (
	likewise = phrases(`did too $, did the same, ^ did the|my, same thing|result|story|error|outcome`)
	unasked  = phrases(`you did|had|have not ask|asked|request|requested|want,
		was|were not asked|requested|needed|necessary|required`)
	asked = phrases(`^ you had? asked|requested|wanted|specified|instructed $`)
)

// commentOn reads a clause that speaks of the setback just before it.
func (r *clauseReader) commentOn(s *statement) {
	switch {
	case likewise.in(r.tokens): // "The second try did too."
		r.said = []statement{{kind: s.kind, topic: s.topic, cues: lasting}}
	case s.sentence != r.sentence:
	case unasked.in(r.tokens):
		s.cues |= minor
	case asked.in(r.tokens) && r.link == cause && s.kind != undone: // "It is disabled, as you asked."
		s.kind = caveat
	}
}

// A clauseReader gathers the statements of one clause.
type clauseReader struct {
	clause
	cues       cue
	predicates []predicate
	before     []token // the clause before, in the same sentence
	label      []token // the clause before a colon
	alone      bool    // the clause is the whole answer
	said       []statement
}

var backReferences = setOf("it, them, able, managed")

func (r *clauseReader) say(k kind, t topic) { r.sayWith(k, t, 0) }

func (r *clauseReader) sayWith(k kind, t topic, c cue) {
	if (r.mood == hedged || r.cues&uncertain != 0) && (k.isSuccess() || k == clean) {
		k = doubt
	}
	if r.cues&atLast != 0 && (k != done || c&outcome != 0 || backReferences.in(r.tokens)) {
		c |= retried // but "I finally wrote up what happened" regains nothing
	}
	r.said = append(r.said, statement{kind: k, topic: t, cues: c})
}

// sayUnread notes a clause that the reader cannot place, where it may undo what came before.
func (r *clauseReader) sayUnread(t topic) {
	if r.link == contrast || r.link == consequence || r.link == concession {
		var c cue // what is so, and is not the author's doing, may be an outcome
		if ps := r.predicates; len(ps) > 0 && ps[0].aux&(can|will|would|might) == 0 && !authors.in(ps[0].subject) {
			c = outcome
		}
		r.sayWith(unread, t, c)
	}
}

// saidAny reports whether the clause has so far said anything of a kind that passes the test.
func (r *clauseReader) saidAny(test func(kind) bool) bool {
	return slices.ContainsFunc(r.said, func(s statement) bool { return test(s.kind) })
}

func (r *clauseReader) read() {
	switch r.mood {
	case asserted, hedged:
		r.readAssertion()
	case supposed:
		r.readSupposition()
	case content:
	case cited:
		if soundsBad(r.tokens) {
			r.sayWith(echo, 0, remote)
		}
	case shown:
		if soundsBad(r.tokens) {
			r.say(echo, 0)
		}
	}
	if r.says != nothing && r.mood < content {
		r.say(r.says, 0)
	}
}

func (r *clauseReader) readAssertion() {
	r.readNouns()
	for _, p := range r.predicates {
		if r.describesObject(p) && (p.denied() || p.isAdverse()) {
			r.say(caveat, 0)
			continue
		}
		r.readPredicate(p)
	}
	r.readSigns()
	r.readShares()
	if len(r.predicates) == 0 && !r.saidAny(func(k kind) bool { return k != apology }) {
		r.readFragment()
	}
	if !r.saidAny(kind.isSetback) && caveats.in(r.tokens) && !reassurances.in(r.tokens) || r.link == timing && r.unfulfilled { // "all went well until"
		r.say(caveat, 0)
	}
	if isForeign(r.tokens) {
		r.say(foreign, 0)
	}
	r.settle()
}

// settle drops the successes of a clause that also has bad news, as in "the mail
// I sent bounced", unless the clause itself says that this was overcome. It also
// drops what need not have come about: "it died before the upload finished".
func (r *clauseReader) settle() {
	bad := r.saidAny(func(k kind) bool { return k.isSetback() || k == denial })
	recovered := bad && r.cues&(present|retried) != 0 && len(r.predicates) > 1 && r.said[len(r.said)-1].kind == done
	if bad && !recovered || r.unfulfilled && r.cues&retried == 0 {
		r.said = slices.DeleteFunc(r.said, func(s statement) bool { return s.kind.isSuccess() || s.kind == clean })
	}
}
