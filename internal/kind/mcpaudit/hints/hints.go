// Package hints reads the optional YAML file that tells an audit what it cannot
// guess about an MCP server.
package hints

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// format is the newest version of the file that this package reads.
const format = 1

const maxSize = 1 << 20

// The values of [Tool.Does].
const (
	Create = "create"
	Update = "update"
	Delete = "delete"
	Read   = "read"
)

// A File is what the user said about a server. Its zero value says nothing.
type File struct {
	// Files and Setup come before the steps of every case.
	Files []patterns.File
	Setup []Call
	// Prepare is a command that runs in the folder, after the files are there and before the server starts.
	Prepare []string
	// Args are given to every tool that takes them.
	Args  map[string]any
	Tools []Tool

	name     string
	argsLine int
}

// A Tool is what the user said about one tool.
type Tool struct {
	Name string
	// Does is blank if it is to be guessed from the name.
	Does string
	// Example is a call that works. Its Args are nil if there is none.
	Example Call
	// MustExist names the arguments that must name something that exists.
	MustExist []string
	// ReadBack shows what the tool wrote. Its Tool is blank if there is none.
	ReadBack Call

	line, mustExistLine int
}

// A Call is a call of a tool.
type Call struct {
	Tool string
	Args map[string]any

	line int
	args *yaml.Node
}

// Tool returns what the file says about a tool, which may be nothing.
func (f *File) Tool(name string) Tool {
	if i := slices.IndexFunc(f.Tools, func(t Tool) bool { return t.Name == name }); i >= 0 {
		return f.Tools[i]
	}
	return Tool{Name: name}
}

// Anchors reports whether the argument at a path must name something that exists.
func (t Tool) Anchors(p form.Path) bool {
	return slices.ContainsFunc(t.MustExist, func(name string) bool {
		return strings.HasSuffix("."+p.String(),
			"."+name)
	})
}

// Text returns every name and value in the file, for telling what the user wrote.
func (f *File) Text() string {
	var texts []string
	for _, file := range f.Files {
		texts = append(texts, file.Path, file.Content)
	}
	for _, c := range append(f.calls(), Call{Args: f.Args}) {
		script.MapArgs(c.Args, func(s string) string { texts = append(texts, s); return s })
	}
	return strings.Join(texts, "\n")
}

func (f *File) calls() []Call {
	calls := slices.Clone(f.Setup)
	for _, t := range f.Tools {
		calls = append(calls, t.Example, t.ReadBack)
	}
	return slices.DeleteFunc(calls, func(c Call) bool { return c.Tool == "" })
}

// Load reads a file, however it was saved.
func Load(path string) (*File, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a file's text. Its errors give the name, and the line of the mistake.
func Parse(name string, data []byte) (*File, error) {
	if len(data) > maxSize {
		return nil, fmt.Errorf("%s is larger than %d MiB", name, maxSize>>20)
	}
	p := parser{File: &File{name: name}, mint: script.FixedMint(0)}
	var doc, second yaml.Node
	dec := yaml.NewDecoder(strings.NewReader(string(data)))
	switch err := dec.Decode(&doc); {
	case errors.Is(err, io.EOF):
		return p.File, nil
	case err != nil:
		return nil, syntaxError(name, string(data), err)
	}
	if err := dec.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return nil, fmt.Errorf("%s: only one YAML document is read, and more follows the first", name)
	}
	// Decoding refuses an alias that holds itself, or that stands for too much.
	var whole any
	if err := doc.Decode(&whole); err != nil {
		cause := strings.TrimPrefix(strings.TrimPrefix(err.Error(), "yaml: "), "unmarshal errors:")
		return nil, fmt.Errorf("%s: %s", name, strings.Join(strings.Fields(cause), " "))
	}
	p.top(doc.Content[0])
	return p.File, p.err
}

// unseen are the causes of a syntax error that the YAML library's message does not give away.
var unseen = []struct {
	line  *regexp.Regexp
	cause string
}{
	{regexp.MustCompile("^```"), "a Markdown fence is not YAML; take it out"},
	{regexp.MustCompile(`^ *\t\s*\S`), "YAML is indented with spaces, and this line has a tab"},
	{regexp.MustCompile(`^\s*(?:-|[\w-]+:)?\x{a0}`), "this line has a no-break space where YAML needs a plain one"},
}

