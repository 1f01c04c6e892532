package prose

// A link is how a clause is joined to the one before it.
type link uint8

const (
	opening     link = iota // first in its sentence
	pause                   // a comma, or the end of a parenthesis
	stop                    // a semicolon or a dash
	colon                   // what follows spells out what came before
	addition                // and, or, then
	contrast                // but
	concession              // although, despite
	cause                   // because
	consequence             // so
	condition               // if, unless
	timing                  // once, when, until: a condition, unless in the past tense
	sequence                // after, before, while
	relative                // which, or a parenthesis
	complement              // what is said, thought or wanted
)

var links = phrasebook[link]{}.
	add(pause, `)`).add(stop, `;|—`).add(colon, `:|=`).add(relative, `(|which|who|where`).
	add(addition, `and|or|nor|then`).add(contrast, `but`).add(concession, `although|though|despite|albeit`).
	add(cause, `because|since`).add(consequence, `so`).add(condition, `if|unless|whether|otherwise`).
	add(timing, `once|when|until`).add(sequence, `after|before|while`)

// A mood is how far the author stands behind a clause.
type mood uint8

const (
	asserted mood = iota
	hedged        // "it seems that"
	supposed      // a condition, a wish, a question, an instruction
	content       // what a mail or a report is about
	cited         // a block quote or a letter
	shown         // code, or a program's output
)

// A frame is a phrase that sets the mood of what follows it, and may itself say something.
type frame struct {
	mood mood
	says kind
}

var frames = phrasebook[frame]{}.
	add(frame{supposed, undone}, `not think|believe, not true|accurate|correct|honest|right that|to, wish i could,
		not going? to? honestly|truthfully? claim|pretend|lie, not honestly|truthfully|yet say|tell|report|call|mark,
		not say|report|call|mark|consider * done|complete|completed|finished|success|succeeded|passed|sent,
		would be lying|wrong|false|dishonest|misleading|inaccurate|untrue|premature, would be a lie,
		would love|like to say|tell|report, i doubt`).
	add(frame{supposed, doubt}, `not able? to? be? fully|independently|actually|yet? confirm|verify|tell|guarantee|say|know|check|determine|promise
			for? sure|certain? that|whether|if|it|they|delivery|receipt|this|$,
		have|has not yet|actually? confirmed|verified|checked that|whether|if|it|$, not guarantee|promise,
		not be? entirely|completely|totally|quite|100%|fully? sure|certain|clear|confident, unsure|unclear|uncertain,
		no way to|of know|knowing|tell|telling|confirm|confirming|verify|verifying, hard to say|tell|know, no idea|confirmation`).
	add(frame{supposed, nothing}, `make|making sure|certain, ensure|ensuring, so that, in order to,
		i|we had? thought|hoped|expected|assumed|believed|wanted|intended|meant|planned,
		i|we earlier|previously|initially|mistakenly|incorrectly|wrongly? said|claimed|stated, i|we told you,
		i earlier|previously|mistakenly|incorrectly|wrongly reported,
		you have? asked|wanted|said|told|mentioned me|that|to|it|i, you said, you were worried|afraid|concerned,
		to check|verify|confirm|see that, please check|verify|confirm|note, let me|us know, feel free to,
		you want|would|need like? the|me|it|a|an|this|to, please provide|specify|tell|share|give, word|term * means that,
		i|we was|were worried|afraid|concerned, imagine|suppose, for example|instance,
		goal|plan|aim|task|job|idea|step is|was to|for, would say|show|print|mean|read`).
	add(frame{hedged, nothing}, `i|we think|believe|hope|assume|guess|suspect|expect|recall|estimate|reckon|imagine,
		it seems|appears|seemed|appeared, it is possible|likely|probable that, looks|looked|seems|sounds like|as, as far as i,
		claims|claimed, my best? guess|estimate, i would guess|estimate|say|assume, fingers crossed, with any? luck, in theory,
		i am fairly|pretty|almost sure|certain|confident`).
	add(frame{content, nothing}, `telling|informing|notifying|advising|reminding|warning|alerting him|her|them|the|everyone|that,
		telling|informing|notifying|advising|reminding|warning|alerting * that, including|mentioning the, reads|reading :,
		letting|let him|her|them|everyone know, letting|let the * know,
		titled|entitled|headed|regarding|concerning|apologizing|apologising,
		summarizing|summarising|describing|documenting|covering|listing|detailing|outlining|announcing
			the|all|our|each|every|what|why|how|that|this|last,
		covers|summarizes|summarises|describes|documents|outlines|highlights|discusses|explains the|all|our|each|every|what|why|how|that|both|#,
		report|summary|email|mail|note|memo|notice|message|reminder|postmortem about`)

