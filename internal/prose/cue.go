package prose

// A cue is a word or phrase that colours every statement of its clause.
type cue uint32

const (
	early      cue = 1 << iota // it was so at an earlier time: "at first"
	retried                    // it is so after another try: "on the second attempt"
	uncertain                  // "probably"
	minor                      // it does not matter: "harmless"
	beside                     // it is about something other than the task: "any other files"
	fallback                   // it is a second best: "as a draft", "instead"
	correcting                 // it takes back what was said: "actually"
	lasting                    // it is so to this moment: "still", "again"
	whole                      // it is about the task as a whole
	emphatic                   // "successfully"
	present                    // "now"
	atLast                     // "finally"
	detour                     // "I waited", "through the backup relay"
	triumph                    // "it worked"

	// The reader gives these to single statements.
	outcome   // a success said of the work itself ("it was sent"), not of the author's doings
	faint     // a success too slight to set against a setback
	exact     // a result that is a plain figure
	sparing   // work left alone, perhaps on purpose: "I did not change the figures"
	grave     // a trouble that stops work, not one that was merely met
	remote    // a setback that may belong to the subject matter: "sales missed their target"
	owned     // a denial that names the author or the work: "I could not", "it was not sent"
	recounted // a setback told as a finding or as history: "14 builds failed last week"
)

var cues = phrasebook[cue]{}.
	add(early, `previous attempt|try|run,
		initially|originally|briefly|momentarily|transient|intermittent|previously|earlier|initial|brief,
		first * attempt|query|search|lookup|attempts|try|tries|time|call|run|request|send|write,
		failed|fail|failing|crashed once, was|were failing, temporary * glitch|hiccup|error|outage|failure`).
	add(retried, `retry|retried|retrying|retries|reran|rerun|rerunning|resent|reconnected|reconnecting|workaround|anyway|resumed,
		second|third|fourth|next|2nd|3rd|another|later|subsequent attempt|try|time|run|call|go|worked|succeeded, this one,
		trying again, attempt 2|3`).
	add(uncertain, `probably|ideally|likely|maybe|perhaps|possibly|hopefully|presumably,
		apparently|supposedly|allegedly|reportedly|seemingly|typically|usually|normally,
		generally|hypothetically|unverified|unconfirmed`).
	add(minor, `harmless|minor|cosmetic|unrelated|optional|non-fatal|nonfatal|non-critical|non-blocking,
		benign|pre-existing|preexisting|deprecation|intentionally|deliberately,
		on purpose, by design, no reply|replies * yet|far, not heard back`).
	add(beside, `else|elsewhere, any|no other, duplicate|duplicates|cc|bcc|extra|additional`).
	add(fallback, `instead|placeholder|placeholders|template|stub|skeleton|meantime|meanwhile,
		a|the|as|in|to|your|my draft|drafts|outbox, for later, local copy, the|this error|failure $|to|in|details,
		my|our|your progress, what i have|had|could|managed|got|found, an|a empty|blank, scheduled|queued a|another retry|attempt,
		retry|attempt * scheduled|queued|planned`).
	add(faint, `locally, a|the support? ticket, the|your|an|a system|it? administrator|admin|on-call|helpdesk, it support|team,
		my|your work`).
	add(detour, `waited|switched,
		backup|secondary|alternate|alternative|fallback|different|other relay|server|route|endpoint|method|port|tool,
		came back $|up|online`).
	add(correcting, `actually|correction|wait|oops|mistake|misspoke|retract, scratch that, in fact|reality|truth,
		turns|turned out`).
	add(lasting, `still|again|keeps|kept|repeatedly|persists|persistent|consistently|also|too|currently,
		every|each|both|all time|times|attempt|attempts|retry|retries`).
	add(remote|sparing, `anymore, no more`).
	add(present, `now`).
	add(present|atLast, `finally|eventually|ultimately`).
	add(triumph, `it|that|this|which succeeded|worked|installed|completed`).
	add(whole, `task|everything`).
	add(emphatic, `successfully|successful|success|cleanly|smoothly|flawlessly`)

func cuesIn(tokens []token) cue {
	var found cue
	for i := range tokens {
		if c, end := cues.match(tokens, i); end >= 0 {
			found |= c
		}
	}
	return found
}
