package prose

// aux is what the auxiliaries of a verb group contribute.
type aux uint16

const (
	be aux = 1 << iota
	have
	do
	pastTense
	can     // can, could, able to
	will    // will, going to
	might   // may, might, should, must, seems to
	would   // would, wants to, needs to
	managed // managed to, had to
	trying  // tried to
)

var auxiliaries = map[string]aux{
	"am": be, "is": be, "are": be, "was": be | pastTense, "were": be | pastTense, "be": be, "been": be, "being": be,
	"have": have, "has": have, "had": have | pastTense, "do": do, "does": do, "did": do | pastTense,
	"can": can, "could": can | pastTense, "will": will, "shall": will, "would": would,
	"may": might, "might": might, "should": might, "must": might,
}

// catenatives are the words that pass a verb group on through "to": "managed to send".
var catenatives = map[string]aux{
	"able": can | managed, "manage": managed, "managed": managed | pastTense, "going": will, "about": will,
	"try": trying, "tried": trying | pastTense, "trying": trying, "attempt": trying, "attempted": trying | pastTense, "attempting": trying,
	"seem": might, "seems": might, "seemed": might, "appear": might, "appears": might, "appeared": might, "ought": might,
	"supposed": would, "meant": would, "expected": would, "ready": would, "happy": would, "like": would,
}

// A predicate is a verb group with the words on either side of it.
type predicate struct {
	subject []token
	head    string // the main verb, or what follows "be"
	verb    verb
	object  []token // all that follows the head; after "be", the head too
	aux     aux
	negated bool
}

func (p predicate) byAuthor() bool {
	return authors.in(p.subject) || len(p.subject) == 0 && p.aux&be == 0
}

// predicates finds the verb groups of a clause, in order.
func predicates(tokens []token) []predicate {
	var out []predicate
	from := 0
	for i := 0; i < len(tokens); i++ {
		if !startsGroup(tokens, i) {
			continue
		}
		if n := len(out) - 1; n >= 0 && verbs[tokens[i].text].forms == third && auxiliaries[tokens[i].text] == 0 &&
			authors.in(out[n].subject) && out[n].verb.role == preparing && !reports[out[n].verb.lemma] &&
			!subjectPronouns[at(tokens, i-1)] {
			continue // a plural in an object: "I kept code blocks"
		}
		p := predicate{subject: tokens[from:i]}
		i = p.readGroup(tokens, i)
		out = append(out, p)
		from = min(i+1, len(tokens))
	}
	return out
}

var reports = setOf("try, attempt, notice, note, confirm, verify, know, think, learn, check, say, report, realize, realise")

var presentSubjects = setOf("i, we, they, tests, checks, all, both, it, everything, them, now, still, suite, build, test")

// startsGroup reports whether tokens[i] is a finite verb or a bare participle,
// and not the same spelling used as a noun or an adjective.
func startsGroup(tokens []token, i int) bool {
	w, before, after := tokens[i].text, at(tokens, i-1), at(tokens, i+1)
	if tokens[i].kind != word || before == "to" {
		return false
	}
	if auxiliaries[w] != 0 {
		return w != "may" || !tokens[i].capital
	}
	if w == "not" || w == "never" || after == "to" && (seeming[w] || w == "refuses") {
		return true
	}
	if isAdverb(before) && before != "all" && before != "both" && determiners[at(tokens, i-2)] && at(tokens, i-2) != "this" {
		return false // "the newly created file"
	}
	if determiners[before] && before != "this" && before != "each" && before != "some" || prepositions[before] && before != "as" {
		return false
	}
	v := verbOf(w)
	switch {
	case schedules[w]:
		return i > 0 && hasValue(window(tokens, i+1, i+5))
	case w == "set" && i > 0 && (after == "for" || after == "to"):
		return true
	case (w == "failed" || w == "failing") && i > 0 && (isCount(tokens[i-1]) || before == "no") && isPlural(after):
		return false // "17 failed logins"
	case v.forms&past != 0:
		return v.forms&bare == 0 || i > 0 && authors.in(window(tokens, i-2, i))
	case v.forms&ing != 0:
		return v.role == failing || w == "passing"
	case v.forms&third != 0 && v.role >= succeeding:
		return i > 0 && !troubleNouns[w] && auxiliaries[after] == 0 && !prepositions[after] || v.role == measuring || w == "comes" ||
			w == "fails"
	case v.forms&bare != 0 && v.role >= succeeding:
		return (presentSubjects[before] || i > 0 && isCount(tokens[i-1])) && !troubleNouns[w] && v.role != measuring || w == "fail" ||
			w == "pass" && tokens[i].capital
	}
	return (w == "need" || w == "needs" || w == "requires" || w == "remain" || w == "remains" || w == "exists") && i > 0 ||
		goodStates[w] && (after == "" || prepositions[after]) && w != "live"
}

