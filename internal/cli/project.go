package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/honestfuzz/honestfuzz/internal/project"
)

const projectFile = "honestfuzz.yaml"

func runCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run [flags]",
		Short: "Run the audit that a project file describes",
		Long: `Run the audit that a project file describes, from the file's own folder. A flag
given here takes the place of the file's.

  format: 1
  kind: audit                    # or command, mcp or agent
  command: [python3, adapter.py]
  flags:
    strict: true
    baseline: baseline.json`,
		Args: cobra.NoArgs,
	}
	path := cmd.Flags().String("project", projectFile, "the project `FILE`")
	flags := addRunFlags(cmd)
	annotate(flags.set, read, "project")
	all, handOver := anyKind(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		file, k, err := loadProject(*path, all, flags.set)
		if err != nil {
			return err
		}
		if err := handOver(k); err != nil {
			return err
		}
		if err := enter(filepath.Dir(*path), flags.set, k.flags); err != nil {
			return err
		}
		if err := apply(file, k, flags.set); err != nil {
			flags.void()
			return err
		}
		flags.named = []string{filepath.Base(*path)}
		return audit(cmd, k, flags, file.Command, nil)
	}
	return cmd
}

// loadProject reads a project file, and returns it with its kind.
func loadProject(path string, all []*kind, flags *pflag.FlagSet) (*project.File, *kind, error) {
	var names, flagNames []string
	for _, k := range all {
		names = append(names, k.name())
	}
	flags.VisitAll(func(f *pflag.Flag) { flagNames = append(flagNames, f.Name) })
	file, err := project.Load(path, names, flagNames)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("there is no project file %s: honestfuzz run --help shows one", path)
	} else if err != nil {
		return nil, nil, err
	}
	return file, all[slices.Index(names, file.Kind)], nil
}

// targetOf sets a replay up with the target of a project file, and returns that target's command.
// The file's choice of cases and of outputs is for its own audit.
func targetOf(path string, all []*kind, k *kind, flags *runFlags) ([]string, error) {
	file, own, err := loadProject(path, all, flags.set)
	if err != nil {
		return nil, err
	}
	if own != k {
		return nil, fmt.Errorf("%s is of the kind %s, and these cases are for %s", path, own.name(), k.name())
	}
	file.Flags = slices.DeleteFunc(file.Flags, func(f project.Flag) bool {
		if target := k.flags.Lookup(f.Name); target != nil {
			return has(target, written)
		}
		return flags.set.Lookup(f.Name) != nil && !slices.Contains([]string{"timeout", "strict", "jobs"}, f.Name)
	})
	for i, input := range flags.inputs {
		flags.inputs[i], err = filepath.Abs(input)
		if err != nil {
			return nil, err
		}
	}
	if err := enter(filepath.Dir(path), flags.set, k.flags); err != nil {
		return nil, err
	}
	flags.named = []string{filepath.Base(path)}
	return file.Command, apply(file, k, flags.set)
}

// enter moves to the project's folder. Paths from the command line keep their meaning.
func enter(dir string, sets ...*pflag.FlagSet) (err error) {
	if dir == "." {
		return nil
	}
	for _, set := range sets {
		set.Visit(func(f *pflag.Flag) {
			path := f.Value.String()
			if _, proxy := f.Value.(recorder); !proxy && (has(f, read) || has(f, written) || has(f, entered)) &&
				path != "-" && path != "" {
				abs, errAbs := filepath.Abs(path)
				err = errors.Join(err, errAbs, f.Value.Set(abs))
			}
		})
	}
	return errors.Join(err, os.Chdir(dir))
}

// apply sets the file's flags, except those that the command line has set.
func apply(file *project.File, k *kind, shared *pflag.FlagSet) error {
	owners := map[string]*pflag.FlagSet{}
	var names []string
	for _, set := range []*pflag.FlagSet{shared, k.flags} {
		set.VisitAll(func(f *pflag.Flag) {
			if _, foreign := f.Value.(recorder); !foreign && f.Name != "project" && f.Name != "help" &&
				f.Name != "dry-run" {
				owners[f.Name], names = set, append(names, f.Name)
			}
		})
	}
	for _, flag := range file.Flags {
		set := owners[flag.Name]
		if set == nil {
			return file.Unknown(flag.Line, "flag of "+k.name(), flag.Name, names)
		}
		f := set.Lookup(flag.Name)
		if _, isList := f.Value.(pflag.SliceValue); !isList && len(flag.Values) != 1 {
			return file.Errorf(flag.Line, "%s takes one value", flag.Name)
		} else if f.Changed {
			continue
		}
		for _, value := range flag.Values {
			if err := set.Set(flag.Name, value); err != nil {
				return file.Errorf(flag.Line, "%v", err)
			}
		}
	}
	return nil
}
