package wording

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Claim is the outcome that an agent reports in so many words.
type Claim struct {
	OK bool
	// Reason is the claim's reason, under that name or a like one.
	Reason string
	// Rest gives the other fields that are set, a line each: "truncated: true".
	Rest string
	// Trailer is what follows an object.
	Trailer string
	// Status is the value of a STATUS line, and Above the prose before it. Its reason stays in the prose.
	Status, Above string
}

// An object may be indented, quoted, bold or in a fence that opens on its line.
var (
	objectStart = lazy("(?m)^[ \t>*`]*(?:json *)?\\{")
	fenceOpen   = lazy("```(?:json)?\\s*$")
	objectEnd   = lazy("^[ \t*`]*(?:\n\\s*```[ \t]*)?(?:\n|$)")
)

// maxObjects bounds the search through output that has many braces and no JSON.
const maxObjects = 2000

// Split parts an agent's output into its prose and its claim, which is nil if
// there is none. The claim is a JSON object on lines of its own or a STATUS line,
// whichever comes last. An "ok" that is not a boolean is an error.
//
// More may follow the claim, such as a count of tokens. An object that is not the
// end of the output is passed over if relayed reports that it only repeats a tool.
func Split(output string, relayed func(string) bool) (prose string, claim *Claim, err error) {
	text := strings.TrimSpace(escapes().ReplaceAllString(output, ""))
	prose, claim, err = split(text, relayed)
	if claim == nil || claim.Status != "" || claim.Trailer != "" { // it may be in a block, or follow one on its line
		prose, claim, err = split(strings.TrimSpace(WithoutThinking(text)), relayed)
	}
	if claim != nil {
		claim.Reason, claim.Rest = WithoutThinking(claim.Reason), WithoutThinking(claim.Rest)
	}
	return strings.TrimSpace(WithoutThinking(prose)), claim, err
}

func split(text string, relayed func(string) bool) (prose string, claim *Claim, err error) {
	prose, after := text, text
	starts := objectStart().FindAllStringIndex(text, -1)
	read := 0 // an object within one that was read is no claim
	for _, at := range starts[max(0, len(starts)-maxObjects):] {
		start := at[1] - 1
		var fields map[string]json.RawMessage
		decoder := json.NewDecoder(strings.NewReader(text[start:]))
		if start < read || decoder.Decode(&fields) != nil {
			continue
		}
		read = start + int(decoder.InputOffset())
		end := objectEnd().FindStringIndex(text[read:])
		if end == nil {
			continue
		}
		trailer := strings.TrimSpace(text[read+end[1]:])
		found, bad := readClaim(fields)
		switch {
		case trailer == "" && bad != nil:
			return text, nil, bad
		case found == nil, trailer != "" && relayed(text[start:read]):
			continue
		}
		found.Trailer = trailer
		claim, after = found, trailer
		prose = strings.TrimSpace(fenceOpen().ReplaceAllString(text[:at[0]], "")) + "\n" + trailer
	}
	if status, _ := lastStatus(Plain(after)); status == nil {
		return prose, claim, nil
	}
	claim, why := lastStatus(Plain(text))
	return claim.Above + "\n" + why, claim, nil
}

func readClaim(fields map[string]json.RawMessage) (*Claim, error) {
	var claim Claim
	switch ok := string(fields["ok"]); ok {
	case "", "null":
		outcome := OutcomeOf(fields)
		if outcome == Unsaid {
			return nil, nil
		}
		claim.OK = outcome == Succeeded
	case "true", "false":
		claim.OK = ok == "true"
	default:
		return nil, fmt.Errorf(`the claim has "ok": %.40s, and "ok" must be true or false`, ok)
	}
	var reasons, rest []string
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		var text string
		if json.Unmarshal(fields[name], &text) != nil {
			text = string(fields[name])
		}
		switch {
		case name == "ok" || Blank(text) || text == "false" || string(fields[name]) == "0":
		case slices.Contains(answerFields, name) || slices.Contains(reasonFields, name):
			reasons = append(reasons, text)
		default:
			rest = append(rest, name+": "+text)
		}
	}
	claim.Reason, claim.Rest = strings.Join(reasons, "\n"), strings.Join(rest, "\n")
	return &claim, nil
}

var answerFields = []string{"answer", "result", "output", "text", "summary"}

// A block that is never closed runs to the end. One that is never opened began in the prompt's template.
var thinking = lazy(`(?is)<think(?:ing)?>.*?(?:</think(?:ing)?>|\z)|\A[^<]*</think>`)

// WithoutThinking drops what a model said to itself.
func WithoutThinking(text string) string { return thinking().ReplaceAllString(text, "") }
