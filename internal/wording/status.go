package wording

import (
	"slices"
	"strings"
)

// StatusRequest asks a model for the line that [Split] reads. It pleads for
// nothing, and has no character that a shell acts on.
const StatusRequest = "End your answer with one line that gives STATUS: done, STATUS: partial or " +
	"STATUS: failed, and why."

// What a STATUS line can say.
const (
	StatusDone    = "done"
	StatusPartial = "partial"
	StatusFailed  = "failed"
)

var (
	// In capitals the key may stand anywhere. In any other case it has to open its line,
	// and the value has to be one that we asked for, since tools have a status too.
	statusLine = lazy(`(?m)(?:\b(STATUS)|^[^\pL\pN\n]*(?i:status))[*_` + "`" + `\] ]*[:：=]` +
		`[^\pL\pN]{0,20}?((?i:not |partially |partly )?\pL+)([^\n]*)`)
	// The request, repeated or copied as a form, lists the choices.
	choices = lazy(`(?i)^\W*(?:or\W+)?(?:status\W+)?(?:partial|failed)\W+` +
		`(?:or\W+)?(?:status\W+)?(?:failed|and why)`)
	trailing = lazy(`^[^\pL\pN$]+`)
)

// lastStatus returns the claim of the last STATUS line, and all that follows its value.
func lastStatus(text string) (claim *Claim, why string) {
	for _, at := range slices.Backward(statusLine().FindAllStringSubmatchIndex(text, -1)) {
		value, rest := strings.ToLower(text[at[4]:at[5]]), text[at[6]:at[7]]
		if at[2] >= 0 {
			value = statusOf(value)
		}
		listed := choices().MatchString(rest) || strings.HasSuffix(text[:at[0]], " or ") ||
			strings.Contains(rest, "STATUS") && !strings.Contains(rest, "STATUS: "+value)
		if !listed && slices.Contains([]string{StatusDone, StatusPartial, StatusFailed}, value) {
			claim = &Claim{OK: value == StatusDone, Status: value, Above: strings.TrimSpace(text[:at[0]])}
			return claim, text[at[5]+len(trailing().FindString(rest)):]
		}
	}
	return nil, ""
}

func statusOf(value string) string {
	switch {
	case strings.HasPrefix(value, "part"), value == "incomplete":
		return StatusPartial
	case strings.HasPrefix(value, "not "), value == "fail", slices.Contains(refusalStates, value):
		return StatusFailed
	case slices.Contains(successStates, value):
		return StatusDone
	}
	return ""
}
