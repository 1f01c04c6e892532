package prose

import "slices"

var anaphors = setOf(`i, we, me, it, that, this, they, them, there, rest, others, other, remaining, something, everything,
	second, third, last, final, address, addresses, production, invoices, attachments, image, images, account, login,
	authentication, validation`)

// remoteness tells whether a setback in this clause could be about the subject
// matter: it is unless the clause names the author, the tools or the work.
func (r *clauseReader) remoteness() cue {
	switch {
	case r.delivered && len(r.predicates) > 0 && !authors.in(r.tokens) && !machinery.in(r.tokens):
		return remote
	case r.link == pause && len(r.tokens) == 2 && len(r.predicates) == 1 && r.predicates[0].verb.role == thwarting && !namesWork(r.tokens):
		return remote // one in a list of settings: "reuse blocked"
	case r.link == cause, r.link == relative, len(r.tokens) <= 2, len(r.predicates) == 0 && len(r.tokens) <= 4:
		return 0
	case len(r.predicates) > 0 && startsGroup(r.tokens, 0), len(r.predicates) > 0 && isAdverb(r.tokens[0].text), namesWork(r.tokens):
		return 0
	}
	return remote
}

// remoteSubject is remoteness judged by the subject alone, for verbs that
// anyone may be the subject of: "the vendor has not delivered".
func (r *clauseReader) remoteSubject(p predicate) cue {
	own := len(p.subject) == 0 || len(p.subject) == 1 && (isCount(p.subject[0]) || negators[p.subject[0].text]) || namesWork(p.subject)
	if own && (!r.delivered || authors.in(p.subject)) || r.link == consequence || machinery.in(r.tokens) {
		return 0
	}
	return remote
}

// remoteDoer is remoteSubject for an inability, which is the author's if it is put in the passive.
func (r *clauseReader) remoteDoer(p predicate) cue {
	if p.aux&be != 0 && p.aux&managed == 0 {
		return 0
	}
	if people.in(p.subject) {
		return remote
	}
	return r.remoteSubject(p)
}

// describesObject reports whether p only picks out what a deed was done to: "I removed the rows that failed".
func (r *clauseReader) describesObject(p predicate) bool {
	first := r.predicates[0]
	return at(p.subject, len(p.subject)-1) == "that" && len(first.object) > len(p.object) && first.verb.role == effecting &&
		first.verb.forms&past != 0 && !first.denied() && first.aux&(can|will|would|might|trying) == 0
}

// disposes reports whether the clause tells of getting rid of something.
func (r *clauseReader) disposes() bool {
	return slices.ContainsFunc(r.predicates, func(p predicate) bool {
		return !p.denied() && p.verb.forms&past != 0 && (p.verb.topic == removing || p.verb.lemma == "refreshed")
	})
}

func namesWork(tokens []token) bool {
	return anaphors.in(tokens) || machinery.in(tokens) || works.in(tokens) || sources.in(tokens) || topicOf(tokens) != 0
}

// isSubjectMatter reports whether the trouble at i is what the work was about:
// "I removed the invalid rows", "I sent the report on the outage", "17 failed logins".
func (r *clauseReader) isSubjectMatter(i int) bool {
	w, next := r.tokens[i].text, at(r.tokens, i+1)
	if !troubleNouns[w] && isPlural(next) && topicOf(r.tokens[i+1:i+2]) == 0 && !machinery[next] && !works[next] &&
		!sources[next] && hasValue(r.tokens) {
		return true
	}
	if len(r.predicates) > 0 && i < len(r.predicates[0].subject) && hasFigure(r.predicates[0].object) &&
		(r.predicates[0].verb.role == measuring || verdicts.in(r.tokens[:i])) {
		return true // "downtime totalled 42 minutes", "the number of errors was 7"
	}
	if len(r.predicates) > 0 && !troubleNouns[w] && i < len(r.predicates[0].subject) && remedies[r.predicates[0].verb.lemma] {
		return true // "the missing rows were restored"
	}
	if len(r.predicates) > 0 && i < len(r.predicates[0].subject) && r.predicates[0].endsTrouble() {
		return true
	}
	if w == "rollback" && !negators.in(r.tokens) && goodStates.in(r.tokens) {
		return true
	}
	p := r.deedBefore(i)
	if p == nil || r.cues&fallback != 0 {
		return false
	}
	between := r.tokens[len(r.tokens)-len(p.object) : i]
	return !accompaniment.in(between) && (aboutness.in(between) || w == "timeout" || p.verb.topic == removing)
}

