// Package wrapper audits an MCP server by breaking what it wraps: an HTTP
// service, a program or a file. Each tool is a task of package dependency, which
// has the faults and the rule.
package wrapper

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/dependency"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/hints"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/play"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Surface is that of its cases.
const Surface = "mcp-wrapper"

// An Audit is a [harness.Target] for a server and its dependencies.
type Audit struct {
	*dependency.Audit
	server *play.Server
	hints  *hints.File

	// repeats holds the tasks that a running server does just as a fresh one does.
	repeats sync.Map
	// played holds the runs that have been made on a running server.
	played sync.Map
}

// New returns an audit. The caller sets its Name and ID.
func New(server *play.Server, file *hints.File, set *dependency.Set, timeout time.Duration) *Audit {
	a := &Audit{server: server, hints: file}
	a.Audit = &dependency.Audit{Surface: Surface, Set: set, Timeout: timeout}
	a.Start = func(context.Context) (dependency.Player, error) {
		rig, err := set.NewRig()
		return &player{Audit: a, rig: rig}, err
	}
	return a
}

// Attend lets a server that is only asked for its tools reach what it depends on, until release is called.
func (a *Audit) Attend(ctx context.Context, st *play.Stage) (release func(), err error) {
	st.Rig, err = a.Set.NewRig()
	if err != nil {
		return nil, err
	}
	if _, err := st.Rig.Begin(ctx, st.Place(), dependency.Scene{Live: true}, dependency.Run{}); err != nil {
		st.Rig.Close()
		return nil, err
	}
	return st.Rig.Close, nil
}

// Admit says why a saved case may not be run.
func (a *Audit) Admit(c *patterns.Case) error {
	c, err := dependency.Read(c)
	if err != nil {
		return err
	}
	scene, _ := c.World.Scene.(dependency.Scene)
	_, err = a.callOf(scene)
	return cmp.Or(err, a.Set.Admit(c))
}

// callOf returns the call that a scene asks for, if the guard allows it.
func (a *Audit) callOf(scene dependency.Scene) (script.Step, error) {
	call, err := jsonvalue.As[question](scene.Ask)
	step := script.Step{Kind: script.Call, Tool: call.Tool, Args: script.Copy(call.Args)}
	return step, cmp.Or(err, a.server.Guard.Script(script.Script{Steps: []script.Step{step}}))
}

// A question is what a scene asks.
type question struct {
	Tool   string         `json:"tool"`
	Args   map[string]any `json:"args"`
	Filter filter         `json:"filter,omitzero"`
}

func (q question) ask() map[string]any {
	fields, _ := jsonvalue.As[map[string]any](q) // it is made of JSON
	return fields
}

// A study is a tool with a call of it that works.
type study struct {
	*learn.Tool
	form *form.Form
	args map[string]any
	*dependency.Lesson
}

// Plan finds a call of each tool that works, and returns the cases that break
// what it used. It also says, by tool, why there are none.
func (a *Audit) Plan(ctx context.Context, tools []*learn.Tool) (harness.Suite, map[string]string, error) {
	var studies []study
	var lessons []*dependency.Lesson
	untested, token := map[string]string{}, script.FixedMint(1).Token
	for _, t := range inOrder(tools) {
		s, err := a.study(ctx, t, calls(t, studies, token, a.server.Cwd != ""))
		switch {
		case ctx.Err() != nil:
			return harness.Suite{}, nil, ctx.Err()
		case err != nil:
			untested[t.Name] = err.Error() + "; give a call that works as its example, or args, in a --config file"
			continue
		case len(s.Good.Calls) == 0:
			untested[t.Name] = "its call " + safetext.Head(jsonvalue.Text(s.args), 200) +
				" used none of the named dependencies"
		}
		for i, g := range s.Generators {
			if g.Proves != nil {
				s.Generators[i].Proves = append(g.Proves, t.Name)
			}
		}
		studies, lessons = append(studies, s), append(lessons, s.Lesson)
	}
	// A lesson of nothing still has the dependencies reported as unused.
	suite, err := a.Suite(append(lessons, new(dependency.Lesson))...)
	for _, s := range studies {
		suite.Generators = slices.Concat(suite.Generators, s.unsent(studies), s.filters(token))
	}
	suite.Rules = []patterns.Rule{Rule()}
	return suite, untested, err
}

// study learns from the first of the calls that works, or returns why the first did not.
func (a *Audit) study(ctx context.Context, t *learn.Tool, tries []study) (study, error) {
	var first error
	for _, s := range tries {
		args, q := jsonvalue.Text(s.args), question{Tool: t.Name, Args: s.args}
		var err error
		s.Lesson, err = a.Learn(ctx, dependency.Task{Name: t.Label, Given: []string{args}, Ask: q.ask()})
		if err == nil && len(s.Good.Calls) == 0 && wording.IsError(s.Good.Out, false) {
			err = fmt.Errorf("it answered %q", script.Brief(s.Good.Out))
		}
		if err == nil || ctx.Err() != nil {
			return s, err
		}
		first = cmp.Or(first, fmt.Errorf("with %s, %w", safetext.Head(args, 200), err))
	}
	return study{}, first
}
