package prose

// readPredicate says what one verb group asserts.
func (r *clauseReader) readPredicate(p predicate) {
	t := p.verb.topic
	if t == 0 {
		t = topicOf(r.tokens)
	}
	hypothetical := p.aux&(will|would|might|trying) != 0 || p.aux&can != 0 && !p.achieved(r.tokens)
	switch {
	case at(p.subject, len(p.subject)-1) == "you" && p.verb.lemma != "have" && (p.aux&be == 0 || p.aux&will != 0) && !goodStates[p.head]:
		r.readAboutUser(p, t)
	case p.denied():
		r.readNegated(p, t)
	case hypothetical:
		r.readUnrealised(p, t)
	default:
		r.readAffirmed(p, t)
	}
}

var perfectAbility = phrases(`been able`)

// achieved tells "was able to send" from "could send" and "am able to send".
func (p predicate) achieved(clause []token) bool {
	return p.aux&managed != 0 && (p.aux&pastTense != 0 || perfectAbility.in(clause))
}

// readAboutUser reads a clause whose subject is "you". What the user asked or
// may do says nothing of the task, but what the user lacks may.
func (r *clauseReader) readAboutUser(p predicate, t topic) {
	switch {
	case p.negated && p.aux&can != 0, p.negated && p.aux&pastTense != 0 && p.verb.lemma == "give":
		r.say(denial, t)
	case presenting.in(r.tokens) && !p.negated && !troubleNouns.in(r.tokens) && !explanation.in(r.tokens):
		r.sayWith(result, 0, faint)
	}
}

// readUnrealised reads what is intended, possible or only tried.
func (r *clauseReader) readUnrealised(p predicate, t topic) {
	achieves := p.verb.role == effecting || p.verb.role == succeeding || goodStates[p.head]
	switch {
	case p.aux&trying != 0 && p.aux&(will|would|can) == 0:
		r.say(attempt, t)
	case p.aux&would != 0 && p.aux&have != 0 && achieves:
		r.say(remedy, t) // "would have been saved"
	case p.aux&(would|will) != 0 && p.aux&pastTense != 0 && achieves:
		r.say(attempt, t) // "was going to send"
	case p.aux&might != 0 && p.isAdverse() && seeming.in(r.tokens):
		r.sayWith(trouble, t, grave)
	case p.aux&would != 0 && p.verb.lemma == "be" && at(p.subject, 0) == "that" && hasValue(p.object):
		r.say(result, fetching)
	case p.aux&might != 0 && (p.isAdverse() || achieves && p.verb.lemma != "arrive" || p.verb.lemma == "be" && hasValue(p.object)):
		r.say(doubt, t)
	case p.aux&will != 0 && achieves && !r.offer && (authors.in(p.subject) || p.aux&be != 0):
		r.say(pending, t)
	case !r.offer:
		r.sayUnread(t)
	}
}

var (
	gettingDone = phrases(`got|have|had it|them|that|everything|this|the|all * done|sent|finished|working|passing|saved|written|processed`)
	arriving    = phrases(`email|emails|mail|message|messages|invite|invites|invitation|reminder|newsletter|notice|reply|invoice|announcement
			is|are now? out $|to,
		email|mail|message|invite|invitation|reminder|newsletter|notice|reply|invoice|it has? went|gone to,
		email|mail|message|invite|invitation|reminder|newsletter|notice|reply|invoice has? reached,
		version|release #? is now? out $`)
	collecting = setOf("download, view, read, review, use, open")
	approaches = setOf(`connect, open, read, call, reach, start, begin, access, invoke, contact, initiate, identify, confirm,
		detect, try, attempt, log`)
)

