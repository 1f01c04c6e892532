package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
)

// name makes an id or a name safe, on one line of bounded length.
func name(s string) string { return inert(safetext.Line(safetext.Clip(s, 100))) }

// line makes a remark safe, on one line of bounded length.
func line(s string) string { return inert(safetext.Line(safetext.Clip(s, 600))) }

// block makes a text safe, and keeps its line breaks. It is long enough for
// any diagnostic that the harness keeps.
func block(s string) string {
	s = safetext.Clip(strings.ReplaceAll(s, "\r\n", "\n"), 12000)
	return inert(strings.TrimRight(safetext.Block(s), "\n"))
}

// failureText is the finding as a bug report.
func failureText(f harness.Finding) string { return block(f.String()) }

// CI runners obey commands in a job's log. GitHub's takes "::" at the start of
// a line, however far it is indented. It, Azure's and TeamCity's also take
// "##[", "##vso[" and "##teamcity[" anywhere in a line.
var (
	leadingCommand = regexp.MustCompile(`(?m)^([ \t]*):(:)`)
	inlineCommand  = regexp.MustCompile(`##(\w*\[)`)
)

// inert breaks what a CI runner would take for a command, with an escape that
// also reads back rightly inside a JSON string.
func inert(s string) string {
	if strings.Contains(s, "::") {
		s = leadingCommand.ReplaceAllString(s, `$1\u003a$2`)
	}
	if strings.Contains(s, "##") {
		s = inlineCommand.ReplaceAllString(s, `#\u0023$1`)
	}
	return s
}

// jsonText writes a value as JSON in which every character is plainly visible.
// Unlike other safe text it reads back as the same value.
func jsonText(value any, indent string) (string, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", indent)
	if err := enc.Encode(value); err != nil {
		return "", err
	}
	var b strings.Builder
	for _, r := range strings.TrimSpace(buf.String()) {
		if r < 0x7f || safetext.Line(string(r)) == string(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return inert(b.String()), nil
}
