package learn

import (
	"maps"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/hints"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/mcpclient"
	"github.com/honestfuzz/honestfuzz/internal/schema"
)

// A Tool is a named tool, or one action of a tool that has several.
type Tool struct {
	mcpclient.Tool
	// Label is the name, with the action if there is one.
	Label string
	// Does is one of the kinds in package hints, or blank if the name does not say.
	Does string
	Hint hints.Tool

	schema *schema.Node
	preset map[string]any
	// linked says that a call was found that shows or changes a record. Until
	// then, why is the first refusal, and accepted says that not every call drew one.
	linked, accepted bool
	why              string
	// inert is what came of the tool as a source, if its call had no effect to be seen.
	inert *Source
}

// The verbs of tool names. The weak ones are as often nouns.
var (
	readVerbs = form.Vocab(`get mget read search find fetch show lookup query recall retrieve view load describe
		open grep cat peek ls glob export dump browse`)
	createVerbs = form.Vocab(`create add set mset put save write insert upsert remember memorize append push import
		mkdir make touch upload enqueue register`)
	updateVerbs = form.Vocab(`update edit modify patch replace change rename move mv copy complete mark toggle
		increment incr finish close amend revise archive assign`)
	deleteVerbs = form.Vocab(`delete del remove rm forget drop erase unset clear purge destroy discard unlink pop
		take dequeue consume`)
	weakReads   = form.Vocab("list key count stat info exist has tree dump")
	weakCreates = form.Vocab("store record log note index post new jot")

	searchVerbs = form.Vocab("search find grep glob query filter")
	scanVerbs   = form.Vocab("scan search find grep glob list ls lint audit analyze analyse count")
	exportVerbs = form.Vocab("export dump backup")
	checkVerbs  = form.Vocab("validate check verify lint test parse explain")
	setVerbs    = form.Vocab("set mset put write upsert")
	actionNames = form.Vocab("action op operation command method verb mode")
	// plainNouns fit any store, so they tell no two kinds of record apart.
	plainNouns = form.Vocab(`many all batch bulk multi multiple one item key value entry record data by id to from in
		kv store list text content`)
)

// Guess returns what a tool seems to do: one of the kinds in package hints, or "".
func Guess(t mcpclient.Tool) string { return kind(t.Name, t.ReadOnly) }

// kind guesses what a tool does from its name: the first strong verb decides.
func kind(name string, readOnly bool) string {
	does, first := "", len(name)
	for _, v := range []struct {
		does  string
		verbs form.Vocabulary
	}{{hints.Read, readVerbs}, {hints.Create, createVerbs}, {hints.Update, updateVerbs}, {hints.Delete, deleteVerbs}} {
		if i := v.verbs.Index(name); i >= 0 && i < first {
			does, first = v.does, i
		}
	}
	switch {
	case form.Vocab("list").Index(name) == 0 && (does == "" || strings.HasSuffix(name, "s")):
		return hints.Read
	case does != "":
		return does
	case readOnly:
		return hints.Read
	case weakCreates.Index(name) == 0 && !form.Vocab("list count stat info").Ends(name):
		return hints.Create
	case weakReads.Index(name) >= 0:
		return hints.Read
	case weakCreates.Ends(name):
		return hints.Create
	}
	return ""
}

// Named returns the listed tools that have one of the names.
func Named(names []string, listed []mcpclient.Tool, file *hints.File) (tools []*Tool) {
	for _, t := range listed {
		if slices.Contains(names, t.Name) {
			tools = append(tools, newTools(t, file)...)
		}
	}
	return tools
}

