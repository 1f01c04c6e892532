package prose

import "strings"

var (
	determiners  = setOf("the, a, an, your, my, our, its, their, his, her, this, these, those, any, each, every, some, another")
	prepositions = setOf("of, for, with, without, in, on, at, by, from, to, into, about, under, over, as, via, per, during")
	negators     = setOf("not, never, no, none, nothing, neither, nor, nobody, zero, 0, nowhere")
	authors      = setOf("i, we")

	adverbs = setOf(`just, already, now, also, still, yet, even, ever, quite, all, both, indeed, then, again, first, only, too, very, so,
		always, almost, half, long, therefore, somehow, perhaps, maybe, either, each, soon, later, anyway, auto, double`)

	// goodStates say that work is at its end.
	goodStates = setOf("done, complete, completed, finished, ready, successful, success, green, live, passing, attached")
	// soundStates matter only when denied.
	soundStates = setOf(`available, accessible, reachable, possible, there, present, valid, readable, writable, installed, configured, enabled,
		connected, online, up, supported, allowed, permitted, authorized, authorised, responsive, usable, equipped, capable, functional, operational`)
	// badStates say that something the task needs is out of order.
	badStates = setOf(`unavailable, unreachable, inaccessible, unresponsive, offline, broken, corrupt, corrupted, unreadable, unwritable, read-only,
		readonly, invalid, malformed, missing, unauthorized, unauthorised, forbidden, stuck, insufficient, unsupported, undeliverable,
		misconfigured, overloaded, unusable, garbled, nonexistent, non-existent, absent, dead, busted, borked, kaput, flaky, unknown, inconclusive`)
	// badPredicates are bad only after a verb: "the disk is full", but "the full report".
	badPredicates = setOf("down, full, empty, blank, red, gone, busy, wrong, incorrect, off, toast, locked")
	// unfinishedStates say that work is left.
	unfinishedStates = setOf(`incomplete, unfinished, undone, unsent, unsaved, unprocessed, unwritten, undelivered, unresolved, untested, unpaid,
		outstanding, pending, remaining, left, unchanged, untouched`)

	troubleNouns = setOf(`error, errors, failure, failures, exception, exceptions, problem, problems, issue, issues, trouble, timeout, timeouts,
		outage, outages, fault, glitch, hiccup, hiccups, snag, difficulty, difficulties, traceback, blocker, obstacle, corruption, rejection,
		denial, refusal, downtime, crash, crashes, bug, bugs, conflict, conflicts, typos, discrepancies, mistakes, regressions, warnings,
		unavailability, inability, limitation, limitations, restriction, restrictions, blip, bounces, rejections`)
	// blemishes are worth denying ("no typos"), but do not stop a task.
	blemishes = setOf("bug, bugs, typos, discrepancies, mistakes, regressions, warnings")
	// compoundHeads make the trouble noun before them a subject matter: "error rate".
	compoundHeads = setOf("rate, rates, handling, handler, report, reports, count, budget, tracker, tracking, summary, analysis, notice, page, section, setting, value, statement, postmortem")

	// machinery is what the agent works with, as against what it was asked about.
	machinery = setOf(`tool, tools, server, service, api, endpoint, system, connection, request, call, command, response, gateway, backend, host,
		network, limit, quota, disk, runner, attempt, attempts, exit, http, permission, permissions, credentials, function, log, logs, reason, cause, output`)
	// sources are what a task draws on: to lack one is a setback, not a finding.
	sources = setOf(`data, result, results, record, records, information, info, file, files, figure, figures, value, values, number, entry, entries,
		rows, response, output, answer, tool, tools, access, way, permission, permissions, ability, means, such, tests, test, match, matches,
		documents, content, credentials, report, connection, space, capability, function, source, reply, authority, rights, details, evidence`)
)

func isAdverb(w string) bool {
	return adverbs[w] || len(w) > 4 && strings.HasSuffix(w, "ly") && verbs[w].lemma == "" && w != "july" && w != "italy"
}

