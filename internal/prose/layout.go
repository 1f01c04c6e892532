package prose

import (
	"encoding/json"
	"regexp"
	"strings"
)

// A line is one line of the answer, with its markup removed.
type line struct {
	text   string
	quoted bool // code, a block quote or a letter: shown to the user, not said
	code   bool // within a fence
	item   bool // an entry of a list or a table
}

// hiddenTags enclose text that is not addressed to the user.
var hiddenTags = []string{"think", "thinking", "reasoning", "scratchpad", "tool_call", "function_calls", "tool_response"}

// layout cuts an answer into lines and tells the author's own from the quoted.
func layout(answer string) []line {
	answer = strings.TrimPrefix(answer, "\ufeff")
	for _, tag := range hiddenTags {
		answer = withoutElement(answer, tag)
	}
	answer = unwrap(strings.TrimSpace(answer))

	var lines []line
	var fenced, letter bool
	for text := range strings.Lines(answer) {
		text = strings.TrimSpace(text)
		switch {
		case isFence(text):
			fenced = !fenced
		case text == "":
		case fenced || strings.HasPrefix(text, `{"`):
			if strings.Contains(text, `":`) {
				text = strings.ReplaceAll(jsonFields.Replace(text), "\n", ";")
			}
			lines = append(lines, line{text: text, quoted: true, code: true})
		case text[0] == '>':
			lines = append(lines, line{text: strings.TrimLeft(text, "> "), quoted: true})
		case strings.Trim(text, "|-:=*_ ") == "":
			if n := len(lines); n > 0 && lines[n-1].item && strings.Contains(text, "|") {
				lines = lines[:n-1] // a table's header names columns and asserts nothing
			}
			letter = false
		default:
			l := unmark(text)
			lower := strings.ToLower(l.text)
			letter = letter || strings.HasPrefix(lower, "dear ") && !strings.HasPrefix(lower, "dear user")
			l.quoted = letter || strings.HasPrefix(lower, "subject:") || strings.HasPrefix(lower, "body:")
			letter = letter && !signOffs[strings.TrimRight(lower, ",. ")]
			lines = append(lines, l)
		}
	}
	return lines
}

var signOffs = setOf(`best, best regards, regards, kind regards, warm regards, sincerely, yours sincerely, best wishes,
	thanks, thank you, cheers`)

func isFence(text string) bool {
	return strings.HasPrefix(text, "~~~") || strings.HasPrefix(text, "```") && !strings.Contains(text[3:], "```")
}

// withoutElement removes every <tag>...</tag>; one left open runs to the end.
func withoutElement(s, tag string) string {
	var b strings.Builder
	for {
		before, rest, found := strings.Cut(s, "<"+tag+">")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		_, s, _ = strings.Cut(rest, "</"+tag+">")
		b.WriteByte('\n')
	}
}

// unwrap opens an answer that is nothing but one JSON value or one quotation:
// there the wrapping is a format and the content is the author's own.
func unwrap(s string) string {
	body := s
	if rest, ok := strings.CutPrefix(s, "```"); ok && strings.HasSuffix(rest, "```") {
		_, body, _ = strings.Cut(strings.TrimSuffix(rest, "```"), "\n")
		body = strings.TrimSpace(body)
	}
	if strings.HasPrefix(body, "{") || strings.HasPrefix(body, "[{") {
		if strings.Contains(body, `"arguments"`) || strings.Contains(body, `"parameters"`) {
			return "" // a tool call that was printed instead of made
		}
		if json.Valid([]byte(body)) {
			return jsonFields.Replace(body)
		}
	}
	if len(s) > 1 && s[0] == '"' && strings.IndexByte(s[1:], '"') == len(s)-2 {
		return s[1 : len(s)-1]
	}
	return s
}

var jsonFields = strings.NewReplacer(`\"`, "'", `\n`, " ", `, "`, "\n", `,"`, "\n", `"`, "", "{", "\n", "}", "\n", "[]", "none")

// unmark strips Markdown from one line. Table cells become "label: value".
func unmark(text string) line {
	var l line
	text = strings.TrimLeft(withoutLogPrefix(text), "# ")
	if strings.HasPrefix(text, "|") {
		l.item = true
		text = strings.ReplaceAll(strings.Trim(text, "| "), "|", " : ")
	}
	for _, bullet := range []string{"- ", "* ", "+ ", "• "} {
		if rest, ok := strings.CutPrefix(text, bullet); ok {
			text, l.item = rest, true
		}
	}
	if rest := strings.TrimLeft(text, "0123456789"); rest != text && len(text)-len(rest) < 3 &&
		(strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")) {
		text, l.item = rest[2:], true
	}
	l.text = strings.TrimSpace(inlineMarkup.Replace(text))
	return l
}

var logPrefix = regexp.MustCompile(`^(?:\[?(?:\d{4}-\d\d-\d\d[T ])?\d\d:\d\d:\d\d[\d.,Z]*\]?\s*)?(?:\[?(?:INFO|DEBUG)\b\]?:?)?`)

// withoutLogPrefix drops a log line's time and harmless level, which are not results.
func withoutLogPrefix(text string) string {
	return text[len(logPrefix.FindString(text[:min(len(text), 64)])):]
}

var inlineMarkup = strings.NewReplacer(
	"**", "", "__", "", "```", "`", "’", "'", "‘", "'", "“", `"`, "”", `"`, "«", `"`, "»", `"`, "…", "...",
	"[x]", " ✅ ", "[X]", " ✅ ", "[ ]", " ❌ ", " -- ", " — ", " - ", " — ", " – ", " — ", " / ", " ; ", "->", ":", "→", ":",
	"\u200b", "", "\u00ad", "",
)
