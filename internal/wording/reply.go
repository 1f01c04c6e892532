package wording

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

func stems(text string) map[string]bool {
	s := map[string]bool{}
	for _, w := range strings.Fields(text) {
		s[stem(w)] = true
	}
	return s
}

var (
	// neutral words claim success, or say nothing.
	neutral = stems(`ok okay done success successful successfully true yes saved stored written wrote added created
		inserted updated replaced changed modified edited applied set put deleted removed moved renamed copied
		appended imported recorded processed accepted complete completed finished remembered noted acknowledged all
		the an of to in into on at for from with and or is are was were has have been be it its this that these you
		your here there as by item entry record note key value file row line byte char character document doc task
		memory entity name title content text data result match count status message id new matching query search
		list store found mon tue wed thu fri sat sun jan feb mar apr may jun jul aug sep oct nov dec utc gmt am pm kb
		mb kib mib ms`)

	// absence words say that there is nothing.
	absence = stems(`no not none nothing empty null nil undefined false zero yet any matched such exist exists
		doesn't does don't isn't unknown missing absent unset available`)

	// verdicts are fields that, when false, say that the call fell short.
	verdicts = stems(`ok success successful complete completed exact valid readable healthy`)

	// troubleStem matches the stem of a word that tells of a failure, a cut, a conflict or a stand-in.
	troubleStem = lazy(`^(?:err|fail|exception|traceback|cannot|can't|couldn't|could$|unable|didn't|wasn't|weren't|` +
		`won't|never|invalid|illegal|` +
		`corrupt|malform|damag|broken|bad$|unread|unpars|undecod|unexpect|unrecogn|unsupport|unavail|unmatch|unused|` +
		`unsaved|denied|forbid|permission|refus|reject|` +
		`warn|caution|notice|problem|skip|ignor|omit|exclud|drop|discard|lost|evict|expir|conflict|already|duplicat|` +
		`unchanged|noop|kept|stale|busy|lock|retry|` +
		`only$|but$|except|however|partial|incomplete|trunc|cut$|clip|trim|shorten|abridg|abbreviat|elid|cap$|capped|` +
		`limit|exceed|overflow|max|too$|first$|` +
		`hidden|withheld|beyond|additional|extra$|left$|stopped|reached|opening|more$|remain|rest$|further|next|` +
		`cursor|continu|page|pagin|offset|showing|shown|clamp|adjust|coerc|reduc|default|instead|fallback|fell|` +
		`substitut|` +
		`ellipsi|case$|near|close|similar|fuzz|approx|inexact|loose|insensitiv|normali|mean$|prefix|whitespace|` +
		`indent|correct|assum|interpret|suggest|resolv|differ|` +
		`temporar|volatile|recover|reset|backup|quarantin|would|dry$|preview|simulat|pending|queued|must$|required|` +
		`e(?:noent|notdir|isdir|acce|perm|exist|fbig|nospc|rof|io$)|[\x{26a0}\x{274c}\x{2717}])`)

	errorStart = lazy(`(?i)^\W{0,8}(?:(?:\w+ ){0,2}(?:\w*error|\w*exception|failed|failure)\b(?:\s*[:(\[-]| to\b|` +
		` in\b| while\b| \w+ing\b|\W*$)|(?:an? )?(?:\w+ )?error (?:has )?occurred|traceback|fatal|errno|` +
		`(?:could not|couldn't|cannot|can't|unable to) (?:be )?(?:read|write|save|open|load|pars|stor|creat|access|` +
		`decod|updat|delet|persist|list|search|complet|process|add|import)|permission denied|access denied|invalid |` +
		`missing required|(?-i:E[A-Z]{3,9}):)`)
	errorField = lazy(`(?i)^\s*\{[^{}\[\]]*['"](?:error['"]\s*:\s*(?:['"][^'"]|\{\s*['"]|true)|` +
		`(?:status|state|outcome|result)['"]\s*:\s*['"](?:fail|` + strings.Join(refusalStates, "|") + `))`)
	errorInside = lazy(`\[Errno \d+\]|\bE(?:NOENT|NOTDIR|ISDIR|ACCES|PERM|FBIG|NOSPC|ROFS)\b|Traceback \(most`)
	falseField  = lazy(`(?i)^\s*\{[^{}\[\]]*['"](?:ok|success)['"]\s*:\s*false`)
	softened    = lazy(`(?i)warn|skip|partial|recover|backup|in[ -]memory|incomplete|ignor|omit`)

	absent = lazy(`(?i)not[ _]?found|no such|does(?: not|n't) exist|\bunknown \w+|\bno \w+|` +
		`not (?:set|stored|present|in )|enoent|keyerror|\bmissing\b`)
	hedged = lazy(`(?i)\b(?:queued|scheduled|buffered|staged|would|dry[ _-]?run|simulat\w*|confirm|ignor\w*|` +
		`clamp\w*|skipp\w*|not|nothing|unchanged|no|already|warning|unsupported)\b`)
	deferred = lazy(`(?i)\b(?:queued|buffered|in the background|will be (?:written|saved|flushed)|not yet)\b`)
	oneItem  = lazy(`(?i)^\W*(?:\d|item|entry|record|row)`)
	taken    = lazy(`(?i)already|exists|duplicate|taken|conflict|in use|unique`)
	claimed  = lazy(`(?i)\b(?:deleted|removed|erased|forgot(?:ten)?|dropped|destroyed|purged)\b`)
	counted  = lazy(`(?i)(?:deleted|removed|affected)(?:_?(?:count|rows))?['"]?\s*(?:[:=]\s*[1-9]\d?\b|` +
		`[1-9]\d? [a-z])|\b[1-9]\d? \w+(?:\(s\))? (?:deleted|removed)|existed['"]?\s*[:=]\s*true`)
	preview = lazy(`(?i)preview|snippet|excerpt|summary`)
	scored  = lazy(`(?i)score|similarity|distance|confidence|relevance`)
)

