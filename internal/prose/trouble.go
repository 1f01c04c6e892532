package prose

var reporting = setOf("returned, returns, said, says, responded, replied, got, gave, reported, reports, printed, output, with, answered, received, shows, showed, threw, raised")

// readNouns finds troubles that are named rather than predicated: "a timeout",
// "HTTP 503", "the missing file", a quoted error message.
func (r *clauseReader) readNouns() {
	for i, t := range r.tokens {
		switch {
		case t.kind == quotation:
			if !soundsBad(paraphrase(tokenize(t.inner))) {
				continue
			}
			if reporting.in(window(r.tokens, i-2, i)) || reporting.in(window(r.label, len(r.label)-1, len(r.label))) || machinery.in(window(r.tokens, 0, i)) {
				r.say(trouble, topicOf(r.tokens))
			} else {
				r.say(echo, 0)
			}
		case !namesTrouble(r.tokens, i):
		case isDenied(r.tokens, i):
			r.say(clean, 0)
		case blemishes[t.text], r.isMended(i), r.isSubjectMatter(i):
		default:
			r.say(trouble, topicOf(r.tokens))
		}
	}
}

func namesTrouble(tokens []token, i int) bool {
	w, next := tokens[i].text, at(tokens, i+1)
	switch {
	case troubleNouns[w]:
		return !compoundHeads[next] && (w != "issue" || i+1 == len(tokens) || tokens[i+1].kind == word && at(tokens, i-1) != "to")
	case w == "failed" || w == "failing":
		return !startsGroup(tokens, i) && next != "to"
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
		case prepositions[w] && w != "of", v.role == effecting && v.forms&past != 0 && !troubleNouns[w], w == "the" && at(tokens, j-1) != "of", w == "but":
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

// isSubjectMatter reports whether the trouble at i is what finished work was
// about, as in "I removed the invalid rows" or "I sent the report on the outage".
func (r *clauseReader) isSubjectMatter(i int) bool {
	for _, p := range r.predicates {
		start := len(r.tokens) - len(p.object)
		if start > i || p.negated || p.verb.forms&past == 0 || p.verb.role != effecting || !p.byAuthor() || p.verb.lemma == "give" {
			continue
		}
		between := r.tokens[start:i]
		if !accompaniment.in(between) && r.cues&fallback == 0 && (at(between, len(between)-1) == "the" || p.verb.topic == removing || badStates[r.tokens[i].text] && determiners.in(between)) {
			return true
		}
	}
	return false
}

var accompaniment = setOf("with, into, except, is, was, are, were, only")

// soundsBad reports whether quoted words read as an error message.
func soundsBad(tokens []token) bool {
	for i, t := range tokens {
		role := verbs[t.text].role
		bad := namesTrouble(tokens, i) && !blemishes[t.text] || role == failing && !troubleNouns[t.text] || role == thwarting && verbs[t.text].forms&past != 0
		if bad && !isDenied(tokens, i) || t.text == "not" || t.text == "full" && i > 0 || t.text == "no" && sources[at(tokens, i+1)] {
			return true
		}
	}
	return false
}
