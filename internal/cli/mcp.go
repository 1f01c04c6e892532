package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/patterns"
)

func mcpKind() *kind {
	return &kind{
		command: cobra.Command{Use: "mcp [flags] -- CMD..."},
		surface: patterns.MCP,
		flags:   pflag.NewFlagSet("mcp", pflag.ContinueOnError),
		target: func(context.Context, *invocation) (harness.Target, error) {
			return nil, errors.New("this command is not built yet")
		},
	}
}

func initMCPCommand() *cobra.Command { return &cobra.Command{Use: "mcp -- CMD..."} }
