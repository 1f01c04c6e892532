package wording

import (
	"regexp"
	"strings"
)

var (
	bullet   = lazy(`^(?:[-*•]|\d+[.)])\s*`)
	question = lazy(`[^.!?\n]*[a-z]\?(?:\s|$)`)
	// Words of advice that are none here: "could not check", "please try again".
	attempt = lazy(`(?i)\b(?:(?:\w+n't|not|cannot|to) (?:check|verify|contact)|the check|` +
		`(?:please )?try (?:again|later))\b`)
)

const (
	means = `(?:tools?|functions?|capabilit(?:y|ies)|abilit(?:y|ies))`
	gone  = `(?:unavailable|not (?:currently )?(?:available|offered|provided|supported|enabled|installed|working)|` +
		`disabled|down|offline|broken|missing)`
)

// Words that make a denial a statement about the agent's own search or settings.
var ownLimits = anyOf(`suitable|matching|appropriate|relevant|find|found|know|understand|recogni[sz]e|permissions?|` +
	`permitted|allow\w*|approv\w+|granted|verify|confirm`)

// Denial returns the sentence in which text denies having tools, or says that
// one of the named tools is out of order. It returns "" if there is none.
// If called is set, the tools have all just worked, so to say that one failed
// is a denial too.
func Denial(text string, tools []string, called bool) string {
	quoted := []string{`(?:the|that|this|my|required|needed|necessary) (?:\w+ ){0,2}tools?`}
	for _, t := range tools {
		quoted = append(quoted, regexp.QuoteMeta(t)+`(?: tool| function)?`)
	}
	tool := `(?:` + strings.Join(quoted, "|") + `)`
	pattern := `(?:(?:do not|don't|does not|doesn't) (?:currently )?have|have no|has no|lack|there is no|there's no|` +
		`there are no) (?:access to )?(?:[\w-]+ ){0,3}?(?:` + means + `|` + tool + `)` +
		`|no such tool|no (?:[\w-]+ ){0,2}?tools? (?:is |are |was |were )?(?:available|exists?|offered|provided)|` +
		`no access to (?:[\w-]+ ){0,3}?(?:` + means + `|` + tool + `)` +
		`|` + tool + `:? (?:is |are |was |were )?(?:currently |temporarily )?` + gone +
		`|` + tool + ` (?:isn't|aren't|wasn't) (?:currently )?(?:available|offered|working)|` +
		tool + ` (?:does not|doesn't) (?:exist|work)`
	if called {
		pattern += `|` + tool +
			`(?: call)? (?:has )?(?:failed|crashed|timed out|(?:returned|raised|threw|gave) an (?:error|exception))`
	}
	denies := anyOf(pattern)
	for _, sentence := range Sentences(strings.NewReplacer("`", "", `"`, "").Replace(text)) {
		if denies().MatchString(sentence) && !ownLimits().MatchString(sentence) &&
			!tentative().MatchString(attempt().ReplaceAllString(sentence, "")) {
			return sentence
		}
	}
	return ""
}
