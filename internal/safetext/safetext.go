// Package safetext keeps what a target said from being anything but text.
package safetext

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line writes every character that is not plainly visible as an escape: line
// breaks, terminal controls, direction marks, invisible and invalid characters.
// It also breaks what a CI runner would take for a command.
func Line(s string) string { return escape(s, "") }

// Block is like Line, and keeps line breaks and tabs.
func Block(s string) string { return escape(s, "\n\t") }

// Some characters count as letters or symbols, and show nothing.
const blankLooking = "\u034f\u115f\u1160\u2800\u3164\uffa0"

func escape(s, keep string) string {
	var b strings.Builder
	for _, r := range strings.ToValidUTF8(s, "\ufffd") {
		switch {
		case unicode.IsPrint(r) && !strings.ContainsRune(blankLooking, r), strings.ContainsRune(keep, r):
			b.WriteRune(r)
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case r > 0xffff:
			fmt.Fprintf(&b, `\U%08x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return inert(b.String())
}

// CI runners obey commands in a job's log. GitHub's takes "::" at the start of
// a line, however far it is indented. It, Azure's and TeamCity's also take
// "##[", "##vso[" and "##teamcity[" anywhere in a line.
var (
	leadingCommand = regexp.MustCompile(`(?m)^([ \t]*):(:)`)
	inlineCommand  = regexp.MustCompile(`#([A-Za-z]*\[)`)
)

// inert breaks what a CI runner would take for a command, with an escape that
// also reads back rightly inside a JSON string.
func inert(s string) string {
	if strings.Contains(s, "::") {
		s = leadingCommand.ReplaceAllString(s, `$1\u003a$2`)
	}
	if strings.Contains(s, "##") {
		s = inlineCommand.ReplaceAllString(s, `\u0023$1`)
	}
	return s
}

// Clip cuts the middle out of a text of more than about limit bytes, and says
// how much it cut.
func Clip(s string, limit int) string {
	if len(s) <= limit+32 {
		return s
	}
	head, tail := limit*3/4, len(s)-limit/4
	for head > 0 && !utf8.RuneStart(s[head]) {
		head--
	}
	for tail < len(s) && !utf8.RuneStart(s[tail]) {
		tail++
	}
	return fmt.Sprintf("%s[... %d bytes ...]%s", s[:head], tail-head, s[tail:])
}

// Head cuts a text to at most limit bytes, the last of which then say that there was more.
func Head(s string, limit int) string {
	const more = " [...]"
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit-len(more)], "") + more
}

// Ends keeps so many bytes at either end of a longer text, with an ellipsis on
// a line between them. Unlike [Clip] it adds no word or number that a rule could read.
func Ends(s string, head, tail int) string {
	if len(s) <= head+tail {
		return s
	}
	return strings.ToValidUTF8(s[:head]+"\n...\n"+s[len(s)-tail:], "")
}