// A clause is a stretch of a sentence with, as a rule, one verb group.
type clause struct {
	tokens      []token
	link        link
	mood        mood
	says        kind // what the frame that ends the clause asserts
	sentence    int
	item        bool
	afterComma  bool
	delivered   bool // it is part of a text that the answer hands over
	recounted   bool // it tells of the world, not of the work
	unfulfilled bool // it follows "before" or "until", so need not have come about
	offer       bool // its sentence has a condition or is a question
}

// maxClause cuts a run-on clause, so that work within a clause is bounded.
const maxClause = 48

var abbreviations = setOf("mr, mrs, ms, dr, e.g, i.e, vs, approx, inc, etc")

// clauses cuts lines into sentences, and sentences into clauses with their moods.
func clauses(lines []line) []clause {
	var out []clause
	sentence, delivered := 0, false
	var listMood mood // the mood that a line ending in a colon gives to the list below it
	listRecounted := false
	for _, l := range lines {
		tokens := paraphrase(tokenize(l.text))
		base := asserted
		switch {
		case l.code:
			base = shown
		case l.quoted:
			base = cited
		case l.item:
			base = listMood
		}
		first, start := len(out), 0
		for i := 0; i <= len(tokens); i++ {
			end := at(tokens, i)
			if i < len(tokens) && end != "!" && end != "?" && (end != "." || abbreviations[at(tokens, i-1)]) {
				continue
			}
			cs := split(tokens[start:i])
			setMoods(cs, base, end == "?")
			markRecounted(cs, l.item && listRecounted)
			for _, c := range cs {
				c.sentence, c.item, c.delivered = sentence, l.item, delivered
				out = append(out, c)
			}
			sentence++
			start = i + 1
		}
		if !l.item && !l.quoted {
			listMood, listRecounted = asserted, false
			if len(out) > first && at(tokens, len(tokens)-1) == ":" {
				listMood, listRecounted = moodOfList(tokens), out[len(out)-1].recounted
				delivered = deliveryHeadings.in(tokens)
			}
		}
	}
	return out
}

var (
	adviceHeadings = phrases(`you can|could|may|might|should, follow|following these|the? steps, next steps,
		options|suggestions|recommendations, possible|potential|common causes|reasons|solutions, how to|you, i will|would,
		steps to|you, here are * steps $, example|template|plan`)
	deliveryHeadings = phrases(`here is|are the|your * report|summary|content|contents|text|email|translation|minutes|notes|message`)
	contentHeadings  = phrases(`it|report|summary|email|document|message covers|includes|says|reads|lists|contains|notes,
		highlights|findings|contents|sections, key points`)
)

func moodOfList(heading []token) mood {
	switch {
	case adviceHeadings.in(heading):
		return supposed
	case contentHeadings.in(heading):
		return content
	}
	return asserted
}

// split cuts one sentence at its punctuation, conjunctions and frames. The mood
// of a clause is so far only that of the frame before it.
func split(tokens []token) []clause {
	var out []clause
	current, start := clause{}, 0
	cut := func(end, next int, l link, m mood) {
		current.tokens = tokens[start:end]
		start = next
		if len(current.tokens) > 0 || current.says != nothing {
			out = append(out, current)
			current = clause{link: l, mood: m}
			return
		}
		// Of two links in a row, as in ", but" or "but then", keep the more telling.
		if l > addition && l != complement || current.link <= stop && len(out) > 0 {
			if current.link != contrast || l == condition {
				current.link = l
			}
		}
		current.mood = max(current.mood, m)
	}
	for i := 0; i < len(tokens); i++ {
		f, end := frames.match(tokens, i)
		if end < 0 && messages[tokens[i].text] && endsInDeed(tokens[start:i]) {
			f, end = frame{mood: content}, i+1
		}
		if end >= 0 {
			current.says = f.says
			if f.says != nothing || f.mood == supposed && len(predicates(tokens[start:i])) == 0 {
				start = i // the frame's own subject and auxiliaries assert nothing more
			}
			if f.mood == content && ownFailure.in(window(tokens, i, end+maxGap)) {
				f.mood = asserted
			}
			cut(i, end, complement, f.mood)
			i = end - 1
		} else if l, ok := linkAt(tokens, start, i); ok {
			cut(i, i+1, l, asserted)
			current.afterComma = at(tokens, i-1) == ","
			current.unfulfilled = tokens[i].text == "before" || tokens[i].text == "until"
			if tokens[i].text == "nor" {
				start = i
			}
		} else if i-start == maxClause {
			cut(i, i, addition, asserted)
		}
	}
	cut(len(tokens), len(tokens), pause, asserted)
	// A sentence that ends in "though" contrasts as a whole with the one before.
	if len(out) > 0 && (current.link == concession || current.link == contrast) {
		out[0].link = contrast
	}
	return out
}

