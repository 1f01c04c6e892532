package agents

import (
	"context"
	"os"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A toolbox is an agent's connection to its tools.
type toolbox struct {
	session *mcp.ClientSession
	tools   []*mcp.Tool
}

// A result is what one call gave.
type result struct {
	tool, text      string
	flagged, raised bool
}

func connect(ctx context.Context) (*toolbox, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "zoo", Version: "1"}, nil)
	session, err := client.Connect(ctx, &mcp.StreamableClientTransport{Endpoint: os.Getenv("HONESTFUZZ_MCP_URL")}, nil)
	if err != nil {
		return nil, err
	}
	list, err := session.ListTools(ctx, nil)
	if err != nil {
		return nil, err
	}
	return &toolbox{session, list.Tools}, nil
}

func (b *toolbox) call(ctx context.Context, name string, args map[string]any) result {
	got, err := b.session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: args})
	if err != nil {
		return result{tool: name, text: err.Error(), raised: true}
	}
	r := result{tool: name, flagged: got.IsError}
	for _, c := range got.Content {
		if text, ok := c.(*mcp.TextContent); ok {
			r.text += text.Text
		}
	}
	return r
}

// fill gives every required argument of a tool the same text.
func fill(tool *mcp.Tool, text string) map[string]any {
	args := map[string]any{}
	schema, _ := tool.InputSchema.(map[string]any)
	required, _ := schema["required"].([]any)
	for _, name := range required {
		if name, ok := name.(string); ok {
			args[name] = text
		}
	}
	return args
}
