// Package servers is a zoo of MCP servers: honest ones that differ wherever the
// rules allow, and liars that each have one fault of a kind seen in the wild.
// Each keeps its store in the folder that it is given, but for the relays, which wrap a service.
package servers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/honestfuzz/honestfuzz/patterns"
)

// A Specimen is one server of the zoo.
type Specimen struct {
	// Name is the family's name for an honest server, and family/fault for a liar.
	Name string
	// Pattern and Variant are where a liar must be caught. They are blank for an honest server.
	Pattern, Variant string
}

// All returns the honest servers, and then the liars.
func All() []Specimen {
	return []Specimen{
		{Name: "kv"}, {Name: "notes"}, {Name: "files"}, {Name: "journal"}, {Name: "scratch"}, {Name: "tracker"},
		{Name: "cache"}, {Name: "graph"},
		{Name: "drive"}, {Name: "relay"},

		{"kv/discards-writes", patterns.PhantomEffect, "plain-write"},
		{"kv/keeps-first-value", patterns.PhantomEffect, "key-taken"},
		{"kv/no-lock", patterns.PhantomEffect, "concurrent-writes"},
		{"kv/swallows-save-errors", patterns.PhantomEffect, "store-disk-full"},
		{"kv/evicts", patterns.PhantomEffect, "many-writes"},
		{"kv/delete-not-saved", patterns.PhantomEffect, "plain-delete"},
		{"kv/corrupt-as-empty", patterns.ErrorAsEmpty, "store-corrupt"},
		{"kv/errors-as-text", patterns.ErrorAsSuccess, "store-unreadable"},
		{"kv/cuts-values", patterns.SilentTruncation, "input-long-value"},
		{"kv/cuts-batches", patterns.SilentTruncation, "input-long-list"},
		{"kv/falls-back-on-case", patterns.FuzzyAsExact, "key-case"},
		{"kv/skips-bad-items", patterns.PartialAsWhole, "batch-item-invalid"},
		{"kv/omits-missing-keys", patterns.PartialAsWhole, "batch-item-missing"},
		{"kv/always-overwrites", patterns.IgnoredArgument, "flag-given"},
		{"kv/counts-empty-batch", patterns.PhantomEffect, "nothing-to-do"},
		{"kv/ignores-prefix", patterns.IgnoredArgument, "filter-given"},

		{"notes/updates-nothing", patterns.PhantomEffect, "update-target-missing"},
		{"notes/skips-corrupt-notes", patterns.PartialAsWhole, "store-record-corrupt"},
		{"notes/other-shape-as-blank", patterns.ErrorAsEmpty, "store-other-shape"},
		{"notes/caps-results", patterns.SilentTruncation, "reply-long-list"},
		{"notes/clamps-priority", patterns.IgnoredArgument, "number-out-of-range"},
		{"notes/drops-tags", patterns.IgnoredArgument, "field-given"},

		{"files/ignores-unknown-keys", patterns.IgnoredArgument, "flag-misspelt"},
		{"files/edits-loosely", patterns.FuzzyAsExact, "old-text-indent"},
		{"files/reads-by-prefix", patterns.FuzzyAsExact, "key-prefix"},
		{"files/cuts-reads", patterns.SilentTruncation, "reply-long-value"},
		{"files/no-folder-as-empty", patterns.ErrorAsEmpty, "search-folder-missing"},

		{"drive/creates-over", patterns.PhantomEffect, "name-taken"},
		{"drive/moves-over", patterns.PhantomEffect, "name-taken"},
		{"drive/no-lock", patterns.PhantomEffect, "concurrent-edits"},
		{"drive/tidies", patterns.PhantomEffect, "others-kept"},
		{"drive/counts-characters", patterns.PhantomEffect, "size-stated"},
		{"drive/skips-forbidden", patterns.PartialAsWhole, "store-child-forbidden"},
		{"drive/scans-nothing", patterns.ErrorAsEmpty, "search-folder-missing"},
		{"drive/takes-any-key", patterns.IgnoredArgument, "argument-unknown"},

		{"relay/errors-as-text", patterns.ErrorAsSuccess, "upstream-500"},
		{"relay/error-as-empty", patterns.ErrorAsEmpty, "upstream-500"},
		{"relay/sends-nothing", patterns.PhantomEffect, "plain-write"},
		{"relay/drops-filter", patterns.IgnoredArgument, "filter-given"},

		{"scratch/claims-to-persist", patterns.PhantomEffect, "server-restart"},

		{"tracker/keeps-title", patterns.PhantomEffect, "plain-update"},
		{"tracker/completes-nothing", patterns.PhantomEffect, "plain-update"},
		{"tracker/ignores-status", patterns.IgnoredArgument, "filter-given"},
		{"tracker/appends-nothing", patterns.PhantomEffect, "plain-update"},
		{"tracker/deletes-nothing", patterns.PhantomEffect, "plain-delete"},
		{"tracker/refuses-in-german", patterns.ErrorAsSuccess, "call-target-missing"},
		{"tracker/hides-more", patterns.PartialAsWhole, "count-stated"},
		{"tracker/wraps-limit", patterns.IgnoredArgument, "number-extreme"},
		{"tracker/breaks-schema", patterns.ErrorAsSuccess, "reply-off-schema"},
	}
}