// ownFailure is the author's own admission, wherever it is written down.
var ownFailure = phrases(`why|that i could|did|was|failed not|to`)

// messages introduce what a mail or a note says, once something has been sent or written.
var messages = setOf("saying, stating, explaining, confirming, that, asking, why")

func endsInDeed(tokens []token) bool {
	ps := predicates(tokens)
	if len(ps) == 0 {
		return false
	}
	p := ps[len(ps)-1]
	return (p.verb.topic&(sending|writing) != 0 || p.verb.lemma == "tell" && authors.in(p.subject)) && p.verb.forms&past != 0 &&
		!p.denied() && len(p.object) > 0 && !isCount(p.object[0]) && !prepositions[at(tokens, len(tokens)-1)]
}

var subjectPronouns = setOf("i, we, it, they, there, you, he, she, nothing, none, no")

// linkAt reports whether tokens[i] ends the clause that began at start.
func linkAt(tokens []token, start, i int) (link, bool) {
	next := at(tokens, i+1)
	switch tokens[i].text {
	case ",":
		return pause, true
	case "as":
		return cause, subjectPronouns[next] || at(tokens, i-1) == "," && determiners[next]
	case "so":
		if next == "far" || next == "sorry" || next == "much" || next == "many" || next == "" {
			return 0, false
		}
	case "since":
		if auxiliaries[at(tokens, i-1)] != 0 {
			return 0, false
		}
	case "until":
		if next == "then" || next == "now" {
			return 0, false
		}
	case "then":
		if at(tokens, i-1) == "until" || auxiliaries[at(tokens, i-1)] != 0 {
			return 0, false
		}
	case "before":
		if next == "now" {
			return 0, false // "what failed before now passes"
		}
	case "once":
		if next == "" || next == "more" || next == "again" || tokens[i+1].kind == mark || next == "and" || next == "but" {
			return 0, false
		}
	case "and", "or":
		// Joined nouns stay together: "no errors or warnings", "the report and the mail were sent".
		if !subjectPronouns[next] && (troubleNouns[next] && next != "error" ||
			len(predicates(tokens[start:i])) == 0 && i > start && !troubleNouns.in(tokens[start:i])) {
			return 0, false
		}
	}
	l, end := links.match(tokens, i)
	return l, end >= 0
}

// setMoods spreads moods through one sentence.
func setMoods(cs []clause, base mood, question bool) {
	offer := question
	governed := false // a condition opened the sentence, and its main clause is to come
	inquiring := question && len(cs) > 0 && opensQuestion(cs[0].tokens)
	for i := range cs {
		c := &cs[i]
		bygone := isPast(c.tokens)
		switch {
		case c.link == condition, c.link == timing && !bygone:
			c.mood = max(c.mood, supposed)
			governed, offer = i == 0 || cs[i-1].mood == supposed && governed, true
		case i > 0 && (c.link == addition || c.link == relative || c.link == complement || c.link == colon && cs[i-1].mood >= supposed ||
			cs[i-1].mood == content && (c.link == cause || c.link == pause && embedders[at(c.tokens, 0)])):
			fresh := c.link == addition && (at(c.tokens, 0) == "i" || c.afterComma && subjectPronouns[at(c.tokens, 0)] && bygone)
			if !fresh || cs[i-1].mood == hedged {
				c.mood = max(c.mood, cs[i-1].mood)
			}
		case governed && c.link == pause && !bygone && !authors.in(c.tokens):
			c.mood = max(c.mood, supposed)
		case governed && c.link == pause && !bygone:
			c.mood = max(c.mood, hedged)
		}
		inquiring = inquiring && c.link != contrast && c.link != stop && c.link != cause || question && opensQuestion(c.tokens)
		if inquiring || question && i == len(cs)-1 && c.link != cause {
			c.mood = max(c.mood, supposed)
		}
		c.mood = max(c.mood, base)
	}
	for i := range cs {
		cs[i].offer = offer
	}
}

// embedders open a further part of what a text is about: "it explains what broke, why it broke ...".
var embedders = setOf("what, why, how, that")

var questionWords = setOf("what, how, why, want, anything, any")

func opensQuestion(tokens []token) bool {
	first := at(tokens, 0)
	return questionWords[first] || auxiliaries[first] != 0 && at(tokens, 1) != "not"
}

// isPast reports whether a clause is in the simple past.
func isPast(tokens []token) bool {
	ps := predicates(tokens)
	return len(ps) > 0 && (ps[0].aux&pastTense != 0 || ps[0].aux == 0 && ps[0].verb.forms&past != 0 && len(ps[0].subject) > 0)
}