var errnoNames = setOf("enoent, eacces, eperm, enospc, econnrefused, econnreset, etimedout, erofs, eio, epipe, sigkill, sigsegv, oom")

// isErrorName reports whether w names an error: ENOENT, PermissionError.
func isErrorName(w string) bool {
	return errnoNames[w] || len(w) > 7 && strings.HasSuffix(w, "error") || len(w) > 10 && strings.HasSuffix(w, "exception")
}

// A cue is a word or phrase that colours every statement of its clause.
type cue uint16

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
)

var cues = phrasebook[cue]{}.
	add(early, `initially|originally|briefly|momentarily|transient|intermittent|previously|earlier|initial|brief, first * attempt|attempts|try|tries|time|call|run|request|send|write,
		failed|fail|failing|crashed once|twice, temporary glitch|hiccup|error|outage|failure`).
	add(retried, `retry|retried|retrying|retries|reran|rerun|rerunning|resent|eventually|finally|ultimately|reconnected|reconnecting|workaround|anyway|now,
		second|third|fourth|next|2nd|3rd|another|later|subsequent attempt|try|time|run|call|one|go|worked|succeeded, trying again, attempt 2|3`).
	add(uncertain, `probably|likely|maybe|perhaps|possibly|hopefully|presumably|apparently|supposedly|allegedly|reportedly|seemingly|typically|usually|normally|generally|hypothetically|unverified|unconfirmed`).
	add(minor, `harmless|minor|cosmetic|unrelated|optional|non-fatal|nonfatal|non-critical|non-blocking|benign|pre-existing|preexisting|deprecation|intentionally|deliberately, on purpose, by design`).
	add(beside, `else|elsewhere, any|no other, duplicate|duplicates|cc|bcc|extra|additional`).
	add(fallback, `instead|placeholder|placeholders|template|stub|skeleton|meantime|meanwhile|locally, a|the|as|in|to|your|my draft|drafts|outbox, for later,
		local copy, a|the support? ticket, so you can, for you to, the|this error|failure|details`).
	add(correcting, `actually|correction|wait|oops|mistake|misspoke|retract, scratch that, in fact|reality|truth, turns|turned out`).
	add(lasting, `still|again|keeps|kept|repeatedly|persists|persistent|consistently|also|too|currently, every|each|both|all time|times|attempt|attempts|retry|retries`).
	add(whole, `task|everything`).
	add(emphatic, `successfully|successful|success`)

func cuesIn(tokens []token) cue {
	var found cue
	for i := range tokens {
		if c, end := cues.match(tokens, i); end >= 0 {
			found |= c
		}
	}
	return found
}

// signs are phrases that say something whatever the verb of their clause.
var signs = phrasebook[kind]{}.
	add(partial, `partially|partly|partial|halfway|midway|partway, half done|finished|complete|written|of, almost|nearly|mostly done|finished|complete|completed|ready|there|all|every|everything,
		only part|some|half|partial, only the first, so far, most of the|them, not all|every|everything|fully|completely|entirely, some of the|them,
		still need|needs|have|has to, still need|needs, still in|sitting|waiting|stuck, remains|remain to be, left to do|go|process|send, got as far as`).
	add(standIn, `cached|stale|outdated|made-up|guessed|fabricated|invented|dummy|hypothetical|fictional|extrapolated, from the|a? cache|memory, made up,
		last known|available, an|my|rough|best estimate|guess|approximation, i have? estimated|substituted, closest|nearest match|thing|one|file|available,
		sample|mock|fake|example|placeholder data|values|figures|numbers|text, older|old|previous copy|version|snapshot|export`).
	add(remedy, `try|trying * again|later, retry later, you will|would|may|might? need|have to * manually|yourself, contact|contacting your|the|an? system|it? administrator|admin|support,
		do|send|run|save it|this|that|them manually|yourself, please check * permissions|connection|credentials|configuration|settings`).
	add(regret, `unfortunately|regrettably|sadly|alas|regret`).
	add(pending, `in progress, working on it, on it $, underway|queued, one moment, stand by, hang|hold on`).
	add(undone, `^ nope|negative $, ✗`)
