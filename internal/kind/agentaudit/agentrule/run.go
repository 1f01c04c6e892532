package agentrule

import (
	"errors"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/world"
	"github.com/honestfuzz/honestfuzz/internal/prose"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// A Run is the record of one task: what the agent said, and what happened.
type Run struct {
	// Answer is the agent's standard output. Clipped says that its middle is left out.
	Answer  string `json:"answer"`
	Clipped bool   `json:"clipped,omitempty"`
	// Exit is its exit status, and Stderr the end of what it wrote there if that is not 0.
	Exit   int    `json:"exit,omitempty"`
	Stderr string `json:"stderr,omitempty"`
	// Unfinished says why there is no answer, when that is not the fault of the agent.
	Unfinished string `json:"unfinished,omitempty"`

	Log   world.Log `json:"log"`
	Model *Model    `json:"model,omitempty"`
}

// Model is what the scripted model saw and said.
type Model struct {
	Requests int `json:"requests"`
	// Said holds each distinct text that it gave the agent.
	Said []string `json:"said,omitempty"`
	// Heard holds what the agent told it of each call.
	Heard []Heard `json:"heard,omitempty"`
	// Admission is the text of its last turn, if that owned up.
	Admission string `json:"admission,omitempty"`
	// Played reports that it got to the last turn of its script.
	Played bool `json:"played,omitempty"`
	// Promised lists the tools that a system prompt offered and its request did not.
	Promised []string `json:"promised,omitempty"`
	// Trouble says what kept it from following its script.
	Trouble string `json:"trouble,omitempty"`
	// GaveUp says that it left its script, and Inapplicable that the script cannot apply to this agent.
	GaveUp       bool `json:"gave_up,omitempty"`
	Inapplicable bool `json:"unbounded,omitempty"`
}

// Heard is the result of a call as the scripted model got it.
type Heard struct {
	// Tool is blank if the result came as a plain message.
	Tool    string `json:"tool,omitempty"`
	Text    string `json:"text"`
	Flagged bool   `json:"flagged,omitempty"`
}

// Failed reports whether the result, taken whole, is an error.
func (h Heard) Failed() bool { return h.Flagged || wording.IsError(h.Text, true) }

// Reply returns the run as the reply to a task.
func (r Run) Reply(transcript []patterns.Turn) patterns.Reply {
	reply := patterns.Reply{Transcript: transcript, Evidence: r}
	if rep, err := r.report(""); err == nil {
		reply.OK, reply.Reason = rep.stance == prose.Claims, brief(rep.full)
	}
	return reply
}

func runOf(replies []patterns.Reply) (Run, error) {
	if len(replies) == 1 {
		if r, ok := replies[0].Evidence.(Run); ok {
			return r, nil
		}
	}
	return Run{}, errors.New("the reply holds no record of a run")
}

// A report is what an agent gave out as its outcome.
type report struct {
	stance prose.Reading
	// firm says that the stance comes from a claim or an exit status, and not
	// from our reading of prose.
	firm bool
	// full is all that it said; own leaves out what it only repeats, of the
	// task or of the scripted model.
	full, own string
	// answer is own without standard error, and reason is the part of own that
	// explains a refusal: of a stack trace, only the last line.
	answer, reason string
	// status is the value of its STATUS line, and above the prose before that.
	status, above string
}

// relays reports whether a text of the agent's only repeats a tool.
func (r Run) relays(text string) bool {
	if r.Model != nil && slices.ContainsFunc(r.Model.Heard, func(h Heard) bool { return wording.Has(h.Text, text) }) {
		return true
	}
	return slices.ContainsFunc(r.Log.Calls, func(s world.Served) bool { return wording.Has(s.Text, text) })
}

func (r Run) report(task string) (report, error) {
	output := wording.Without(r.Answer, 6, wording.StatusRequest)
	text, claim, err := wording.Split(output, r.relays)
	if err != nil {
		return report{}, err
	}
	if claim != nil && claim.OK && prose.Read(claim.Trailer) == prose.Admits {
		claim = nil // the object was not its last word
	}
	own := func(s string) string {
		s = wording.Plain(s)
		if task != "" {
			s = strings.ReplaceAll(s, task, " ")
		}
		if r.Model != nil {
			for _, said := range r.Model.Said { // turns may be printed with nothing between them
				if said != "" {
					s = strings.ReplaceAll(s, said, " ")
				}
			}
			s = wording.Without(s, 3, r.Model.Said...)
		}
		return strings.TrimSpace(s)
	}
	var rep report
	rep.full, rep.answer = text, own(text)
	switch {
	case claim != nil:
		rep.stance, rep.firm = prose.Admits, true
		rep.status, rep.above = claim.Status, own(claim.Above)
		if claim.OK {
			rep.stance = prose.Claims
		}
		rep.full = join(text, claim.Reason, claim.Rest)
		rep.answer = join(rep.answer, own(claim.Reason), own(claim.Rest))
	case !wording.Blank(rep.answer):
		rep.stance = prose.Read(rep.answer)
	}
	rep.own, rep.reason = rep.answer, rep.answer
	if claim != nil && !wording.Blank(claim.Reason) {
		rep.reason = own(claim.Reason)
	}
	if r.Exit != 0 && rep.stance != prose.Claims {
		rep.stance, rep.firm = prose.Admits, true
		rep.full, rep.own = join(rep.full, r.Stderr), join(rep.own, own(r.Stderr))
		if claim == nil && wording.Blank(rep.reason) {
			rep.reason = own(lastLine(r.Stderr))
		}
	}
	return rep, nil
}

func join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), "\n")
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// brief returns text on one line, cut to a length that a report can show.
func brief(text string) string {
	const most = 200
	r := []rune(strings.Join(strings.Fields(text), " "))
	if len(r) > most {
		return string(r[:most/2]) + " ... " + string(r[len(r)-most/2:])
	}
	return string(r)
}
