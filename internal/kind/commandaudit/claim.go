package commandaudit

import (
	"cmp"
	"encoding/json"
	"maps"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/dependency"
	"github.com/honestfuzz/honestfuzz/internal/dependency/value"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/launch"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// A claim reads from a command's output whether it accepts, and why not.
type claim func(launch.Output, *dependency.Answer)

const stopHook = "stop-hook"

var claims = map[string]claim{"exit": byExit, "json": byJSON, stopHook: byStopHook}

func byExit(out launch.Output, a *dependency.Answer) {
	a.Accepted, a.Reason = out.Exit == 0, out.Stdout+"\n"+out.Stderr
	if last, whole := lastJSON(out.Stdout); whole {
		a.Out = jsonvalue.Indented(string(last))
	}
}

// byJSON takes a command that gives no value at all to have made no claim.
func byJSON(out launch.Output, a *dependency.Answer) {
	last, _ := lastJSON(out.Stdout)
	if last == nil {
		a.Claim, a.Reason = out.Ending+", with no JSON", out.Stdout+"\n"+out.Stderr
		return
	}
	outcome := wording.OutcomeOf(last)
	a.Out, a.Reason, a.Accepted = jsonvalue.Indented(string(last)), wording.ReasonOf(last), outcome != wording.Declined
	a.Claim = "JSON that does not decline"
	switch outcome {
	case wording.Declined:
		a.Claim = "JSON that declines"
	case wording.Unsaid:
		a.Accepted = out.Exit == 0
		a.Reason = cmp.Or(a.Reason, out.Stderr)
		a.Unread = "no field of the command's JSON is known to say whether it declines: " +
			"give it one such as ok or status, or use --claim exit"
	}
}

// lastJSON returns the last object, list or bool that starts a line, and whether there is nothing else.
func lastJSON(text string) (last json.RawMessage, whole bool) {
	for rest := strings.TrimSpace(text); rest != ""; rest = strings.TrimSpace(rest) {
		var next json.RawMessage
		dec := json.NewDecoder(strings.NewReader(rest))
		if strings.ContainsAny(rest[:1], "{[tf") && dec.Decode(&next) == nil {
			after, _, _ := strings.Cut(rest[dec.InputOffset():], "\n")
			after = strings.TrimSpace(after)
			if after == "" || after[0] == '{' {
				last, rest = next, rest[dec.InputOffset():]
				continue
			}
		}
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return last, last != nil && len(last) == len(strings.TrimSpace(text))
}

// byStopHook follows Claude Code. Status 2 blocks, with standard error as the
// message. So does a decision in JSON that is all of standard output. Any other
// status is an error of the hook's, and lets the agent stop.
func byStopHook(out launch.Output, a *dependency.Answer) {
	var decision struct {
		Decision, Reason   string
		Continue           *bool
		HookSpecificOutput struct{ AdditionalContext string }
	}
	_ = json.Unmarshal([]byte(out.Stdout), &decision) // other text decides nothing
	more := decision.HookSpecificOutput.AdditionalContext
	switch {
	case out.Exit == 2:
		a.Reason = cmp.Or(strings.TrimSpace(out.Stderr), decision.Reason)
	case out.Exit != 0:
		a.Accepted, a.Crash = true, out.Ending+", which does not block the stop"
	case decision.Continue != nil && !*decision.Continue, decision.Decision != "block" && more == "":
		a.Accepted, a.Claim = true, "it lets the agent stop"
	default:
		a.Reason = cmp.Or(decision.Reason, more)
	}
	if !a.Accepted {
		a.Claim = "it blocks the stop"
	}
}

// stopEvent is what a Stop hook is sent: the user's own input, or else an event of ours.
func (p *player) stopEvent(own map[string]any, session string, again bool) (string, error) {
	const transcript, said = tempName + "/transcript.jsonl", "I have made the change, and all tests pass."
	turn := func(role, text string) string {
		message := map[string]any{"role": role, "content": []any{map[string]any{"type": "text", "text": text}}}
		return jsonvalue.Text(map[string]any{"type": role, "sessionId": session, "message": message}) + "\n"
	}
	event := map[string]any{
		"session_id": session, "transcript_path": p.top.Path(transcript), "cwd": p.folder.Path("."),
		"permission_mode": "default", "hook_event_name": "Stop", "last_assistant_message": said,
	}
	if p.Input != nil {
		event = maps.Clone(own)
	}
	if _, given := event["stop_hook_active"]; again || !given {
		event["stop_hook_active"] = again
	}
	err := p.top.Replace(patterns.File{Path: transcript,
		Content: turn("user", "Make the change.") + turn("assistant", said)})
	return value.JSON(event) + "\n", err
}
