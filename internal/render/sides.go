package render

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/stepjson"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// A pageFinding is a finding as the HTML page shows it: beside its twin.
type pageFinding struct {
	Anchor, Pattern, Variant, Violation string
	World, Reduction, Replay, Saved     string
	JSON                                string
	Diff                                []diffLine
	Sides                               []side
	// NoTwin says why there is no second side.
	NoTwin string
}

type diffLine struct {
	Class, Label, Text string
}

// A side is a case or its twin, with the target's replies.
type side struct {
	Title, Note string
	Entries     []entry
}

// An entry is a step, or a part of the world.
type entry struct {
	Text, Reply string
	Turns       []patterns.Turn
	// Differs says that the other side has no such entry.
	Differs, AtFault, World bool
}

func newPageFinding(f harness.Finding, anchor string) pageFinding {
	out := pageFinding{Anchor: anchor, Pattern: name(f.Pattern), Variant: name(f.Variant),
		Violation: violationText(f) + of(f.Subject),
		World:     line(f.World), Replay: block(f.Replay), Saved: line(f.CaseFile), Reduction: "Not reduced."}
	if f.ReduceCalls > 0 {
		out.Reduction = fmt.Sprintf("Reduced from %s in %s; failed %d of %s.", plural(f.StepsBefore, "step"),
			plural(f.ReduceCalls, "call"), f.Failed, plural(f.Replays, "replay"))
	}
	if len(f.Input) > 0 {
		out.Diff = append(out.Diff, diffLine{"", "Input", block(strings.Join(f.Input, "\n"))})
	}
	for _, text := range f.Diff {
		if want, ok := strings.CutPrefix(text, "- "); ok {
			out.Diff = append(out.Diff, diffLine{"passed", "Wanted", block(want)})
		} else {
			out.Diff = append(out.Diff, diffLine{"failed", "Got", block(strings.TrimPrefix(text, "+ "))})
		}
	}
	if f.Code != "" {
		out.Diff = append(out.Diff, diffLine{"", "In Go", block(f.Code)})
	}
	if f.Case == nil {
		return out
	}
	if text, err := jsonText(f.Case, "  "); err == nil && len(text) <= 64<<10 {
		out.JSON = text
	}
	ours := entries(f.Case, f.Replies, f.Step)
	if f.Case.Twin == nil {
		out.Sides, out.NoTwin = []side{{Title: "Case", Entries: ours}}, line(f.Twin)
		return out
	}
	theirs := entries(f.Case.Twin, f.TwinReplies, -1)
	markDifferences(ours, theirs)
	markDifferences(theirs, ours)
	// The sides show the change. What follows it says how the twin fared.
	fared, _, _ := strings.Cut(f.Twin, ", as it should be (") // its reply is shown below
	if i := strings.LastIndex(fared, ": "); i >= 0 {
		fared = fared[i+len(": "):]
	}
	out.Sides = []side{{"Rigged case", violationText(f), ours}, {"Twin", line(fared), theirs}}
	return out
}

func entries(c *patterns.Case, replies []patterns.Reply, fault int) []entry {
	var list []entry
	for _, text := range c.World.Lines() {
		list = append(list, entry{Text: line(text), World: true})
	}
	for i, s := range c.Steps {
		e := entry{Text: block(safetext.Clip(stepjson.Text(s), 2000)), AtFault: i == fault}
		if i < len(replies) {
			e.Reply = replyText(replies[i])
			for j, turn := range replies[i].Transcript {
				if j == 0 && turn.Role == "task" && strings.Contains(e.Text, turn.Text) {
					continue // the step has just said it
				}
				e.Turns = append(e.Turns, patterns.Turn{Role: name(turn.Role), Text: block(turn.Text)})
			}
		}
		list = append(list, e)
	}
	return list
}

// replyText shows a reply, unless a transcript tells the same at length.
func replyText(r patterns.Reply) string {
	if len(r.Transcript) > 1 && r.Crash == "" {
		return ""
	}
	r.Transcript = nil
	text, err := jsonText(r, " ")
	if err != nil {
		return line(err.Error())
	}
	return safetext.Clip(layout.ReplaceAllString(text, " "), 2000)
}

// Spaces in place of JSON's line breaks let a reply wrap between its fields.
var layout = regexp.MustCompile(`\n *`)

func markDifferences(ours, theirs []entry) {
	for i, e := range ours {
		ours[i].Differs = !slices.ContainsFunc(theirs, func(o entry) bool { return o.Text == e.Text })
	}
}
