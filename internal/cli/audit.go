package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/render"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// auditCommand is audit, mcp or agent.
func auditCommand(k *kind) *cobra.Command {
	cmd := &k.command
	cmd.Flags().AddFlagSet(k.flags)
	flags := addRunFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		stray, argv, err := splitAtDash(cmd, args)
		if err != nil {
			return err
		} else if len(stray) > 0 {
			return fmt.Errorf("unexpected argument %q: the target's command goes after --, as in honestfuzz %s -- %[1]s", stray[0], k.name())
		}
		return audit(cmd, k, flags, argv, nil)
	}
	return cmd
}

// audit is the one path from flags to an exit status, for every kind of target.
// With saved cases, it runs those alone.
func audit(cmd *cobra.Command, k *kind, flags *runFlags, argv []string, saved []*patterns.Case) error {
	ctx := cmd.Context()
	opts, err := flags.options()
	if err != nil {
		return err
	}
	if err := flags.check(); err != nil {
		return err
	}
	in := &invocation{argv: argv, saved: saved, options: opts, stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(), out: flags.dir, dryRun: flags.dryRun}
	target, err := k.target(ctx, in)
	if in.cleanup != nil {
		defer in.cleanup()
	}
	if err != nil {
		return err
	}
	if flags.dryRun {
		return dryRun(ctx, target, in)
	}

	progress := render.NewProgress(cmd.ErrOrStderr())
	opts.Progress = progress.Update
	var rep *harness.Report
	if saved == nil {
		rep, err = harness.Audit(ctx, target, opts)
	} else {
		rep, err = harness.Replay(ctx, target, saved, opts)
	}
	progress.Done()
	if err != nil && ctx.Err() != nil {
		// Ctrl-C came before the first case. An older report must not stand for this run.
		return flags.deliver(cmd, &harness.Report{Format: 1, Verdict: harness.Inconclusive, ExitStatus: int(inconclusive), Seed: opts.Seed,
			Patterns: []harness.PatternResult{}, Findings: []harness.Finding{}, Problems: []string{"the run was interrupted before the target had started"},
			Run: harness.Run{Plan: "none"}})
	} else if err != nil {
		return err
	}
	if in.done != nil {
		in.done(rep)
	}
	// A replay leaves the files that it was given as they are, unless asked.
	if saved == nil || flags.set.Changed("out") {
		err = rep.SaveCases(flags.dir)
	}
	for i, f := range rep.Findings {
		var extra []string
		if f.Severity == harness.SeverityWarning {
			extra = append(extra, "--strict")
		}
		if flags.set.Changed("timeout") {
			extra = append(extra, "--timeout", opts.Timeout.String())
		}
		if f.CaseFile != "" {
			rep.Findings[i].Replay = k.replayLine(f.CaseFile, extra, argv)
		}
	}
	return flags.deliver(cmd, rep, err)
}

func dryRun(ctx context.Context, target harness.Target, in *invocation) (err error) {
	calls := 2 * len(in.saved) * in.options.Repeats
	if in.saved == nil {
		if calls, err = harness.Count(ctx, target, in.options); err != nil {
			return err
		}
	}
	text := fmt.Sprintf("dry run: %d calls for the cases and their twins, and more to reduce any finding; nothing was judged\n", calls)
	if in.estimate != nil {
		text += in.estimate(calls) + "\n"
	}
	_, err = fmt.Fprint(in.stdout, text)
	return err
}
