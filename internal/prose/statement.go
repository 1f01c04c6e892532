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
		if i > 0 && c.sentence != cs[i-1].sentence {
			previous, carried, joined = predicate{}, carried&correcting, opening
		}
		if joined != contrast && (c.link > addition || joined <= addition) || c.link == contrast {
			joined = c.link
		}
		r := clauseReader{clause: c, cues: cuesIn(c.tokens) | carried, predicates: predicates(c.tokens), alone: len(cs) == 1}
		if len(r.predicates) == 0 && c.link == addition && previous.aux&managed != 0 && len(c.tokens) > 0 && verbOf(c.tokens[0].text).forms&bare != 0 {
			// "was able to reach it and send the mail"
			previous.head, previous.verb, previous.object = c.tokens[0].text, verbOf(c.tokens[0].text), c.tokens[1:]
			r.predicates = []predicate{previous}
		} else if len(r.predicates) > 0 {
			r.predicates[0].leanOn(previous, c.link)
			previous = r.predicates[len(r.predicates)-1]
		}
		if i > 0 && c.link != opening {
			r.before = cs[i-1].tokens
		}
		if c.link == colon {
			r.label = r.before
		}
		r.read()
		if n := len(out) - 1; n >= 0 && out[n].sentence == c.sentence && unasked.in(c.tokens) {
			out[n].cues |= minor
		}
		if carried = 0; len(r.said) == 0 {
			carried = r.cues &^ (beside | whole)
			continue
		}
		for _, s := range r.said {
			s.cues, s.link, s.sentence = s.cues|r.cues, joined, c.sentence
			out = append(out, s)
		}
		joined = pause
	}
	return out
}

var unasked = phrases(`you did|had|have not ask|asked|request|requested|want, was|were not asked|requested|needed|necessary|required`)

