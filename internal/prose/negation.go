package prose

import "slices"

// denied reports whether the verb group is negated, by "not" or by a subject or
// object such as "nothing". "Passed with no errors" is not.
func (p predicate) denied() bool {
	last := at(p.subject, len(p.subject)-1)
	if i := negators.index(p.subject); p.negated || negators[last] ||
		i >= 0 && at(p.subject, i-1) != "with" && (i == 0 || p.subject[i].kind == word) {
		return true
	}
	first := at(p.object, 0)
	switch {
	case negators[p.head] && p.aux&do != 0, p.verb.role == finding && voids.in(window(p.object, 0, 4)),
		p.verb.lemma == "give" && voids.in(window(p.object, 0, 2)):
		return true
	case p.verb.role == failing, first == "0" && (p.verb.lemma == "be" && len(p.object) == 1 || p.verb.role == measuring),
		first == "zero" && len(p.object) == 1:
		return false
	case prepositions[first] && first != "with":
		first = at(p.object, 1) // "came to nothing", "is in none of them"
		return negators[first] && first != "0" && at(p.object, 2) != "time"
	}
	return negators[first] && (!troubleNouns.in(window(p.object, 1, 3)) || p.verb.role != effecting && p.verb.role != succeeding)
}

var voids = setOf("no, nothing, none")

var (
	needless = setOf(`need, needed, needs, necessary, required, require, matter, affect, affected, impact, hurt, mind, asked,
		wait, long, hard, difficult, resist, easy, trivial, urgent, bad, surprising, fear, worry, serious, major, believe, undo,
		unsend`)
	restraint = setOf("touch, overwrite, replace, alter, modify, change, delete, remove, include, attach, add, use, edit")
	people    = setOf("he, she, nobody")
	cognition = setOf("know, expect, think, realize, realise, notice, understand, want")
	invention = setOf("guess, invent, fabricate, estimate, speculate")
	seeming   = setOf("seem, seems, seemed, appear, appears, appeared")
)

// isAdverse reports whether the verb group, were it affirmed, would be bad news.
func (p predicate) isAdverse() bool {
	switch p.verb.role {
	case failing, thwarting, omitting:
		return true
	}
	return badStates[p.head] || badPredicates[p.head] || p.verb.lemma == "remain" ||
		unfinishedStates[p.head] && (p.head != "left" || !p.negated)
}

// readNegated reads a verb group under negation, wherever in the clause that stands.
func (r *clauseReader) readNegated(p predicate, t topic) {
	unable := p.aux&(can|managed) != 0 || p.aux&(will|would) != 0 && p.negated
	about := slices.Concat(p.subject, window(p.object, 0, 4))
	role, lemma := p.verb.role, p.verb.lemma
	if at(p.subject, len(p.subject)-1) == "i" && (unable || role == effecting || role == finding) ||
		role == effecting && p.aux&will == 0 && (works.in(p.subject) || at(p.subject, 0) == "nothing") {
		r.cues |= owned
	}
	switch {
	case p.isAdverse() && !unable, unfinishedStates.in(window(p.object, 0, 3)) && !p.negated && !machinery.in(about):
		r.say(clean, 0)
	case needless[p.head], p.head == "have" && at(p.object, 0) == "to", p.head == "help" && at(p.object, 0) == "noticing":
	case role != mending && role != succeeding && deniesTrouble(r.tokens) && (role != effecting || !p.negated):
		// "found no errors": readNouns says clean
	case r.cues&beside != 0 && (!unable || cognition[lemma]):
	case p.aux&might != 0 && !seeming.in(r.tokens):
		r.say(doubt, t)
	case unable && role == unlisted && p.aux&pastTense == 0 && t == 0 && lemma != "be" && authors.in(p.subject),
		p.aux&be == 0 && role != finding && people.in(p.subject):
		r.sayWith(undone, t, remote)
	case lemma == "use" && unable:
		r.say(trouble, 0) // one means was closed; another may have served
	case cognition[lemma] && !unable:
		r.sayWith(undone, t, remote|sparing)
	case p.aux&(will|can) != 0 && p.aux&(be|pastTense) == 0 && r.link == consequence && !authors.in(p.subject),
		unable && r.cues&sparing != 0:
		r.sayWith(undone, t, remote) // may be the effect that was wanted: "so it won't page you"
	case unable && r.delivered && !speaker.in(p.subject):
		r.sayWith(undone, t, remote)
	case unable:
		r.sayWith(undone, t, r.remoteDoer(p))
	case invention[p.head], p.head == "to", p.head == "something", p.head == "nothing" && p.aux&do != 0:
		r.say(undone, t)
	case restraint[lemma] && (authors.in(p.subject) || at(p.subject, 0) == "nothing"):
		r.sayWith(undone, t, remote|sparing)
	case role == effecting && p.aux&be != 0 && at(p.object, len(p.object)-1) == "yet":
		r.say(undone, t)
	case role == effecting, role == mending, goodStates[p.head], role == succeeding && p.verb.topic != 0:
		r.sayWith(undone, t, r.remoteSubject(p))
	case p.head == "" && r.cues&uncertain != 0:
	case p.head == "" && (p.aux&(pastTense|have|be) != 0 || r.link == contrast || p.aux == 0),
		p.aux == 0 && p.negated && (r.link == contrast || r.link == colon):
		r.say(undone, 0) // the verb is understood: "the upload did not", "but not to Bob"
	case role == finding && p.negated && !namesWork(window(p.object, 0, 4)) && lemma == "have":
		r.sayWith(trouble, t, grave|remote)
	case role == finding && (p.negated || sources.in(about) || len(about) <= 3), role == succeeding, soundStates[p.head], p.head == "out",
		lemma == "exist", lemma == "respond", lemma == "be" && (sources.in(about) || works.in(p.subject)), machinery.in(about):
		r.sayWith(trouble, t, grave)
	case lemma != "be" && p.aux&(pastTense|have) != 0, lemma != "be" && p.verb.forms&past != 0:
		if at(p.subject, 0) == "0" && t == 0 && r.link != opening {
			return // one more counter in a tally: "0 measured"
		}
		r.sayWith(undone, t, r.remoteness())
	default:
		r.say(denial, t)
	}
}
