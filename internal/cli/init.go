package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/honestfuzz/honestfuzz/internal/scaffold"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "init", Short: "Write a working start for your own target", RunE: needsCommand}
	for _, start := range [][2]string{
		{"go", "Write a Go test that audits an engine"},
		{"python", "Write a Python adapter, and the one-file helper that it uses"},
		{"node", "Write a Node adapter, and the one-file helper that it uses"},
	} {
		cmd.AddCommand(&cobra.Command{
			Use:   start[0] + " [DIR]",
			Short: start[1],
			Args:  cobra.MaximumNArgs(1),
			RunE: func(cmd *cobra.Command, args []string) error {
				names, next, err := scaffold.Write(start[0], append(args, ".")[0])
				if err != nil {
					return err
				}
				slices.Sort(names)
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "wrote %s\nnext: %s\n", strings.Join(names, ", "), next)
				return err
			},
		})
	}
	cmd.AddCommand(initMCPCommand())
	return cmd
}