func syntaxError(name, text string, err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	for i, line := range strings.Split(text, "\n") {
		for _, u := range unseen {
			if u.line.MatchString(line) {
				return fmt.Errorf("%s:%d: %s (%s)", name, i+1, u.cause, message)
			}
		}
	}
	return fmt.Errorf("%s: %s", name, message)
}

// A parser keeps the first mistake, and reads on harmlessly after it.
type parser struct {
	*File
	mint *script.Mint
	err  error
}

func (p *parser) fail(n *yaml.Node, format string, args ...any) {
	if p.err == nil {
		p.err = p.mistake(n.Line, format, args...)
	}
}

func (f *File) mistake(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.name, line, fmt.Sprintf(format, args...))
}

func (p *parser) top(n *yaml.Node) {
	// A newer file may have keys that are unknown here, so its version comes first.
	p.fields(n, "the file", nil, func(key, value *yaml.Node) {
		switch version, err := strconv.Atoi(value.Value); {
		case key.Value != "format":
		case err != nil || version < 1:
			p.fail(value, "format must be a whole number, such as %d", format)
		case version > format:
			p.fail(value, "format %d is newer than this honestfuzz reads (format %d): upgrade honestfuzz", version,
				format)
		}
	})
	keys := []string{"format", "files", "prepare", "setup", "args", "tools"}
	p.fields(n, "the file", keys, func(key, value *yaml.Node) {
		switch key.Value {
		case "files":
			p.fields(value, "files", nil, p.file)
		case "prepare":
			for _, word := range p.list(value) {
				p.Prepare = append(p.Prepare, p.text(word, "a word of the command"))
			}
			if value.Kind == yaml.ScalarNode && p.Prepare != nil {
				p.Prepare = []string{"sh", "-c", value.Value}
			}
		case "args":
			p.Args, p.argsLine = p.args(value), key.Line
		case "setup":
			for _, item := range p.list(value) {
				call := p.call(item, "a set-up call")
				call.Args = script.MapArgs(call.Args, p.plant)
				p.Setup = append(p.Setup, call)
			}
		case "tools":
			if value.Kind != yaml.SequenceNode {
				p.fields(value, "tools", nil, p.tool)
				return
			}
			for _, item := range p.list(value) {
				p.Tools = append(p.Tools, Tool{Name: p.text(item, "a tool in a list of names"), line: item.Line})
			}
		}
	})
}

func (p *parser) plant(text string) string {
	for strings.Contains(text, form.TokenMark) && len(text) < maxSize {
		text = strings.Replace(text, form.TokenMark, p.mint.Token(), 1)
	}
	return text
}

func (p *parser) file(key, value *yaml.Node) {
	name := strings.TrimPrefix(strings.TrimPrefix(key.Value, script.Dir+"/"), "./")
	name, isDir := strings.CutSuffix(name, "/")
	if name == "." || !fs.ValidPath(name) || strings.ContainsAny(name, "\\:\x00") {
		p.fail(key, "%q is not a plain relative path inside the case's own folder", key.Value)
	}
	for _, f := range p.Files {
		if f.Path == name || !f.Dir && strings.HasPrefix(name, f.Path+"/") ||
			!isDir && strings.HasPrefix(f.Path, name+"/") {
			p.fail(key, "%q clashes with %q", key.Value, f.Path)
		}
	}
	content := p.text(value, "a file's content")
	if len(content) > 0 && strings.Count(content, form.TokenMark) > 100 {
		p.fail(value, "a file may hold at most 100 of %s", form.TokenMark)
		return
	}
	p.Files = append(p.Files, patterns.File{Path: name, Dir: isDir, Content: p.plant(content)})
}

