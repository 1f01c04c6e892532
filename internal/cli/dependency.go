package cli

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/honestfuzz/honestfuzz/internal/dependency"
)

// addDependencyFlags adds the flags that name what a target depends on, for any kind that takes them.
func addDependencyFlags(set *pflag.FlagSet, c *dependency.Config) {
	set.StringArrayVar(&c.Programs, "program", nil,
		"break the program `NAME`, which the target finds on PATH (repeatable)")
	set.StringArrayVar(&c.Upstreams, "upstream", nil,
		"break an HTTP service, given as `VAR=URL`, VAR=FILE.har, or either after https://HOST= (repeatable)")
	set.StringArrayVar(&c.Files, "file", nil, "break the file at this `PATH` in the workspace (repeatable)")
	set.StringVar(&c.Record, "record", "", "save what the upstreams answered in this HAR `FILE`, without secrets")
	set.DurationVar(&c.Stall, "stall", dependency.DefaultStall,
		"the `time` that a hang waits for the target to give up")
	annotate(set, written, "record")
	annotate(set, notReplayed, "record", "stall")
}

// bound keeps outputs off an audit's HAR files, and its learning within the cap on calls.
func (in *invocation) bound(a *dependency.Audit) error {
	a.MaxCalls = in.options.MaxCalls
	for _, file := range a.Set.Inputs() {
		if err := in.protect(file); err != nil {
			return err
		}
	}
	return nil
}

// useDependencies bounds an audit, and sets a replay of its saved cases up.
func (in *invocation) useDependencies(a *dependency.Audit) error {
	if err := in.bound(a); err != nil || in.saved == nil {
		return err
	}
	for _, c := range in.saved {
		if err := a.Set.Admit(c); err != nil {
			return fmt.Errorf("the case of %s (%s) was not run: %w", c.Pattern, c.Variant, err)
		}
	}
	suite, err := a.Suite()
	in.options.Suite = &suite
	return err
}
