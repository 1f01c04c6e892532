package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/wrapper"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// serverFlags say how to reach an MCP server, and which of its tools may be called.
type serverFlags struct {
	config  mcpaudit.Config
	headers []string
}

func addServerFlags(flags *pflag.FlagSet) *serverFlags {
	s := &serverFlags{}
	flags.StringArrayVar(&s.config.Tools, "tool", nil, "the `NAME` of a tool that may be called (repeatable)")
	flags.StringArrayVar(&s.config.Env, "env", nil,
		"set `NAME=VALUE` for the server; a bare NAME passes ours on (repeatable)")
	flags.StringVar(&s.config.Dir, "cwd", "", "run the server in `DIR` (default: the case's own folder)")
	flags.StringVar(&s.config.Workspace, "workspace", "", "start each case's folder as a copy of `DIR`")
	flags.StringVar(&s.config.URL, "url", "", "the `URL` of a target over HTTP")
	flags.StringArrayVar(&s.headers, "header-env", nil,
		"send a header whose value is in the environment, as `HEADER=VARIABLE` (repeatable)")
	annotate(flags, entered, "workspace")
	return s
}

func (s *serverFlags) target(argv []string, timeout time.Duration) (*mcpaudit.Target, error) {
	c := s.config
	c.Command, c.Timeout, c.Tools = argv, timeout, nil
	for _, names := range s.config.Tools { // no tool's name has a comma
		c.Tools = append(c.Tools, strings.Split(names, ",")...)
	}
	var err error
	c.Header, err = headersFromEnv(s.headers)
	if err != nil {
		return nil, err
	}
	return mcpaudit.New(c)
}

func mcpKind() *kind {
	flags := pflag.NewFlagSet("mcp", pflag.ContinueOnError)
	server := addServerFlags(flags)
	flags.StringVar(&server.config.Config, "config", "",
		"a YAML `FILE` with what cannot be guessed; init mcp drafts one")
	annotate(flags, read, "config")
	addDependencyFlags(flags, &server.config.Dependencies)
	flags.IntVar(&server.config.Dependencies.Port, "proxy-port", 0,
		"with --url, the `PORT` on 127.0.0.1 at which the running server finds its --upstream")
	return &kind{
		command: cobra.Command{
			Use:   "mcp --tool NAME... [flags] -- CMD...",
			Short: "Audit an unmodified MCP server: does each reply match what happened?",
			Long: `Audit an unmodified MCP server. Every case gets a fresh folder and a fresh
server; {dir} in CMD and in --env stands for that folder, so keep the server's
store there. Only the named tools are called: name a reader beside each writer.
With none named, the server's tools are listed.

For a server that wraps an API, a program or a file, name that with --upstream,
--program or --file. It is then broken under each tool, in place of the store.

This is not a sandbox. The server runs with your rights.`,
			Example: `  honestfuzz mcp --tool add_note --tool list_notes -- python3 server.py --store {dir}/notes.json
  honestfuzz mcp --config honestfuzz-mcp.yaml -- node server.js {dir}
  honestfuzz mcp --tool list_issues --upstream API_URL=http://127.0.0.1:8000 -- node server.js
  honestfuzz mcp --tool set --tool get --url http://127.0.0.1:8000/mcp`,
		},
		surfaces: []string{patterns.MCP, wrapper.Surface},
		plural:   "MCP servers",
		flags:    flags,
		target: func(ctx context.Context, in *invocation) (harness.Target, error) {
			target, err := server.target(in.argv, in.options.Timeout)
			if err != nil {
				return nil, err
			}
			if server.config.URL == "" { // over HTTP the cases share one state, and take turns
				in.options.Jobs = cmp.Or(in.options.Jobs, min(8, runtime.GOMAXPROCS(0)+1))
			}
			for _, c := range in.saved {
				if err := target.Admit(c); err != nil {
					return nil, fmt.Errorf("the case of %s (%s) was not run: %w", c.Pattern, c.Variant, err)
				}
				in.options.Suite = new(mcpaudit.ReplaySuite())
			}
			if err := in.useWrapper(target.Wrapper, server.config.URL != ""); err != nil {
				return nil, err
			}
			if len(target.Named()) > 0 || in.saved != nil {
				return target, nil
			}
			name, tools, err := target.Tools(ctx)
			if err != nil {
				return nil, err
			}
			_, err = fmt.Fprintln(in.stdout, safetext.Block(name+" has these tools:\n"+mcpaudit.Listing(tools)))
			return nil, errors.Join(errors.New(
				"nothing was called: name the tools to audit with --tool, a reader beside each writer"), err)
		},
	}
}

// useWrapper sets an audit of a server's dependencies up, if there is one.
func (in *invocation) useWrapper(a *wrapper.Audit, running bool) error {
	if a == nil {
		return nil
	}
	if running { // it has one proxy
		in.options.Jobs = 1
	}
	in.cleanup = a.Close
	err := in.useDependencies(a.Audit)
	if in.saved != nil && err == nil {
		in.options.Suite.Rules = []patterns.Rule{wrapper.Rule()}
	}
	return err
}

func initMCPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp [FILE] [flags] -- CMD...",
		Short: "Draft the YAML file for an MCP server from its tool list",
		Long: `Draft the YAML file for an MCP server from its tool list. No tool is called.
FILE defaults to honestfuzz-mcp.yaml, and - is standard output. Tools that --tool
does not name are written as comments, since an audit calls those in the file.`,
	}
	server := addServerFlags(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path, argv, err := draftPath(cmd, args, "honestfuzz-mcp.yaml")
		if err != nil {
			return err
		}
		target, err := server.target(argv, 0)
		if err != nil {
			return err
		}
		draft, err := target.Draft(cmd.Context())
		if err != nil {
			return err
		}
		annotate(cmd.Flags(), notReplayed, "tool")
		next := commandLine(append([]string{"honestfuzz", "mcp", "--config", path}, targetWords(cmd.Flags(), argv)...))
		return writeDraft(cmd, path, draft, "take the # off the tools to audit, then run "+next)
	}
	return cmd
}