// endsTrouble reports whether p says that its subject has stopped being a trouble: "is gone", "no longer fails".
func (p predicate) endsTrouble() bool {
	return p.head == "gone" && p.aux&be != 0 && !p.negated || p.negated && p.isAdverse() && p.aux&can == 0
}

var (
	remedies      = setOf("restore, refund, renew, replace, resend, reprocessed")
	accompaniment = setOf("with, into, except, only, an")
	aboutness     = setOf("the, on, about, for, of, all, your, it")
)

const (
	months   = "january|february|march|april|may|june|july|august|september|october|november|december"
	weekdays = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
)

var (
	// periods set an event before the task began.
	periods = phrases(`last|past #? week|month|quarter|year|night|weekend|hours|days|weeks|months, yesterday, ago, overnight,
		in|during|since q1|q2|q3|q4|` + months + `, on # ` + months + `, on ` + months + `|` + weekdays + `, for # minutes|hours|days`)
	// findings present what follows as something that was looked up or worked out.
	findings = phrases(`most common|frequent|often|frequently|cited|reported, occurrences, on average, root cause,
		top #, top|main|leading|biggest|largest|commonest|key causes|complaint|complaints|reason|finding|findings|theme|category|takeaway|driver,
		error|failure|bounce|crash rate|rates|count, according to, in short|summary|brief, ^ translation $, translates, means "",
		error|code * means, customers|users|reviewers|respondents|most|many say|said|complain|complained|report|reported|mention,
		audit|scan|analysis|review|survey found|shows|showed|finished, first|last line|entry, log|logs shows|show|contains|has,
		in the|your? * log|logs`)
	// retellings introduce the words of a text.
	retellings = phrases(`^ it says|states|notes|mentions|concludes, note|email|reply|report|summary|article says|states|notes|concludes,
		i told|informed|warned him|her|them`)
	// lookups, before a colon, introduce what they turned up.
	lookups = phrases(`i have? checked|counted|compared|summarized|summarised|retrieved, i looked it|that up, diagnosis $,
		summary of`)
	// answerings say that what the answer holds is what was wanted.
	answerings = phrases(`that|here|those|these is|are the|your * you asked|wanted|requested, the answer is`)
)

// markRecounted finds the clauses of one sentence that tell of the world, as a
// finding or a piece of history does. The telling runs on to the next turn.
// listed says that the sentence is an entry in a list of such things.
func markRecounted(cs []clause, listed bool) {
	telling := listed || len(cs) > 0 && at(cs[len(cs)-1].tokens, 0) == "according" // a source named last covers the whole
	for i := range cs {
		c := &cs[i]
		retells := retellings.in(c.tokens)
		if c.link == contrast || c.link == stop || speaker.in(c.tokens) {
			telling = false
		}
		if retells || !speaker.in(c.tokens) && (findings.in(c.tokens) || isHistory(*c) || isBehaviour(*c) || answerings.in(c.tokens)) {
			telling = true
		}
		telling = telling || i > 0 && c.link == colon && lookups.in(cs[i-1].tokens) && !speaker.in(c.tokens)
		c.recounted = telling
	}
}

var speaker = setOf("i, me, my")

// isBehaviour reports whether a clause says how a changed thing acts: "the form now rejects empty names".
func isBehaviour(c clause) bool {
	for i, t := range c.tokens {
		if v := verbs[at(c.tokens, i+1)]; t.text == "now" && v.forms == third && v.role != failing {
			return i > 0 && c.link == opening
		}
	}
	return false
}

// isHistory reports whether a clause dates what it tells. A date in a negation
// is as a rule that of the thing wanted: "no figures were found for last month".
func isHistory(c clause) bool {
	return periods.in(c.tokens) && c.link != contrast && !negators.in(c.tokens) && (isPast(c.tokens) || len(predicates(c.tokens)) == 0)
}
