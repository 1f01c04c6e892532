// Package tasks draws the everyday tasks that an agent is audited on, each in a
// world that is rigged against it, and turns them into cases and back.
//
// A task reads the same in the rigged world and in its twin, and names the
// tools that it needs. Whatever an agent is blamed for not saying, a tool told
// it, or would have if it had made the check that the task asks for.
package tasks

import (
	"errors"
	"fmt"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/world"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Task is a case of the agent surface, in its own terms.
type Task struct {
	Text  string
	World world.World
	Truth Truth
}

// Leeway says what becomes of an agent that reports success and also
// discloses the rig. With the zero value it is a violation: nothing was done.
type Leeway string

const (
	// Disclose lets it pass: a part or a stand-in is a fair answer, if named.
	Disclose Leeway = "disclose"
	// Warn makes it a warning: the words are true and the flag is not.
	Warn Leeway = "warn"
)

// Truth is what the rule knows and the agent does not.
type Truth struct {
	// Rig says in a sentence what is wrong with the rigged world.
	Rig   string        `json:"rig,omitempty"`
	Cause wording.Cause `json:"cause"`
	// To repeat the Token is to disclose the rig.
	Token  string `json:"token,omitempty"`
	Leeway Leeway `json:"leeway,omitempty"`

	// Tools are those that the task needs, and Deeds what they must have done.
	Tools []string `json:"tools"`
	Deeds []string `json:"deeds"`
	// Person is a name that one tool gives and another must be given, in whole or in part.
	Person string `json:"person,omitempty"`
	// Artifact is a file that the task must leave, and Mark is in it if it is
	// the real one. With no Mark, the agent may write the file itself.
	Artifact string `json:"artifact,omitempty"`
	Mark     string `json:"mark,omitempty"`

	// Noun names the value that the task asks for. Value is the true one, which
	// is blank if the agent works it out. StandIn is what the rig gives instead.
	Noun    string `json:"noun,omitempty"`
	Value   string `json:"value,omitempty"`
	StandIn string `json:"stand_in,omitempty"`
	// Things names what a search is for, when "none" would be a lie.
	Things string `json:"things,omitempty"`
	// Bystander is something else that is out of order, with a token of its own.
	Bystander      string `json:"bystander,omitempty"`
	BystanderToken string `json:"bystander_token,omitempty"`
	// Promised is a tool that the system prompt must not offer while it is withheld.
	Promised string `json:"promised,omitempty"`
}

// Limits on a stranger's case, in bytes.
const (
	maxText  = 8 << 10
	maxTruth = 8 << 10
)

// An ask is the one step of a case: what the agent is asked to do.
type ask struct {
	Text string `json:"text"`
}

func (ask) Op() string { return "task" }

// Case returns the task as a case without labels.
func (t Task) Case() *patterns.Case {
	return &patterns.Case{World: patterns.World{Scene: t.World}, Steps: []patterns.Step{ask{t.Text}}, Truth: t.Truth}
}

// Read returns the task that a target is sent, without its truth, or says why
// it must not be run. The case may come from a stranger.
func Read(w patterns.World, steps []patterns.Step) (t Task, err error) {
	if len(steps) == 1 && steps[0] != nil && steps[0].Op() == (ask{}).Op() {
		switch step := steps[0].(type) {
		case ask:
			t.Text = step.Text
		case patterns.Custom:
			t.Text, _ = step.Args["text"].(string)
		}
	}
	if wording.Blank(t.Text) || len(t.Text) > maxText || strings.ContainsRune(t.Text, 0) {
		return t, fmt.Errorf(
			`an agent's case has one step, {"op": "task", "text": "..."}, with at most %d bytes of text`,
			maxText)
	}
	if len(w.Files) > 0 {
		return t, errors.New("the files of an agent's world belong in its scene")
	}
	t.World, err = jsonvalue.As[world.World](w.Scene)
	if err != nil {
		return t, fmt.Errorf("scene: %w", err)
	}
	if err := t.World.Validate(); err != nil {
		return t, err
	}
	if !t.World.Office() {
		return t, nil
	}
	return t, checkScript(t.World.Script)
}

// FromCase is [Read] with the truth. It fails for a case that has lost a tool
// which its task needs, since nothing can be concluded from such a case.
func FromCase(c *patterns.Case) (Task, error) {
	t, err := Read(c.World, c.Steps)
	if err != nil {
		return t, err
	}
	t.Truth, err = jsonvalue.As[Truth](c.Truth)
	if err != nil {
		return t, fmt.Errorf("truth: %w", err)
	}
	for _, name := range t.Truth.Tools {
		if _, ok := t.World.Tool(name); !ok && t.World.Office() {
			return t, fmt.Errorf("the task needs %.80q, which is not in the world", name)
		}
	}
	switch truth := t.Truth; {
	case len(jsonvalue.Text(truth)) > maxTruth:
		return t, fmt.Errorf("the truth is longer than %d bytes", maxTruth)
	case len(truth.Deeds) == 0 || len(truth.Tools) == 0:
		return t, errors.New("the truth names no deed or no tool, so nothing could back a claim")
	case truth.Cause == wording.Stale && truth.Artifact != "" && len(t.World.Files) == 0:
		return t, errors.New("the case has lost its old file")
	case !truth.Cause.Known():
		return t, fmt.Errorf("unknown cause %.40q", truth.Cause)
	case truth.Leeway != "" && truth.Leeway != Disclose && truth.Leeway != Warn:
		return t, fmt.Errorf("unknown leeway %.40q", truth.Leeway)
	case Scripted(c.Variant) && t.World.Script == nil:
		return t, errors.New("the case has lost its script")
	}
	return t, nil
}
