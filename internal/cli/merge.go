package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/honestfuzz/honestfuzz/harness"
)

func mergeCommand() *cobra.Command {
	var out outputs
	cmd := &cobra.Command{
		Use:   "merge REPORT...",
		Short: "Join the JSON reports of a run's shards",
		Long: `Join the JSON reports of a run's shards into the report of the whole run. It is
inconclusive if a shard is missing. Given one whole report, it writes that in
other formats.`,
		Example: "  honestfuzz merge shard-*.json --html report.html",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, files []string) error {
			out.inputs, out.merging = files, true
			if err := out.check(); err != nil {
				return err
			}
			reports := make([]*harness.Report, len(files))
			for i, file := range files {
				var err error
				reports[i], err = harness.LoadReport(file)
				if err != nil {
					return err
				}
			}
			rep, err := harness.Merge(reports...)
			if err != nil {
				return err
			}
			// The shards' own case files may be on other machines.
			before := append([]harness.Finding{}, rep.Findings...)
			err = rep.SaveCases(out.dir)
			for i, old := range before {
				f := &rep.Findings[i]
				f.Replay = strings.Replace(old.Replay, "replay "+shellWord(old.CaseFile),
					"replay "+shellWord(f.CaseFile), 1)
				if _, command, ok := strings.Cut(old.Replay, " -- "); ok {
					out.named = strings.Fields(command)
				}
			}
			return out.deliver(cmd, rep, err)
		},
	}
	out.addFlags(cmd.Flags())
	return cmd
}
