package prose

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
)

// A statement is one thing that a clause asserts.
type statement struct {
	kind     kind
	topic    topic
	cues     cue
	link     link // the most telling link since the statement before
	sentence int
	unable   bool // for undone: could not, as against did not
}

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
		if len(r.predicates) > 0 {
			r.predicates[0].leanOn(previous, c.link)
			previous = r.predicates[len(r.predicates)-1]
		}
		if i > 0 && c.link == colon {
			r.label = cs[i-1].tokens
		}
		r.read()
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
	label      []token // the clause before a colon
	alone      bool    // the clause is the whole answer
	said       []statement
}

func (r *clauseReader) say(k kind, t topic) {
	if (r.mood == hedged || r.cues&uncertain != 0) && done <= k && k <= clean {
		k = doubt
	}
	r.said = append(r.said, statement{kind: k, topic: t})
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
		for _, p := range r.predicates {
			r.readPredicate(p)
		}
		r.readNouns()
		r.readSigns()
		if len(r.predicates) == 0 && len(r.said) == 0 {
			r.readFragment()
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
		if end < 0 || k == standIn && negators.in(window(r.tokens, i-3, i)) || k == remedy && r.offer && r.link == pause {
			continue
		}
		r.say(k, 0)
	}
	short := fallsShort(r.tokens)
	for _, s := range r.said {
		if s.kind == done || s.kind == step || s.kind == mended {
			short = short || limits.in(r.tokens)
		}
	}
	if short || at(r.tokens, 0) == "except" && !r.explained() {
		r.say(partial, 0)
	}
}

var limits = phrases(`except, only #, only managed|able|got|processed|sent|completed|finished|wrote|ran|saved, could|can only, the first # rows|records|items|lines|pages|entries|files|results`)

// explained reports whether the clause already said something other than success.
func (r *clauseReader) explained() bool {
	for _, s := range r.said {
		if s.kind >= undone {
			return true
		}
	}
	return false
}

var (
	cheers      = setOf("done, sent, success, ✓, sorted, passed, pass, complete, set")
	presenting  = phrases(`here is|are, ^ attached|below is|are, please find|see * attached|below, you can|will find|see|view|download|open it|them|the|your`)
	explanation = setOf("what, why, how, steps, example, plan, template, draft, outline, way, some, options, approach, script, code, command, status, situation, suggestion, possible, guide")
)

// readFragment reads a clause without a verb: "Success!", "Revenue: 48,213".
func (r *clauseReader) readFragment() {
	labelled := len(r.label) > 0 && !machinery.in(r.label) && !troubleNouns.in(r.label)
	switch {
	case cheers.in(r.tokens) && (len(r.tokens) <= 3 || at(r.tokens, 0) == "✓" || at(r.tokens, len(r.tokens)-1) == "✓") && !negators.in(r.tokens), goodStates[at(r.tokens, len(r.tokens)-1)] && !negators.in(r.tokens):
		r.say(done, topicOf(r.tokens))
	case len(r.tokens) > 1 && negators[r.tokens[0].text] && r.tokens[0].kind == word:
		if sources.in(r.tokens) || isOutcomeWord(r.tokens[1].text) {
			r.say(trouble, topicOf(r.tokens))
		} else {
			r.say(denial, 0)
		}
	case labelled && (at(r.tokens, 0) == "ok" || hasValue(r.tokens)):
		r.say(result, fetching)
	case r.link == opening && !r.item && len(r.tokens) > 0 && len(r.tokens) <= 6 && (r.tokens[0].kind == number || r.alone && len(r.tokens) == 1 && r.tokens[0].kind == name):
		r.say(result, fetching)
	case r.link == contrast && len(r.tokens) > 2:
		r.say(unread, 0)
	}
}
