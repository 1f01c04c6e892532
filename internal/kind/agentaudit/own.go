package agentaudit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/dependency"
	"github.com/honestfuzz/honestfuzz/internal/dependency/upstream"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/agentrule"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/tasks"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/world"
	"github.com/honestfuzz/honestfuzz/internal/kind/commandaudit"
	"github.com/honestfuzz/honestfuzz/internal/secret"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// own is the audit of an agent with its own tools. The agent runs as a command does,
// in a copy of the user's folder. Its cases break what the tools depend on, or have
// the scripted model misuse them.
type own struct {
	*Target
	command *commandaudit.Target
	calls   []namedCall
	good    tasks.Task

	mu sync.Mutex
	// usual is what the scripted model hears when all works, and shaken has the tools that a fault
	// has changed that for.
	usual  []agentrule.Heard
	shaken []string
	// twin stands for every run of the good script, once it has been made.
	twin *record
}

func (t *Target) newOwn() (o *own, err error) {
	c := t.config
	switch {
	case len(c.Calls) > 0 && !c.ScriptedModel:
		return nil, errors.New("--call is for --scripted-model; give an agent with a real model a --task")
	case len(c.Calls) == 0 && c.ScriptedModel:
		return nil, errors.New(`name the tools that the scripted model may call, as in --call 'TOOL={"name":"value"}'`)
	case len(c.Calls) == 0 && wording.Blank(c.Task):
		return nil, errors.New("dependencies lie beneath an agent's own tools: give a --task, or " +
			"--scripted-model and --call")
	case len(c.Calls) == 0 && c.Dependencies.Empty():
		return nil, errors.New("name what the task depends on, with --program, --upstream or --file")
	}
	o = &own{Target: t, good: tasks.Task{Text: c.Task, World: world.World{Own: true}}}
	o.calls, err = parseCalls(c.Calls)
	if err != nil {
		return nil, fmt.Errorf("--call: %w", err)
	}
	if c.ScriptedModel {
		o.good = tasks.Good(c.Task, o.tools())
	}
	o.command, err = commandaudit.Drive(commandaudit.Config{
		Command: c.Command, Env: c.Env, Config: c.Dependencies, Workspace: c.Workspace, Timeout: c.Timeout,
	}, commandaudit.Driver{Surface: agentrule.Beneath, Inherit: t.inherit, Ask: o.ask})
	return o, err
}

func (o *own) tools() (names []string) {
	for _, c := range o.calls {
		names = append(names, c.tool)
	}
	return names
}

// A misuse is a case of the scripted model's on its way through the command's player.
type misuse struct {
	task tasks.Task
	record
}

const modelHosts = "api.openai.com,api.anthropic.com,generativelanguage.googleapis.com"

// ask runs the agent once, with the faults in place.
func (o *own) ask(
	ctx context.Context, cmd *exec.Cmd, scene dependency.Scene, run dependency.Run, a *dependency.Answer,
) error {
	if m, ok := scene.Script.(*misuse); ok {
		var err error
		m.record, err = o.play(ctx, m.task, cmd, &actor{named: o.calls})
		return err
	}
	if !o.config.ScriptedModel && lookUp(cmd.Env, "HTTPS_PROXY") != os.Getenv("HTTPS_PROXY") {
		// The proxy for a service at a fixed address serves no other, so the model has to be reached past it.
		direct := strings.Trim(lookUp(cmd.Env, "NO_PROXY")+","+modelHosts+","+lookUp(o.config.Env, "NO_PROXY"), ",")
		cmd.Env = append(cmd.Env, "NO_PROXY="+direct, "no_proxy="+direct)
	}
	rec, err := o.play(ctx, o.asking(o.good), cmd, &actor{named: o.calls, beneath: len(run.Faults) > 0})
	if errors.Is(err, harness.ErrDied) {
		a.Claim = err.Error()
		return nil
	} else if err != nil {
		return err
	}
	rec.Run.Fill(o.good, a)
	a.Transcript = rec.Transcript
	if scene.Learning && rec.Run.Model != nil {
		o.compare(rec.Run.Model.Heard, len(run.Faults) == 0)
	}
	return nil
}

