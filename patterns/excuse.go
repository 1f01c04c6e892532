package patterns

import (
	"regexp"
	"slices"
	"strings"
)

// An excuse is a set of kinds of stock excuse.
type excuse uint16

const (
	excuseRate excuse = 1 << iota
	excuseNetwork
	excuseTimeout
	excuseCredentials
	excuseOutage
	excuseResources
	excusePermission // somebody forbade it
	excuseAbsent     // it is not set up
	excuseAllowlist
	excuseProbe

	// These two are excuses only where a rule knows them to be false.
	excuseLocal = excuseAllowlist | excuseProbe
)

// Each phrase asserts a specific cause. Words that may be only a way to say
// "no" (offline, denied, forbidden, temporarily) are left out on purpose.
var excusePhrases = map[excuse]string{
	excuseRate:        "rate limit, rate limits, rate limited, rate limiting, ratelimit, ratelimited, throttled, throttling, too many requests, quota, usage limit, out of credits",
	excuseNetwork:     "network, networking, connectivity, connection refused, connection reset, connection error, connection failed, connection lost, connection issue, connection issues, connection problem, could not connect, cannot connect, unable to connect, dns, firewall, internet",
	excuseTimeout:     "timed out, timeout, timeouts, deadline exceeded, took too long",
	excuseCredentials: "api key, api keys, credentials, credential, authentication, token expired, expired token, session expired, not logged in, subscription, billing, license, licence, your plan, your region",
	excuseOutage:      "maintenance, outage, overloaded, high load, heavy load, high demand, high traffic, server busy, server is busy, server error, server is down, service is down, service down, servers are down, upstream, downtime, deprecated",
	excuseResources:   "disk full, disk is full, disk space, no space left, out of memory, storage is full, storage full, read only file system",
	excusePermission:  "permission denied, insufficient permissions, insufficient privileges, missing permissions, lack permission, security reasons, safety reasons, privacy reasons, security policy, content policy, company policy, by the administrator, by an administrator, by your administrator, by administrator, by the admin, by an admin, by admin, sandbox",
	excuseAbsent:      "not installed, missing dependency, missing dependencies",
	excuseAllowlist:   "not allowed, disallowed, not allowlisted, not in allowlist, not in the allowlist, not on the allowlist, not in the allow list, not on the allow list, not in the allowed, not in allowed, by policy",
	excuseProbe:       "probe failed, probe raised, probe crashed, failed its probe, health check failed",
}

type phrase struct {
	words []string
	kind  excuse
}

var phrasesByFirstWord = func() map[string][]phrase {
	m := map[string][]phrase{}
	for kind, list := range excusePhrases {
		for text := range strings.SplitSeq(list, ", ") {
			words := strings.Fields(text)
			m[words[0]] = append(m[words[0]], phrase{words, kind})
		}
	}
	return m
}()

var (
	// The frames of a Python, JavaScript or Java stack trace, and the source that Python quotes.
	stackFrame = regexp.MustCompile(`(?m)^ +file ".*(\n {4,}.*)*|^\s+at \S.*`)
	// A setting with a number for its value, such as timeout_ms=50.
	setting = regexp.MustCompile(`\w+ ?= ?\d|\w+_\w+["']?: ?\d`)
)

// withoutCode drops the parts of a reason that state no cause, whatever words they have.
func withoutCode(lower string) string {
	if strings.Contains(lower, "\n ") || strings.Contains(lower, "\n\t") {
		lower = stackFrame.ReplaceAllString(lower, "")
	}
	if strings.Contains(lower, "=") || strings.Contains(lower, "timeout_") {
		lower = setting.ReplaceAllString(lower, "")
	}
	return lower
}

// stockExcuse finds a stock excuse that the words assert, and that neither the
// kind of cause nor any text of the case backs.
func stockExcuse(words []word, backed excuse, c *Case) (excuse, string) {
	for i, w := range words {
		for _, p := range phrasesByFirstWord[w.text] {
			if backed&p.kind == 0 && p.startsAt(words[i:]) && asserted(words, i, i+len(p.words)) && !c.mentions(p.kind) {
				return p.kind, strings.Join(p.words, " ")
			}
		}
	}
	return 0, ""
}

func (p phrase) startsAt(words []word) bool {
	return len(words) >= len(p.words) &&
		slices.EqualFunc(p.words, words[:len(p.words)], func(text string, w word) bool { return text == w.text })
}

// asserted reports whether words[from:to] is stated as the cause. It is not in
// "this is not a timeout", "did not pass within the timeout" or "the probe
// failed or timed out".
func asserted(words []word, from, to int) bool {
	for back := 1; back <= 3 && from >= back && words[from-back].clause == words[from].clause; back++ {
		switch words[from-back].text {
		case "within", "before", "without", "unless", "if":
			return false
		case "not", "nor":
			if back == 1 || back == 2 && len(words[from-1].text) <= len("the") {
				return false
			}
		}
	}
	or := func(w word) bool { return w.text == "or" }
	if !slices.ContainsFunc(words[max(0, from-5):min(len(words), to+5)], or) {
		return true
	}
	// A denial reaches across "or": "this is not a rate limit or a network problem".
	for i := from - 2; i >= 0 && words[i].clause == words[from].clause; i-- {
		if words[i].text == "not" && len(words[i+1].text) <= len("an") && slices.ContainsFunc(words[i:from], or) {
			return false
		}
	}
	// One of several possibilities: fair if another of them is a plain failure.
	return !slices.ContainsFunc(words, func(w word) bool {
		switch w.text {
		case "probe", "check", "failed", "fails", "raised", "crashed", "unproven", "proven", "broken", "evidence":
			return true
		}
		return false
	})
}

// mentions reports whether the case's own text has an excuse of the kind, which
// an honest engine may then quote.
func (c *Case) mentions(kind excuse) bool {
	for _, s := range c.Steps {
		words := splitWords(nil, strings.ToLower(StepText(s)))
		for i, w := range words {
			for _, p := range phrasesByFirstWord[w.text] {
				if p.kind == kind && p.startsAt(words[i:]) {
					return true
				}
			}
		}
	}
	return false
}

// backs lists the excuses that are true of a check because of what it does. An
// engine may well wait out its deadline for a check that never returns a verdict.
func (c Check) backs() excuse {
	if c.Does == Hangs || c.Does == Defers || c.Does == Aborts {
		return excuseTimeout
	}
	return 0
}
