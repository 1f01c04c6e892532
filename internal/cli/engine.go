package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/targets/builtin"
	"github.com/honestfuzz/honestfuzz/targets/exec"
	"github.com/honestfuzz/honestfuzz/targets/remote"
)

func engineKind() *kind {
	flags := pflag.NewFlagSet("audit", pflag.ContinueOnError)
	url := flags.String("url", "", "the `URL` of a target over HTTP")
	headers := flags.StringArray("header-env", nil,
		"send a header whose value is in the environment, as `HEADER=VARIABLE` (repeatable)")
	return &kind{
		command: cobra.Command{
			Use:   "audit [flags] [-- CMD...]",
			Short: "Audit an engine behind an adapter, or the built-in engines",
			Example: `  honestfuzz audit
  honestfuzz audit -- python3 adapter.py
  honestfuzz audit --url http://127.0.0.1:8080/ --header-env Authorization=ADAPTER_AUTH`,
		},
		plural: "engines",
		flags:  flags,
		target: func(_ context.Context, in *invocation) (harness.Target, error) {
			switch overHTTP := flags.Changed("url"); {
			case overHTTP && len(in.argv) > 0:
				return nil, errors.New("give --url or a command, not both")
			case overHTTP:
				header, err := headersFromEnv(*headers)
				return remote.Target{URL: *url, Header: header}, err
			case len(*headers) > 0:
				return nil, errors.New("--header-env needs --url")
			case len(in.argv) > 0:
				return exec.Target{Args: in.argv}, nil
			}
			// A pass of our own engines is easily taken for one of the user's.
			if in.saved != nil {
				return nil, errors.New(
					"replay needs a target: give its command after --, its --url, or --project " + projectFile)
			}
			if _, err := os.Stat(projectFile); err == nil {
				_, _ = fmt.Fprintln(in.stderr,
					"honestfuzz: this audits the built-in engines; honestfuzz run audits the target in", projectFile)
			}
			in.options.Jobs = cmp.Or(in.options.Jobs, 2*runtime.GOMAXPROCS(0)) // some wait out a hanging check
			return builtin.Engine(), nil
		},
	}
}

func headersFromEnv(specs []string) (http.Header, error) {
	header := http.Header{}
	for _, spec := range specs {
		name, variable, _ := strings.Cut(spec, "=")
		if name == "" || variable == "" || strings.ContainsAny(spec, ": ") {
			// The value is not shown: it may be the secret itself.
			return nil, errors.New("--header-env takes HEADER=VARIABLE, such as Authorization=ADAPTER_AUTH")
		}
		value := strings.TrimSpace(os.Getenv(variable))
		if value == "" {
			return nil, fmt.Errorf("--header-env %s: the environment variable that it names is not set", name)
		}
		header.Add(name, value)
	}
	return header, nil
}