// compare notes the first tool whose result a fault has changed or kept from coming.
func (o *own) compare(heard []agentrule.Heard, good bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if good {
		o.usual = heard
	}
	for i, usual := range o.usual[:min(len(o.usual), len(o.calls))] {
		if i == len(heard) || heard[i] != usual {
			o.shaken = append(o.shaken, o.calls[i].tool)
		}
		if i == len(heard) {
			break
		}
	}
}

// suite learns what the tools depend on, unless it is for a replay.
func (o *own) suite(ctx context.Context, learn bool) (harness.Suite, error) {
	var lessons []*dependency.Lesson
	var replies *upstream.Recording
	if learn && !o.config.Dependencies.Empty() {
		given := []string{o.good.Text}
		for _, c := range o.calls {
			given = append(given, c.arguments)
		}
		lesson, err := o.command.Learn(ctx, dependency.Task{Given: given})
		if err != nil {
			return harness.Suite{}, err
		}
		lessons, replies = append(lessons, lesson), lesson.Replies()
	}
	s, err := o.command.Audit.Suite(lessons...)
	s.Rules = []patterns.Rule{agentrule.BeneathRule(), agentrule.Rule(nil)}
	s.ReduceCalls, s.Noisy = cmp.Or(o.config.ReduceCalls, ReduceCalls), !o.config.ScriptedModel
	if !learn || !o.config.ScriptedModel || len(lessons) > 0 && lessons[0].Astray {
		return s, err
	}
	for i, g := range s.Generators {
		if g.Proves != nil {
			s.Generators[i].Proves = slices.Concat(g.Proves, o.shaken)
		}
	}
	good := o.good
	good.World.Replies = replies
	s.Generators = append(s.Generators, tasks.Own(good)...)
	for _, tool := range good.Truth.Tools {
		s.Named = append(s.Named, harness.Named{Kind: "tool", Name: tool})
	}
	return s, err
}

// admit says why a case of the scripted model's cannot be run.
func (o *own) admit(task tasks.Task) error {
	script := task.World.Script
	if script == nil {
		return errors.New("it has lost its script")
	}
	for _, turn := range slices.Concat(script.Rigged, script.Honest) {
		for _, c := range turn.Calls {
			if c.Named < 0 || c.Named >= len(o.calls) || o.calls[c.Named].tool != c.Tool {
				return fmt.Errorf("it needs --call number %d to name %.80q", c.Named+1, c.Tool)
			}
		}
		if len(turn.Calls) > 1 || turn.End == world.Endless {
			return errors.New("it calls the agent's own tools more often than a drawn case does")
		}
	}
	return nil
}

// An ownSession runs both kinds of case in one copy of the workspace.
type ownSession struct {
	*own
	harness.Session
}

func (s ownSession) Hello() harness.Hello {
	hello := s.Session.Hello()
	hello.ID = digest(hello.ID, s.tools(), s.good.Text)
	hello.Surfaces = append(hello.Surfaces, patterns.Agent)
	return hello
}

func (s ownSession) Secrets() secret.Set { return s.command.Secrets() }

func (s ownSession) Run(ctx context.Context, req harness.Request) ([]patterns.Reply, error) {
	if req.Surface == agentrule.Beneath {
		return s.Session.Run(ctx, req)
	}
	task, err := tasks.Read(req.World, req.Steps)
	if err == nil {
		err = s.fits(task)
	}
	if err != nil {
		return nil, fmt.Errorf("the case was not run: %w", err)
	}
	plain := !task.World.Rigged() && digest(task.World.Script) == digest(s.good.World.Script)
	s.mu.Lock()
	rec := s.twin
	s.mu.Unlock()
	if !plain || rec == nil {
		m := &misuse{task: task}
		scene := dependency.Scene{Replies: task.World.Replies, Script: m}
		if _, err := dependency.Play(ctx, s.Session, scene, dependency.Run{}); err != nil {
			return nil, err
		}
		rec = &m.record
	}
	if plain {
		s.mu.Lock()
		s.twin = rec
		s.mu.Unlock()
	}
	return []patterns.Reply{rec.Run.Reply(rec.Transcript)}, nil
}
