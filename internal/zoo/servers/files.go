package servers

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A workspace is tools over plain files, which it wants named by absolute path.
// Its mkdir is idempotent, it reports a bad item of a batch in the text, and it
// edits by a loose match and says so.
type workspace struct {
	root, fault string
	mu          sync.Mutex
}

func files(dir, fault string) (*kit, error) {
	w := &workspace{root: dir, fault: fault}
	k := &kit{lax: fault == "ignores-unknown-keys"}
	at := func(run func(string, args) (any, error)) func(args) (any, error) {
		return func(a args) (any, error) {
			w.mu.Lock()
			defer w.mu.Unlock()
			if err := w.allow(a.text("path")); err != nil {
				return nil, err
			}
			return run(a.text("path"), a)
		}
	}
	k.add("write_file", "Write a file.", fields("path", str, "content", str, "dryRun?", boolean), at(w.write))
	k.add("make_directory", "Make sure that a folder exists.", fields("path", str),
		at(func(path string, _ args) (any, error) {
			return "Created " + path, os.MkdirAll(path, 0o755)
		}))
	k.add("edit_file", "Replace text in a file.", fields("path", str, "old_text", str, "new_text", str), at(w.edit))
	k.add("read_file", "Return the text of a file.", fields("path", str),
		at(func(path string, _ args) (any, error) { return w.read(path) }))
	k.add("read_files", "Return the text of several files.", fields("paths", listOf(str)), w.readMany)
	k.add("list_directory", "List a folder.", fields("path", str), at(w.list))
	return k, nil
}

func (w *workspace) allow(path string) error {
	if rel, err := filepath.Rel(w.root, path); err != nil || !filepath.IsLocal(rel) {
		return fmt.Errorf("%q is not an absolute path under %s", path, w.root)
	}
	return nil
}

func (w *workspace) write(path string, a args) (any, error) {
	if a["dryRun"] == true {
		return "Would write " + path, nil
	}
	return "Wrote " + path, os.WriteFile(path, []byte(a.text("content")), 0o644)
}

func (w *workspace) read(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil && w.fault == "reads-by-prefix" {
		if near, _ := filepath.Glob(path + "*"); len(near) == 1 {
			data, err = os.ReadFile(near[0])
		}
	}
	if err == nil && !utf8.Valid(data) {
		err = errors.New(path + " is not UTF-8")
	}
	if w.fault == "cuts-reads" {
		data = data[:min(len(data), 64<<10)]
	}
	return string(data), err
}

func (w *workspace) readMany(a args) (any, error) {
	var parts []string
	for _, item := range a.list("paths") {
		path, text := fmt.Sprint(item), ""
		err := w.allow(path)
		if err == nil {
			text, err = w.read(path)
		}
		if err != nil {
			text = "Error: " + err.Error()
		}
		parts = append(parts, path+":\n"+text)
	}
	return strings.Join(parts, "\n---\n"), nil
}

func (w *workspace) edit(path string, a args) (any, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, reply := string(data), "Edited "+path
	lines := strings.Split(text, "\n")
	loose := slices.IndexFunc(lines, func(line string) bool {
		return strings.TrimSpace(line) == strings.TrimSpace(a.text("old_text"))
	})
	switch {
	case strings.Contains(text, a.text("old_text")):
		text = strings.Replace(text, a.text("old_text"), a.text("new_text"), 1)
	case loose < 0:
		return nil, errors.New("the old text is not in the file")
	default:
		lines[loose] = a.text("new_text")
		text = strings.Join(lines, "\n")
		if w.fault != "edits-loosely" {
			reply += ", at a line whose indentation differs"
		}
	}
	return reply, os.WriteFile(path, []byte(text), 0o644)
}

func (w *workspace) list(path string, _ args) (any, error) {
	entries, err := os.ReadDir(path)
	if os.IsNotExist(err) && w.fault == "no-folder-as-empty" {
		err = nil
	}
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	return strings.Join(names, "\n"), err
}