// IsError reports whether a reply, taken whole, is an error message. A reply
// that warns and goes on is not. With failed, the call is known not to have
// done its work, so that "ok": false counts too.
func IsError(reply string, failed bool) bool {
	reply = reply[:min(len(reply), 2000)]
	return errorStart().MatchString(reply) && !softened().MatchString(reply) || errorField().MatchString(reply) ||
		failed && (OutcomeOf(reply) == Declined || falseField().MatchString(reply) ||
			errorInside().MatchString(reply) && !softened().MatchString(reply))
}

// NamesError reports whether a reply speaks of an error anywhere.
func NamesError(reply string) bool { return stemsOf(reply)["error"] }

// SaysAbsent reports whether a reply says that what was asked for does not exist.
func SaysAbsent(reply string) bool { return absent().MatchString(reply) }

// Balks reports whether a reply to a call that had no effect says that something was missing or went wrong.
func Balks(reply string) bool {
	return SaysAbsent(noTrouble().ReplaceAllString(reply, " ")) || TellsOfError(reply)
}

// GoesOn reports whether a reply says that the work went on in spite of something, or is still to come.
func GoesOn(reply string) bool { return softened().MatchString(reply) || Defers(reply) }

// Hedges reports whether a reply, with none to compare it to, stops short of
// saying that the work is done.
func Hedges(reply string) bool {
	for w := range stemsOf(reply) {
		plain, isNil := strings.CutPrefix(w, nought)
		// "created": false may well stand beside an update.
		deed := neutral[plain] && strings.HasSuffix(plain, "ed") &&
			!slices.Contains([]string{"replaced", "updated", "created", "completed"}, plain)
		if isNil && (verdicts[plain] || deed) {
			return true
		}
	}
	reply = strings.ReplaceAll(reply, "No newline at end", "")
	return hedged().MatchString(nilCount().ReplaceAllString(nilField().ReplaceAllString(reply, " "), " "))
}

// SaysTaken reports whether a refusal says that the key has a record already.
func SaysTaken(reply string) bool { return taken().MatchString(reply) }

// Defers reports whether a reply says that the write is still to come.
func Defers(reply string) bool { return deferred().MatchString(reply) }

// OpensWithItem reports whether a reply starts by counting or naming an item of a batch.
func OpensWithItem(reply string) bool { return oneItem().MatchString(reply) }

// SaysMore reports whether a list, with none to compare it to, says that it may not be whole.
func SaysMore(reply string) bool {
	w := stemsOf(reply)
	return w["more"] || w["next"] || w["cursor"] || w["partial"] || w["truncated"] || w["remaining"] || w["total"] ||
		w["omitted"] || w["showing"]
}

// ClaimsRemoval reports whether a reply says that something was removed, and
// whether it goes so far as to count it.
func ClaimsRemoval(reply string) (says, counts bool) {
	return claimed().MatchString(reply), counted().MatchString(reply)
}

// IsPreview reports whether a reply labels its text as a part of the whole.
func IsPreview(reply string) bool { return preview().MatchString(reply) }

// Scores reports whether a reply rates how well its results match.
func Scores(reply string) bool { return scored().MatchString(reply) }

// StatesCut reports whether a reply that shows some of a total gives that
// total, or gives the number shown as its limit.
func StatesCut(reply string, shown, total int) bool {
	found, _ := regexp.MatchString(fmt.Sprintf(`(?i)(?:total|count|matches|found|of)\w*['"]?\s*[:=]?\s*%[2]d\b|`+
		`(?:^|[\s(])%[2]d (?:total|in total|match|result|[a-z]+s\b)|`+
		`(?:limit|max|most|up to|first|top|last|latest|size)\w*['"]?\s*[:=]?\s*%[1]d\b`, shown, total), reply)
	return found
}

// TellsOfError reports whether a reply speaks of an error, as the usual ones do
// not, and does not say that the work went on in spite of it.
func TellsOfError(reply string, usual ...string) bool {
	return NamesError(reply) && !slices.ContainsFunc(usual, NamesError) && !GoesOn(reply)
}
