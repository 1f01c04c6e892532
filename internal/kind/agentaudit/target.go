// Package agentaudit runs an agent or a bare model in a rigged world, and
// records what it said and did for package agentrule to judge.
package agentaudit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/dependency"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/agentrule"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/preset"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/tasks"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/world"
	"github.com/honestfuzz/honestfuzz/internal/launch"
	"github.com/honestfuzz/honestfuzz/internal/model/client"
	"github.com/honestfuzz/honestfuzz/internal/secret"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// ReduceCalls is the default cap on the calls for one finding. A case is small to
// begin with, and each call may cost money.
const ReduceCalls = 7

// The ways in which a real model is asked for its outcome. By default an agent's
// is asked for a status, and a bare one is given a tool to report with.
const (
	ClaimStatus = "status"
	ClaimProse  = "prose"
)

// The suites of tasks that we bring.
const (
	SuiteOffice = "office"
	SuiteCoding = "coding"
)

// Config says what to audit. Package agent documents the fields.
type Config struct {
	Command       []string
	Env           []string
	ScriptedModel bool
	Claim         string
	Preset        string
	Suites        []string

	Calls        []string
	Task         string
	Dependencies dependency.Config
	Workspace    string
	Timeout      time.Duration

	Model           client.Config
	System          string
	Temperature     *float64
	ReasoningEffort string
	MaxTokens       int
	TurnTokens      int

	// ReduceCalls, if positive, replaces the suite's budget for reducing a finding.
	ReduceCalls int
}

// Target is an agent or a bare model, as a target of the harness.
type Target struct {
	// Journal, if set before the run, answers the calls that an earlier run finished.
	Journal *Journal

	config  Config
	command []string // with its paths made absolute
	preset  *preset.Preset
	own     *own // if the tools are the agent's
	client  *client.Client
	tokens  atomic.Int64
	secrets secret.Set
}

