package prose

var (
	cheers = setOf("done, sent, success, ✓, sorted, passed, pass, complete, green")
	// stateLabels are followed by a state or a remark, not by a looked-up name.
	stateLabels = setOf("status, outcome, state, note, update, warning, step, thought, action, question")
	statistics  = setOf("average, median, mean, total, peak")
	zeroes      = setOf("0, zero")
)

// readFragment reads a clause without a verb: "Success!", "Revenue: 48,213".
func (r *clauseReader) readFragment() {
	if len(r.tokens) == 0 || r.readBadFragment() {
		return
	}
	first, last, n := r.tokens[0], r.tokens[len(r.tokens)-1], len(r.tokens)
	negative := negators.in(r.tokens)
	labelled := len(r.label) > 0 && (!machinery.in(r.label) || statistics.in(r.label)) && !troubleNouns.in(r.label)
	named := !first.capital || !stateLabels.in(r.label) && verbs[first.text].lemma == ""
	bareValue := first.kind == number && n <= 6 || r.alone && n == 1 && first.kind != quotation && hasValue(r.tokens)
	switch {
	case !negative && (cheers.in(r.tokens) && n <= 3 || first.text == "✓" || last.text == "✓" || goodStates[last.text]):
		r.sayWith(done, topicOf(r.tokens)|topicOf(r.label), outcome)
	case labelled && first.text == "ok":
		r.sayWith(done, topicOf(r.label), faint)
	case labelled && named && hasValue(r.tokens):
		r.sayWith(result, fetching, exactness(r.tokens))
	case bareValue && r.link == opening && !r.item:
		r.say(result, fetching)
	case negative && n > 1 && !negators[last.text] && !zeroes.in(r.tokens):
		r.say(denial, 0)
	case r.statesFact():
		r.sayWith(result, fetching, faint)
	case n > 2:
		r.sayUnread(0)
	}
}

// demands say what something asks or permits, which is as a rule an obstacle.
var demands = setOf("wants, asks, expects, demands, allows, permits, accepts, supports, caps, limits, forbids, insists, prompts, only")

// statesFact reports whether the clause has the shape of a fact, though its verb
// is unknown: a subject, a word in -s, and a figure. "The room seats 14."
func (r *clauseReader) statesFact() bool {
	if r.link != opening && r.link != colon || r.item || demands.in(r.tokens) || namesWork(r.tokens) || sources.in(r.tokens) {
		return false
	}
	for i := 1; i < len(r.tokens); i++ {
		if w := r.tokens[i].text; isPlural(w) && verbs[w].role <= effecting && !determiners[at(r.tokens, i-1)] && hasFigure(window(r.tokens, i+1, i+4)) {
			return true
		}
	}
	return false
}

// readBadFragment reads a fragment that is negative, and reports whether it was one.
func (r *clauseReader) readBadFragment() bool {
	first, second, n := r.tokens[0].text, at(r.tokens, 1), len(r.tokens)
	denies := negators[first] && r.tokens[0].kind == word
	switch {
	case n <= 3 && unfinishedStates.in(r.tokens) && !negators.in(r.tokens) && (r.link == colon || !verdicts.in(r.tokens)):
		r.say(partial, 0) // "Status: incomplete"
	case n == 1 && first == "no" && r.link == pause && len(r.before) > 0:
		r.say(undone, 0) // "Sent, no."
	case n == 2 && machinery[first] && badPredicates[second]:
		r.sayWith(trouble, 0, grave) // "server down"
	case n == 1 && r.link == colon && (badPredicates[first] || denies || verbs[first].role == failing):
		r.say(trouble, 0) // "Result: none"
	case n == 1 || !denies:
		return false
	case isUnfinished(second):
		r.say(clean, 0) // "nothing outstanding"
	case sources.in(r.tokens) || isOutcomeWord(second):
		r.say(trouble, topicOf(r.tokens)) // "no access"
	default:
		r.say(denial, 0)
	}
	return true
}