// newTools returns a tool, or one for each of its actions.
func newTools(t mcpclient.Tool, file *hints.File) []*Tool {
	hint := file.Tool(t.Name)
	whole := Tool{Tool: t, Label: t.Name, Does: hint.Does, Hint: hint, schema: schema.Parse(t.Schema)}
	whole.preset = map[string]any{}
	maps.Copy(whole.preset, file.Args)
	if whole.Does == "" {
		whole.Does = Guess(t)
	}
	if whole.Does == hints.Create && len(hint.MustExist) > 0 && hint.Example.Args == nil {
		whole.Does = hints.Update
	}
	if hint.Does == "" && exportVerbs.Index(t.Name) >= 0 && slices.ContainsFunc(whole.schema.Required, form.NamesPath) {
		whole.Does = hints.Create
	}
	var actions []*Tool
	for _, name := range whole.schema.Names {
		if !actionNames.Is(name) || hint.Example.Args != nil || actions != nil || file.Args[name] != nil {
			continue
		}
		// A tool that reads unless it is told otherwise is no writer, whatever its name says.
		field := whole.schema.Fields[name]
		usual, _ := field.Default.(string)
		reads := kind(usual, false) == hints.Read
		if reads && hint.Does == "" {
			whole.Does = hints.Read
		}
		if !reads && (name == "mode" || !slices.Contains(whole.schema.Required, name)) {
			continue
		}
		for _, choice := range field.Choices {
			// An action of unknown meaning is left alone.
			if action, ok := choice.(string); ok && kind(action, false) != "" {
				one := whole
				one.Label, one.Does, one.preset = t.Name+" "+action, kind(action, false), maps.Clone(whole.preset)
				one.preset[name] = action
				actions = append(actions, &one)
			}
		}
	}
	if actions != nil {
		return actions
	}
	return []*Tool{&whole}
}

// Overwrites reports whether the tool's name promises that a second write to a key wins.
func (t *Tool) Overwrites() bool { return setVerbs.Index(t.Label) >= 0 }

// Closed reports whether the tool's schema allows no unknown argument.
func (t *Tool) Closed() bool { return t.schema.Closed }

// About returns the descriptions of the tool and of its arguments.
func (t *Tool) About() string {
	texts := []string{t.Description}
	var visit func(*schema.Node)
	visit = func(n *schema.Node) {
		texts = append(texts, n.About)
		for _, name := range slices.Sorted(maps.Keys(n.Fields)) {
			visit(n.Fields[name])
		}
		if n.Item != nil {
			visit(n.Item)
		}
	}
	visit(t.schema)
	return strings.Join(texts, " ")
}

// described returns the schema, with all that the server has said of the tool as its description.
func (t *Tool) described() *schema.Node {
	root := *t.schema
	root.About = t.About() + " " + t.why
	return &root
}

// Forms returns the calls to try. The user's example comes first, and is the only one for a writer.
func (t *Tool) Forms(writer, absolute bool) []*form.Form {
	var forms []*form.Form
	if t.Hint.Example.Args != nil {
		forms = []*form.Form{form.FromExample(t.Name, t.schema, t.Hint.Example.Args, writer &&
			t.Does != hints.Delete, t.Hint.Anchors)}
		if writer {
			return forms
		}
	}
	return append(forms, form.FromSchema(t.Name, t.described(), t.preset, writer, absolute)...)
}

// Nouns returns the words of the label that say what kind of record the tool is for.
func (t *Tool) Nouns() []string {
	verbs := slices.Concat(readVerbs, createVerbs, updateVerbs, deleteVerbs, plainNouns)
	return slices.DeleteFunc(form.Words(t.Label), func(w string) bool { return slices.Contains(verbs, w) })
}

// kin reports whether two tools are plainly about the same records, by their
// names or because one's description uses the other's noun. If either name has
// no noun, that is left to vague.
func kin(a, b *Tool, vague bool) bool {
	x, y := a.Nouns(), b.Nouns()
	if len(x) == 0 || len(y) == 0 {
		return vague
	}
	mentions := func(nouns []string, text string) bool {
		words := form.Words(text)
		return !slices.ContainsFunc(nouns, func(n string) bool { return !slices.Contains(words, n) })
	}
	return mentions(y, a.Label+" "+a.Description) || mentions(x, b.Label) && len(x) == len(y)
}
