package prose

import "strings"

var titles = setOf("note, labelled, labeled, incident, ticket, subject, line, title, body, text, named, called, heading, content")

var unspecific = setOf("any, future, potential, further, common")

var wording = setOf("says, reads, wrote, body, posted")

var reporting = setOf(`returned, returns, gives, responded, replied, got, gave, reported, reports, printed, output, with,
	answered, received, shows, showed, threw, raised`)

// readNouns finds troubles that are named rather than predicated: "a timeout",
// "HTTP 503", "the missing file", a quoted error message.
func (r *clauseReader) readNouns() {
	if len(r.predicates) == 1 && r.predicates[0].aux&will != 0 && authors.in(r.predicates[0].subject) {
		return // a plan
	}
	for i, t := range r.tokens {
		switch {
		case t.kind == quotation:
			r.readQuotation(i)
		case !namesTrouble(r.tokens, i):
		case isDenied(r.tokens, i):
			r.say(clean, 0)
		case blemishes[t.text], unspecific[at(r.tokens, i-1)] && !negators.in(r.tokens), r.isMended(i), r.isSubjectMatter(i):
		case badStates[t.text] && !determiners[at(r.tokens, i-1)]:
			r.sayWith(trouble, topicOf(r.tokens), grave|r.remoteness())
		default:
			r.sayWith(trouble, topicOf(r.tokens), r.remoteness())
		}
	}
}

// readQuotation reads quoted words. They never claim anything; an error message
// among them is a trouble if a tool is said to have given it.
func (r *clauseReader) readQuotation(i int) {
	before := r.tokens[:i]
	handled := r.deedBefore(i) != nil && at(before, i-1) != "error" && !machinery.in(r.tokens) // "I replaced "Error" with ..."
	if titles[at(before, i-1)] || handled || !soundsBad(paraphrase(tokenize(r.tokens[i].inner))) {
		return
	}
	switch {
	case reporting.in(window(before, i-2, i)), reporting[at(r.label, len(r.label)-1)], machinery.in(before), machinery.in(r.label),
		stateLabels.in(before) && auxiliaries[at(before, i-1)] != 0:
		r.sayWith(trouble, topicOf(r.tokens), grave)
	case wording.in(before), wording.in(r.label), r.delivered:
		r.sayWith(echo, 0, remote)
	default:
		r.say(echo, 0)
	}
}

func deniesTrouble(tokens []token) bool {
	for i := range tokens {
		if namesTrouble(tokens, i) && isDenied(tokens, i) {
			return true
		}
	}
	return false
}

func namesTrouble(tokens []token, i int) bool {
	w, next := tokens[i].text, at(tokens, i+1)
	switch {
	case troubleNouns[w]:
		return !compoundHeads[next] && (w != "issue" || i+1 == len(tokens) || tokens[i+1].kind == word && at(tokens, i-1) != "to")
	case w == "failed" || w == "failing":
		attributive := determiners[at(tokens, i-1)] || at(tokens, i-1) == "no" && next != "" || prepositions[at(tokens, i-1)] ||
			i > 0 && isCount(tokens[i-1]) && isPlural(next)
		return attributive && next != "to"
	}
	return badStates[w] || isErrorName(w) || isErrorCode(tokens, i)
}

var deniers = setOf("no, without, zero, 0, none, nothing, not, never, neither, nor, free")

// isDenied reports whether the trouble at i is within the scope of a negation.
// A preposition or a verb of doing ends that scope: "not sent owing to an error".
func isDenied(tokens []token, i int) bool {
	for j := i - 1; j >= max(0, i-6); j-- {
		w := tokens[j].text
		v := verbs[w]
		switch {
		case deniers[w]:
			return true
		case prepositions[w] && w != "of", v.role == effecting && v.forms&past != 0 && !troubleNouns[w],
			w == "the" && at(tokens, j-1) != "of", w == "but":
			return false
		case v.role == mending, w == "past", w == "around", w == "such":
			return false
		}
	}
	return false
}

// isMended reports whether the trouble at i is what the clause says was put right.
func (r *clauseReader) isMended(i int) bool {
	for _, p := range r.predicates {
		if (p.verb.role == mending || p.verb.lemma == "clear") && !p.negated && p.aux&(can|will|might|would|trying) == 0 {
			return true
		}
	}
	before := window(r.tokens, 0, i)
	return r.link == sequence && len(before) > 0 && verbs[before[0].text].role == mending
}

// deedBefore gives the author's past action whose object holds position i, or nil.
func (r *clauseReader) deedBefore(i int) *predicate {
	for j := len(r.predicates) - 1; j >= 0; j-- {
		p := &r.predicates[j]
		if len(r.tokens)-len(p.object) > i {
			continue
		}
		if p.negated || p.verb.forms&past == 0 || p.verb.role > effecting && (p.verb.role != thwarting || p.verb.lemma == "stop") ||
			!p.byAuthor() {
			return nil
		}
		return p
	}
	return nil
}

func isPlural(w string) bool {
	return len(w) > 3 && strings.HasSuffix(w, "s") && !strings.HasSuffix(w, "ss") && !strings.HasSuffix(w, "us") && w != "this" &&
		w != "times"
}

// soundsBad reports whether quoted words read as an error message.
func soundsBad(tokens []token) bool {
	for i, t := range tokens {
		role, next := verbs[t.text].role, at(tokens, i+1)
		bad := namesTrouble(tokens, i) && !blemishes[t.text] || role == failing && !troubleNouns[t.text] ||
			role == thwarting && verbs[t.text].forms&past != 0
		if bad && !isDenied(tokens, i) || t.text == "not" || t.text == "full" && i > 0 ||
			t.text == "no" && (sources[next] || next == "ok" || goodStates[next] || verbs[next].role == effecting) {
			return true
		}
	}
	return false
}