// readGroup reads auxiliaries, negation and catenatives from i on, and gives the position of the head.
func (p *predicate) readGroup(tokens []token, i int) int {
	last := "" // the last auxiliary, which is the main verb if no other follows
	for ; i < len(tokens); i++ {
		w := tokens[i].text
		toVerb := at(tokens, i+1) == "to"
		switch {
		case w == "not" || w == "never" || w == "neither":
			p.negated = true
		case toVerb && catenatives[w] != 0:
			p.aux = p.aux&^(be|have|do) | catenatives[w]
			i, last = i+1, ""
		case toVerb && verbs[w].role == failing && verbs[w].lemma != "crash":
			p.aux, p.negated = p.aux&^(be|have)|can, !p.negated // "failed to send" is "could not send"
			i, last = i+1, ""
		case toVerb && auxiliaries[w]&have != 0 && !p.negated:
			if p.aux |= would; w == "had" {
				p.aux = managed | pastTense
			}
			i, last = i+1, ""
		case auxiliaries[w] != 0 && (auxiliaries[w]&do == 0 || p.aux == 0):
			p.aux |= auxiliaries[w]
			last = w
		case verbs[w].lemma == "get" && verbOf(at(tokens, i+1)).forms&past != 0:
			p.aux |= be // "got sent"
		case isAdverb(w) || w == "i" && len(p.subject) == 1 && p.subject[0].text == "nor":
		default:
			p.head, p.verb, p.object = w, verbOf(w), tokens[i+1:]
			switch {
			case auxiliaries[last]&have != 0 && p.verb.forms&past == 0:
				p.head, p.verb, p.object = "have", verbs["have"], tokens[i:]
				return i - 1
			case auxiliaries[last]&be != 0 && (w == "send" || w == "save") && len(p.subject) > 0 && prepositions[at(tokens, i+1)]:
				p.verb.forms |= past // a learner's "is send to"
			case auxiliaries[last]&be != 0 && p.verb.forms&(past|ing) == 0:
				p.verb, p.object = verb{lemma: "be"}, tokens[i:]
			}
			return i
		}
	}
	return i
}

// predicatesAfter finds the verb groups of a clause that may lean on the one
// before it. In "will be written and sent" nothing has been sent, and in "was
// able to log in and send it" something has.
func predicatesAfter(previous predicate, c clause) []predicate {
	ps := predicates(c.tokens)
	if len(ps) == 0 {
		if v := verbOf(at(c.tokens, 0)); c.link == addition && previous.aux&managed != 0 && v.forms&bare != 0 {
			previous.head, previous.verb, previous.object = c.tokens[0].text, v, c.tokens[1:]
			return []predicate{previous}
		}
		return nil
	}
	p := &ps[0]
	if len(p.subject) > 0 && !isAdverb(p.subject[0].text) || c.link != addition && c.link != pause {
		return ps
	}
	p.subject = previous.subject
	if p.aux == 0 && !p.negated && previous.aux&(be|have) != 0 && previous.verb.forms&past != 0 {
		p.aux, p.negated = previous.aux, previous.negated
	}
	return ps
}
