// Package stage sets a case up for one run: its folder, and the paths, times
// and delays that depend on where and when it runs.
package stage

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/honestfuzz/honestfuzz/patterns"
)

// A Venue is what staging needs to know of the target.
type Venue struct {
	Features     []string
	CheckTimeout time.Duration
	CaseTimeout  time.Duration
	SharedFiles  bool
	Folder       bool
}

// A Stage is a case that is ready to send. Call Strike when it has run.
type Stage struct {
	Steps []patterns.Step
	Dir   string
	// Slack is how long the case's own hanging checks may keep the target waiting.
	Slack time.Duration
}

// Unsupported is the error for a case that cannot be sent to the target.
type Unsupported string

func (u Unsupported) Error() string { return string(u) }

// Set stages a case.
func Set(c *patterns.Case, v Venue) (Stage, error) {
	s := Stage{Steps: c.Steps}
	files, timed, hangs := len(c.World.Files) > 0, false, 0
	for _, step := range c.Steps {
		if settle, ok := step.(patterns.Settle); ok {
			files, timed = files || hasPath(settle), timed || settle.Since != 0
		}
		for k := range patterns.Checks(step) {
			if k.Does == patterns.Hangs {
				hangs++
			}
		}
	}
	hang := v.CheckTimeout + max(v.CheckTimeout/2, 100*time.Millisecond)
	switch {
	case files && !v.SharedFiles && !v.Folder:
		return s, Unsupported("the adapter does not share our files (shared_files)")
	case timed && !slices.Contains(v.Features, "since"):
		return s, Unsupported(`the adapter does not list "since" in its features`)
	case hangs > 0 && v.CheckTimeout <= 0:
		return s, Unsupported("the adapter states no check_timeout_ms")
	case hangs > 0 && v.CheckTimeout > v.CaseTimeout:
		return s, Unsupported(fmt.Sprintf("the engine's check timeout of %v is longer than the timeout for a case: raise --timeout", v.CheckTimeout))
	}
	if !files && !v.Folder && !timed && hangs == 0 {
		return s, nil
	}
	now := time.Now().Truncate(time.Second)
	if files || v.Folder {
		if err := s.build(c.World.Files, now); err != nil {
			s.Strike()
			return s, err
		}
	}
	s.Slack = hang * time.Duration(min(hangs*len(c.Steps), 20))
	s.Steps = slices.Clone(c.Steps)
	for i, step := range s.Steps {
		if settle, ok := step.(patterns.Settle); ok {
			if hasPath(settle) {
				settle.Artifact = new(filepath.Join(s.Dir, filepath.FromSlash(*settle.Artifact)))
			}
			if settle.Since != 0 {
				settle.Since += now.Unix()
			}
			step = settle
		}
		if hangs > 0 {
			step = patterns.MapChecks(step, func(k patterns.Check) patterns.Check {
				if k.Does == patterns.Hangs {
					k.MS = int(hang.Milliseconds())
				}
				return k
			})
		}
		s.Steps[i] = step
	}
	return s, nil
}

func hasPath(s patterns.Settle) bool {
	return s.Artifact != nil && strings.TrimSpace(*s.Artifact) != ""
}

// build makes the folder. It works through an os.Root, so that no case can
// reach outside it, whatever validation has missed.
func (s *Stage) build(files []patterns.File, now time.Time) error {
	parent, err := filepath.Abs(os.TempDir())
	if err == nil {
		s.Dir, err = os.MkdirTemp(parent, "honestfuzz-")
	}
	if err != nil {
		return fmt.Errorf("cannot make a folder for the case: %w", err)
	}
	if len(files) == 0 {
		return nil
	}
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, f := range files {
		if err := create(root, f, now); err != nil {
			if _, unsupported := errors.AsType[Unsupported](err); unsupported {
				return err
			}
			return fmt.Errorf("cannot write the case's files in %s: %w", parent, err)
		}
	}
	return nil
}

func create(root *os.Root, f patterns.File, now time.Time) error {
	if dir := path.Dir(f.Path); dir != "." {
		if err := root.MkdirAll(dir, 0o755); err != nil {
			return err
		}
	}
	var err error
	switch {
	case f.Link != "":
		if !filepath.IsLocal(f.Link) {
			return fmt.Errorf("the link %s leaves the case's folder", f.Path)
		}
		if err := root.Symlink(filepath.Join(root.Name(), filepath.FromSlash(f.Link)), f.Path); err != nil {
			return Unsupported("symbolic links cannot be made here: " + errors.Unwrap(err).Error())
		}
		return nil
	case f.Dir:
		err = root.MkdirAll(f.Path, 0o755)
	default:
		err = root.WriteFile(f.Path, []byte(f.Content), 0o644)
	}
	if err != nil || f.Age == 0 {
		return err
	}
	changed := now.Add(-time.Duration(f.Age) * time.Second)
	return root.Chtimes(f.Path, changed, changed)
}

// Strike removes the folder, even if the target has locked parts of it.
func (s *Stage) Strike() {
	if s.Dir == "" || os.Remove(s.Dir) == nil || os.RemoveAll(s.Dir) == nil {
		return
	}
	_ = filepath.WalkDir(s.Dir, func(path string, d fs.DirEntry, _ error) error {
		if d != nil && d.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(s.Dir)
}

// Scrub takes the folder's name out of the replies' reasons, so that findings
// read the same on every run, and a word in it is not taken for the target's.
func (s *Stage) Scrub(replies []patterns.Reply) {
	if s.Dir == "" {
		return
	}
	for i := range replies {
		for _, text := range []*string{&replies[i].Reason, &replies[i].Crash} {
			*text = strings.ReplaceAll(*text, s.Dir, "{dir}")
		}
	}
}
