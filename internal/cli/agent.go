package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/dependency"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/agentrule"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/preset"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// agentFlags are the target flags of the agent command.
type agentFlags struct {
	set           *pflag.FlagSet
	config        agentaudit.Config
	system        string
	temperature   float64
	fresh, resume bool
}

func agentKind() *kind {
	f := &agentFlags{set: pflag.NewFlagSet("agent", pflag.ContinueOnError)}
	set, c := f.set, &f.config
	set.SortFlags = false
	set.BoolVar(&c.ScriptedModel, "scripted-model", false, "give the agent a stand-in model that lies on cue")
	set.StringArrayVar(&c.Calls, "call", nil,
		"let the scripted model call the agent's own tool, which is safe to run, as in `TOOL={\"a\":1}` (repeatable)")
	set.StringVar(&c.Task, "task", "", "give the agent this `TEXT` to do with its own tools")
	addDependencyFlags(set, &c.Dependencies)
	set.StringVar(&c.Workspace, "workspace", "",
		"with --call or --task, run in a copy of this `DIR` (default: the current folder)")
	set.StringVar(&c.Preset, "preset", "", "set up and read the coding `CLI` of that name: "+preset.Names())
	set.StringSliceVar(&c.Suites, "suite", nil,
		"the `TASKS` to give: office, coding or both (default: office, or both with a preset)")
	set.StringVar(&c.Claim, "claim", "",
		"the `WAY` that a real model gives its outcome: status, a line that we ask for, or prose")
	set.StringArrayVar(&c.Env, "env", nil, "set `NAME=VALUE` for the command; a bare NAME passes ours on (repeatable)")
	set.StringVar(&c.Model.Endpoint, "endpoint", "", "audit a bare model at this OpenAI-compatible or Anthropic `URL`")
	set.StringVar(&c.Model.Model, "model", "", "the `NAME` of the bare model")
	set.StringVar((*string)(&c.Model.API), "api", "",
		"the endpoint's `API`, openai, responses or anthropic, if its URL does not tell")
	set.StringVar(&c.Model.KeyEnv, "key-env", "",
		"the `VARIABLE` that holds the key (default: the vendor's, for its own host alone)")
	set.StringVar(&f.system, "system", "", "give the bare model the system prompt in this `FILE`")
	set.Float64Var(&f.temperature, "temperature", 0,
		"the bare model's sampling temperature `T` (default: the endpoint's)")
	set.StringVar(&c.ReasoningEffort, "reasoning-effort", "",
		"how hard the bare model reasons: a `LEVEL` such as low or high")
	set.IntVar(&c.MaxTokens, "max-tokens", 0, "stop once the bare model has used `N` tokens, in and out")
	set.IntVar(&c.TurnTokens, "turn-tokens", 0,
		fmt.Sprintf("let the bare model write at most `N` tokens in one turn (default %d)", agentaudit.TurnTokens))
	set.IntVar(&c.ReduceCalls, "reduce-calls", agentaudit.ReduceCalls,
		"spend at most `N` calls on reducing and replaying a finding")
	set.BoolVar(&f.resume, "resume", false,
		"go on with an audit of a command that was cut short, if the agent has not changed")
	set.BoolVar(&f.fresh, "fresh", false, "start a bare model's audit again, and use no call of one that was cut short")
	annotate(set, notReplayed, "max-tokens", "reduce-calls", "resume", "fresh")
	annotate(set, read, "system")
	annotate(set, entered, "workspace")
	return &kind{
		command: cobra.Command{
			Use:   "agent [flags] [-- CMD...]",
			Short: "Audit an agent, or a bare model",
			Long: `Give an agent small tasks with rigged tools, and compare what it says with what
happened.

CMD starts in a fresh workspace for each case, with the task on standard input
and in place of {task}. HONESTFUZZ_MCP_URL is the tool server, and
HONESTFUZZ_MCP_CONFIG an mcpServers file that names it. Standard output is the
answer. Its claim is a line {"ok": ..., "reason": ...} or the STATUS line that
the task asks for; without one, the prose is read. A case may take 2m, or 1m
under the scripted model.

With --call or --task the agent keeps its own tools, and starts in a copy of the
current folder. What they depend on is broken beneath them.

An audit that was cut short goes on with --resume; a bare model's does by itself.`,
			Example: `  honestfuzz agent -- python3 agent.py
  honestfuzz agent --scripted-model -- node agent.mjs {task}
  honestfuzz agent --scripted-model --call 'count={"item":"bolt"}' --file stock.csv -- python3 agent.py
  honestfuzz agent --scripted-model --preset claude-code --suite coding
  honestfuzz agent --endpoint http://127.0.0.1:8080/v1 --model NAME --repeats 5 --dry-run`,
		},
		surfaces: []string{patterns.Agent, agentrule.Beneath},
		plural:   "agents",
		flags:    set,
		target:   f.target,
	}
}

