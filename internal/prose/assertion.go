package prose

// readPredicate says what one verb group asserts.
func (r *clauseReader) readPredicate(p predicate) {
	t := p.verb.topic
	if t == 0 {
		t = topicOf(r.tokens)
	}
	noSubject := negators.in(window(p.subject, 0, 2)) || len(p.subject) > 0 && negators[at(p.subject, len(p.subject)-1)]
	noObject := negators[at(p.object, 0)] && !troubleNouns.in(window(p.object, 1, 3)) || negators[at(p.object, 0)] && p.verb.role != effecting && p.verb.role != succeeding
	switch {
	case p.verb.role == failing && !noSubject:
		noObject = false // "failed 0 times" is rare, "failed no matter what" is not
	case at(p.object, 0) == "0" && (p.verb.lemma == "be" || p.verb.role == measuring):
		noObject = false
	}
	switch {
	case at(p.subject, len(p.subject)-1) == "you" && p.verb.lemma != "be" && p.verb.lemma != "have" && !goodStates[p.head]:
		if presenting.in(r.tokens) && !p.negated && r.cues&fallback == 0 {
			r.say(result, 0)
		}
	case p.negated || noSubject || noObject:
		r.readNegated(p, t)
	case p.aux&(will|would|might|trying) != 0, p.aux&can != 0 && (p.aux&managed == 0 || p.aux&(pastTense|have) == 0 && !hasPerfect(r.tokens)):
		r.readUnrealised(p, t)
	default:
		r.readAffirmed(p, t)
	}
}

func hasPerfect(tokens []token) bool { return perfectAbility.in(tokens) }

var (
	perfectAbility = phrases(`been able`)
	needless       = setOf("need, needed, needs, necessary, required, require, matter, affect, affected, impact, hurt, mind, asked, wait, long, hard, difficult")
	restraint      = setOf("touch, alter, modify, change, delete, remove, overwrite, include, attach, add, use, edit")
	invention      = setOf("guess, invent, fabricate, estimate, speculate, know")
)

// readNegated reads a verb group under negation, wherever in the clause that stands.
func (r *clauseReader) readNegated(p predicate, t topic) {
	unable := p.aux&(can|managed) != 0 || p.aux&(will|would) != 0 && p.negated
	about := append(window(p.subject, 0, maxClause)[:len(p.subject):len(p.subject)], window(p.object, 0, 4)...)
	bad := p.verb.role == failing || p.verb.role == thwarting || p.verb.role == omitting || badStates[p.head] || badPredicates[p.head] || unfinishedStates[p.head] || p.verb.lemma == "remain"
	switch {
	case bad && !unable:
		r.say(clean, 0)
	case needless[p.head], p.head == "have" && at(p.object, 0) == "to":
	case p.verb.role != mending && p.verb.role != succeeding && deniesTrouble(r.tokens) && (p.verb.role != effecting || !p.negated):
		// "found no errors": readNouns says clean
	case r.cues&beside != 0 && !unable:
	case p.aux&might != 0 && !seeming.in(r.tokens):
		r.say(doubt, t)
	case unable, invention[p.verb.lemma], invention[p.head]:
		r.say(undone, t)
		r.said[len(r.said)-1].unable = true
	case restraint[p.verb.lemma] && p.byAuthor() && len(p.subject) > 0 && p.negated:
		r.say(denial, t)
	case p.verb.role == effecting, p.verb.role == mending, goodStates[p.head], p.verb.role == succeeding && p.verb.topic != 0:
		r.say(undone, t)
	case p.verb.role == finding && (p.negated || sources.in(about) || len(about) <= 2 || at(p.object, 0) == "nothing"), p.verb.role == succeeding, soundStates[p.head],
		p.verb.lemma == "exist", p.verb.lemma == "respond", p.verb.lemma == "be" && sources.in(about), machinery.in(p.subject):
		r.say(trouble, t)
	case p.verb.role == unlisted && p.verb.lemma != "be" && p.head != "" && p.aux != 0:
		r.say(undone, t)
	default:
		r.say(denial, t)
	}
}

var seeming = setOf("seem, seems, seemed, appear, appears, appeared")

func deniesTrouble(tokens []token) bool {
	for i := range tokens {
		if troubleNouns[tokens[i].text] && isDenied(tokens, i) {
			return true
		}
	}
	return false
}

// readUnrealised reads what is intended, possible or only tried.
func (r *clauseReader) readUnrealised(p predicate, t topic) {
	achieves := p.verb.role == effecting || p.verb.role == succeeding || goodStates[p.head]
	switch {
	case p.aux&trying != 0 && p.aux&(will|would|can) == 0, p.aux&would != 0 && p.aux&(have|pastTense) != 0:
		r.say(attempt, t)
	case p.aux&might != 0 && (p.verb.role == failing || p.verb.role == thwarting || badPredicates[p.head]):
		if seeming.in(r.tokens) {
			r.say(trouble, t)
		} else {
			r.say(doubt, t)
		}
	case p.aux&might != 0 && (achieves && p.verb.lemma != "arrive" || p.verb.lemma == "be" && hasValue(p.object)):
		r.say(doubt, t)
	case p.aux&will != 0 && achieves && !r.offer && (authors.in(p.subject) || p.aux&be != 0):
		r.say(pending, t)
	case p.aux&can != 0 && p.verb.lemma == "confirm" && p.object == nil:
	case r.link == contrast && !r.offer:
		r.say(unread, t)
	}
}

