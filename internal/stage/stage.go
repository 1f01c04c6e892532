// Package stage sets a case up for one run: its folder, and the paths, times
// and delays that depend on where and when it runs.
package stage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/honestfuzz/honestfuzz/internal/workspace"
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
	// folder is the one at Dir, and home is where it goes back to.
	folder *workspace.Folder
	home   *workspace.Pool
	// Slack is how long the case's own hanging checks may keep the target waiting.
	Slack time.Duration
}

// Unsupported is the error for a case that cannot be sent to the target.
type Unsupported string

func (u Unsupported) Error() string { return string(u) }

// Set stages a case, with a folder from the pool if it needs one.
func Set(c *patterns.Case, v Venue, pool *workspace.Pool) (Stage, error) {
	s := Stage{Steps: c.Steps}
	if last, ok := c.Steps[len(c.Steps)-1].(interface{ Slack() time.Duration }); ok {
		s.Slack = last.Slack()
	}
	files, timed, hangs := len(c.World.Files) > 0, false, 0
	for _, step := range c.Steps {
		if settle, ok := step.(patterns.Settle); ok {
			files, timed = files || hasPath(settle), timed || settle.Since != 0
		}
		_, n := timeHangs(step, 0)
		hangs += n
	}
	hang := v.CheckTimeout + max(v.CheckTimeout/2, 100*time.Millisecond)
	switch {
	case files && !v.SharedFiles && !v.Folder:
		return s, Unsupported("the adapter does not share our files (shared_files)")
	case timed && !slices.Contains(v.Features, "since"):
		return s, Unsupported(`the adapter does not list "since" in its features`)
	case hangs > 0 && v.CheckTimeout <= 0:
		return s, Unsupported("the target states no timeout for checks (check_timeout_ms; in Go, CheckTimeout)")
	case hangs > 0 && v.CheckTimeout > v.CaseTimeout:
		return s, Unsupported(fmt.Sprintf(
			"the engine's check timeout of %v is longer than the timeout for a case: raise --timeout", v.CheckTimeout))
	}
	if !files && !v.Folder && !timed && hangs == 0 {
		return s, nil
	}
	now := time.Now().Truncate(time.Second)
	if files || v.Folder {
		if err := s.build(c.World.Files, pool); err != nil {
			return s, err
		}
	}
	if v.Folder { // a server or an agent may do anything to its folder
		s.Abandon()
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
		s.Steps[i], _ = timeHangs(step, int(hang.Milliseconds()))
	}
	return s, nil
}

func (s *Stage) build(files []patterns.File, pool *workspace.Pool) (err error) {
	s.folder, err = pool.Get(files...)
	if errors.Is(err, workspace.ErrNoLinks) {
		return Unsupported(err.Error())
	} else if err != nil {
		return fmt.Errorf("cannot write the case's files in %s: %w", os.TempDir(), err)
	}
	s.Dir, s.home = s.folder.Path("."), pool
	return nil
}

// Abandon keeps the folder from being used again: the target may not be done with it.
func (s *Stage) Abandon() { s.home = nil }

// Strike hands the folder back, or removes it.
func (s *Stage) Strike() {
	if s.folder != nil && s.home != nil {
		s.home.Put(s.folder)
	} else if s.folder != nil {
		s.folder.Remove()
	}
	s.Dir, s.folder = "", nil
}

func hasPath(s patterns.Settle) bool {
	return s.Artifact != nil && strings.TrimSpace(*s.Artifact) != ""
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
