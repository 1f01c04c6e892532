package prose

import "strings"

// paraphrases put idioms into the plain words that the later stages know.
var paraphrases = phrasebook[string]{}.
	// Courtesies and figures of speech that only look negative.
	add("", `not only, never fear|mind, ^ no problem|worries $, not a problem, not to worry, nothing to worry about,
		do not worry|hesitate|forget, no need to worry, last but not least, or not, no doubt, if not more, no later than,
		sorry to keep you waiting,
		no further|other|more|additional action|actions|steps|step|changes|work|input is|are|was|were? needed|required|necessary,
		no action is? needed|required, nothing else|more|further|left is? left? to do,
		nothing else|more|further is? needed|required, can not believe|wait|stress, could not help adding|noticing, can not think of anything,
		did not take long, nothing serious|major, could not be|have been? easier|simpler|happier|better|smoother,
		could not have gone better|smoother|more, no wonder, no idea why, never in doubt`).
	add("no", `not a single, not one, hardly|barely any`).
	add("without errors", `without a hitch|hiccup|snag, without fail|incident, error-free|trouble-free`).
	add("succeeded", `did the trick|job, was|is a success, exited|exit|exits with? code|status? 0|zero,
		came back green|clean, 200 ok, exit code|status? :? 0`).
	add("i", `i did not just|only|merely`).
	// Negation.
	add("not able", `unable, incapable, not in a position, powerless`).
	add("not", `far from, nowhere near, by no means, anything but`).
	add("successfully", `succesfully|sucessfully|successfuly|sucesfully`).
	add("found", `turned up`).
	add("nothing", `^ silence|crickets $, radio silence`).
	add("partly", `in part`).
	add("took", `only took`).
	add("the sole", `the only`).
	add("instead of", `in place|lieu of, rather than`).
	add("", `sorry|apologies|apologize|apologise for|about the|any * wait|delay, i am sorry to report|say that`).
	add("sorry", `sorry|apologies|apologize|apologise for|about the|any * trouble|inconvenience|confusion`).
	add("is gone", `no longer happens|occurs|appears|reproduces`).
	add("not anymore", `no longer`).
	add("unavailable", `already taken|occupied, already in use, fully booked, sold out`).
	add("is live", `went|gone live`).
	add("i disabled", `i have? turned|switched|shut off`).
	add("works", `is|are now? working fine|correctly|properly|again? $`).
	add("not", `hardly|scarcely`).
	add("did not do", `decided|opted against, refrained from, stopped short of, held off on, never got around|round to`).
	add("is actually", `turned|turns out to be, proved|proves to be`).
	add("i notified them that", `i have? also? let * know that?`).
	add("has not", `has|have|is|are yet to, has|have still to`).
	add("not successful", `unsuccessful`).
	add("not possible", `impossible, infeasible`).
	add("failed", `dropped the ball, admit defeat, no luck|dice|joy|go|success, is|was a no-go, without luck|success,
		to no avail, in vain, no can do, came up empty|short|dry|blank, fell through|over|short, blew up, gave up|out,
		threw|kicked|logged me|us out, exited|quit|ended early|prematurely|unexpectedly, went wrong|sideways|south|nowhere,
		timed out, errored out, bailed out?, struck out, got nowhere, drew a blank, conked|crapped out, hit a wall|roadblock,
		dead end, went down|offline, ran out, ran dry, cut me|us|it? off|short, rolled back, fell over|apart, messed|screwed up,
		turned the * down, turned it|me|us down, let me down, threw in the towel, threw|thrown it|them? away, no such luck,
		turned down|away, kicked back|out, locked out, shut down on, bounced back, dead in the water,
		defeated|beat|stumped|beaten|baffled me|us, got the better of me|us, come up empty|short`).
	add("fail", `time out, go wrong, give up, error out, run out`).
	add("fails", `times out, errors out, goes wrong, runs out`).
	add("failing", `timing out, erroring out?, giving up, acting up, going wrong`).
	add("arrived", `came across $`).
	add("encountered", `ran|run|running|bumped into, came across`).
	add("unavailable", `out of service|order|reach|commission, under|undergoing maintenance, off limits, nowhere to be found,
		out of disk? space|memory|quota|credits|time|steps|tokens, over its|the? quota|limit|capacity, rate limited,
		too large|big|long|many|small|old, at capacity, over|above|past the * limit|cap|maximum, 0|zero bytes|kb, occupied,
		double-booked, zero-byte|0-byte, out of my hands|reach|control, beyond my|what|me, outside of? my`).
	add("error", `rate limit|limiting, stack trace, bad gateway|request, too many requests, non-zero|nonzero exit`).
	add("encountered errors", `hit|reached|hitting my|the|its|our|your|a * limit|cap|quota`).
	add("stale", `out of date, out-of-date`).
	// Success.
	add("i reviewed", `i have? went|gone through, i have? worked on`).
	add("processed", `worked|got through`).
	add("succeeded", `i got there, got it in the end`).
	add("converted", `turned the|your|it|them * into`).
	add("changed", `raised|lowered|reduced|cut by`).
	add("enabled", `switched|turned on`).
	add("succeeded", `went|gone through|fine|well|smoothly|ok|okay, worked out, came through,
		came|turned out fine|well|great|ok|okay|perfectly, panned out`).
	add("succeed", `go through, work out, come through, pan out, take|took|taken effect, go as planned`).
	add("sent", `went|gone out, on its|their way, fired|shot off`).
	add("send", `go out`).
	add("arrived", `made it $, made it to|into|through|out`).
	add("arrive", `make it $, make it to|into|through|out`).
	add("done", `all set|good|sorted, good to go, taken care of, squared away, wrapped up, mission accomplished, up and running,
		up to date, up-to-date, in place, ^ there|here you go|are $`).
	add("completed", `took care of, carried out, knocked out, set up, put together, pulled together, backed up, cleaned up,
		rolled out`).
	add("fixed", `worked|got|gotten around, sorted out, cleared up, went away`).
	add("retrieved", `looked up, tracked down, pulled up, dug up`).
	add("retrieve", `look up, track down, pull up`).
	add("skipped", `left out|off, passed over, set aside, held back|off`).
	add("retried", `tried|attempted it|that? again, tried once more, ran it|them again`).
	add("", `went|gone ahead and, just to let you know, please note that?, note that, heads up, for what it is worth`).
	// Links between clauses.
	add("although", `even though|if|when`).
	add("despite", `in spite of, regardless of, notwithstanding`).
	add("because", `due to, owing to, because of, on account of, as a result of, given that`).
	add("so", `as a result, therefore, thus, hence, consequently, which means|meant|is why, meaning that?, that is why`).
	add("but", `however, that said, having said that, on the other hand, ^ yet, whereas, the catch|trouble is`).
	add("but anyway", `nevertheless, nonetheless, even so`).
	add("and finally", `after which`).
	add("once", `as soon as, the moment`).
	add("if", `in case, provided that, as long as, assuming that?, ^ should you|it|the|anything|there, ^ had i|it|the, whenever`).
	add("except", `apart from, aside from, other than, with the exception of, save for, excluding, all but, everything but,
		minus the`).
	add("finally", `in the end, at last, this time`).
	add("initially", `at first, to begin with, at the start, for a moment|while|bit|minute`).
	add("currently", `right now, at the moment, at this time|point|moment, for now, as of now`).
	add("regret", `i am afraid, bad news`).
	add("", `as requested|asked|instructed|expected|planned|specified|promised|directed|needed|required, as per, as well $`)