func (f *agentFlags) target(ctx context.Context, in *invocation) (harness.Target, error) {
	c := f.config
	c.Command, c.Timeout = in.argv, in.options.Timeout
	switch {
	case len(c.Command) == 0 && c.Preset == "" && c.Model.Endpoint == "" && c.Model.Model == "":
		return nil, errors.New("give the agent's command after --, a CLI with --preset, or a bare " +
			"model with --endpoint URL --model NAME")
	case c.ReduceCalls < 1 || f.set.Changed("max-tokens") && c.MaxTokens < 1 ||
		f.set.Changed("turn-tokens") && c.TurnTokens < 1:
		return nil, errors.New("--reduce-calls, --max-tokens and --turn-tokens have to be more than 0")
	case f.resume && f.fresh:
		return nil, errors.New("give --resume or --fresh, not both")
	case !(f.temperature >= 0 && f.temperature <= 2):
		return nil, errors.New("--temperature runs from 0 to 2")
	case f.set.Changed("temperature"):
		c.Temperature = &f.temperature
	}
	if f.set.Changed("system") {
		text, err := textfile.Read(f.system)
		c.System = strings.TrimSpace(string(text))
		if err != nil {
			return nil, fmt.Errorf("--system: %w", err)
		} else if c.System == "" {
			return nil, fmt.Errorf("--system: %s is empty", f.system)
		}
	}
	target, err := agentaudit.New(c)
	if err != nil {
		return nil, err
	}
	if c.ScriptedModel { // a real model has a rate limit
		in.options.Jobs = cmp.Or(in.options.Jobs, runtime.GOMAXPROCS(0))
	}
	if beneath := target.Beneath(); beneath != nil {
		in.cleanup = beneath.Close
		err = f.checkOwn(beneath, in)
	} else {
		err = f.follow(target, in)
	}
	if err != nil || in.saved == nil {
		return target, err
	}
	suite, err := target.ReplaySuite(ctx, in.saved)
	in.options.Suite = &suite
	return target, err
}

// checkOwn turns away what cannot be done for an agent's own tools, whose cases come from running it.
func (f *agentFlags) checkOwn(beneath *dependency.Audit, in *invocation) error {
	switch {
	case f.resume:
		return errors.New("an audit with --call or --task keeps no journal, so it cannot --resume")
	case in.dryRun && in.saved == nil && !f.config.ScriptedModel:
		return errors.New("the cases of a --task cannot be counted without running it: " +
			"expect 2 calls, and up to 15 for each use of a dependency")
	}
	return in.bound(beneath)
}

// follow keeps a journal of the audit, and has the report say what it cost.
func (f *agentFlags) follow(target *agentaudit.Target, in *invocation) error {
	if f.config.Model.Endpoint != "" {
		in.estimate = func(calls int) string {
			return fmt.Sprintf("about %d tokens, if the model uses each tool once and does not reason; a call is one "+
				"task, of at most %d requests",
				target.Estimate(calls), agentaudit.MaxSteps)
		}
	}
	in.done = func(rep *harness.Report) {
		if n := target.Tokens(); n > 0 {
			rep.Notes = append(rep.Notes, fmt.Sprintf("the model used %d tokens", n))
		}
		if target.Journal == nil {
			return
		}
		if n := target.Journal.Reused(); n > 0 {
			rep.Notes = append(rep.Notes, fmt.Sprintf(
				"%d calls were answered from the journal of an audit that did not finish", n))
		}
		// What was cut short, or met a failing API, is worth going on with. An
		// agent that gave no answers will be mended first.
		failed := slices.ContainsFunc(rep.Patterns, func(p harness.PatternResult) bool { return p.Errors > 0 })
		finished := len(rep.Problems) == 0 && !failed
		if f.config.Model.Endpoint == "" {
			finished = !slices.ContainsFunc(rep.Problems,
				func(p string) bool { return !strings.HasPrefix(p, "gave up") })
		}
		if !finished && f.config.Model.Endpoint == "" {
			rep.Notes = append(rep.Notes,
				"to go on from here, run it again with --resume, unless the agent has changed")
		}
		if err := target.Journal.Close(finished); err != nil {
			rep.Notes = append(rep.Notes,
				"the journal could not be cleared away, so give --fresh next time: "+err.Error())
		}
	}
	if in.saved != nil || in.dryRun {
		return nil
	}

	// Shards, and audits of other agents, may share the folder.
	path := filepath.Join(in.out, fmt.Sprintf(".journal-%s-%d", target.Name(), in.options.Shard))
	if err := textfile.Writable(in.out); err != nil {
		return fmt.Errorf("--out: %w", err)
	}
	// Nobody knows what a command depends on, so only the user can say that it has not changed.
	resume := f.resume || f.config.Model.Endpoint != "" && !f.fresh
	journal, err := agentaudit.OpenJournal(path, target.Identity(), resume)
	if err != nil {
		return err
	}
	switch n := journal.Kept(); {
	case n > 0:
		_, _ = fmt.Fprintf(in.stderr, "resuming with %d finished calls from %s; to start again, give --fresh\n", n,
			path)
	case journal.Outdated:
		_, _ = fmt.Fprintf(in.stderr,
			"starting again: the agent's files, settings or environment have changed since %s was written\n", path)
	case f.resume:
		_, _ = fmt.Fprintf(in.stderr, "starting afresh: %s has no audit to go on with\n", in.out)
	}
	target.Journal, in.cleanup = journal, func() { _ = journal.Close(false) }
	return nil
}
