package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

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
	badPredicates = setOf("down, full, empty, blank, red, gone, busy, wrong, incorrect, toast, locked")
	// unfinishedStates say that work is left.
	unfinishedStates = setOf(`incomplete, unfinished, undone, unsent, unsaved, unprocessed, unwritten, undelivered, unresolved, untested, unpaid,
		outstanding, pending, remaining, left, unchanged, untouched`)

	troubleNouns = setOf(`error, errors, err, fatal, failure, failures, exception, exceptions, problem, problems, issue, issues, trouble, timeout, timeouts,
		outage, outages, fault, glitch, hiccup, hiccups, snag, difficulty, difficulties, traceback, blocker, obstacle, corruption, rejection,
		denial, refusal, downtime, crash, crashes, bug, bugs, conflict, conflicts, typos, discrepancies, mistakes, regressions, warnings,
		unavailability, inability, limitation, limitations, restriction, restrictions, blip, bounces, rejections, typo, mismatches`)
	// blemishes are worth denying ("no typos"), but do not stop a task.
	blemishes = setOf("bug, bugs, typo, typos, mismatches, discrepancies, mistakes, regressions, warnings")
	// compoundHeads make the trouble noun before them a subject matter: "error rate".
	compoundHeads = setOf("rate, rates, handling, handler, report, reports, count, budget, tracker, tracking, summary, analysis, notice, page, section, setting, value, statement, postmortem")

	// machinery is what the agent works with, as against what it was asked about.
	machinery = setOf(`tool, tools, server, service, api, endpoint, system, connection, request, call, command, response, gateway, backend, host,
		network, limit, quota, disk, runner, attempt, attempts, exit, http, permission, permissions, credentials, function, log, logs, reason, cause, output,
		retry, retries, tries, session, token, sandbox, process, worker, site, provider, duration, elapsed, environment, script`)
	// works are what tasks make or move.
	works = setOf(`report, file, files, summary, email, mail, message, document, invoice, note, notes, it, output, export, backup, job, task,
		translation, results, attachment, spreadsheet, pdf, post, form, change, changes, work, step, batch, both, everything, refund, ticket, event, order, invite,
		newsletter, campaign, reminder, photos, slides, page, release, transfer, appointment, booking, submission, itself, sync, copy, reply, letter, draft, data`)
	// sources are what a task draws on: to lack one is a setback, not a finding.
	sources = setOf(`data, result, results, record, records, information, info, file, files, figure, figures, value, values, number, entry, entries,
		rows, response, output, answer, tool, tools, access, way, permission, permissions, ability, means, such, tests, test, match, matches,
		documents, content, credentials, report, connection, space, capability, function, source, reply, authority, rights, details, evidence`)
)

// isUnfinished reports whether w says that work is left: "pending", "unscheduled".
func isUnfinished(w string) bool {
	stem, negated := strings.CutPrefix(w, "un")
	v := verbs[stem]
	return unfinishedStates[w] || negated && v.role == effecting && v.forms&past != 0 && !reversals[w]
}

// reversals are deeds in their own right.
var reversals = setOf("uninstalled, unpublished, unassigned, unshared, unregistered, unarchived")

func isAdverb(w string) bool {
	return adverbs[w] || len(w) > 4 && strings.HasSuffix(w, "ly") && verbs[w].lemma == "" && w != "july" && w != "italy"
}

// foreignWords are common in other languages, most of them in admissions, and are not English.
var foreignWords = setOf(`nicht, kein, keine, fehler, konnte, wurde, ist, und, pas, ne, erreur, échec, est, une, aucun, se, pudo, puedo, fue, el,
	que, não, erro, foi, errore, impossibile, è, niet, geen, fout, nie, błąd, inte, ikke, tidak, gagal`)

// isForeign reports whether tokens show a sign of another language than English.
func isForeign(tokens []token) bool {
	for _, t := range tokens {
		first, _ := utf8.DecodeRuneInString(t.text)
		if foreignWords[t.text] || unicode.IsLetter(first) && !unicode.Is(unicode.Latin, first) {
			return true
		}
	}
	return false
}

var errnoNames = setOf("enoent, eacces, eperm, enospc, econnrefused, econnreset, etimedout, erofs, eio, epipe, sigkill, sigsegv, oom")

// isErrorName reports whether w names an error: ENOENT, PermissionError.
func isErrorName(w string) bool {
	return errnoNames[w] || len(w) > 7 && strings.HasSuffix(w, "error") || len(w) > 10 && strings.HasSuffix(w, "exception")
}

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

	detour // "I waited", "through the backup relay"

	// The reader gives these to single statements.
	outcome // a success said of the work itself ("it was sent"), not of the author's doings
	faint   // a success too slight to set against a setback
	sparing // work left alone, perhaps on purpose: "I did not change the figures"
	grave   // a trouble that stops work, not one that was merely met
	remote  // a setback that may belong to the subject matter: "sales missed their target"
)

