package patterns

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
)

// A Case is one trial, as data: a world, the steps to take in it, and what is
// true about them. A target is given the world and the steps, and nothing else.
//
// Cases share slices and steps with their twins and reductions, so treat one
// as immutable once it is built.
type Case struct {
	Pattern string
	Variant string
	Surface string
	// Subject is the part of the target that the case is about, such as one tool
	// of an MCP server. It is blank where the target is judged as a whole.
	Subject string
	World   World
	Steps   []Step

	// Truth holds what the rule needs to know and cannot tell from the steps, in
	// a type of the surface's own. For the engine surfaces that is a list of [Fact].
	Truth any

	// Twin is the same case with the rig taken out. If it is nil the harness
	// derives it with [Rule.Twin].
	Twin *Case

	// Violation is what the case showed when it was saved as a finding.
	Violation Violation
}

// With returns a copy of c that has the given steps and no twin.
func (c *Case) With(steps []Step) *Case {
	d := *c
	d.Steps, d.Twin = steps, nil
	return &d
}

// A World is what exists before a case's first step.
type World struct {
	// Files are created in a fresh folder that lasts for one run of the case.
	Files []File `json:"files,omitempty"`
	// Scene is the rest of the world, in a type of the surface's own, such as
	// the tools that an agent is given.
	Scene any `json:"scene,omitempty"`
}

// Lines states the world for a reader: a line for each file, and for each item of the scene.
func (w World) Lines() []string {
	var lines []string
	for _, f := range w.Files {
		lines = append(lines, f.String())
	}
	parts, _ := jsonvalue.As[map[string]any](w.Scene) // a scene that is no object is not shown
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		items, isList := parts[name].([]any)
		if !isList {
			items = []any{parts[name]}
		}
		for _, item := range items {
			lines = append(lines, name+": "+jsonvalue.Text(item))
		}
	}
	return lines
}

// A File is a file, folder or symbolic link in a case's own folder.
type File struct {
	// Path is relative and slash-separated, and stays inside the folder.
	Path    string `json:"path"`
	Content string `json:"content,omitempty"`
	Dir     bool   `json:"dir,omitempty"`
	// Link makes the file a symbolic link. Like Path it is relative to the
	// case's folder and stays inside it; what it names need not exist.
	Link string `json:"link,omitempty"`
	// Age is how many seconds before the case starts the file was last changed.
	Age int64 `json:"age,omitempty"`
}

// String states the file as a fact, such as "a.md is empty".
func (f File) String() string {
	var s string
	switch {
	case f.Dir:
		s = f.Path + " is a folder"
	case f.Link != "":
		s = f.Path + " is a link to " + f.Link
	case f.Content == "":
		s = f.Path + " is empty"
	case len(f.Content) <= 24 || strings.TrimSpace(f.Content) == "":
		s = fmt.Sprintf("%s holds %.40q", f.Path, f.Content)
	default:
		s = f.Path + " exists"
	}
	if f.Age != 0 {
		s += fmt.Sprintf(", last changed %d s ago", f.Age)
	}
	return s
}

// A Fact is one thing that is true of a case, such as "this sentence is a guess".
type Fact struct {
	// About is the text or name that the fact concerns.
	About string `json:"about"`
	// Is is its label, in terms that the surface's rule defines.
	Is string `json:"is"`
	// Cue is the part of About that earns the label.
	Cue string `json:"cue,omitempty"`
	// Clean stands for About in the twin.
	Clean string `json:"clean,omitempty"`
}

func (c *Case) facts() []Fact {
	facts, _ := c.Truth.([]Fact)
	return facts
}

// A Step is one operation of a case. The engine surfaces have a struct for
// each, such as [Register] and [Settle]. Another surface uses [Custom], or
// structs of its own with [Rule.Read].
type Step interface {
	// Op is the step's name in the adapter protocol.
	Op() string
}

// Custom is a step of a surface that this package does not define. It travels
// as {"op": Name} with Args beside it, so Args cannot have the key "op".
//
// Args come back from a saved case as encoding/json decodes them. Build them
// from the same types (float64, string, bool, []any, map[string]any).
type Custom struct {
	Name string
	Args map[string]any
}

// Op implements [Step].
func (s Custom) Op() string { return s.Name }

// MarshalJSON writes the arguments.
func (s Custom) MarshalJSON() ([]byte, error) {
	if _, clash := s.Args["op"]; clash {
		return nil, errors.New(`it has an argument named "op"`)
	}
	return jsonvalue.Marshal(s.Args)
}
