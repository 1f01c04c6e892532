// Package script is the typed form of an MCP case: its files, its steps and the
// truth about them. It converts to and from [patterns.Case], and derives a
// case's twin and its simpler forms.
package script

import (
	"fmt"
	"slices"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/stepjson"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// The ops of a step.
const (
	Setup   = "setup"   // a call that prepares the state
	Call    = "call"    // a call whose reply is judged
	Check   = "check"   // a call that reads the state back
	Put     = "put"     // the harness writes a file
	Rig     = "rig"     // the harness damages the store; the twin leaves it out
	Start   = "start"   // the server starts now, rather than at the first call
	Restart = "restart" // the server is shut down in good order; the twin leaves it out
)

// What a Rig step does to its path.
const (
	Overwrite  = "overwrite"
	MakeFolder = "replace-with-folder"
	MakeFile   = "replace-with-file"
	Unreadable = "make-unreadable"
	ReadOnly   = "make-read-only"
	FillDisk   = "fill-disk" // the server may write no byte to any file; it has no path
)

// The limits that bound what a stranger's case can cost.
const (
	maxCase  = 32 << 20
	maxTimes = 2000
	maxSteps = 200
)

// A Step is one operation. Only Tool and Args ever reach the server.
type Step struct {
	Kind string         `json:"-"`
	Tool string         `json:"tool,omitempty"`
	Args map[string]any `json:"args,omitempty"`

	// Times repeats the step, and Items repeats the entry of a list in Args.
	// Each repeat gives the tokens that end in ### another ending.
	Times int `json:"times,omitempty"`
	Items int `json:"items,omitempty"`
	// Concurrent sends the call at once with its Concurrent neighbours.
	Concurrent bool `json:"concurrent,omitempty"`
	// Rigs marks a set-up step as the rig, which the twin leaves out.
	Rigs bool `json:"rigs,omitempty"`
	// Salt says that the server's state outlives a case, so that each run needs
	// tokens of its own.
	Salt bool `json:"salt,omitempty"`

	Does    string `json:"does,omitempty"`
	Path    string `json:"path,omitempty"`
	Content string `json:"content,omitempty"`

	// Clean, if set, stands for Args in the twin.
	Clean map[string]any `json:"clean,omitzero"`
}

// Op implements [patterns.Step].
func (s Step) Op() string { return s.Kind }

// Taken returns the step without its twin's arguments, as [stepjson.Text] shows it.
func (s Step) Taken() stepjson.Step {
	s.Clean = nil
	return s
}

// IsCall reports whether the step calls a tool.
func (s Step) IsCall() bool { return s.Kind == Setup || s.Kind == Call || s.Kind == Check }

// As returns the step with another op.
func (s Step) As(op string) Step {
	s.Kind = op
	return s
}

// A Script is an MCP case without its labels.
type Script struct {
	Files []patterns.File
	Steps []Step
	Truth Truth
}

// Has reports whether any step has the op.
func (s Script) Has(op string) bool {
	return slices.ContainsFunc(s.Steps, func(st Step) bool { return st.Kind == op })
}

// Salted reports whether the script is for a server whose state the cases share.
func (s Script) Salted() bool {
	return slices.ContainsFunc(s.Steps, func(st Step) bool { return st.Salt })
}

// Subject returns the tool whose reply is judged.
func (s Script) Subject() string {
	for _, st := range s.Steps {
		if st.Kind == Call {
			return st.Tool
		}
	}
	return ""
}

// Case returns the script as a case with the labels of like, which may be nil.
func (s Script) Case(like *patterns.Case) *patterns.Case {
	c := &patterns.Case{Surface: patterns.MCP, World: patterns.World{Files: s.Files}, Truth: s.Truth}
	if like != nil {
		c.Pattern, c.Variant, c.Subject = like.Pattern, like.Variant, like.Subject
	}
	for _, st := range s.Steps {
		c.Steps = append(c.Steps, st)
	}
	return c
}

// Read returns the script of a case, or what is wrong with the case.
func Read(c *patterns.Case) (Script, error) {
	s := Script{Files: c.World.Files}
	if len(c.Steps) > maxSteps {
		return s, fmt.Errorf("the case has %d steps, and the limit is %d", len(c.Steps), maxSteps)
	}
	for i, raw := range c.Steps {
		st, err := readStep(raw)
		if err != nil {
			return s, fmt.Errorf("step %d: %w", i+1, err)
		}
		s.Steps = append(s.Steps, st)
	}
	var err error
	s.Truth, err = jsonvalue.As[Truth](c.Truth)
	if err != nil {
		return s, fmt.Errorf("truth: %w", err)
	}
	return s, nil
}

func readStep(raw patterns.Step) (Step, error) {
	var fields any = raw
	if custom, ok := raw.(patterns.Custom); ok {
		fields = custom.Args
	}
	st, err := jsonvalue.As[Step](fields)
	if err != nil {
		return st, err
	}
	st.Kind = raw.Op()
	switch {
	case st.Times < 0 || st.Items < 0 || st.Times > maxTimes || st.Items > maxTimes ||
		st.Times > 1 && (st.Items > 1 || st.Concurrent):
		return st, fmt.Errorf("a step has one of times, items and concurrent, and repeats at most %d times", maxTimes)
	case st.IsCall():
		if st.Tool == "" {
			return st, fmt.Errorf("%s needs a tool", st.Kind)
		}
		if st.Args == nil {
			st.Args = map[string]any{}
		}
	case st.Kind == Rig:
		if !slices.Contains([]string{Overwrite, MakeFolder, MakeFile, Unreadable, ReadOnly, FillDisk}, st.Does) {
			return st, fmt.Errorf("there is no rig %q", st.Does)
		}
	case st.Kind != Put && st.Kind != Start && st.Kind != Restart:
		return st, fmt.Errorf("%q is not a step of an MCP case", st.Kind)
	}
	return st, nil
}

// MapArgs is [jsonvalue.Map] for a call's arguments and a function from text to text.
func MapArgs(args map[string]any, f func(string) string) map[string]any {
	out, _ := jsonvalue.Map(args, func(s string) any { return f(s) }).(map[string]any)
	return out
}

// Copy returns a deep copy of a call's arguments.
func Copy(args map[string]any) map[string]any {
	return MapArgs(args, func(s string) string { return s })
}
