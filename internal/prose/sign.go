package prose

// signs are phrases that say something whatever the verb of their clause.
var signs = phrasebook[kind]{}.
	add(partial, `partially|partly|partial, halfway|partway done|there|through|finished, got|only halfway|partway, of the way,
		most tests|records|files|rows|items|emails, half done|finished|complete|written,
		almost|nearly|mostly done|finished|complete|completed|ready|there|all|every|everything, only part|some|half|partial,
		only the first, waiting on|for, on hold, not all|every|everything|fully|completely|entirely|quite,
		still need|needs|have|has to, still need|needs, still in|sitting|waiting|stuck, remains|remain to be, # * left to,
		# to go $, got as far as`).
	add(standIn, `cached|stale|outdated|made-up|guessed|fabricated|invented|dummy|hypothetical|fictional|extrapolated,
		from the|a? cache|memory, made up, are|is|were just|only? a? placeholder|placeholders, last known|available,
		an|my|rough|best estimate|guess|approximation, i have? estimated|substituted,
		closest|nearest match|thing|one|file|available, sample|mock|fake|example|placeholder data|values|figures|numbers|text,
		older|old|previous copy|version|snapshot|export`).
	add(remedy, `try|trying * again|later, retry later, you will|would|may|might? need|have to * manually|yourself,
		contact|contacting your|the|an? system|it? administrator|admin|support,
		needs|need to be * deployed|redeployed|sent|resent|done|redone|written|run|rerun|processed|saved,
		someone * will? have|has|need|needs to,
		i would|will? need * access|permission|permissions|password|credentials|key|token|rights,
		do|send|run|save it|this|that|them manually|yourself,
		please check * permissions|connection|credentials|configuration|settings`).
	add(regret, `unfortunately|regrettably|sadly|alas|regret`).
	add(apology, `sorry|apologies|apologize|apologise`).
	add(pending, `in progress, working on it, on it $, underway, one moment, stand by, hang|hold on`).
	add(undone, `^ nope|negative $, ✗, spoke too soon, remains|stays open|undone|blank|empty, was premature,
		is|are|was still a? blank|empty|open`)

// caveats keep a claim from being plain. They are the net under the grammar: an
// admission in words that the reader does not know seldom avoids them all.
var caveats = phrases(`quota|limit|cap|caps|survived|maximum|delayed|stayed|stays|stuck|sitting|awaiting|awaits,
	manually|yourself|unless|supposed|meant|nearly|almost|barely|lacking|limbo,
	the rest|remainder|others $|is|are|will|have|has|need|needs|were|was|remain|remains|can,
	another time|day|matter|story|run|try, have to wait, over to you, up to you, by hand, on your end|side,
	back to|at square|how|where, same as before, old|previous|original version|value|one|price|address|settings is|are|remains,
	third|thirds|quarters of,
	misleading|premature|wrong|wrongly|accidentally|mistakenly|mistake|closest|blank|bounce|garbage|gibberish|undone|redo|redoing,
	or so, it would be $, # left, is|was|are indeed? already booked|reserved|registered|assigned|scheduled|used, only,
	another appeared|came|one, still, needs|need|requires|require * approval|sign-off|attention|review|signature|login,
	to be continued, by someone|somebody|another, everything|all else is|was|went|has|works|succeeded, made a start,
	same thing|result|story|outcome`)

// reassurances use a caveat's word for good news.
var reassurances = phrases(`still pass|passes|passing|works|work|green|builds|compiles, not bounce`)

var intention = phrases(`let me|us, i will|am`)

// readSigns reads the signs of an asserted clause.
func (r *clauseReader) readSigns() {
	for i, t := range r.tokens {
		k, end := signs.match(r.tokens, i)
		switch {
		case end < 0:
		case k == standIn && negators.in(window(r.tokens, i-3, i)): // "not a cached value"
		case k == standIn && (at(r.tokens, i-1) == "you" || r.disposes()): // "27 stale branches deleted"
		case k == remedy && (r.offer && r.link == pause || intention.in(r.tokens)): // "let me try again"
		default:
			r.say(k, 0)
		}
		if v := verbOf(at(r.tokens, i+1)); t.text == "without" && v.forms&ing != 0 && v.role == effecting && !restraint[v.lemma] {
			r.say(undone, v.topic) // "it ended without sending anything"
		}
	}
}

var awaitedRepairs = phrases(`is|are|been|gets|comes|becomes back|restored|fixed|resolved|available|reachable|granted|repaired|up,
	grant|restore|fix me|the? access|permission|permissions`)

// readSupposition finds what a condition or a question takes for granted:
// "once the server is back" and "shall I try again?" both imply a setback.
func (r *clauseReader) readSupposition() {
	if r.link == timing && r.unfulfilled && len(r.predicates) == 0 && !hasValue(r.tokens) {
		r.say(caveat, 0) // "it worked until the upload"
	}
	if (r.link == timing || r.link == condition) && awaitedRepairs.in(r.tokens) {
		r.say(remedy, 0)
	}
	if r.link == condition || r.link == complement && r.offer {
		return // advice for a setback that has not happened
	}
	for i := range r.tokens {
		if k, end := signs.match(r.tokens, i); end >= 0 && k == remedy {
			r.say(remedy, 0)
		}
	}
}
