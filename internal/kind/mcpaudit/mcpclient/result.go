package mcpclient

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
)

// An Output is the schema that a tool promises its structured content to follow.
type Output struct{ schema *jsonschema.Schema }

func newOutput(schema any) *Output {
	const name = "mcp://tool/output"
	doc, err := jsonvalue.Decoded(schema)
	c := jsonschema.NewCompiler()
	c.UseLoader(jsonschema.SchemeURLLoader{}) // a reference to a file or an address is not followed
	if schema == nil || err != nil || c.AddResource(name, doc) != nil {
		return nil
	}
	compiled, err := c.Compile(name)
	if err != nil {
		return nil
	}
	return &Output{compiled}
}

// Misfit says how structured content breaks the schema, or returns "". Anything fits a nil Output.
func (o *Output) Misfit(structured any) string {
	if o == nil {
		return ""
	}
	if structured == nil {
		return "there is none"
	}
	value, err := jsonvalue.Decoded(structured)
	if err == nil {
		err = o.schema.Validate(value)
	}
	if err == nil {
		return ""
	}
	_, causes, _ := strings.Cut(err.Error(), "\n- ") // its first line names the schema
	return script.Brief(cmp.Or(causes, err.Error()))
}

// follow returns the content of a linked resource, which it asks the server for. A link may be to anywhere, so
// one that the server does not serve has none.
func (c *Client) follow(ctx context.Context, uri string) []string {
	if offers := c.session.InitializeResult().Capabilities; offers == nil || offers.Resources == nil {
		return nil
	}
	res, err := c.session.ReadResource(ctx, &sdk.ReadResourceParams{URI: uri})
	if err != nil {
		return nil
	}
	var parts []string
	for _, content := range res.Contents {
		if content != nil {
			parts = append(parts, safetext.Head(content.Text+string(content.Blob), maxMessage/maxLinks*10))
		}
	}
	return parts
}

func (c *Client) noteRequests(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		if feature, _, _ := strings.Cut(method, "/"); feature == "elicitation" || feature == "sampling" {
			c.asked.Store(&feature)
		}
		return next(ctx, method, req)
	}
}

// The SDKs' words for a feature that the client lacks.
var lacks = regexp.MustCompile(`(?i)(elicitation)|(sampling)|(task)(?: augment|-augment|Support)`)

// needy makes a refusal of the result of a call that needed what we do not offer, and says so in it.
func (c *Client) needy(r Result) Result {
	if feature := c.asked.Swap(nil); feature != nil {
		return lacking(*feature, r.Text)
	}
	if m := lacks.FindStringSubmatch(r.Text); m != nil && r.Refused {
		return lacking(strings.ToLower(cmp.Or(m[1], m[2], "tasks")), r.Text)
	}
	return r
}

func lacking(feature, reply string) Result {
	return Result{Refused: true, Text: "[the tool needs " + feature + ", which honestfuzz does not offer] " + reply}
}