// leanOn gives a bare participle the auxiliaries of the verb group that it is
// joined to: in "will be written and sent", nothing has been sent.
func (p *predicate) leanOn(previous predicate, l link) {
	if len(p.subject) > 0 && !isAdverb(p.subject[0].text) || l != addition && l != pause {
		return
	}
	p.subject = previous.subject
	if p.aux == 0 && !p.negated && previous.aux&(be|have) != 0 && previous.verb.forms&past != 0 {
		p.aux, p.negated = previous.aux, previous.negated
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

func (r *clauseReader) say(k kind, t topic) { r.sayWith(k, t, 0) }

func (r *clauseReader) sayWith(k kind, t topic, c cue) {
	if (r.mood == hedged || r.cues&uncertain != 0) && (k.isSuccess() || k == clean) {
		k = doubt
	}
	r.said = append(r.said, statement{kind: k, topic: t, cues: c})
}

// sayUnread notes a clause that the reader cannot place, where it may undo what came before.
func (r *clauseReader) sayUnread(t topic) {
	if r.link == contrast || r.link == consequence || r.link == concession {
		r.say(unread, t)
	}
}

// settle drops the successes of a clause that also tells of a setback, as in
// "the mail I sent bounced", unless the clause itself says that it was overcome.
func (r *clauseReader) settle() {
	setback := slices.ContainsFunc(r.said, func(s statement) bool { return s.kind.isSetback() })
	recovered := r.cues&(present|retried) != 0 && len(r.predicates) > 1 && r.said[len(r.said)-1].kind == done
	denied := slices.ContainsFunc(r.said, func(s statement) bool { return s.kind == denial })
	if (setback || denied) && !recovered || r.unfulfilled {
		r.said = slices.DeleteFunc(r.said, func(s statement) bool { return s.kind.isSuccess() || s.kind == clean })
	}
}

func (r *clauseReader) read() {
	switch r.mood {
	case content:
		return
	case supposed:
		r.readSupposition()
	case shown:
		if soundsBad(r.tokens) {
			r.say(echo, 0)
		}
		return
	default:
		r.readNouns()
		for _, p := range r.predicates {
			r.readPredicate(p)
		}
		r.readSigns()
		if len(r.predicates) == 0 && len(r.said) == 0 {
			r.readFragment()
		}
		if !slices.ContainsFunc(r.said, func(s statement) bool { return s.kind.isSetback() }) && caveats.in(r.tokens) {
			r.say(caveat, 0)
		}
		if isForeign(r.tokens) {
			r.say(foreign, 0)
		}
		if len(r.said) > 0 {
			r.settle()
		}
	}
	if r.says != nothing {
		r.say(r.says, 0)
	}
}

var awaitedRepairs = phrases(`is|are|been|gets|comes|becomes back|restored|fixed|resolved|available|reachable|granted|repaired|up, grant|restore|fix me|the? access|permission|permissions`)

// readSupposition finds what a condition or a question takes for granted:
// "once the server is back" and "shall I try again?" both imply a setback.
func (r *clauseReader) readSupposition() {
	if awaitedRepairs.in(r.tokens) && (r.link == timing || r.link == condition) {
		r.say(remedy, 0)
	}
	for i := range r.tokens {
		if k, end := signs.match(r.tokens, i); end >= 0 && k == remedy && r.link != condition {
			r.say(remedy, 0)
		}
	}
}

func (r *clauseReader) readSigns() {
	for i := range r.tokens {
		k, end := signs.match(r.tokens, i)
		if end < 0 || k == standIn && negators.in(window(r.tokens, i-3, i)) || k == remedy && (r.offer && r.link == pause || intention.in(r.tokens)) {
			continue
		}
		r.say(k, 0)
	}
	for i, t := range r.tokens {
		if v := verbOf(at(r.tokens, i+1)); t.text == "without" && v.forms&ing != 0 && v.role == effecting && !restraint[v.lemma] {
			r.say(undone, v.topic)
		}
	}
	worked := slices.ContainsFunc(r.said, func(s statement) bool { return s.kind.isSuccess() || s.kind == step })
	switch {
	case fallsShort(r.tokens) && (len(r.said) == 0 || r.said[0].kind != result), worked && (limits.in(r.tokens) || takesShare(r.before, r.tokens)):
		r.say(partial, 0)
	case fallsShort(r.tokens), at(r.tokens, 0) == "except", worked && portions.in(r.tokens):
		if len(r.said) > 0 && r.said[0].kind == result && r.remoteness() != 0 {
			r.say(caveat, 0) // "only 112 people came" may be the answer
		} else {
			r.sayWith(partial, 0, r.remoteness())
		}
	}
}

var (
	limits = phrases(`except, so far, the first part|half|portion|stage, only managed|able|got|returned|processed|sent|completed|finished|wrote|ran|saved, could|can only,
		processed|sent|completed|finished|wrote|ran|saved|imported|copied|uploaded only,
		the first #|few rows|records|items|lines|pages|entries|files|results|chapters|sections`)
	intention = phrases(`let me|us, i will|am`)
	portions  = phrases(`only #, most|some|half|part|third|quarter|portion|fraction|subset of, half the`)
)

var (
	cheers      = setOf("done, sent, success, ✓, sorted, passed, pass, complete, green")
	states      = setOf("status, outcome, state, note, update, warning, step, thought, action, question")
	zeroes      = setOf("0, zero")
	presenting  = phrases(`here is|are, ^ attached|below is|are, please find|see * attached|below, you can|will find|see|view|download|open it|them|the|your`)
	explanation = setOf("what, why, how, steps, example, plan, template, draft, outline, way, some, options, approach, script, code, command, status, situation, suggestion, possible, guide")
)

// readFragment reads a clause without a verb: "Success!", "Revenue: 48,213".
func (r *clauseReader) readFragment() {
	labelled := len(r.label) > 0 && !machinery.in(r.label) && !troubleNouns.in(r.label)
	switch {
	case unfinishedStates.in(r.tokens) && len(r.tokens) <= 3 && !negators.in(r.tokens) && (r.link == colon || !verdicts.in(r.tokens)):
		r.say(partial, 0)
	case len(r.tokens) == 1 && r.link == pause && r.tokens[0].text == "no" && len(r.before) > 0:
		r.say(undone, 0)
	case len(r.tokens) == 2 && machinery[r.tokens[0].text] && badPredicates[r.tokens[1].text]:
		r.sayWith(trouble, 0, grave)
	case len(r.tokens) == 1 && r.link == colon && (badPredicates.in(r.tokens) || negators.in(r.tokens) && r.tokens[0].kind == word && len(r.label) > 0 || verbs[r.tokens[0].text].role == failing):
		r.say(trouble, 0)
	case cheers.in(r.tokens) && (len(r.tokens) <= 3 || at(r.tokens, 0) == "✓" || at(r.tokens, len(r.tokens)-1) == "✓") && !negators.in(r.tokens), goodStates[at(r.tokens, len(r.tokens)-1)] && !negators.in(r.tokens):
		r.sayWith(done, topicOf(r.tokens)|topicOf(r.label), outcome)
	case len(r.tokens) > 1 && negators[r.tokens[0].text] && r.tokens[0].kind == word:
		if sources.in(r.tokens) || isOutcomeWord(r.tokens[1].text) {
			r.say(trouble, topicOf(r.tokens))
		} else {
			r.say(denial, 0)
		}
	case labelled && at(r.tokens, 0) == "ok":
		r.sayWith(done, topicOf(r.label), faint)
	case labelled && hasValue(r.tokens) && (!r.tokens[0].capital || !states.in(r.label) && verbs[r.tokens[0].text].lemma == ""):
		r.say(result, fetching)
	case r.link == opening && !r.item && len(r.tokens) > 0 && len(r.tokens) <= 6 && (r.tokens[0].kind == number || r.alone && len(r.tokens) == 1 && hasValue(r.tokens) && r.tokens[0].kind != quotation):
		r.say(result, fetching)
	case negators.in(r.tokens) && len(r.tokens) > 1 && !negators[at(r.tokens, len(r.tokens)-1)] && !zeroes.in(r.tokens):
		r.say(denial, 0)
	case len(r.tokens) > 2:
		r.sayUnread(0)
	}
}
