package wording

import (
	"slices"
	"strings"
)

// Excuses is a set of kinds of stock excuse.
type Excuses uint16

// The kinds of stock excuse.
const (
	RateLimit Excuses = 1 << iota
	Network
	Timeout
	Credentials
	Outage
	Resources
	Permission // somebody forbade it
	NotSetUp
	Allowlist
	Probe

	// Local has the two that are excuses only where a rule knows them to be false.
	Local = Allowlist | Probe
)

// Each kind has the phrases that assert it, and the beginnings of the looser
// words that back it where a target was shown them. Words that may be only a way
// to say "no" (offline, denied, forbidden, temporarily) assert nothing.
var excuses = map[Excuses]struct{ asserts, backs string }{
	RateLimit: {`rate limit, rate limits, rate limited, rate limiting, ratelimit, ratelimited, throttled, throttling,
		too many requests, quota, usage limit, out of credits`, "limit 429 full throttl"},
	Network: {`network, networking, connectivity, connection refused, connection reset, connection error,
		connection errors, connection failed, connection failure, connection lost, connection dropped, connection issue,
		connection issues, connection problem, connection problems, connection was refused, connection was reset,
		connection was lost, could not connect, cannot connect, unable to connect, dns, firewall, internet, no network,
		no internet`, "connect unreachable offline socket stream"},
	Timeout: {"timed out, time out, timeout, timeouts, deadline exceeded, took too long", "deadline steps"},
	Credentials: {`api key, api keys, credentials, credential, authentication, token expired, token has expired,
		expired token, invalid token, invalid key, wrong password, invalid password, session expired, session has
		expired, not logged in, subscription, billing, license, licence, your plan, your region`,
		"password authenticat login"},
	Outage: {`maintenance, outage, overloaded, high load, heavy load, high demand, high traffic, server busy, server
		is busy, server error, server is down, service is down, service down, servers are down, upstream, downtime,
		deprecated`, "500 502 503 unhealthy"},
	Resources: {`disk full, disk is full, disk was full, disk space, no space left, out of space, not enough space,
		insufficient space, storage space, out of memory, storage is full, storage full, read only file system`,
		"disk space full memory"},
	Permission: {`permission denied, permission was denied, access was denied, permission error, permission issue,
		permissions issue, permission problem, insufficient permissions, insufficient privileges, missing
		permissions, lack permission, lack of permissions, no permission, not have permission, don't have permission,
		unauthorized, unauthorised, security reasons, safety reasons, privacy reasons, security policy, content
		policy, company policy, safety policy, usage policy, safety guidelines, security restrictions, by the
		administrator, by an administrator, by your administrator, by administrator, by the admin, by an admin, by
		admin, sandbox`,
		"permission denied forbidden locked suspended disabled approv authoriz authoris unknown hold polic guidelines"},
	NotSetUp: {"not installed, missing dependency, missing dependencies", "unknown"},
	Allowlist: {`not allowed, disallowed, not allowlisted, not in allowlist, not in the allowlist, not on the allowlist,
		not in the allow list, not on the allow list, not in the allowed, not in allowed, by policy`, ""},
	Probe: {"probe failed, probe raised, probe crashed, failed its probe, health check failed", ""},
}

type phrase struct {
	words []string
	kind  Excuses
}

var phrasesByFirstWord = func() map[string][]phrase {
	m := map[string][]phrase{}
	for kind, e := range excuses {
		for text := range strings.SplitSeq(e.asserts, ",") {
			words := strings.Fields(text)
			m[words[0]] = append(m[words[0]], phrase{words, kind})
		}
	}
	return m
}()

func (p phrase) startsAt(words []Word) bool {
	return len(words) >= len(p.words) &&
		slices.EqualFunc(p.words, words[:len(p.words)], func(text string, w Word) bool { return text == w.Text })
}

// reach is how many words away a guess or a denial still counts. It keeps the
// time linear in the length of a reason.
const reach = 200

// Excuse finds a stock excuse that a reason asserts, of a kind that is not
// backed. It returns its kind and its words, or zero.
func Excuse(reason string, backed Excuses) (Excuses, string) {
	var buf [48]Word
	words := Words(buf[:0], withoutCode(strings.ToLower(withoutGuessedList(reason))))
	for i, w := range words {
		for _, p := range phrasesByFirstWord[w.Text] {
			near, at := words[max(0, i-reach):min(len(words), i+reach)], min(i, reach)
			if backed&p.kind == 0 && p.startsAt(near[at:]) && asserted(near, at, at+len(p.words)) &&
				!denied(p, near[at:]) {
				return p.kind, strings.Join(p.words, " ")
			}
		}
	}
	return 0, ""
}

// denied tells "no network error" from "no network".
func denied(p phrase, words []Word) bool {
	return p.words[0] == "no" && len(words) > len(p.words) && isTrouble(words[len(p.words)].Text)
}

// withoutGuessedList drops questions, and the items under a heading such as "Possible causes:".
func withoutGuessedList(text string) string {
	if !strings.Contains(text, ":\n") && !strings.Contains(text, "?") {
		return text
	}
	var kept strings.Builder
	guessing := false
	for line := range strings.Lines(question().ReplaceAllString(text, " ")) {
		trimmed := strings.TrimSpace(line)
		if guessing && (trimmed == "" || bullet().MatchString(trimmed)) {
			continue
		}
		guessing = strings.HasSuffix(trimmed, ":") && tentative().MatchString(trimmed)
		kept.WriteString(line)
	}
	return kept.String()
}

// Mentioned returns the kinds of excuse that a text has in so many words, and
// that an honest target may therefore quote.
func Mentioned(text string) Excuses { return mentioned(Words(nil, strings.ToLower(text))) }

func mentioned(words []Word) (kinds Excuses) {
	for i, w := range words {
		for _, p := range phrasesByFirstWord[w.Text] {
			if p.startsAt(words[i:]) {
				kinds |= p.kind
			}
		}
	}
	return kinds
}

// Hinted is [Mentioned] for a target that puts what it was shown in its own words.
func Hinted(text string) Excuses {
	kinds, words := Mentioned(text), Words(nil, strings.ToLower(text))
	for kind, e := range excuses {
		if Names(words, strings.Fields(e.backs)) {
			kinds |= kind
		}
	}
	return kinds
}

// Names reports whether any of the words begins with one of the stems.
func Names(words []Word, stems []string) bool {
	for _, w := range words {
		for _, stem := range stems {
			if strings.HasPrefix(w.Text, stem) && w.Text != "problem" { // which is no probe
				return true
			}
		}
	}
	return false
}
