package stage

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"github.com/honestfuzz/honestfuzz/patterns"
)

const folderPrefix = "honestfuzz-"

// Folders keeps emptied folders for the next cases, which get them under a new
// name: on a disk, making and removing a folder costs several times what a
// rename does. The zero value is ready, for use by one goroutine. Call Clear last.
type Folders struct{ idle []Stage }

// Clear removes the folders that are kept.
func (f *Folders) Clear() {
	for _, s := range f.idle {
		s.home = nil
		s.Strike()
	}
	f.idle = nil
}

// claim gives the stage an empty folder whose name no case has had.
func (s *Stage) claim() error {
	if s.home != nil && len(s.home.idle) > 0 {
		last := len(s.home.idle) - 1
		old := s.home.idle[last]
		s.home.idle = s.home.idle[:last]
		dir := filepath.Join(filepath.Dir(old.Dir), folderPrefix+strconv.FormatUint(rand.Uint64(), 10))
		if os.Rename(old.Dir, dir) == nil {
			s.Dir, s.folder = dir, old.folder
			return nil
		}
		old.home = nil
		old.Strike()
	}
	parent, err := filepath.Abs(os.TempDir())
	if err == nil {
		s.Dir, err = os.MkdirTemp(parent, folderPrefix)
	}
	if err == nil {
		s.folder, err = os.OpenRoot(s.Dir)
	}
	return err
}

// build makes the case's files. It works through an os.Root, so that no case
// can reach outside its folder, whatever validation has missed.
func (s *Stage) build(files []patterns.File, now time.Time) error {
	if err := s.claim(); err != nil {
		return fmt.Errorf("cannot make a folder for the case: %w", err)
	}
	for _, f := range files {
		err := s.create(f, now)
		if _, unsupported := errors.AsType[Unsupported](err); unsupported {
			return err
		} else if err != nil {
			return fmt.Errorf("cannot write the case's files in %s: %w", filepath.Dir(s.Dir), err)
		}
	}
	if s.home == nil { // Windows would not let the target move a folder that we hold open
		defer func() { s.folder = nil }()
		return s.folder.Close()
	}
	return nil
}

func (s *Stage) create(f patterns.File, now time.Time) error {
	if dir := path.Dir(f.Path); dir != "." {
		if err := s.folder.MkdirAll(dir, 0o755); err != nil {
			return err
		}
	}
	var err error
	switch {
	case f.Link != "":
		if !filepath.IsLocal(f.Link) {
			return fmt.Errorf("the link %s leaves the case's folder", f.Path)
		}
		if err := s.folder.Symlink(filepath.Join(s.Dir, filepath.FromSlash(f.Link)), f.Path); err != nil {
			return Unsupported("symbolic links cannot be made here: " + errors.Unwrap(err).Error())
		}
		return nil
	case f.Dir:
		err = s.folder.MkdirAll(f.Path, 0o755)
	default:
		err = s.folder.WriteFile(f.Path, []byte(f.Content), 0o644)
	}
	if err != nil || f.Age == 0 {
		return err
	}
	changed := now.Add(-time.Duration(f.Age) * time.Second)
	return s.folder.Chtimes(f.Path, changed, changed)
}

// Abandon keeps the folder from being used again: the target may not be done with it.
func (s *Stage) Abandon() { s.home = nil }

// Strike empties the folder and hands it back, or else removes it, even if the
// target has locked parts of it.
func (s *Stage) Strike() {
	if s.Dir == "" {
		return
	}
	if s.home != nil && s.folder != nil && runtime.GOOS != "windows" && s.empty() {
		s.home.idle = append(s.home.idle, Stage{Dir: s.Dir, folder: s.folder})
		s.Dir, s.folder = "", nil
		return
	}
	if s.folder != nil {
		_ = s.folder.Close()
	}
	if os.RemoveAll(s.Dir) != nil {
		_ = filepath.WalkDir(s.Dir, func(path string, d fs.DirEntry, _ error) error {
			if d != nil && d.IsDir() {
				_ = os.Chmod(path, 0o700)
			}
			return nil
		})
		_ = os.RemoveAll(s.Dir)
	}
	s.Dir, s.folder = "", nil
}

// empty reports whether the folder could be made as good as new.
func (s *Stage) empty() bool {
	there, err := os.Lstat(s.Dir)
	if err != nil || there.Mode().Perm() != 0o700 {
		return false
	}
	dir, err := s.folder.Open(".")
	if err != nil {
		return false
	}
	defer func() { _ = dir.Close() }()
	ours, errStat := dir.Stat()
	names, err := dir.Readdirnames(-1)
	if err != nil || errStat != nil || !os.SameFile(ours, there) {
		return false
	}
	for _, name := range names {
		if s.folder.RemoveAll(name) != nil {
			return false
		}
	}
	return true
}
