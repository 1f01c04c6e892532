package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
)

// name makes an id or a name safe, on one line of bounded length.
func name(s string) string { return safetext.Line(safetext.Clip(s, 100)) }

// line makes a remark safe, on one line of bounded length.
func line(s string) string { return safetext.Line(safetext.Clip(s, 600)) }

// block makes a text safe, and keeps its line breaks. It is long enough for
// any diagnostic that the harness keeps.
func block(s string) string {
	s = safetext.Clip(strings.ReplaceAll(s, "\r\n", "\n"), 12000)
	return strings.TrimRight(safetext.Block(s), "\n")
}

// failureText is the finding as a bug report.
func failureText(f harness.Finding) string { return block(f.String()) }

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
	// All that is left for Block to escape is CI commands, which it does as JSON would.
	return safetext.Block(b.String()), nil
}