// emptyValues, after a label and a colon, deny the label: "Errors: 0", "Sent: no".
var emptyValues = phrasebook[string]{}.add("no", `:|= 0|none|no|false|null|nil|zero $`).add("", `:|= true|yes $`)

// paraphrase rewrites idioms in one pass from left to right.
func paraphrase(tokens []token) []token {
	out := make([]token, 0, len(tokens))
	label := 0 // where the words since the last punctuation start in out
	for i := 0; i < len(tokens); {
		if no, end := emptyValues.match(tokens, i); end >= 0 && label < len(out) && isOutcomeWord(at(out, len(out)-1)) {
			if no != "" {
				out = append(out[:label], token{text: no}, out[len(out)-1])
			}
			if no == "" && at(out, len(out)-1) == "ok" {
				out[len(out)-1].text = "success"
			}
			i = end
			continue
		}
		if plain, end := paraphrases.match(tokens, i); end >= 0 {
			for w := range strings.FieldsSeq(plain) {
				out = append(out, token{text: w})
			}
			i = end
			continue
		}
		out = append(out, tokens[i])
		if tokens[i].kind == mark {
			label = len(out)
		}
		i++
	}
	return out
}

func isOutcomeWord(w string) bool {
	return troubleNouns[w] || goodStates[w] || badStates[w] || unfinishedStates[w] || w == "ok" || verbOf(w).forms&past != 0
}