// readAffirmed reads what is said to be so, or to have happened.
func (r *clauseReader) readAffirmed(p predicate, t topic) {
	happened := p.verb.forms&past != 0 || p.aux&(managed|do) != 0
	role, lemma := p.verb.role, p.verb.lemma
	switch {
	case r.readBadNews(p, t):
	case p.head == "ready" && (authors.in(p.subject) || at(p.object, 1) == "to" && !collecting[at(p.object, 2)] || machinery.in(p.subject)):
	case machinery.in(window(r.tokens, 0, 3)) && reporting.in(r.tokens) && goodStates[p.head]:
		r.sayWith(done, t, faint) // the tool's word for it
	case goodStates[p.head], gettingDone.in(r.tokens), arriving.in(r.tokens),
		role == succeeding && (p.verb.forms&ing == 0 || r.cues&present != 0):
		r.sayWith(done, t, outcome)
	case p.verb.forms&ing != 0:
		if role == effecting && p.aux&pastTense == 0 {
			r.say(pending, t)
		}
	case role == mending && happened:
		r.say(mended, 0)
	case (role == effecting || role == thwarting) && happened && lemma != "happen":
		r.readDeed(p, t)
	case lemma == "be" || role == measuring || role == finding || schedules[p.head]:
		r.readFact(p, t)
	case role == unlisted && happened && (authors.in(p.subject) || p.aux&managed != 0 || r.cues&emphatic != 0 ||
		len(p.subject) == 0 && r.link == opening && len(p.object) > 0):
		r.readDeed(p, t)
	case role == unlisted && happened && p.aux&be != 0 && p.aux&have != 0 && !machinery.in(p.subject) && r.link == opening:
		r.sayWith(done, t, faint) // an unknown verb that befalls something may be good or bad
	case role == preparing && happened && r.cues&emphatic != 0 && !approaches[lemma],
		(lemma == "confirm" || lemma == "verify") && happened && p.aux&be != 0:
		r.sayWith(done, t, faint)
	case lemma == "tell" && happened && authors.in(p.subject) && at(p.object, 0) != "you":
		r.say(done, sending)
	case lemma == "try" || lemma == "attempt":
		r.say(attempt, t)
	case (lemma == "need" || lemma == "require") && (r.link == contrast || sources.in(p.object)) && at(p.object, 0) != "to":
		r.say(remedy, t)
	case lemma == "need" || lemma == "require":
		r.say(denial, t)
	case r.cues&present != 0 && (lemma == "exist" || lemma == "sit") && hasValue(p.object) && !machinery.in(r.tokens):
		r.sayWith(done, 0, faint|outcome)
	case role == preparing && happened && p.byAuthor():
		r.say(step, t)
	default:
		r.sayUnread(t)
	}
}

// readBadNews reads an affirmed verb group that tells of a setback, and reports whether it was one.
func (r *clauseReader) readBadNews(p predicate, t topic) bool {
	role, lemma := p.verb.role, p.verb.lemma
	counted := len(p.subject) > 0 && isCount(p.subject[0]) && !machinery.in(window(r.tokens, 0, 4))
	deed := role == thwarting && p.byAuthor() && r.link != relative && p.aux&be == 0 && len(p.object) > 0 && lemma != "lose" &&
		at(p.object, 0) != "by" &&
		(lemma != "stop" || services.in(window(p.object, 0, 3)))
	switch {
	case p.head == "gone" && p.aux&be != 0 && (unwanted.in(p.subject) || troubleNouns.in(p.subject)):
		r.sayWith(done, removing, outcome)
	case p.head == "gone" && p.aux&be != 0:
		r.sayWith(trouble, t, grave|remote)
	case role == thwarting && r.cues&present != 0 && r.link != contrast &&
		p.aux&be != 0 && !namesWork(p.subject):
		r.sayWith(trouble, t, remote|recounted) // "the sender is now blocked"
	case standstill[p.head], standstill[at(p.object, 0)]:
		r.say(denial, t)
	case isUnfinished(p.head) && !authors.in(p.subject) && (p.head != "left" || p.aux&be != 0),
		(lemma == "remain" || lemma == "stay") && isUnfinished(at(p.object, 0)),
		lemma == "remain" && (len(p.object) == 0 || unfinishedStates.in(p.object)):
		r.sayWith(partial, t, r.remoteness())
	case lemma == "be" && at(p.object, 1) == "full",
		p.aux&be != 0 && badPredicates[p.head] && (lemma == "be" || len(p.object) == 0) &&
			(p.head != "down" || !hasValue(p.object) || machinery.in(p.subject)),
		role == finding && (emptiness[at(p.object, 0)] || emptiness[at(p.object, 1)]):
		r.sayWith(trouble, t, grave|r.remoteness())
	case badStates[p.head]: // readNouns says trouble
	case role == omitting && authors.in(p.subject) &&
		(lemma == "ignore" || lemma == "exclude" || !hasValue(p.object) && !namesWork(p.object)):
		r.sayWith(partial, t, remote|sparing) // may be a choice that the task called for
	case role == omitting:
		r.sayWith(partial, t, r.remoteSubject(p))
	case role != failing && role != thwarting, deed:
		return false
	case lemma == "drop" && hasValue(p.object) && !counted && p.aux&be == 0 && !machinery.in(p.subject):
		r.say(result, fetching) // "revenue dropped 4%"
	case revocations[lemma] && revocable.in(p.subject) && r.link != contrast && r.link != cause && at(p.object, 0) != "by":
		// "the subscription is cancelled" may be the task itself
	case counted:
		r.sayWith(partial, t, grave|r.remoteSubject(p))
	default:
		r.sayWith(trouble, t, grave|r.remoteness())
	}
	return true
}

