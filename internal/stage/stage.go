// Package stage sets a case up for one run: its folder, and the paths, times
// and delays that depend on where and when it runs.
package stage

import (
	"fmt"
	"os"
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
	// folder is the one at Dir, and home is where it goes back to.
	folder *os.Root
	home   *Folders
	// Slack is how long the case's own hanging checks may keep the target waiting.
	Slack time.Duration
}

// Unsupported is the error for a case that cannot be sent to the target.
type Unsupported string

func (u Unsupported) Error() string { return string(u) }

// Set stages a case.
func (f *Folders) Set(c *patterns.Case, v Venue) (Stage, error) {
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
		return s, Unsupported("the target states no timeout for checks (check_timeout_ms; in Go, CheckTimeout)")
	case hangs > 0 && v.CheckTimeout > v.CaseTimeout:
		return s, Unsupported(fmt.Sprintf("the engine's check timeout of %v is longer than the timeout for a case: raise --timeout", v.CheckTimeout))
	}
	if !files && !v.Folder && !timed && hangs == 0 {
		return s, nil
	}
	now := time.Now().Truncate(time.Second)
	if files || v.Folder {
		// A server or an agent may have done anything to its folder, so that one is never used again.
		if !v.Folder {
			s.home = f
		}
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
