package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/render"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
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
			return fmt.Errorf("unexpected argument %q: the target's command goes after --, as in honestfuzz %s "+
				"-- %[1]s", stray[0], k.name())
		}
		return audit(cmd, k, flags, argv, nil)
	}
	return cmd
}

// audit is the one path from flags to an exit status, for every kind of target.
// With saved cases, it runs those alone.
func audit(cmd *cobra.Command, k *kind, flags *runFlags, argv []string, saved []*patterns.Case) error {
	ctx := cmd.Context()
	flags.named = slices.Concat(argv, flags.named)
	if err := flags.protect(k, argv, saved == nil); err != nil {
		return err
	}
	opts, err := flags.options()
	if err != nil {
		return err
	}
	in := &invocation{argv: argv, saved: saved, options: opts, stdout: cmd.OutOrStdout(), stderr: cmd.ErrOrStderr(),
		out: flags.dir, dryRun: flags.dryRun}
	in.protect = func(input string) error {
		flags.inputs = append(flags.inputs, input)
		return flags.check()
	}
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
		return flags.deliver(cmd, unfinished("the run was interrupted before its first case: run it again"))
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
		if f.Failed < f.Replays {
			extra = append(extra, "--repeats", "10")
		}
		if f.CaseFile != "" {
			rep.Findings[i].Replay = k.replayLine(f.CaseFile, extra, argv)
		}
	}
	return flags.deliver(cmd, rep, err)
}

// protect makes sure that the run's outputs can be written, and that none is an input.
func (f *runFlags) protect(k *kind, argv []string, saves bool) error {
	for _, set := range []*pflag.FlagSet{f.set, k.flags} {
		set.VisitAll(func(flag *pflag.Flag) {
			if _, proxy := flag.Value.(recorder); has(flag, read) && !proxy {
				f.inputs = append(f.inputs, values(flag)...)
			}
		})
	}
	if f.dryRun {
		return f.check()
	}
	for _, input := range f.inputs {
		kept := filepath.Ext(input) == ".json" && input != f.baseline && textfile.Within(filepath.Dir(input), f.dir)
		if (saves || f.set.Changed("out")) && (textfile.Within(f.dir, input) || !saves && kept) {
			return fmt.Errorf("--out %s would mix this run's findings with the cases in %s: give --out another folder",
				f.dir, input)
		}
	}
	for _, arg := range argv {
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() {
			f.inputs = append(f.inputs, arg)
		}
	}
	f.void()
	return f.check()
}

func dryRun(ctx context.Context, target harness.Target, in *invocation) (err error) {
	calls := 2 * len(in.saved) * in.options.Repeats
	if in.saved == nil {
		calls, err = harness.Count(ctx, target, in.options)
		if err != nil {
			return err
		}
	}
	text := fmt.Sprintf(
		"dry run: %d calls for the cases and their twins, and more to reduce any finding; nothing was judged\n", calls)
	if in.estimate != nil {
		text += in.estimate(calls) + "\n"
	}
	_, err = fmt.Fprint(in.stdout, text)
	return err
}
