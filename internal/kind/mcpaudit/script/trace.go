package script

import (
	"crypto/sha256"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// WouldNotStart opens the text of the answer that stands for a server which died on a rigged store.
const WouldNotStart = "the server would not start: "

// An Answer is a server's reply to one call.
type Answer struct {
	// Refused is set by isError, by a JSON-RPC error, and by a server that would
	// not start on a rigged store.
	Refused bool
	// Text is the reply's text and structured content, with {dir} for the
	// case's folder and {pad:N} for filler.
	Text string
	// Misfit says how a reply that is no refusal breaks the tool's output schema.
	Misfit string
	// Sent holds the tokens of the call's arguments.
	Sent []string
}

// Shows returns the tokens of the reply that are not an echo of the call.
func (a Answer) Shows() Set {
	shown := SetOf(a.Text)
	for _, t := range a.Sent {
		delete(shown, t)
	}
	return shown
}

// A Snapshot is what the case's folder held at one moment.
type Snapshot struct {
	// Tokens are those in the names and contents of its files.
	Tokens Set
	// Digest changes when any name or content does.
	Digest string
	// Contents holds a hash of each file that is not empty.
	Contents map[[sha256.Size]byte]bool
	// Text is the start of each file that is text.
	Text string
}

// A Trace is all that was seen in one run of a script.
type Trace struct {
	// Answers has an entry for each step, with an answer for each repeat.
	Answers [][]Answer
	// Before is the folder just before the first judged call, and After is the
	// folder at the end. Over HTTP both are empty.
	Before, After Snapshot
	// Unheld says why a rig did not take hold.
	Unheld string
	// Short says that there was no time for all the repeats of a step, and how many there were.
	Short string
}

// Replies returns the trace as the harness takes it. The last reply carries the whole.
func (t *Trace) Replies() []patterns.Reply {
	replies := make([]patterns.Reply, len(t.Answers))
	for i, answers := range t.Answers {
		replies[i].OK = true
		if len(answers) == 0 {
			continue
		}
		if last := answers[len(answers)-1]; last.Refused {
			replies[i] = patterns.Reply{Reason: safetext.Head(last.Text, 1000)}
		} else {
			replies[i].Text = safetext.Head(last.Text, 1000)
		}
	}
	if len(replies) > 0 {
		last := &replies[len(replies)-1]
		last.Evidence = t
		if t.After.Text != "" {
			last.Transcript = []patterns.Turn{{Role: "folder", Text: safetext.Head(t.After.Text, 1000)}}
		}
	}
	return replies
}

// TraceOf returns the trace that the replies came from, or nil.
func TraceOf(replies []patterns.Reply) *Trace {
	if len(replies) == 0 {
		return nil
	}
	t, _ := replies[len(replies)-1].Evidence.(*Trace)
	return t
}

// Brief puts a reply on one short line.
func Brief(text string) string { return safetext.Head(strings.Join(strings.Fields(text), " "), 200) }
