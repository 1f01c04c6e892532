package cli

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// runFlags are the flags of every command that runs cases.
type runFlags struct {
	set *pflag.FlagSet
	outputs
	opts     harness.Options
	shard    string
	baseline string
	dryRun   bool
}

func addRunFlags(cmd *cobra.Command) *runFlags {
	f := &runFlags{set: cmd.Flags()}
	fs, o := f.set, &f.opts
	fs.SortFlags = false
	fs.Int64Var(&o.Seed, "seed", 1, "the number `N` that selects the cases")
	fs.IntVar(&o.Cases, "cases", 0,
		"`N` rigged cases for each pattern, and at least one for each variant (default 300 for engines)")
	fs.StringSliceVar(&o.Patterns, "pattern", nil, "run only the pattern with this `ID` (repeatable)")
	fs.BoolVar(&o.Strict, "strict", false, "fail on warnings, and be inconclusive if a variant is left untested")
	fs.DurationVar(&o.Timeout, "timeout", 0, "the `time` allowed for one case (default 5s for engines)")
	fs.IntVar(&o.Jobs, "jobs", 0, "run `N` cases at once")
	fs.StringVar(&f.shard, "shard", "", "run share `I/N` of the cases, I from 0")
	fs.IntVar(&o.Repeats, "repeats", 1, "run each case and twin `N` times")
	fs.Float64Var(&o.Tolerate, "tolerate", 0, "the `rate` of each variant's pairs, from 0 to 1, that may fail")
	fs.IntVar(&o.MaxCalls, "max-calls", 0, "stop after `N` calls to the target")
	fs.BoolVar(&f.dryRun, "dry-run", false, "count the calls that the run would make, and send no case")
	fs.StringVar(&o.Corpus, "corpus", "", "replay the saved cases in this `DIR` first")
	fs.StringVar(&f.baseline, "baseline", "", "accept the known findings in this `FILE`")
	annotate(fs, read, "corpus", "baseline")
	f.addFlags(fs)
	_ = cmd.RegisterFlagCompletionFunc("pattern", completePatterns) // fails only for an unknown flag
	return f
}

// The annotations of a flag.
const (
	read        = "read"         // its value is the path of an input
	written     = "written"      // or of an output
	entered     = "entered"      // or of a folder that is read, and may hold outputs
	notReplayed = "not-replayed" // a replay line leaves it out
)

func annotate(fs *pflag.FlagSet, annotation string, names ...string) {
	for _, name := range names {
		_ = fs.SetAnnotation(name, annotation, []string{}) // fails only for an unknown flag
	}
}

func has(f *pflag.Flag, annotation string) bool { return f.Annotations[annotation] != nil }

func values(f *pflag.Flag) []string {
	if list, ok := f.Value.(pflag.SliceValue); ok {
		return list.GetSlice()
	}
	return []string{f.Value.String()}
}

// swallowed finds a flag that has taken the next flag for its value, as in --json --strict.
func swallowed(cmd *cobra.Command, args []string) error {
	for i := 0; i+1 < len(args) && args[i] != "--"; i++ {
		name, isFlag := strings.CutPrefix(args[i], "--")
		f := cmd.Flags().Lookup(name)
		if isFlag && f != nil && f.NoOptDefVal == "" && strings.HasPrefix(args[i+1], "--") {
			return fmt.Errorf(
				"%s needs a value, and what follows it starts with --: if that is the value, write %[1]s=VALUE",
				args[i])
		}
	}
	return nil
}

func completePatterns(*cobra.Command, []string, string) (ids []string, _ cobra.ShellCompDirective) {
	for _, p := range patterns.Catalog() {
		ids = append(ids, p.ID+"\t"+p.Rig)
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// options checks the flags and turns them into the harness's options.
func (f *runFlags) options() (*harness.Options, error) {
	o := f.opts
	for name, positive := range map[string]bool{"jobs": o.Jobs > 0, "timeout": o.Timeout > 0, "repeats": o.Repeats > 0,
		"max-calls": o.MaxCalls > 0} {
		if f.set.Changed(name) && !positive {
			return nil, fmt.Errorf("--%s has to be more than 0", name)
		}
	}
	if o.Cases < 0 {
		return nil, errors.New("--cases cannot be negative")
	} else if f.set.Changed("cases") {
		o.Cases = max(1, o.Cases)
	}
	if f.set.Changed("shard") {
		i, n, _ := strings.Cut(f.shard, "/")
		var errI, errN error
		o.Shard, errI = strconv.Atoi(i)
		o.Shards, errN = strconv.Atoi(n)
		if errI != nil || errN != nil || o.Shard < 0 || o.Shard >= o.Shards {
			return nil, fmt.Errorf("--shard takes I/N with I from 0 to N-1, such as 0/4, and %q is not that", f.shard)
		}
	}
	if f.baseline != "" {
		var err error
		o.Baseline, err = harness.LoadBaseline(f.baseline)
		if errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("%w\nTo start a baseline, run with --baseline '' --json report.json, and then "+
				"honestfuzz accept report.json", err)
		} else if err != nil {
			return nil, err
		}
	}
	return &o, nil
}
