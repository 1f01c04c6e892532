package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/commandaudit"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/secret"
)

func addCommandFlags(set *pflag.FlagSet, c *commandaudit.Config) {
	set.StringVar(&c.Claim, "claim", "exit",
		"how the target accepts: by its `exit` status, its last json value, or as a stop-hook")
	set.StringVar(&c.Workspace, "workspace", "",
		"run each case in a fresh copy of this `DIR` (default: the current folder)")
	set.StringArrayVar(&c.Env, "env", nil, "set `NAME=VALUE` for the command (repeatable)")
}

func commandKind() *kind {
	var c commandaudit.Config
	set := pflag.NewFlagSet("command", pflag.ContinueOnError)
	set.SortFlags = false
	addDependencyFlags(set, &c.Config)
	set.StringVar(&c.Input, "input", "",
		"send the good JSON value in this `FILE` to standard input, and break its fields")
	set.StringArrayVar(&c.Needs, "needs", nil, "a use, or a field by its `PATH`, that must matter (repeatable)")
	set.StringArrayVar(&c.Optional, "optional", nil,
		"a use that may fail, or a field by its `PATH` that may be absent or empty (repeatable)")
	addCommandFlags(set, &c)
	annotate(set, read, "input")
	annotate(set, entered, "workspace")
	return &kind{
		command: cobra.Command{
			Use:   "command [flags] -- CMD...",
			Short: "Audit a script, gate, hook or CLI by breaking what it depends on",
			Long: `Run a command that works, and then break each use that it made of the programs,
services, files and input that you name. It has to decline and say why.

Each case runs in a fresh copy of the workspace. This is not a sandbox: whatever
you do not name runs for real, in every case.`,
			Example: `  honestfuzz command --program pytest -- ./ci.sh
  honestfuzz command --upstream API_URL=http://127.0.0.1:8000 -- python3 sync.py
  honestfuzz command --program npm --claim stop-hook -- .claude/hooks/verify.sh
  honestfuzz command --input good.json -- node gate.mjs`,
		},
		surfaces: []string{commandaudit.Surface},
		plural:   "commands",
		flags:    set,
		target: func(_ context.Context, in *invocation) (harness.Target, error) {
			c.Command, c.Timeout = in.argv, in.options.Timeout
			target, err := commandaudit.New(c)
			if err != nil {
				return nil, err
			}
			in.cleanup = target.Close
			return target, in.useDependencies(target.Audit)
		},
	}
}

func initCommandCommand() *cobra.Command {
	var c commandaudit.Config
	cmd := &cobra.Command{
		Use:   "command [FILE] [flags] -- CMD...",
		Short: "Run a command once, and draft a project file from the programs that it ran",
		Long: `Run a command once, for real, in a copy of the workspace, and draft a project
file from the programs that it ran. FILE defaults to ` + projectFile + `, and - is
standard output.`,
	}
	addCommandFlags(cmd.Flags(), &c)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, argv, err := draftPath(cmd, args, projectFile)
		if err != nil {
			return err
		}
		c.Command = argv
		if found := secretsOf(slices.Concat(argv, c.Env)); slices.ContainsFunc(found, func(f secret.Found) bool {
			return strings.Contains(strings.Join(slices.Concat(argv, c.Env), " "), f.Value)
		}) {
			return errors.New(
				"the command line holds a secret, which a project file would keep: pass it in the environment")
		}
		ran, err := commandaudit.Programs(cmd.Context(), c)
		if err != nil {
			return err
		}
		if len(ran) == 0 {
			return errors.New("the command ran no program from PATH: name what it depends on, " +
				"as in honestfuzz command --upstream API_URL=http://127.0.0.1:8000 -- CMD")
		}
		next := "honestfuzz run"
		if path != projectFile {
			next += " --project " + shellWord(path)
		}
		return writeDraft(cmd, path, draftProject(cmd.Flags(), argv, ran),
			"take out the programs that may fail, then run "+next)
	}
	return cmd
}

// draftProject writes values as JSON, which is YAML too.
func draftProject(flags *pflag.FlagSet, argv []string, ran map[string][]string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "format: 1\nkind: command\ncommand: %s\nflags:\n", jsonvalue.Text(argv))
	flags.Visit(func(f *pflag.Flag) {
		var value any = f.Value.String()
		if list, ok := f.Value.(pflag.SliceValue); ok {
			value = list.GetSlice()
		}
		fmt.Fprintf(&text, "  %s: %s\n", f.Name, jsonvalue.Text(value))
	})
	text.WriteString("  # Whatever is not named here runs for real, in every case.\n  program:\n")
	for _, name := range slices.Sorted(maps.Keys(ran)) {
		uses := safetext.Line(safetext.Clip(strings.Join(ran[name], "; "), 80))
		fmt.Fprintf(&text, "    - %s # %s\n", jsonvalue.Text(name), uses)
	}
	return text.String()
}