func (p *parser) tool(name, body *yaml.Node) {
	t := Tool{Name: name.Value, line: name.Line}
	p.fields(body, "tool "+t.Name, []string{"does", "example", "must_exist", "read_back"}, func(key, value *yaml.Node) {
		switch key.Value {
		case "does":
			kinds := []string{Create, Update, Delete, Read}
			t.Does = strings.ToLower(p.text(value, "does"))
			if !slices.Contains(kinds, t.Does) {
				p.fail(value, "a tool cannot do %q; %s", t.Does, Nearest(t.Does, kinds))
			}
		case "example":
			t.Example = Call{Tool: t.Name, Args: p.args(value), line: key.Line, args: value}
		case "must_exist":
			t.mustExistLine = key.Line
			for _, item := range p.list(value) {
				t.MustExist = append(t.MustExist, p.text(item, "an argument's name"))
			}
		case "read_back":
			t.ReadBack = p.call(value, "read_back")
		}
	})
	p.Tools = append(p.Tools, t)
}

// call reads {tool, args}, or a tool's bare name.
func (p *parser) call(n *yaml.Node, what string) Call {
	c := Call{line: n.Line}
	if n.Kind == yaml.ScalarNode {
		c.Tool = p.text(n, what)
	} else {
		p.fields(n, what, []string{"tool", "args"}, func(key, value *yaml.Node) {
			if key.Value == "tool" {
				c.Tool, c.line = p.text(value, "tool"), value.Line
			} else {
				c.Args, c.args = p.args(value), value
			}
		})
	}
	if c.Tool == "" {
		p.fail(n, "%s needs a tool", what)
	}
	return c
}

func (p *parser) args(n *yaml.Node) map[string]any {
	args := map[string]any{}
	p.fields(n, "arguments", nil, func(key, value *yaml.Node) { args[key.Value] = p.value(value) })
	return args
}

// value reads a value as JSON would have it. A date stays the text that it was written as.
func (p *parser) value(n *yaml.Node) any {
	switch {
	case n.Kind == yaml.MappingNode:
		if len(n.Content) == 2 && n.Style&yaml.FlowStyle != 0 && n.Content[1].Tag == "!!null" &&
			n.Content[1].Value == "" {
			p.fail(n, `YAML reads {%[1]s} as a mapping; write "{%[1]s}" in quotes`, n.Content[0].Value)
		}
		return p.args(n)
	case n.Kind == yaml.SequenceNode:
		items := []any{}
		for _, item := range p.list(n) {
			items = append(items, p.value(item))
		}
		return items
	case n.Tag != "!!null" && n.Tag != "!!bool" && n.Tag != "!!int" && n.Tag != "!!float":
		return strings.ReplaceAll(n.Value, "\x00", "")
	}
	var v any
	_ = n.Decode(&v) // the whole document was decoded before
	data, err := json.Marshal(v)
	if err != nil || json.Unmarshal(data, &v) != nil {
		p.fail(n, "%s is not a value that JSON has", n.Value)
	}
	return v
}

func resolve(n *yaml.Node) *yaml.Node {
	for n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	return n
}

// fields visits the entries of a mapping. With valid keys given, any other is a mistake.
func (p *parser) fields(n *yaml.Node, what string, valid []string, visit func(key, value *yaml.Node)) {
	if n.Kind != yaml.MappingNode && n.Tag != "!!null" {
		p.fail(n, "%s must be a mapping, with a key and a colon on each line", what)
		return
	}
	for i := 0; i+1 < len(n.Content) && p.err == nil; i += 2 {
		switch key, value := resolve(n.Content[i]), resolve(n.Content[i+1]); {
		case key.Tag == "!!merge":
			p.fail(key, "merge keys (<<) are not read; write the entries out, or alias the whole value")
		case valid != nil && !slices.Contains(valid, key.Value):
			p.fail(key, "%s has no key %q; %s", what, key.Value, Nearest(key.Value, valid))
		default:
			visit(key, value)
		}
	}
}

// list returns a list's items. One item may be written without the list around it.
func (p *parser) list(n *yaml.Node) []*yaml.Node {
	if n.Tag == "!!null" {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		return []*yaml.Node{n}
	}
	items := make([]*yaml.Node, len(n.Content))
	for i, item := range n.Content {
		items[i] = resolve(item)
	}
	return items
}

func (p *parser) text(n *yaml.Node, what string) string {
	if n.Kind != yaml.ScalarNode {
		p.fail(n, "%s must be text; put it in quotes if it starts with { or [", what)
	}
	if n.Tag == "!!null" {
		return ""
	}
	return n.Value
}