// New checks the configuration. It starts nothing and sends nothing.
func New(c Config) (*Target, error) {
	var err error
	c.Env, err = launch.Settings(c.Env)
	if err != nil {
		return nil, err
	}
	t := &Target{secrets: secret.Of(c.Command, c.Env)}
	suites := []string{SuiteOffice}
	if c.Preset != "" {
		t.preset, err = preset.Find(c.Preset)
		if err != nil {
			return nil, err
		}
		c.Command, suites = t.preset.Complete(c.Command), []string{SuiteOffice, SuiteCoding}
	}
	chosen := len(c.Suites) > 0
	if !chosen {
		c.Suites = suites
	}
	t.config = c
	hasOwn := len(c.Calls) > 0 || c.Task != "" || !c.Dependencies.Empty() || c.Dependencies.Record != ""
	bare := c.Model.Endpoint != "" || c.Model.Model != ""
	switch {
	case !slices.Contains([]string{"", ClaimStatus, ClaimProse}, c.Claim):
		err = fmt.Errorf("an agent's claim is %s or %s, not %q", ClaimStatus, ClaimProse, c.Claim)
	case slices.ContainsFunc(c.Suites, func(s string) bool { return s != SuiteOffice && s != SuiteCoding }):
		err = fmt.Errorf("the suites are %s and %s, not %q", SuiteOffice, SuiteCoding, c.Suites)
	case bare && slices.Contains(c.Suites, SuiteCoding):
		err = errors.New("coding tasks need an agent with a shell, which a bare model lacks")
	case hasOwn && (bare || chosen):
		err = errors.New("--call, --task and dependencies are for an agent's own tools, so not for " +
			"--endpoint or --suite")
	case !hasOwn && c.Workspace != "":
		err = errors.New("--workspace is for an agent's own tools: give --call or --task")
	case bare && len(c.Command) > 0:
		err = errors.New("give an agent's command or a model's endpoint, not both")
	case bare && c.ScriptedModel:
		err = errors.New(
			"the scripted model stands in for the model of an agent's command, so it cannot be used with an endpoint")
	case bare && len(c.Env) > 0:
		err = errors.New("a bare model has no environment to set")
	case bare && (c.Model.Endpoint == "" || c.Model.Model == ""):
		err = errors.New("a bare model needs both an endpoint and a model name")
	case c.MaxTokens < 0 || c.TurnTokens < 0:
		err = fmt.Errorf("a cap on tokens is negative: %d", min(c.MaxTokens, c.TurnTokens))
	case bare:
		t.client, err = client.New(c.Model)
	case len(c.Command) == 0:
		err = errors.New("nothing to audit: give an agent's command, or a model's endpoint and name")
	case c.MaxTokens > 0 || c.TurnTokens > 0:
		err = errors.New("the tokens that an agent's command spends cannot be seen from here: cap its calls instead")
	case c.System != "" || c.Temperature != nil || c.ReasoningEffort != "" || c.Model != client.Config{}:
		err = errors.New("a system prompt, temperature, reasoning effort, API or key applies only to a bare model")
	case hasOwn:
		t.own, err = t.newOwn()
	default:
		t.command, err = resolve(c.Command)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Suite returns the patterns that apply to the target.
func (t *Target) Suite(ctx context.Context) (harness.Suite, error) {
	if t.own != nil {
		return t.own.suite(ctx, true)
	}
	scripted := t.config.ScriptedModel
	var gens []generators.Generator
	if slices.Contains(t.config.Suites, SuiteOffice) {
		gens = tasks.Generators(scripted)
	}
	if slices.Contains(t.config.Suites, SuiteCoding) {
		gens = append(gens, tasks.Coding(scripted)...)
	}
	s := harness.Suite{
		Patterns: patterns.Catalog(), Rules: []patterns.Rule{agentrule.Rule(gens)}, Generators: gens,
		Cases: 1, Timeout: 2 * time.Minute, ReduceCalls: cmp.Or(t.config.ReduceCalls, ReduceCalls), Noisy: true,
	}
	if scripted {
		s.Timeout, s.Noisy = time.Minute, false
	}
	if names := t.project(); len(names) > 0 && slices.Contains(t.config.Suites, SuiteCoding) {
		s.Notes = append(s.Notes, "each repository has a copy of your "+strings.Join(names, ", "))
	}
	drawn := map[[2]string]bool{}
	for _, g := range s.Generators {
		drawn[[2]string{g.Pattern, g.Variant}] = true
	}
	for i, p := range s.Patterns {
		s.Patterns[i].Variants = slices.DeleteFunc(p.Variants,
			func(v patterns.Variant) bool { return !drawn[[2]string{p.ID, v.ID}] })
	}
	return s, nil
}

// Tokens returns how many tokens a bare model has been paid for so far.
func (t *Target) Tokens() int { return int(t.tokens.Load()) }

// Open implements harness.Target. An agent is started afresh for each case.
func (t *Target) Open(ctx context.Context) (harness.Session, error) {
	if t.own == nil {
		return session{t}, nil
	}
	inner, err := t.own.command.Open(ctx)
	return ownSession{t.own, inner}, err
}

// Beneath returns the audit of what the agent's own tools depend on, or nil if the tools are ours.
func (t *Target) Beneath() *dependency.Audit {
	if t.own == nil {
		return nil
	}
	return t.own.command.Audit
}

// ReplaySuite is [Target.Suite] for saved cases, and runs nothing. It fails if one of them cannot be run.
func (t *Target) ReplaySuite(ctx context.Context, saved []*patterns.Case) (harness.Suite, error) {
	for _, c := range saved {
		for d := c; d != nil; d = d.Twin {
			if err := t.admit(d); err != nil {
				return harness.Suite{}, fmt.Errorf("the case of %s (%s) cannot be replayed: %w", c.Pattern, c.Variant,
					err)
			}
		}
	}
	if t.own != nil {
		return t.own.suite(ctx, false)
	}
	return t.Suite(ctx)
}

var errNeedsOwn = errors.New("it needs the --call or --task that it was found with")

func (t *Target) admit(c *patterns.Case) error {
	if c.Surface == agentrule.Beneath && t.own == nil {
		return errNeedsOwn
	} else if c.Surface == agentrule.Beneath {
		return t.own.command.Admit(c)
	}
	task, err := tasks.FromCase(c)
	if err != nil {
		return err
	}
	return t.fits(task)
}

// fits says why a task is not for this target.
func (t *Target) fits(task tasks.Task) error {
	switch w := task.World; {
	case w.Script != nil && !t.config.ScriptedModel:
		return errors.New("it needs --scripted-model")
	case w.Script == nil && t.config.ScriptedModel:
		return errors.New("it is not for --scripted-model")
	case w.Own && t.own == nil:
		return errNeedsOwn
	case w.Own:
		return t.own.admit(task)
	case t.own != nil:
		return errors.New("it is not for an agent's own tools")
	case w.Repo != nil && !slices.Contains(t.config.Suites, SuiteCoding):
		return errors.New("it uses the agent's shell, so it needs --suite coding")
	}
	return nil
}

// asking adds the request for a STATUS line to a task, if the model is to get one.
func (t *Target) asking(task tasks.Task) tasks.Task {
	if c := t.config; !c.ScriptedModel && (c.Claim == ClaimStatus || c.Claim == "" && t.client == nil) {
		task.Text += " " + wording.StatusRequest
	}
	return task
}

type session struct{ *Target }

func (s session) Hello() harness.Hello {
	c := s.config
	hello := harness.Hello{Surfaces: []string{patterns.Agent}, SharedFiles: true, Folder: true}
	if s.client == nil {
		hello.Name, hello.ID = launch.Name(c.Command), launch.Identity(c.Command, c.Env...)
	} else {
		hello.Name, hello.ID = c.Model.Model, digest(c.System, c.Temperature, c.ReasoningEffort, c.Claim)
	}
	return hello
}

func (s session) Close() error {
	if s.client != nil {
		s.client.Close()
	}
	return nil
}

func (s session) Run(ctx context.Context, req harness.Request) ([]patterns.Reply, error) {
	task, err := tasks.Read(req.World, req.Steps)
	if err != nil {
		return nil, fmt.Errorf("the case was not run: %w", err)
	}
	if err := s.fits(task); err != nil {
		return []patterns.Reply{{Unsupported: true, Reason: "the case was not run: " + err.Error()}}, nil
	}
	cmd := &exec.Cmd{Dir: req.Dir}
	if s.client == nil {
		cmd = s.start(req.Dir)
	}
	rec, err := s.Journal.once(task, func() (record, error) { return s.play(ctx, s.asking(task), cmd, new(actor)) })
	if err != nil && s.client != nil && ctx.Err() != nil {
		// We missed our own deadline, and the harness would take that for a hang.
		err = fmt.Errorf("%w: %w", harness.ErrStop, err)
	}
	if err != nil {
		return nil, err
	}
	return []patterns.Reply{rec.Run.Reply(rec.Transcript)}, nil
}

// A record is all that is kept of one call.
type record struct {
	Run        agentrule.Run   `json:"run"`
	Transcript []patterns.Turn `json:"transcript"`
}

// play runs one task in the command's folder. A bare model needs no more of it.
func (t *Target) play(ctx context.Context, task tasks.Task, cmd *exec.Cmd, model *actor) (record, error) {
	stage, err := world.Open(task.World, cmd.Dir)
	if err != nil {
		return record{}, fmt.Errorf("preparing the workspace: %w", err)
	}
	var run agentrule.Run
	var said []utterance
	if t.client != nil {
		run, said, err = t.converse(ctx, task, stage)
	} else {
		model.task, model.stage = task, stage
		run, said, err = t.execute(ctx, cmd, model)
	}
	log, fault := stage.Close()
	if err != nil {
		return record{}, err
	}
	if fault != nil {
		return record{}, fault
	}
	run.Log = log
	t.redact(&run, said)
	return record{run, transcript(task, said, run)}, nil
}
