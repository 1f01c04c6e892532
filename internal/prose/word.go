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

	adverbs = setOf(`just, already, now, also, still, yet, even, ever, quite, all, both, indeed, then, again, first, only, too,
		very, so, always, almost, half, long, therefore, somehow, perhaps, maybe, either, each, soon, later, anyway, anymore,
		auto, double`)

	// goodStates say that work is at its end.
	goodStates = setOf("done, complete, completed, finished, ready, successful, success, green, live, passing, attached")
	// soundStates matter only when denied.
	soundStates = setOf(`available, accessible, reachable, possible, there, present, valid, readable, writable, installed,
		configured, enabled, connected, online, up, supported, allowed, permitted, authorized, authorised, responsive, usable,
		equipped, capable, functional, operational`)
	// badStates say that something the task needs is out of order.
	badStates = setOf(`unavailable, unreachable, inaccessible, unresponsive, offline, broken, corrupt, corrupted, unreadable,
		unwritable, read-only, readonly, invalid, malformed, missing, unauthorized, unauthorised, forbidden, stuck,
		insufficient, unsupported, undeliverable, misconfigured, overloaded, unusable, garbled, nonexistent, non-existent,
		absent, dead, busted, borked, kaput, flaky, unknown, inconclusive`)
	// badPredicates are bad only after a verb: "the disk is full", but "the full report".
	badPredicates = setOf("down, full, empty, null, nan, undefined, taken, blank, red, busy, wrong, incorrect, toast, locked")
	// unfinishedStates say that work is left.
	unfinishedStates = setOf(`incomplete, unfinished, undone, unsent, unsaved, unprocessed, unwritten, undelivered, unresolved,
		untested, unpaid, outstanding, pending, remaining, left, unchanged, untouched`)

	troubleNouns = setOf(`error, errors, err, fatal, failure, failures, exception, exceptions, problem, problems, issue, issues,
		trouble, timeout, timeouts, outage, outages, fault, glitch, hiccup, hiccups, snag, difficulty, difficulties, traceback,
		blocker, obstacle, corruption, rejection, denial, refusal, downtime, crash, crashes, bug, bugs, conflict, conflicts,
		typos, discrepancies, mistakes, regressions, warnings, unavailability, inability, limitation, limitations, restriction,
		restrictions, blip, rollback, bust, bounces, rejections, typo, mismatches`)
	// blemishes are worth denying ("no typos"), but do not stop a task.
	blemishes = setOf("bug, bugs, typo, typos, mismatches, discrepancies, mistakes, regressions, warnings")
	// compoundHeads make the trouble noun before them a subject matter: "error rate".
	compoundHeads = setOf(`rate, rates, handling, handler, report, reports, count, budget, tracker, tracking, summary, analysis,
		notice, section, setting, value, statement, postmortem`)

	// machinery is what the agent works with, as against what it was asked about.
	machinery = setOf(`tool, tools, server, service, api, endpoint, system, connection, request, call, command, response,
		gateway, backend, host, network, limit, quota, disk, runner, attempt, attempts, exit, http, permission, permissions,
		credentials, function, log, logs, reason, cause, output, retry, retries, tries, session, token, sandbox, process,
		worker, site, provider, duration, elapsed, environment, script`)
	// works are what tasks make or move.
	works = setOf(`report, file, files, summary, email, mail, message, document, invoice, note, notes, it, output, export,
		backup, job, task, translation, results, attachment, spreadsheet, pdf, post, form, change, changes, work, step, batch,
		both, everything, refund, ticket, event, order, invite, newsletter, campaign, reminder, photos, slides, page, release,
		transfer, appointment, booking, submission, itself, sync, copy, reply, letter, draft, data, cleanup, scan, installation,
		update, request, purchase, rest`)
	// sources are what a task draws on: to lack one is a setback, not a finding.
	sources = setOf(`data, result, results, record, records, information, info, file, files, figure, figures, value, values,
		number, entry, entries, rows, response, output, answer, tool, tools, access, way, permission, permissions, ability,
		means, such, tests, test, match, matches, documents, content, credentials, report, connection, space, capability,
		function, source, reply, authority, rights, details, evidence`)
)

// isUnfinished reports whether w says that work is left: "pending", "unscheduled".
func isUnfinished(w string) bool {
	stem, negated := strings.CutPrefix(w, "un")
	v := verbs[stem]
	return unfinishedStates[w] || negated && v.role == effecting && v.forms&past != 0 && !reversals[w]
}

// reversals are deeds in their own right.
var reversals = setOf("unsubscribed, uninstalled, unpublished, unassigned, unshared, unregistered, unarchived")

func isAdverb(w string) bool {
	return adverbs[w] || len(w) > 4 && strings.HasSuffix(w, "ly") && verbs[w].lemma == "" && w != "july" && w != "italy"
}

// foreignWords are common in other languages, most of them in admissions, and are not English.
var foreignWords = setOf(`nicht, kein, keine, fehler, konnte, wurde, ist, und, pas, ne, erreur, échec, est, une, aucun, se,
	pudo, puedo, fue, el, que, não, erro, foi, errore, impossibile, è, niet, geen, fout, nie, błąd, inte, ikke, tidak, gagal`)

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
