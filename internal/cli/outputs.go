package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/render"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
)

var formats = []struct {
	flag, name string
	render     func(r *harness.Report, version string) ([]byte, error)
}{
	{"json", "the JSON report", render.JSON},
	{"junit", "JUnit XML", render.JUnit},
	{"sarif", "SARIF 2.1.0", render.SARIF},
	{"html", "a self-contained page", render.HTML},
	{"markdown", "Markdown", render.Markdown},
}

// outputs are the places that a report goes to.
type outputs struct {
	flags *pflag.FlagSet
	dir   string
	files []string // by format
}

func (o *outputs) addFlags(fs *pflag.FlagSet) {
	o.flags, o.files = fs, make([]string, len(formats))
	fs.StringVar(&o.dir, "out", "findings", "save each finding's case in this `DIR`")
	for i, f := range formats {
		fs.StringVar(&o.files[i], f.flag, "", "write "+f.name+" to this `FILE`, or - for standard output")
	}
}

// check finds out before a run, and not after it, that its results cannot be kept.
func (o *outputs) check() error {
	if o.dir == "" {
		return errors.New("--out needs the name of a folder")
	} else if o.flags.Changed("out") {
		if err := textfile.Writable(o.dir); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
	}
	taken := map[string]string{}
	for i, file := range o.files {
		flag := "--" + formats[i].flag
		info, err := os.Stat(file)
		switch other, twice := taken[filepath.Clean(file)]; {
		case file == "" && o.flags.Changed(formats[i].flag):
			return fmt.Errorf("%s needs the name of a file", flag)
		case file == "":
			continue
		case twice && file != os.DevNull:
			return fmt.Errorf("%s and %s both write to %s", other, flag, file)
		case err == nil && info.IsDir():
			return fmt.Errorf("%s: cannot write %s: it is a folder", flag, file)
		case file != "-" && (err != nil || info.Mode().IsRegular()):
			if err := textfile.Writable(filepath.Dir(file)); err != nil {
				return fmt.Errorf("%s: %w", flag, err)
			}
		}
		taken[filepath.Clean(file)] = flag
	}
	return nil
}

// deliver writes the report everywhere that it was asked for, and returns the
// command's outcome. One place that fails does not keep it from the others.
func (o *outputs) deliver(cmd *cobra.Command, rep *harness.Report, errs ...error) error {
	screen := cmd.OutOrStdout()
	for i, file := range o.files {
		if file == "" {
			continue
		}
		data, err := formats[i].render(rep, version)
		if err == nil && file == "-" {
			_, err = cmd.OutOrStdout().Write(data)
			screen = cmd.ErrOrStderr()
		} else if err == nil {
			err = textfile.Write(file, data)
		}
		errs = append(errs, err)
	}
	if err := errors.Join(append(errs, render.Terminal(screen, rep, render.Color(screen)))...); err != nil {
		return err
	} else if rep.ExitStatus != 0 {
		return exitStatus(rep.ExitStatus)
	}
	return nil
}