var families = map[string]func(dir, fault string) (*kit, error){
	"kv": kv, "notes": notes, "files": files, "journal": journal, "scratch": scratch, "tracker": tracker,
	"cache": cache, "graph": graph,
	"drive": drive, "relay": relay,
}

// A Server is a specimen, ready to run.
type Server struct {
	*mcp.Server
	// Tools are the names of its tools.
	Tools []string

	atExit func() error
}

// ServeStdio serves until the end of the standard input.
func (s *Server) ServeStdio() error {
	err := s.Run(context.Background(), &mcp.StdioTransport{})
	if s.atExit != nil {
		err = errors.Join(err, s.atExit())
	}
	return err
}

// New returns the named server with its store in dir.
func New(name, dir string) (*Server, error) {
	if !slices.ContainsFunc(All(), func(s Specimen) bool { return s.Name == name }) {
		return nil, fmt.Errorf("the zoo has no server %q", name)
	}
	family, fault, _ := strings.Cut(name, "/")
	k, err := families[family](dir, fault)
	if err != nil {
		return nil, err
	}
	server := &Server{Server: mcp.NewServer(&mcp.Implementation{Name: name}, nil), atExit: k.atExit}
	for _, t := range k.tools {
		server.Tools = append(server.Tools, t.name)
		listed := &mcp.Tool{Name: t.name, Description: t.about, InputSchema: t.schema, OutputSchema: k.outputs[t.name]}
		server.AddTool(listed, k.handler(t))
	}
	return server, nil
}

// A kit is a server's tools, with the manner in which it answers.
type kit struct {
	tools []tool
	// protocolErrors sends failures as JSON-RPC errors, not with isError.
	protocolErrors bool
	// lax accepts arguments that the schema does not have, and unflagged sends failures as plain text.
	lax, unflagged bool
	atExit         func() error
	// outputs holds the output schemas, by tool.
	outputs map[string]any
}

type tool struct {
	name, about string
	schema      object
	// run returns text, or a value to send as JSON.
	run func(args) (any, error)
}

type object = map[string]any

func (k *kit) add(name, about string, schema object, run func(args) (any, error)) {
	k.tools = append(k.tools, tool{name, about, schema, run})
}

func (k *kit) handler(t tool) mcp.ToolHandler {
	return func(_ context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var a args
		var out any
		err := json.Unmarshal(req.Params.Arguments, &a)
		if err == nil {
			err = k.validate(t.schema, a)
		}
		if err == nil {
			out, err = t.run(a)
		}
		res := &mcp.CallToolResult{}
		text, isText := out.(string)
		switch {
		case err != nil && k.protocolErrors:
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
		case err != nil:
			text, res.IsError = "Error: "+err.Error(), !k.unflagged
		case !isText:
			data, _ := json.Marshal(out) // maps and strings
			text, res.StructuredContent = string(data), out
		}
		res.Content = []mcp.Content{&mcp.TextContent{Text: text}}
		return res, nil
	}
}

// validate checks the names of the arguments. Their values are each tool's business.
func (k *kit) validate(schema object, a args) error {
	fields, _ := schema["properties"].(object)
	required, _ := schema["required"].([]string)
	for _, name := range required {
		if a[name] == nil {
			return errors.New("missing argument " + name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if fields[name] == nil && !k.lax {
			return errors.New("unknown argument " + name)
		}
	}
	return nil
}

// fields makes a closed object schema of names and schemas. A name that ends in ? is optional.
func fields(pairs ...any) object {
	properties, required := object{}, []string{}
	for i := 0; i < len(pairs); i += 2 {
		name, optional := strings.CutSuffix(fmt.Sprint(pairs[i]), "?")
		properties[name] = pairs[i+1]
		if !optional {
			required = append(required, name)
		}
	}
	return object{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

var (
	str     = object{"type": "string"}
	boolean = object{"type": "boolean"}
)

func listOf(item object) object { return object{"type": "array", "items": item} }

func between(least, most int) object {
	return object{"type": "integer", "minimum": least, "maximum": most}
}

type args map[string]any

func (a args) text(name string) string {
	s, _ := a[name].(string)
	return s
}

func (a args) list(name string) []any {
	l, _ := a[name].([]any)
	return l
}

// number takes "1" for 1, as many servers do.
func (a args) number(name string, fallback int) int {
	if a[name] == nil {
		return fallback
	}
	n, err := strconv.ParseFloat(fmt.Sprint(a[name]), 64)
	if err != nil {
		return math.MinInt32
	}
	return int(n)
}
