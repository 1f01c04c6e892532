package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/honestfuzz/honestfuzz/corpus"
	"github.com/honestfuzz/honestfuzz/patterns"
)

func replayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay FILE... [flags] [-- CMD...]",
		Short: "Run saved cases against a target",
		Long: `Run saved cases, or folders of them, against the target named here or in a
--project file. A case file never names a target or a command.`,
		Example: "  honestfuzz replay findings/done-without-artifact-missing-file.json -- python3 adapter.py",
	}
	path := cmd.Flags().String("project", "", "take the target from this project `FILE`")
	flags := addRunFlags(cmd)
	annotate(flags.set, read, "project")
	all, handOver := anyKind(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		files, argv, err := splitAtDash(cmd, args)
		if err != nil {
			return err
		} else if len(files) == 0 {
			return errors.New("name the case files to replay, before any --")
		} else if flags.set.Changed("corpus") {
			return errors.New("replay takes its cases as arguments, not with --corpus")
		}
		flags.inputs = slices.Clone(files)
		var saved []*patterns.Case
		var k *kind
		for _, file := range files {
			cases, err := corpus.Load(file)
			if err != nil {
				return err
			} else if len(cases) == 0 {
				return fmt.Errorf("%s has no .json case files", file)
			}
			for _, c := range cases {
				own := kindOf(all, c.Surface)
				if k != nil && k != own {
					return fmt.Errorf("%s has a case for %s, and an earlier one is for %s: replay them apart", file,
						own.name(), k.name())
				}
				k, saved = own, append(saved, c)
			}
		}
		if err := handOver(k); err != nil {
			return fmt.Errorf("%w, which these cases are for", err)
		}
		if *path != "" && argv != nil {
			return errors.New("give --project or a command, not both")
		} else if *path != "" {
			argv, err = targetOf(*path, all, k, flags)
		}
		if err != nil {
			return err
		}
		return audit(cmd, k, flags, argv, saved)
	}
	return cmd
}
