// Package textfile reads the files that users save and writes ours.
package textfile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest file that Read accepts.
const MaxSize = 64 << 20

// Read returns a file's text as UTF-8 with LF line ends. Its errors name the file.
func Read(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	var text []byte
	lines, size := bufio.NewReader(io.LimitReader(Reader(f), MaxSize+1)), 0
	for { // by lines, so that a program or an image is refused at its start
		line, err := lines.ReadBytes('\n')
		size += len(line)
		switch {
		case err != nil && !errors.Is(err, io.EOF):
			return nil, err
		case size > MaxSize:
			return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB", path, MaxSize>>20)
		}
		line = bytes.ReplaceAll(bytes.ReplaceAll(line, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
		for part := range bytes.Lines(line) {
			if !utf8.Valid(part) || bytes.IndexByte(part, 0) >= 0 {
				at := bytes.Count(text, []byte("\n")) + 1
				return nil, fmt.Errorf("%s: line %d is not UTF-8 text: save the file as UTF-8", path, at)
			}
			text = append(text, part...)
		}
		if err != nil {
			return text, nil
		}
	}
}

// Reader returns r's text as UTF-8. A byte order mark selects UTF-16, and is dropped.
func Reader(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// ReadJSON decodes a JSON file into v. A syntax error is given with its line.
func ReadJSON(path string, v any) error {
	data, err := Read(path)
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return fmt.Errorf("%s: the file is empty", path)
	}
	err = json.Unmarshal(data, v)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:min(int(syntax.Offset), len(data))], []byte("\n"))
		return fmt.Errorf("%s:%d: not valid JSON: %w", path, line, err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return fmt.Errorf("%s: a JSON %s stands where an object should", path, wrong.Value)
		}
		return fmt.Errorf("%s: %q cannot be a JSON %s", path, wrong.Field, wrong.Value)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// WriteJSON writes v, indented, as Write does.
func WriteJSON(path string, v any) error {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	if err := enc.Encode(v); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return Write(path, buf.Bytes())
}

// Write replaces a file atomically, making its folder if need be: a reader sees
// the old content or the new, never a part. A device or a pipe, such as
// /dev/stdout, is written in place.
func Write(path string, data []byte) error {
	if err := write(path, data); err != nil {
		if perr, ok := errors.AsType[*fs.PathError](err); ok {
			err = perr.Err // its path is that of our temporary file
		}
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

func write(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return os.WriteFile(path, data, mode)
		}
		mode = info.Mode().Perm()
		path, err = filepath.EvalSymlinks(path)
		if err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(filepath.Dir(path), ".honestfuzz-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(tmp.Name()) }()
	_, err = tmp.Write(data)
	closeErr := tmp.Close()
	if err == nil {
		err = closeErr
	}
	if err != nil {
		return err
	}
	if err := os.Chmod(tmp.Name(), mode); err != nil {
		return err
	}
	return os.Rename(tmp.Name(), path)
}

// Writable reports, before any work is spent, why files cannot be written in a
// folder. It leaves nothing behind, not even the folder.
func Writable(dir string) error {
	at := dir
	for {
		if _, err := os.Stat(at); !errors.Is(err, fs.ErrNotExist) || at == filepath.Dir(at) {
			break
		}
		at = filepath.Dir(at)
	}
	tmp, err := os.CreateTemp(at, ".honestfuzz-*")
	if err != nil {
		if perr, ok := errors.AsType[*fs.PathError](err); ok {
			err = perr.Err
		}
		return fmt.Errorf("cannot write in %s: %w", dir, err)
	}
	return errors.Join(tmp.Close(), os.Remove(tmp.Name()))
}

// Within reports whether a path, which need not exist yet, is the given file or
// folder or lies in it, whatever links lead there.
func Within(path, top string) bool {
	want, err := os.Stat(top)
	at, errAbs := filepath.Abs(path)
	for err == nil && errAbs == nil {
		if info, err := os.Stat(at); err == nil && os.SameFile(info, want) {
			return true
		}
		if resolved, err := filepath.EvalSymlinks(at); err == nil {
			at = resolved
		}
		if at == filepath.Dir(at) {
			break
		}
		at = filepath.Dir(at)
	}
	return false
}
