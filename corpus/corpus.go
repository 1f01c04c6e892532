// Package corpus loads and saves cases as readable, versioned JSON, and holds
// the built-in ones, which are replayed before every run.
//
// A corpus of your own is a folder of such files: name it in the harness's
// options, or with --corpus.
package corpus

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Load reads a case file, or every .json file of a folder and its subfolders in
// order of name, but for hidden ones. An error names the file and the cause.
func Load(path string) ([]*patterns.Case, error) {
	files, err := textfile.JSONFiles(path)
	if err != nil {
		return nil, err
	}
	cases := make([]*patterns.Case, len(files))
	for i, file := range files {
		cases[i] = new(patterns.Case)
		if err := textfile.ReadJSON(file, cases[i]); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// Save writes a case into a folder, atomically, and returns the file's path. The
// file is named after the case's pattern, variant, subject and violation. It
// never takes the place of another case: the name then gets a number.
func Save(dir string, c *patterns.Case) (string, error) {
	if err := c.Validate(); err != nil {
		return "", fmt.Errorf("cannot save the case: %w", err)
	}
	name := c.Pattern + "-" + c.Variant
	subject := strings.Trim(notInName.ReplaceAllString(c.Subject, "-"), "-")
	if subject != "" {
		name += "-" + subject[:min(len(subject), 48)]
	}
	if c.Violation != "" && c.Violation != patterns.SilentSuccess {
		name += "-" + string(c.Violation)
	}
	path := filepath.Join(dir, name+".json")
	for n := 2; ; n++ {
		if _, err := os.Stat(path); err != nil {
			return path, textfile.WriteJSON(path, c)
		}
		var old any
		if textfile.ReadJSON(path, &old) == nil && jsonvalue.Equal(old, c) {
			return path, nil
		}
		path = filepath.Join(dir, fmt.Sprintf("%s-%d.json", name, n))
	}
}

//go:embed cases
var files embed.FS

var builtin = sync.OnceValue(func() (cases []*patterns.Case) {
	// The files are part of the build, and a test reads them all.
	names, _ := fs.Glob(files, "cases/*.json")
	for _, name := range names {
		data, _ := files.ReadFile(name)
		c := new(patterns.Case)
		if err := json.Unmarshal(data, c); err != nil {
			panic(fmt.Sprintf("corpus: %s: %v", name, err))
		}
		cases = append(cases, c)
	}
	return cases
})

// Engines returns the built-in cases, which are of the engine surfaces. They are
// shared: do not change them.
func Engines() []*patterns.Case { return slices.Clone(builtin()) }
