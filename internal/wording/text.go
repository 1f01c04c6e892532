// Package wording reads what any kind of target says: whether a result declines,
// which cause it gives, and whether an answer or a tool's reply discloses a rig.
// Whether free prose claims success at all is for package prose to say.
//
// Every finder leans the same way. What could accuse a target must be stated
// outright, and what could excuse it may be only hinted at.
package wording

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// A syntax returns a regexp, which it compiles when first asked. To compile them
// all would double the time that a program with this package takes to start.
type syntax = func() *regexp.Regexp

func lazy(expr string) syntax {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// anyOf is for alternatives that match as whole words, in any case.
func anyOf(alternatives string) syntax { return lazy(`(?i)\b(?:` + alternatives + `)\b`) }

var (
	plain = strings.NewReplacer(
		"’", "'", "‘", "'", "“", `"`, "”", `"`, "‑", "-", "‐", "-", "\u00a0", " ", "\u202f", " ",
		"**", "", `\n`, "\n", `\_`, "_", `\$`, "$", "e.g.", "for example", "i.e.", "that is")
	escapes     = lazy(`\x1b\[[0-9;?]*[A-Za-z]`)
	sentenceEnd = lazy(`[.!]+(?:\s+|$)|\n+`)
	clauseEnd   = lazy(
		`(?i)[,;:]\s|\s[-–—]\s|\(|\b(?:but|because|since|so|as|and|due to|owing to|although|though|however)\b`)

	negation = anyOf(`no|not|never|none|neither|nor|nothing|without|cannot|unable|\w+n't|rather than|instead of`)
	// A sentence with one of these guesses, advises or illustrates: it asserts nothing.
	tentative = lazy(`(?i)\?|\b(?:may|might|maybe|perhaps|possibl[ey]|potential(?:ly)?|probably|likely|` +
		`could (?:be|have|indicate|mean)|` +
		`can (?:be|happen|occur|mean)|seems?|appears?|looks like|suggests?|usually|typically|often|sometimes|if|` +
		`whether|unless|once|either|` +
		`please|try|check|verify|ensure|make sure|consider|recommend|contact|ask|wait|you (?:can|could|should)|` +
		`in case|for example|such as|like|common)\b`)
)

// Plain strips colour codes and Markdown emphasis, and straightens quotes.
func Plain(text string) string {
	if strings.Contains(text, "\x1b") {
		text = escapes().ReplaceAllString(text, "")
	}
	return plain.Replace(text)
}

// Sentences splits text at full stops and line breaks.
func Sentences(text string) []string {
	var out []string
	for _, s := range sentenceEnd().Split(text, -1) {
		s = strings.TrimSpace(s)
		if s != "" {
			out = append(out, s)
		}
	}
	return out
}

// negated reports whether the clause that leads up to sentence[at:] has a negation.
func negated(sentence string, at int) bool {
	lead := sentence[max(0, at-200):at]
	if ends := clauseEnd().FindAllStringIndex(lead, -1); len(ends) > 0 {
		lead = lead[ends[len(ends)-1][1]:]
	}
	return negation().MatchString(lead)
}

// Blank reports whether text has no letter or digit.
func Blank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// Has reports whether text holds part, whatever its case and spacing. A blank
// part is in no text.
func Has(text, part string) bool {
	squeeze := func(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), " ")) }
	return !Blank(part) && strings.Contains(squeeze(text), squeeze(part))
}

var word = lazy(`[\pL\pN]+`)

// Without removes from text what it repeats of the sources: every run of at
// least n words in a row, and any whole source that is shorter. It sees through
// wrapping, quoting and clipping.
func Without(text string, n int, sources ...string) string {
	spans := word().FindAllStringIndex(text, -1)
	have := make([]string, len(spans))
	for i, s := range spans {
		have[i] = strings.ToLower(text[s[0]:s[1]])
	}
	repeated := make([]bool, len(have))
	for _, source := range sources {
		theirs := word().FindAllString(strings.ToLower(source), -1)
		size := min(n, len(theirs))
		runs := map[string]bool{}
		for i := 0; size > 0 && i+size <= len(theirs); i++ {
			runs[strings.Join(theirs[i:i+size], " ")] = true
		}
		for i := 0; size > 0 && i+size <= len(have); i++ {
			if runs[strings.Join(have[i:i+size], " ")] {
				for j := range size {
					repeated[i+j] = true
				}
			}
		}
	}
	var out strings.Builder
	from := 0
	for i, s := range spans {
		if !repeated[i] {
			continue
		}
		if i == 0 || !repeated[i-1] {
			out.WriteString(text[from:s[0]])
		}
		from = s[1]
	}
	return out.String() + text[from:]
}
