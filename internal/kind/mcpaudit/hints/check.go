package hints

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/nearest"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/schema"
)

// Named returns the tools that may be called. Those on the command line are the
// only ones if there are any; otherwise they are those under "tools". It is a
// mistake for the file to need a call of any other.
func (f *File) Named(flags []string) ([]string, error) {
	var named []string
	for _, name := range flags {
		if !slices.Contains(named, name) {
			named = append(named, name)
		}
	}
	how := "which --tool did not name"
	if len(flags) == 0 {
		how = "which is not under tools"
		for _, t := range f.Tools {
			if !slices.Contains(named, t.Name) {
				named = append(named, t.Name)
			}
		}
	}
	needed := slices.Clone(f.Setup)
	for _, name := range named {
		needed = append(needed, f.Tool(name).ReadBack)
	}
	for _, c := range needed {
		if c.Tool != "" && !slices.Contains(named, c.Tool) {
			return nil, f.mistake(c.line, "this calls %q, %s; only named tools are called", c.Tool, how)
		}
	}
	return named, nil
}

var reference = regexp.MustCompile(`\{(\w+)\}`)

// Check holds the file against the schemas of the server's tools.
func (f *File) Check(schemas map[string]*schema.Node) error {
	tools := slices.Sorted(maps.Keys(schemas))
	for _, t := range f.Tools {
		root := schemas[t.Name]
		if root == nil {
			return f.mistake(t.line, "the server has no tool %q; %s", t.Name, Nearest(t.Name, tools))
		}
		names := argumentNames(root, "")
		for _, name := range t.MustExist {
			if !slices.Contains(names, name) {
				return f.mistake(t.mustExistLine, "%s has no argument %q; %s", t.Name, name, Nearest(name, names))
			}
		}
		for _, p := range form.FromExample(t.Name, root, t.Example.Args, false, t.Anchors).Params {
			if text, _ := p.Value.(string); strings.Contains(text, form.TokenMark) {
				return f.mistake(t.Example.line, "%s must exist, and %s is new in every call; name something that "+
					"files or setup makes, or leave the example out", p.Name, form.TokenMark)
			}
		}
		for _, m := range reference.FindAllStringSubmatch(jsonvalue.Text(t.ReadBack.Args), -1) {
			if known := append(slices.Clone(names), "id", "dir"); !slices.Contains(known, m[1]) {
				return f.mistake(t.ReadBack.args.Line, "%s is no argument of %s; %s", m[0], t.Name,
					Nearest(m[1], known))
			}
		}
	}
	var taken []string
	for _, name := range tools {
		taken = append(taken, schemas[name].Names...)
	}
	for _, name := range slices.Sorted(maps.Keys(f.Args)) {
		if !slices.Contains(taken, name) {
			return f.mistake(f.argsLine, "no tool has the argument %q; %s", name, Nearest(name, taken))
		}
	}
	for _, c := range f.calls() {
		root := schemas[c.Tool]
		if root == nil {
			return f.mistake(c.line, "the server has no tool %q; %s", c.Tool, Nearest(c.Tool, tools))
		}
		if c.args == nil {
			continue
		}
		for i := 0; i < len(c.args.Content) && len(root.Names) > 0; i += 2 {
			if key := resolve(c.args.Content[i]); root.Fields[key.Value] == nil {
				return f.mistake(key.Line, "%s has no argument %q; %s", c.Tool, key.Value,
					Nearest(key.Value, root.Names))
			}
		}
		for _, name := range root.Required {
			if _, given := c.Args[name]; !given {
				return f.mistake(c.line, "%s needs the argument %q", c.Tool, name)
			}
		}
	}
	return nil
}

// argumentNames lists the arguments at every depth, bare and with their dotted paths.
func argumentNames(n *schema.Node, prefix string) []string {
	if n.Item != nil {
		return argumentNames(n.Item, prefix)
	}
	var names []string
	for _, name := range n.Names {
		names = slices.Concat(names, []string{name, prefix + name}, argumentNames(n.Fields[name], prefix+name+"."))
	}
	return slices.Compact(names)
}

// Nearest suggests the valid name that is the fewest edits from a wrong one.
func Nearest(wrong string, valid []string) string {
	if len(valid) == 0 {
		return "there are none"
	}
	return fmt.Sprintf("did you mean %q?", nearest.Of(safetext.Head(wrong, 100), valid))
}
