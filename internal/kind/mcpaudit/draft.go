package mcpaudit

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/hints"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/mcpclient"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/schema"
)

const draftHead = `# What honestfuzz cannot guess about %s.
# Every key is optional. {dir} is the case's own folder, and {token} a fresh token.
format: 1

# files:                        # put in {dir} before the server starts
#   notes.txt: "first line\n"
# prepare: git init -q          # a command that then runs there
# setup:                        # calls that come before every case
#   - {tool: NAME, args: {}}
# args: {project: demo}         # for every tool that takes them

# The tools listed here are really called, so list only those that are safe to call.
# Under a tool you may give:
#   does: create | update | delete | read      if its name misleads
#   example: {...}                             a call that works, if the guess does not
#   must_exist: [ARGUMENT]                     it must name something that exists
#   read_back: {tool: NAME, args: {...}}       this call shows what the tool wrote
tools:
`

var plainKey = regexp.MustCompile(`^[A-Za-z_][\w.-]*$`)

// Draft returns a YAML file for the server, made from its tool list. A tool
// that is not named is there as a comment.
func (t *Target) Draft(ctx context.Context) (string, error) {
	name, tools, err := t.Tools(ctx)
	if err != nil {
		return "", err
	}
	if err := learn.Listed(t.Named(), tools); err != nil {
		return "", err
	}
	var b strings.Builder
	fmt.Fprintf(&b, draftHead, safetext.Line(name))
	for _, tool := range tools {
		margin := "# "
		if slices.Contains(t.Named(), tool.Name) {
			margin = ""
		}
		for _, line := range draftTool(tool) {
			fmt.Fprintf(&b, "%s  %s\n", margin, line)
		}
	}
	return b.String(), nil
}

// draftTool shows the guesses as comments, so that they bind only once the user has looked at them.
func draftTool(tool mcpclient.Tool) []string {
	key := tool.Name
	if !plainKey.MatchString(key) {
		key = strconv.QuoteToASCII(key)
	}
	about, _, _ := strings.Cut(script.Brief(tool.Description), ". ")
	does := cmp.Or(learn.Guess(tool), hints.Create)
	f := form.FromSchema(tool.Name, schema.Parse(tool.Schema), nil, does != hints.Read, false)[0]
	values := make([]any, len(f.Slots))
	var mustExist []string
	for i, s := range f.Slots {
		values[i] = s.Before + form.TokenMark + s.After
		if s.Role == form.Fixed || s.Node.IsNumber() {
			values[i] = s.Fresh(func() string { return "" })
		}
		if does != hints.Create && !s.IsNew() && slices.Contains([]form.Role{form.Key, form.ID, form.Old}, s.Role) {
			mustExist = append(mustExist, s.Path.String())
		}
	}
	lines := []string{strings.TrimSuffix(key+":  # "+safetext.Line(safetext.Head(about, 90)), "  # "),
		"  # does: " + does}
	// An example could name nothing that exists, whereas the audit aims the tool at a writer's record.
	if mustExist != nil {
		return append(lines, "  # must_exist: "+safetext.Line(jsonvalue.Text(mustExist)))
	}
	return append(lines, "  # example: "+safetext.Line(jsonvalue.Text(f.Fill(values))))
}
