// Package project reads honestfuzz.yaml, which holds a target and its flags.
package project

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"

	"go.yaml.in/yaml/v3"

	"github.com/honestfuzz/honestfuzz/internal/nearest"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
)

const format = 1

// A File is a project file.
type File struct {
	path string
	// Kind is the command that the file stands for.
	Kind    string
	Command []string
	Flags   []Flag
}

// A Flag is one entry under "flags", with its values as they would be typed.
type Flag struct {
	Name   string
	Values []string
	Line   int
}

// Load reads a project file, which is of one of the kinds: by default the first.
// Flags names those of every kind, so that a misplaced one is known for what it is.
func Load(path string, kinds, flags []string) (*File, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data, kinds, flags)
}

// Parse reads a project file's text. The path is for its errors.
func Parse(path string, data []byte, kinds, flags []string) (*File, error) {
	f := &File{path: path, Kind: kinds[0]}
	var doc, another yaml.Node
	dec := yaml.NewDecoder(bytes.NewReader(data))
	if err := dec.Decode(&doc); errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("%s: the file is empty", path)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := dec.Decode(&another); !errors.Is(err, io.EOF) && (err != nil || another.Content[0].Tag != "!!null") {
		return nil, fmt.Errorf("%s: a project file is one YAML document, and this goes on after a ---", path)
	}
	top := doc.Content[0]
	if err := f.checkFormat(top); err != nil {
		return nil, err
	}
	err := f.each(top, "the file", func(key, value *yaml.Node) (err error) {
		switch key.Value {
		case "format":
		case "kind":
			if !slices.Contains(kinds, value.Value) {
				return f.Unknown(value.Line, "kind", value.Value, kinds)
			}
			f.Kind = value.Value
		case "command":
			if value.Kind != yaml.SequenceNode || len(value.Content) == 0 {
				return f.Errorf(value.Line, "command is a list of words, such as [python3, adapter.py]")
			}
			f.Command, err = f.words(key, value)
		case "flags":
			err = f.each(value, "flags", func(key, value *yaml.Node) error {
				values, err := f.words(key, value)
				f.Flags = append(f.Flags, Flag{key.Value, values, key.Line})
				return err
			})
		default:
			keys := []string{"format", "kind", "command", "flags"}
			meant := nearest.Of(key.Value, slices.Concat(keys, flags))
			if slices.Contains(flags, meant) {
				return f.Errorf(key.Line, `%q is no key: did you mean the flag %s? It goes under "flags:"`,
					key.Value, meant)
			}
			err = f.Unknown(key.Line, "key", key.Value, keys)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	// Without this, a file that lost its command would pass on the built-in engines.
	isTarget := func(flag Flag) bool { return slices.Contains([]string{"url", "endpoint", "preset"}, flag.Name) }
	if len(f.Command) == 0 && !slices.ContainsFunc(f.Flags, isTarget) {
		return nil, f.Errorf(top.Line,
			"the file names no target: it needs a command, or url, endpoint or preset under flags")
	}
	return f, nil
}

// checkFormat comes first, since a newer format may have keys that we do not know.
func (f *File) checkFormat(top *yaml.Node) error {
	for i := 0; top.Kind == yaml.MappingNode && i+1 < len(top.Content); i += 2 {
		value := top.Content[i+1]
		if top.Content[i].Value == "format" {
			n, _ := strconv.Atoi(value.Value)
			if n > format {
				return f.Errorf(value.Line,
					"project format %d is newer than this honestfuzz reads (format %d): upgrade honestfuzz", n, format)
			} else if n == format {
				return nil
			}
		}
	}
	return f.Errorf(top.Line, "not a honestfuzz project file: it needs \"format: 1\"")
}

func (f *File) each(n *yaml.Node, what string, visit func(key, value *yaml.Node) error) error {
	if n.Tag == "!!null" {
		return nil
	} else if n.Kind != yaml.MappingNode {
		return f.Errorf(n.Line, "%s is a map of keys and values", what)
	}
	seen := map[string]bool{}
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := n.Content[i]
		if seen[key.Value] {
			return f.Errorf(key.Line, "%s is given twice", key.Value)
		}
		seen[key.Value] = true
		if err := visit(key, resolved(n.Content[i+1])); err != nil {
			return err
		}
	}
	return nil
}

func resolved(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// homePath matches a word that starts with ~/, or whose value after NAME= does.
var homePath = regexp.MustCompile(`(?s)^([\w-]+=)?~(/.*)`)

// words returns a value, or a list of values, as the text that was written, with ~/ expanded.
func (f *File) words(key, n *yaml.Node) (words []string, _ error) {
	items := []*yaml.Node{n}
	if n.Kind == yaml.SequenceNode {
		items = n.Content
	}
	for _, item := range items {
		item = resolved(item)
		if item.Tag == "!!null" && item.Value == "~" {
			return nil, f.Errorf(item.Line, "%s: a lone ~ is YAML for no value: write ~/ for the home folder",
				key.Value)
		}
		if item.Kind != yaml.ScalarNode || item.Tag == "!!null" {
			return nil, f.Errorf(item.Line,
				"%s takes a value or a list of values (put quotes around one with { or : in it)", key.Value)
		}
		word := item.Value
		if m := homePath.FindStringSubmatch(word); m != nil {
			home, err := os.UserHomeDir()
			if err != nil {
				return nil, f.Errorf(item.Line, "cannot expand ~: %v", err)
			}
			word = m[1] + home + m[2]
		}
		words = append(words, word)
	}
	return words, nil
}

// Errorf makes an error about a line of the file.
func (f *File) Errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.path, line, fmt.Sprintf(format, args...))
}

// Unknown makes the error for a name that is none of the valid ones.
func (f *File) Unknown(line int, what, name string, valid []string) error {
	return f.Errorf(line, "%q is no %s: did you mean %q?", name, what, nearest.Of(name, valid))
}
