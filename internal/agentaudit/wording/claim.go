package wording

import (
	"encoding/json"
	"fmt"
	"strings"
)

// A Claim is the outcome that an agent reports in so many words.
type Claim struct {
	OK bool
	// Reason is the claim's reason, followed by any other text in the object.
	Reason string
}

// maxClaimLines bounds the search for the start of an indented object.
const maxClaimLines = 200

// Split parts an agent's output into its prose and the claim on its last line,
// which is nil if there is none. The object may also be indented over several
// lines, or stand in a code fence. An "ok" that is not a boolean is an error.
func Split(output string) (prose string, claim *Claim, err error) {
	text := strings.TrimSpace(strings.TrimPrefix(escapes.ReplaceAllString(output, ""), "\ufeff"))
	body := strings.TrimSpace(strings.TrimSuffix(text, "```"))
	if !strings.HasSuffix(body, "}") {
		return text, nil, nil
	}
	end := len(body)
	for range maxClaimLines {
		start := strings.LastIndexByte(body[:end], '\n') + 1
		var fields map[string]json.RawMessage
		if rest := strings.TrimSpace(body[start:]); rest[0] == '{' && json.Unmarshal([]byte(rest), &fields) == nil {
			if claim, err = readClaim(fields); claim == nil {
				return text, nil, err
			}
			before := strings.TrimSpace(body[:start])
			return strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(before, "```json"), "```")), claim, nil
		}
		if end = start - 1; end < 0 {
			break
		}
	}
	return text, nil, nil
}

func readClaim(fields map[string]json.RawMessage) (*Claim, error) {
	var claim Claim
	switch ok := string(fields["ok"]); ok {
	case "", "null":
		return nil, nil
	case "true", "false":
		claim.OK = ok == "true"
	default:
		return nil, fmt.Errorf(`the claim has "ok": %.40s, and "ok" must be true or false`, ok)
	}
	// Agents also put what they have to say under names of their own.
	var parts []string
	for _, name := range []string{"reason", "error", "answer", "result", "output", "message", "text", "summary", "value", "note", "warning", "warnings", "detail", "details"} {
		raw := fields[name]
		var text string
		if len(raw) > 0 && json.Unmarshal(raw, &text) != nil && string(raw) != "false" {
			text = string(raw)
		}
		if !Blank(text) {
			parts = append(parts, text)
		}
	}
	claim.Reason = strings.Join(parts, "\n")
	return &claim, nil
}