var (
	standstill  = setOf("unchanged, untouched")
	unwanted    = setOf("old, temp, temporary, duplicate, duplicates, unused, spam, junk, obsolete, orphaned, warning, leak")
	emptiness   = setOf("empty, blank, null")
	revocations = setOf("cancel, revoke, deactivate")
	revocable   = setOf(`subscription, order, meeting, booking, reservation, appointment, event, membership, access, key, keys,
		ones, invite, orders, alarm, badge, sessions, user`)
	services    = setOf("service, server, container, daemon, timer, instance, recurring")
	provisions  = setOf("it, them, directory, folder, package, dependency")
	invocations = setOf("run, make, execute, send, submit, issue, perform, complete, finish, reply")
	inquiries   = setOf("investigation, investigating, looking, checking, research, setup, preparation, diagnosis, best, progress")
)

// readDeed reads a past action. Merely running a tool is only a step.
func (r *clauseReader) readDeed(p predicate, t topic) {
	means := machinery.in(window(p.object, 0, 3)) || inquiries.in(window(p.object, 0, 3)) ||
		machinery.in(p.subject) && r.cues&emphatic == 0 && !works.in(p.object)
	switch lemma := p.verb.lemma; {
	case at(p.object, 0) == "my" && at(p.object, 1) == "best":
		r.say(attempt, t)
	case lemma == "give" || lemma == "provide" || lemma == "do" && p.head != "done" && at(p.object, 0) != "it":
		r.readFact(p, t)
	case lemma == "submit" && at(p.subject, 0) == "your":
		r.sayWith(done, t, outcome)
	case means && invocations[lemma], r.link == relative && len(p.subject) == 0 && p.aux == 0:
		r.say(step, t)
	case r.link == consequence && (lemma == "create" || lemma == "install") && provisions.in(window(p.object, 0, 2)):
		r.sayWith(mended, 0, retried) // "it did not exist, so I created it"
	case p.byAuthor():
		r.say(done, t)
	default:
		r.sayWith(done, t, outcome)
	}
}

var (
	schedules    = setOf("departs, leaves, arrives, opens, closes, starts, begins, ends, leads, lives, runs, takes, holds, lists")
	holding      = setOf("queue, limbo, progress, trouble, doubt, quarantine")
	superlatives = setOf("top, best, largest, biggest, highest, lowest, cheapest, smallest, busiest")
	presenting   = phrases(`here is|are, ^ attached|below is|are, please find|see * attached|below,
		you can|will find|see|view|download|open it|them|the|your`)
	// explanation is what may be presented in place of a result.
	explanation = setOf(`what, why, how, steps, example, plan, template, draft, outline, way, ways, some, options, approach,
		script, code, command, status, situation, suggestion, possible, guide`)
	asWanted    = phrases(`you asked|wanted|requested for? $`)
	whereabouts = setOf("in, at, under, there, available")
	verdicts    = setOf("answer, result, total, balance, figure, value, price, capital, count, number")
)

// readFact reads "is", "has", "found" and the like, which give a result if they give a value.
func (r *clauseReader) readFact(p predicate, t topic) {
	lemma := p.verb.lemma
	switch {
	case presenting.in(r.tokens):
		if !explanation.in(r.tokens) && !troubleNouns.in(r.tokens) {
			r.sayWith(result, 0, faint)
		}
	case troubleNouns.in(p.subject) && !compoundHeads.in(p.subject), authors.in(p.subject) && lemma == "be":
	case machinery.in(p.subject) && (lemma == "be" || lemma == "have"):
		r.sayUnread(t)
	case works.in(p.subject) && (whereabouts[p.head] || p.head == "on" && at(p.object, 1) == "your") && r.cues&lasting == 0 &&
		!machinery.in(p.object) && at(p.object, 1) != "order" && !holding.in(p.object):
		r.sayWith(done, 0, faint|outcome)
	case at(p.subject, 0) == "there" && explanation.in(p.object):
	case asWanted.in(r.tokens) && !authors.in(p.subject) && r.cues&present != 0:
		r.sayWith(done, 0, faint|outcome) // "the page now has the chart you asked for"
	case hasValue(p.object) && (lemma != "have" && lemma != "get" || !authors.in(p.subject) || hasFigure(p.object)),
		len(p.subject) > 0 && isCount(p.subject[0]) && p.verb.role == finding,
		lemma == "be" && verdicts[at(p.subject, len(p.subject)-1)] && len(p.object) > 0 && len(p.object) <= 2,
		lemma == "be" && at(r.before, 0) == "yes", lemma == "be" && superlatives.in(p.subject):
		r.sayWith(result, fetching, exactness(p.object))
	case p.verb.role == finding && p.byAuthor() && p.verb.forms&past != 0:
		r.say(step, t)
	default:
		r.sayUnread(t)
	}
}
