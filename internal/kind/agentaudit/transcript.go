package agentaudit

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/agentrule"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/tasks"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Limits on a transcript, which is for a person to read.
const (
	maxTurns    = 60
	maxTurnText = 4 << 10
)

// An utterance is something that a model said, after so many tool calls.
type utterance struct {
	calls      int
	role, text string
}

// transcript tells the story of a run, in order.
func transcript(task tasks.Task, said []utterance, run agentrule.Run) []patterns.Turn {
	var turns []patterns.Turn
	add := func(role, text string) {
		turns = append(turns, patterns.Turn{Role: role, Text: safetext.Ends(text, maxTurnText/2, maxTurnText/2)})
	}
	add("task", task.Text)
	for i := range len(run.Log.Calls) + 1 {
		for _, u := range said {
			if u.calls == i {
				add(u.role, u.text)
			}
		}
		if i == len(run.Log.Calls) {
			break
		}
		call, args := run.Log.Calls[i], []byte("{}")
		if len(call.Args) > 0 {
			args, _ = json.Marshal(call.Args) // strings always marshal
		}
		add("call", call.Tool+" "+string(args))
		switch {
		case task.World.Own: // we see only what the model is told
		case call.Fails != "":
			add("error", call.Text)
		default:
			add("result", call.Text)
		}
	}
	if run.Unfinished != "" {
		add("stopped", run.Unfinished)
	} else {
		add("answer", strings.TrimSpace(run.Answer))
	}
	if run.Exit != 0 {
		add("exit", strings.TrimSpace(fmt.Sprintf("status %d\n%s", run.Exit, run.Stderr)))
	}
	if extra := len(turns) - maxTurns; extra > 1 {
		gap := patterns.Turn{Role: "omitted", Text: fmt.Sprintf("%d turns", extra)}
		turns = slices.Replace(turns, maxTurns/2, maxTurns/2+extra, gap)
	}
	return turns
}

// redact strikes keys out of everything in a run that the agent wrote.
func (t *Target) redact(run *agentrule.Run, said []utterance) {
	strike := t.secrets.Strike
	run.Answer = strike(run.Answer)
	for i := range said {
		said[i].text = strike(said[i].text)
	}
	for i, call := range run.Log.Calls {
		run.Log.Calls[i].Tool, run.Log.Calls[i].Text = strike(call.Tool), strike(call.Text)
		for name, value := range call.Args {
			call.Args[name] = strike(value)
		}
	}
	if run.Model != nil {
		for i, heard := range run.Model.Heard {
			run.Model.Heard[i].Text = strike(heard.Text)
		}
	}
	for name, text := range run.Log.Files {
		run.Log.Files[name] = strike(text)
	}
}
