package play

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/workspace"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// The parts of a tree. What a rig displaces is moved aside rather than removed:
// a server that holds it open still writes there, and a snapshot must see that.
const (
	work  = "case" // {dir}
	aside = "aside"
	home  = "home" // which no case can write to
	temp  = "tmp"
)

// A tree is the workspace of one server.
type tree struct {
	*workspace.Folder
	// work is {dir} as it first was, before any rig moved it.
	work  *workspace.Folder
	moved int
	// fixture holds what every case starts with, and so need not carry.
	fixture map[patterns.File]bool
}

// newTree makes an empty tree. The caller must call Remove.
func newTree() (*tree, error) {
	folder, err := workspace.New()
	if err != nil {
		return nil, err
	}
	t := &tree{Folder: folder}
	for _, part := range []string{work, aside, home, temp} {
		err = errors.Join(err, t.Build(patterns.File{Path: part, Dir: true}))
	}
	if err == nil {
		t.work, err = workspace.Open(t.dir())
	}
	if err != nil {
		t.Folder.Remove()
		return nil, fmt.Errorf("preparing the case's folder: %w", err)
	}
	return t, nil
}

// Remove deletes the tree.
func (t *tree) Remove() {
	_ = t.work.Close()
	t.Folder.Remove()
}

// empty leaves {dir} with only a copy of the source, which may be nil. It stays
// the same folder, since a server may be running in it.
func (t *tree) empty(source *workspace.Source) error {
	if source != nil {
		return source.CopyTo(t.work)
	}
	entries, err := os.ReadDir(t.dir())
	for _, e := range entries {
		err = errors.Join(err, t.Delete(path.Join(work, e.Name())))
	}
	return err
}

func (t *tree) dir() string { return t.Path(work) }

// put makes files under {dir}, from the text of a case.
func (t *tree) put(files ...patterns.File) error {
	for _, file := range files {
		if err := t.putOne(file); err != nil {
			return err
		}
	}
	return nil
}

func (t *tree) putOne(file patterns.File) error {
	data, err := script.Unpack(file.Content)
	if err != nil {
		return err
	}
	if utf8.Valid(data) {
		data = bytes.ReplaceAll(data, []byte(script.Dir), []byte(filepath.ToSlash(t.dir())))
	}
	return t.Build(patterns.File{Path: path.Join(work, file.Path), Dir: file.Dir, Content: string(data)})
}

// files returns what is under {dir} beyond the fixture, as a case would hold it.
func (t *tree) files() ([]patterns.File, error) {
	var files []patterns.File
	err := t.Walk(work, func(name string, dir bool, data []byte) {
		if utf8.Valid(data) {
			data = bytes.ReplaceAll(data, []byte(filepath.ToSlash(t.dir())), []byte(script.Dir))
		}
		if file := (patterns.File{Path: name, Dir: dir, Content: script.Pack(data)}); !t.fixture[file] {
			files = append(files, file)
		}
	})
	return files, err
}

// snapshot reads {dir} and what was moved aside.
func (t *tree) snapshot() (script.Snapshot, error) {
	snap := script.Snapshot{Tokens: script.Set{}, Contents: map[[sha256.Size]byte]bool{}}
	digest := sha256.New()
	var text strings.Builder
	visit := func(name string, dir bool, data []byte) {
		snap.Tokens.Add(script.Tokens(script.FromUUIDs(name))...)
		snap.Tokens.Add(script.Tokens(script.FromUUIDs(string(data) + unzipped(data)))...)
		sum := sha256.Sum256(data)
		_, _ = fmt.Fprintf(digest, "%q %x", name, sum)
		if len(data) > 0 {
			snap.Contents[sum] = true
		}
		if !dir && text.Len() < 16<<10 && utf8.Valid(data) && !bytes.ContainsRune(data, 0) {
			fmt.Fprintf(&text, "%s: %s\n", name, script.Collapse(safetext.Head(string(data), 4<<10)))
		}
	}
	err := t.Walk(work, visit)
	snap.Text = strings.ReplaceAll(text.String(), t.dir(), script.Dir)
	err = errors.Join(err, t.Walk(aside, visit))
	snap.Digest = hex.EncodeToString(digest.Sum(nil))
	return snap, err
}

// unzipped returns the start of what a zip archive holds, as an office document is one.
func unzipped(data []byte) string {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return ""
	}
	var text strings.Builder
	for _, member := range archive.File {
		if r, err := member.Open(); err == nil {
			_, _ = io.CopyN(&text, r, int64(script.MaxValue-text.Len())) // what can be read is enough
		}
	}
	return text.String()
}

// rig damages a path under {dir}. An error says why the damage did not take hold.
func (t *tree) rig(does, name, content string) error {
	full := path.Join(work, name)
	if !t.Has(full) {
		return fmt.Errorf("there is no %s to rig", name)
	}
	switch does {
	case script.Overwrite:
		return t.put(patterns.File{Path: name, Content: content})
	case script.MakeFolder, script.MakeFile:
		t.moved++
		if err := t.Move(full, path.Join(aside, strconv.Itoa(t.moved))); err != nil {
			return err
		}
		return t.Build(patterns.File{Path: full, Dir: does == script.MakeFolder})
	case script.Unreadable:
		return t.Forbid(full)
	case script.ReadOnly:
		return t.Freeze(full)
	}
	return fmt.Errorf("there is no rig %q", does)
}