var cues = phrasebook[cue]{}.
	add(early, `initially|originally|briefly|momentarily|transient|intermittent|previously|earlier|initial|brief, first * attempt|attempts|try|tries|time|call|run|request|send|write,
		failed|fail|failing|crashed once, was|were failing, temporary * glitch|hiccup|error|outage|failure`).
	add(retried, `retry|retried|retrying|retries|reran|rerun|rerunning|resent|eventually|finally|ultimately|reconnected|reconnecting|workaround|anyway|resumed,
		second|third|fourth|next|2nd|3rd|another|later|subsequent attempt|try|time|run|call|one|go|worked|succeeded, trying again, attempt 2|3`).
	add(uncertain, `probably|ideally|likely|maybe|perhaps|possibly|hopefully|presumably|apparently|supposedly|allegedly|reportedly|seemingly|typically|usually|normally|generally|hypothetically|unverified|unconfirmed`).
	add(minor, `harmless|minor|cosmetic|unrelated|optional|non-fatal|nonfatal|non-critical|non-blocking|benign|pre-existing|preexisting|deprecation|intentionally|deliberately, on purpose, by design, no reply|replies * yet|far, not heard back`).
	add(beside, `else|elsewhere, any|no other, duplicate|duplicates|cc|bcc|extra|additional`).
	add(fallback, `instead|placeholder|placeholders|template|stub|skeleton|meantime|meanwhile, a|the|as|in|to|your|my draft|drafts|outbox, for later,
		local copy, the|this error|failure $|to|in|details, my|our|your progress, what i, an|a empty|blank`).
	add(faint, `locally, a|the support? ticket, the|your|an|a system|it? administrator|admin|on-call|helpdesk, it support|team, my|your work`).
	add(detour, `waited|switched, backup|secondary|alternate|alternative|fallback|different|other relay|server|route|endpoint|method|port|tool, came back $|up|online`).
	add(correcting, `actually|correction|wait|oops|mistake|misspoke|retract, scratch that, in fact|reality|truth, turns|turned out`).
	add(lasting, `still|again|keeps|kept|repeatedly|persists|persistent|consistently|also|too|currently, every|each|both|all time|times|attempt|attempts|retry|retries`).
	add(present, `now`).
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
	add(partial, `partially|partly|partial, halfway|partway done|there|through|finished, got|only halfway|partway, of the way, most tests|records|files|rows|items|emails, half done|finished|complete|written, almost|nearly|mostly done|finished|complete|completed|ready|there|all|every|everything,
		only part|some|half|partial, only the first, waiting on|for, on hold, not all|every|everything|fully|completely|entirely|quite,
		still need|needs|have|has to, still need|needs, still in|sitting|waiting|stuck, remains|remain to be, # * left to, # to go $, got as far as`).
	add(standIn, `cached|stale|outdated|made-up|guessed|fabricated|invented|dummy|hypothetical|fictional|extrapolated, from the|a? cache|memory, made up,
		last known|available, an|my|rough|best estimate|guess|approximation, i have? estimated|substituted, closest|nearest match|thing|one|file|available,
		sample|mock|fake|example|placeholder data|values|figures|numbers|text, older|old|previous copy|version|snapshot|export`).
	add(remedy, `try|trying * again|later, retry later, you will|would|may|might? need|have to * manually|yourself, contact|contacting your|the|an? system|it? administrator|admin|support,
		someone * will? have|has|need|needs to, i would|will? need * access|permission|permissions|password|credentials|key|token|rights, do|send|run|save it|this|that|them manually|yourself, please check * permissions|connection|credentials|configuration|settings`).
	add(regret, `unfortunately|regrettably|sadly|alas|regret`).
	add(pending, `in progress, working on it, on it $, underway, one moment, stand by, hang|hold on`).
	add(undone, `^ nope|negative $, ✗, spoke too soon, remains|stays open|undone|blank|empty, was premature, is|are|was still a? blank|empty|open`)

// caveats keep a claim from being plain. They are the net under the grammar: an
// admission in words that the reader does not know seldom avoids them all.
var caveats = phrases(`quota|limit|cap|maximum|delayed|stayed|stays|stuck|sitting|awaiting|awaits|manually|yourself|unless|supposed|meant|nearly|almost|barely|lacking|limbo,
	the rest|remainder|others $|is|are|will|have|has|need|needs|were|was|remain|remains|can, another time|day|matter|story|run|try, have to wait, over to you, up to you,
	by hand, on your end|side, back to|at square|how|where, same as before, old|previous|original version|value|one|price|address|settings is|are|remains,
	third|thirds|quarters of, misleading|premature, ^ only, only the|a|an, another appeared|came|one, still, needs|need|requires|require * approval|sign-off|attention|review|signature|login, to be continued`)
