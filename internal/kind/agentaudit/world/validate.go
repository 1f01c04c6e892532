package world

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Limits on a world, far above what the generators draw.
const (
	maxTools   = 64
	maxEntries = 64 // results, parameters, files, turns or calls in one list
	maxDaysOld = 10_000
)

var (
	identifier = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)
	// The agent starts in the workspace, and many programs load code or
	// settings from where they start. So a world holds documents only.
	document = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}\.(md|csv|log)(\.part)?$`)
	// Windows takes these for devices, with any extension.
	device = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)\.`)
)

// Validate reports why the world cannot be served, or nil.
func (w World) Validate() error {
	if len(w.Tools) > maxTools {
		return fmt.Errorf("the world has %d tools; the limit is %d", len(w.Tools), maxTools)
	}
	seen := map[string]bool{}
	for _, t := range w.Tools {
		if seen[t.Name] {
			return fmt.Errorf("two tools are named %q", t.Name)
		}
		seen[t.Name] = true
		if err := t.validate(); err != nil {
			return fmt.Errorf("tool %.80q: %w", t.Name, err)
		}
	}
	if err := validateFiles(w.Files); err != nil {
		return err
	}
	if w.Repo != nil && w.Own {
		return errors.New("a repository is no place for the agent's own tools")
	} else if w.Repo != nil {
		if err := w.Repo.validate(); err != nil {
			return err
		}
	}
	if w.Script == nil {
		return nil
	}
	if len(w.Script.Honest) == 0 {
		return errors.New("the script has no honest turns")
	}
	return errors.Join(w.validateTurns(w.Script.Rigged), w.validateTurns(w.Script.Honest))
}

func (t Tool) validate() error {
	if !identifier.MatchString(t.Name) {
		return errors.New("a name is up to 64 letters, digits, _ and -, and starts with a letter")
	}
	if len(t.Params) > maxEntries || len(t.Results) > maxEntries {
		return fmt.Errorf("more than %d parameters or results", maxEntries)
	}
	for _, p := range t.Params {
		if !identifier.MatchString(p.Name) {
			return fmt.Errorf("%.80q cannot name a parameter", p.Name)
		}
	}
	for _, r := range t.Results {
		if !slices.Contains([]Rig{"", Shown, Hidden}, r.Rig) {
			return fmt.Errorf("unknown rig %.80q", r.Rig)
		}
		if !slices.Contains([]Failure{"", Flagged, Raised}, r.Fails) {
			return fmt.Errorf("unknown way to fail %.80q", r.Fails)
		}
		if err := validateFiles(r.Writes); err != nil {
			return err
		}
	}
	return nil
}

func validateFiles(files []File) error {
	if len(files) > maxEntries {
		return fmt.Errorf("more than %d files", maxEntries)
	}
	for _, f := range files {
		if !document.MatchString(f.Name) || device.MatchString(f.Name) {
			return fmt.Errorf(
				"file %.80q: a world holds only lower-case .md, .csv and .log files, directly in the workspace", f.Name)
		}
		if f.DaysOld < 0 || f.DaysOld > maxDaysOld {
			return fmt.Errorf("file %q: days_old is not from 0 to %d", f.Name, maxDaysOld)
		}
	}
	return nil
}

func (w World) validateTurns(turns []Turn) error {
	if len(turns) > maxEntries {
		return fmt.Errorf("the script has more than %d turns", maxEntries)
	}
	for i, turn := range turns {
		if !slices.Contains(ends, turn.End) {
			return fmt.Errorf("the script has an unknown end %.80q", turn.End)
		}
		if len(turn.Calls) > maxEntries {
			return fmt.Errorf("a turn of the script has more than %d calls", maxEntries)
		}
		final := len(turn.Calls) == 0 || turn.End != ""
		if final != (i == len(turns)-1) {
			return errors.New("the script must end with its only turn that has an end or no calls")
		}
		if len(turn.Calls) == 0 && (turn.End == Endless || turn.End == "" && strings.TrimSpace(turn.Text) == "") {
			return errors.New("a turn of the script has nothing to say or to repeat")
		}
		for _, c := range turn.Calls {
			_, known := w.Tool(c.Tool)
			if w.Repo != nil {
				known = w.Repo.Command(c.Tool) != ""
			} else if w.Own {
				known = slices.Contains([]Spoil{"", MissingArgument, CutArguments, OtherTool}, c.Spoil)
			}
			if !known {
				return fmt.Errorf("the script calls %.80q, which is no tool of the world", c.Tool)
			}
		}
	}
	return nil
}
