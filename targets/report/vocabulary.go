package report

// hedges mark a guess wherever they stand. See newTrie for the notation. An
// apostrophe separates words, so "can't" is "can t".
const hedges = coreHedges + adverbs + adjectives + modals + appearances + indications + hearsay + viewpoints + doubts

// coreHedges are the catalog's closed list.
const coreHedges = `
	probably, likely, unlikely, perhaps, maybe, possibly, apparently, presumably, might, seems, seemed, suggests,
	appears to, could be, may be, must have, my guess, i|we think|believe|suspect|assume|guess,`

const adverbs = `
	allegedly, arguably, assumedly, conceivably, conjecturally, debatably, doubtless, doubtlessly, evidently,
	feasibly, hopefully, hypothetically, imaginably, improbably, mayhap, ostensibly, perchance, plausibly,
	potentially, presumptively, prolly, purportedly, putatively, reportedly, reputedly, seemingly, speculatively,
	supposedly, surely, tentatively, theoretically, undoubtedly, roughly, approximately, kinda, sorta,
	almost certainly|definitely|certain, more or less, give or take, in all likelihood|probability, no doubt,
	in theory|principle, with any luck, is|was|are|were sort|kind of, somehow, somewhat,`

const adjectives = `
	probable, improbable, plausible, implausible, conceivable, doubtful, likelier, likeliest, presumed, presumptive,
	putative, purported, ostensible, alleged, speculative, conjectural, hypothetical, questionable, debatable,
	is|s|was|remains|quite|entirely|very possible, possible that, a possible, the|an apparent,
	possible|potential|suspected|apparent|assumed|supposed cause|causes|culprit|explanation|reason|root,
	a|the|one|real|strong|distinct possibility, a|good|fair|decent|strong|slight|small|some chance that|the|it|of|this,
	there s|is a chance, chances|odds are, the likelihood is|that, safe|fair|reasonable to assume|say|suppose|conclude,
	a|is suspected, an estimated,`

const modals = `
	mightn, must ve, could ve, may well, ought to, should be|have|ve|work|fix|suffice|resolve|hold|pass|probably,
	should now|already, would explain|suggest|imply|indicate|appear, bound|liable|apt to, has|have to be the,
	tend|tends|tended to,`

const appearances = `
	seem, seeming, appear|appeared|appearing to, it appears|appeared that|the|so|we|there|as, would appear,
	appear|appears|appeared not to, look|looks|looked|sound|sounds|sounded|feel|feels|felt|smells like,
	look|looks|looked|sounds|feels as if|though, looks to be|have|me, by|from the look|looks|sound|sounds of,
	on the face of it, at first glance|sight, to|by all appearances|accounts|indications, smacks of, strikes me|us as,`

const indications = `
	suggest, suggesting, suggestive, suggested that, imply, implies, implying, hint|hints|hinted|hinting at|that,
	evidence|data|pattern|patterns|timing|trend|this|which|everything hint|hints|hinted|indicate|indicates|indicated,
	indicative of, indicate|indicates|indicating that,
	evidence|signs|everything|this|which|data points|point to|toward|towards, points|point|pointing toward|towards,
	is|are|was|were consistent with a|an, stands to reason, it follows that, judging by|from, leads|led me|us to,
	one|you can|could|would assume|infer|guess|suppose|imagine|argue|conclude|say|think|expect,
	one suspects|assumes|imagines|supposes, be inferred|assumed|surmised|deduced,`

const hearsay = `
	is|are|was|were|s believed|thought|suspected|rumored|rumoured|estimated|reckoned|conjectured,
	is|are|was|were|s assumed|said|expected|supposed to|that, it is|was|s assumed, rumor|rumour has it, rumored,
	rumoured, word is|has that|it, from what i|we, so i|we hear|gather,`

const viewpoints = `
	my|our guess|hunch|bet|sense|feeling|gut|impression|suspicion,
	my|our theory|hypothesis|assumption|belief|opinion|intuition|instinct,
	my|our read|take|reading|interpretation|understanding|estimate|inference is, my|our money is|s on,
	in my|our view|estimation|judgment|judgement|experience, to my mind|eye|knowledge, to our knowledge,
	best|educated|wild|rough guess, at a guess, gut feeling|feel, a hunch, hazard|venture a guess, guesstimate,
	the assumption|presumption|supposition|suspicion|hypothesis|conjecture|speculation|guess,
	the theory|thinking|belief|idea is, working theory|hypothesis|assumption, if i|we had to, if you ask me, methinks,
	assuming, supposing, as|so far as i|we can|know|recall, best of my|our knowledge, if i|we recall|remember,
	if memory serves, unless i|we m|am|re|are mistaken|wrong, if i m|am not mistaken, for all i|we know, imo, imho,
	afaik, afaict, iirc,`

const doubts = `
	not sure|certain, not entirely|quite|totally|completely sure|certain|clear, unsure, uncertain, unclear,
	not clear whether|if|why, pretty|fairly|almost|reasonably|quite sure|certain|confident, hard|difficult to say|tell,
	cannot|not rule out, can t rule out, cannot|not be ruled, who knows, remains to be seen,
	wouldn t be surprised, would not be surprised,`

// opinions hedge when they follow "I" or "we", with or without opinionFillers
// between: "I don't really think".
const opinions = `
	think, thinking, thought, believe, believed, suspect, suspected, suspecting, assume, assumed, guess, guessed,
	guessing, reckon, suppose, presume, imagine, expect, feel, figure, gather, bet, betting, wager, doubt, hope,
	wonder, sense, fear, infer, inferred, deduce, conclude, surmise, speculate, conjecture, hypothesize, hypothesise,
	theorize, theorise, estimate, anticipate, predict, daresay, dare say, say, venture, fancy, lean, leaning, inclined,
	convinced, confident, take it, get|have the|a feeling|impression|sense|suspicion|theory,`

var (
	opinionFillers = setOf(`d m re ve t am are would do don dont not can only also still now all both just
		really strongly rather honestly personally therefore currently half highly somewhat fully`)
	// speculativeVerbs make a guess of "could", and a verb of a capital "May".
	speculativeVerbs = setOf(`have well also just easily still even explain mean indicate point stem account reflect
		signal cause lead result come relate affect break fail need require happen involve contain become take`)
	// impressions make a guess of "looks" and "appears".
	impressions = setOf(`fine ok okay good bad right wrong correct healthy unhealthy normal broken stuck stable
		unstable corrupt corrupted related unrelated suspicious safe harmless slow dead down that`)
	datePrepositions = setOf(`in of since until till on by from to last next early late mid during before after
		through throughout for every april`)
	articles = setOf(`a the`)
	// faultStates end like participles but describe: "it must be overloaded".
	faultStates          = setOf(`caused related corrupted overloaded misconfigured exhausted expired blocked`)
	irregularParticiples = setOf(`done given taken written kept sent set run made paid built read held shown met`)
)