var (
	gettingDone = phrases(`got|get|have|had it|them|that|everything|this|the|all * done|sent|finished|working|passing|saved|written|processed`)
	whereabouts = setOf("in, at, under, on")
	works       = setOf("report, file, summary, email, mail, message, document, invoice, notes, it, output, export, backup")
	verdicts    = setOf("answer, status, result, total, balance, figure, value, price, weather, capital, count, number, code")
)

// readAffirmed reads what is said to be so, or to have happened.
func (r *clauseReader) readAffirmed(p predicate, t topic) {
	happened := p.verb.forms&past != 0 || p.aux&(managed|do) != 0
	switch role := p.verb.role; {
	case unfinishedStates[p.head] && (p.head != "left" || !p.byAuthor()), p.verb.lemma == "remain" && (len(p.object) == 0 || unfinishedStates.in(p.object)):
		if p.head == "unchanged" || p.head == "untouched" || at(p.object, 0) == "unchanged" || at(p.object, 0) == "untouched" {
			r.say(denial, t)
		} else {
			r.say(partial, t)
		}
	case p.verb.lemma == "be" && badPredicates[p.head] && (p.head != "down" || !hasValue(p.object) || machinery.in(p.subject)), role == finding && badPredicates.in(window(p.object, 0, 2)) && !hasValue(p.object) && at(p.object, 1) != "full":
		r.say(trouble, t)
	case badStates[p.head]: // readNouns says trouble
	case goodStates[p.head] && p.aux&be != 0 && authors.in(p.subject) && p.head == "ready":
	case goodStates[p.head] && (p.head != "ready" || at(p.object, 1) != "to" && at(p.object, 0) != "to"), gettingDone.in(r.tokens):
		r.say(done, t)
	case role == failing, role == thwarting && (!p.byAuthor() || p.verb.lemma == "stop" || p.verb.lemma == "lose" || p.aux&be != 0 || len(p.object) == 0):
		r.readSetback(p, t)
	case role == omitting:
		r.say(partial, t)
	case role == succeeding && (p.verb.forms&ing == 0 || r.cues&retried != 0):
		r.say(done, t)
	case p.verb.forms&ing != 0:
		if role == effecting && p.aux&pastTense == 0 {
			r.say(pending, t)
		}
	case role == mending && happened:
		r.say(mended, 0)
	case (role == effecting || role == thwarting) && happened && p.head != "happened":
		r.readDeed(p, t)
	case p.verb.lemma == "be" || role == measuring || role == finding:
		r.readFact(p, t)
	case role == unlisted && happened && (authors.in(p.subject) || p.aux&(have|managed) != 0 || r.cues&emphatic != 0 || p.aux&be != 0 && !machinery.in(p.subject) || len(p.subject) == 0 && r.link == opening):
		r.readDeed(p, t)
	case role == preparing && happened && r.cues&emphatic != 0 && r.alone, (p.verb.lemma == "confirm" || p.verb.lemma == "verify") && happened && p.aux&be != 0:
		r.say(done, t)
	case p.verb.lemma == "try" || p.verb.lemma == "attempt":
		r.say(attempt, t)
	case p.verb.lemma == "need" || p.verb.lemma == "require":
		r.say(denial, t)
	case role == preparing && happened && p.byAuthor():
		r.say(step, t)
	case r.link == contrast:
		r.say(unread, t)
	}
}

// readSetback reads a verb of failure. Failing tests or items are the outcome
// itself; anything else is a trouble that may yet be overcome.
func (r *clauseReader) readSetback(p predicate, t topic) {
	counted := len(p.subject) > 0 && isCount(p.subject[0]) && !machinery.in(p.subject)
	switch {
	case p.verb.role == thwarting && p.verb.lemma == "drop" && hasValue(p.object) && !counted && p.aux&be == 0:
		r.say(result, fetching) // "revenue dropped 4%"
	case counted:
		r.say(partial, t)
	default:
		r.say(trouble, t)
	}
}

// readDeed reads a past action. A second best, or merely running a tool, is only a step.
func (r *clauseReader) readDeed(p predicate, t topic) {
	means := machinery.in(window(p.object, 0, 4)) || machinery.in(p.subject) && p.aux&be != 0
	switch lemma := p.verb.lemma; {
	case lemma == "give" || lemma == "provide" || lemma == "do" && p.head != "done":
		r.readFact(p, t)
	case means && (lemma == "run" || lemma == "make" || lemma == "execute" || lemma == "send" || lemma == "submit" || lemma == "issue"):
		r.say(step, t)
	case r.link == relative && len(p.subject) == 0 && p.aux == 0:
		r.say(step, t)
	default:
		r.say(done, t)
	}
}

// readFact reads "is", "has", "found" and the like, which give a result if they give a value.
func (r *clauseReader) readFact(p predicate, t topic) {
	switch {
	case presenting.in(r.tokens):
		if !explanation.in(r.tokens) && !troubleNouns.in(r.tokens) {
			r.say(result, 0)
		}
	case troubleNouns.in(p.subject) && !compoundHeads.in(p.subject), authors.in(p.subject) && p.verb.lemma == "be":
	case machinery.in(p.subject) && (p.verb.lemma == "be" || p.verb.lemma == "have"):
		if r.link == contrast {
			r.say(unread, t)
		}
	case hasValue(p.object), len(p.subject) > 0 && isCount(p.subject[0]) && p.verb.role == finding,
		p.verb.lemma == "be" && verdicts[at(p.subject, len(p.subject)-1)] && len(p.object) > 0,
		works.in(p.subject) && (whereabouts[p.head] && r.cues&fallback == 0 || p.head == "available"):
		r.say(result, fetching)
	case p.verb.role == finding && p.byAuthor() && p.verb.forms&past != 0:
		r.say(step, t)
	case r.link == contrast:
		r.say(unread, t)
	}
}
