package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/patterns"
)

func agentKind() *kind {
	return &kind{
		command: cobra.Command{Use: "agent [flags] -- CMD..."},
		surface: patterns.Agent,
		flags:   pflag.NewFlagSet("agent", pflag.ContinueOnError),
		target: func(context.Context, *invocation) (harness.Target, error) {
			return nil, errors.New("this command is not built yet")
		},
	}
}
