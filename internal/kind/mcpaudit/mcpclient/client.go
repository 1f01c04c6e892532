// Package mcpclient talks to one MCP server, over stdio or streamable HTTP, through
// the official SDK. It tells a refusal from a broken server, and bounds what a
// broken server can cost.
package mcpclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
)

// The limits on what a server sends.
const (
	maxMessage = 16 << 20
	maxDepth   = 200
	maxTools   = 2000
	maxLinks   = 300 // that are followed, in one reply
)

// farewell is how long a server over HTTP is given to end a session.
const farewell = 500 * time.Millisecond

// The handshake is tried in this version first. A server that predates
// server/discover may never answer that request, whereas one that has dropped
// initialize must refuse it.
const handshakeVersion = "2025-11-25"

// A Tool is one entry of a server's tool list.
type Tool struct {
	Name, Description string
	// Schema is the input schema, as encoding/json decodes it.
	Schema any
	// Output is nil if the tool has no output schema that can be read.
	Output *Output
	// ReadOnly and Idempotent are the server's hints. They help to guess a
	// tool's part, and never decide whether it is called.
	ReadOnly, Idempotent bool
}

// A Request is one call of a tool.
type Request struct {
	Tool string
	Args map[string]any
}

// A Result is the reply to a call.
type Result struct {
	// Refused is set by isError and by a JSON-RPC error.
	Refused bool
	// Text is the content, followed by any structured content that adds to it.
	Text string
	// Structured is that content, or nil.
	Structured any
}

// A Client is a connection to a server.
type Client struct {
	session *sdk.ClientSession
	pipe    *pipe // nil over HTTP
	// asked is the method of a request that the server made of us during a call.
	asked atomic.Pointer[string]
}

// connect makes a transport with dial and shakes hands over it.
func connect(ctx context.Context, dial func(*Client) (sdk.Transport, error)) (*Client, error) {
	var first error
	for _, version := range []string{handshakeVersion, ""} {
		c := &Client{}
		transport, err := dial(c)
		if err != nil {
			return nil, err
		}
		// Empty capabilities, since the SDK's default advertises roots.
		client := sdk.NewClient(&sdk.Implementation{Name: "honestfuzz", Version: "1"}, &sdk.ClientOptions{
			Capabilities: &sdk.ClientCapabilities{}, MultiRoundTrip: &sdk.MultiRoundTripOptions{Disabled: true},
		})
		client.AddReceivingMiddleware(c.noteRequests)
		release := c.watch(ctx)
		c.session, err = client.Connect(ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
		release()
		if err == nil {
			return c, nil
		}
		if first == nil {
			first = c.explain(ctx, "initialize", err)
		}
		c.Close()
		if refusal(err) == nil {
			break
		}
	}
	return nil, first
}

// watch kills the server if the context ends, which frees a blocked write.
func (c *Client) watch(ctx context.Context) (release func() bool) {
	return context.AfterFunc(ctx, func() {
		if c.pipe != nil {
			c.pipe.child.Stop(0)
		}
	})
}

// explain turns the SDK's error into one that names the cause.
func (c *Client) explain(ctx context.Context, what string, err error) error {
	if c.pipe != nil {
		if fault := c.pipe.fault.Load(); fault != nil {
			return *fault
		}
	}
	if ctx.Err() != nil {
		return fmt.Errorf("the server did not answer %s in time: %w", what, ctx.Err())
	}
	if c.pipe != nil && c.pipe.ended.Load() {
		return fmt.Errorf("%w before it answered %s (%s)", harness.ErrDied, what, c.pipe.lastWords())
	}
	return fmt.Errorf("no usable answer to %s: %s", what, safetext.Head(err.Error(), 300))
}

// refusal returns the JSON-RPC error that the server sent, if err holds one.
// The SDK reports its own troubles with the same type.
func refusal(err error) *jsonrpc.Error {
	switch e := err.(type) { //nolint:errorlint // this is the walk itself
	case *jsonrpc.Error:
		if e.Message != "rejected by transport" && !strings.HasSuffix(e.Message, " is closing") {
			return e
		}
	case interface{ Unwrap() error }:
		return refusal(e.Unwrap())
	case interface{ Unwrap() []error }:
		for _, inner := range e.Unwrap() {
			if found := refusal(inner); found != nil {
				return found
			}
		}
	}
	return nil
}

// Name returns the name and version that the server gave.
func (c *Client) Name() string {
	if info := c.session.InitializeResult().ServerInfo; info != nil && info.Name != "" {
		return safetext.Head(strings.TrimSpace(info.Name+" "+info.Version), 100)
	}
	return "MCP server"
}

// Tools lists the server's tools.
func (c *Client) Tools(ctx context.Context) ([]Tool, error) {
	defer c.watch(ctx)()
	var tools []Tool
	for t, err := range c.session.Tools(ctx, nil) {
		if err != nil {
			return nil, c.explain(ctx, "tools/list", err)
		}
		tool := Tool{Name: t.Name, Description: t.Description}
		_ = json.Unmarshal([]byte(jsonvalue.Text(t.InputSchema)), &tool.Schema) // what was just marshalled
		tool.Output = newOutput(t.OutputSchema)
		if t.Annotations != nil {
			tool.ReadOnly, tool.Idempotent = t.Annotations.ReadOnlyHint, t.Annotations.IdempotentHint
		}
		tools = append(tools, tool)
		if len(tools) > maxTools {
			return nil, fmt.Errorf("the server lists more than %d tools", maxTools)
		}
	}
	return tools, nil
}

// Call sends the requests at once and waits for every reply. If the server's
// process ends first, the error wraps [harness.ErrDied].
func (c *Client) Call(ctx context.Context, requests ...Request) ([]Result, error) {
	defer c.watch(ctx)()
	if c.pipe != nil {
		c.pipe.gather(len(requests))
	}
	results, errs := make([]Result, len(requests)), make([]error, len(requests))
	var wg sync.WaitGroup
	for i, r := range requests {
		wg.Go(func() { results[i], errs[i] = c.call(ctx, r) })
	}
	wg.Wait()
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return results, nil
}

func (c *Client) call(ctx context.Context, r Request) (Result, error) {
	res, err := c.session.CallTool(ctx, &sdk.CallToolParams{Name: r.Tool, Arguments: r.Args})
	if e := refusal(err); e != nil {
		return c.needy(Result{Refused: true, Text: strings.TrimSpace(e.Message + " " + string(e.Data))}), nil
	}
	if err != nil {
		return Result{}, c.explain(ctx, r.Tool, err)
	}
	if res.NeedsInput() {
		return lacking("elicitation", ""), nil
	}
	links := 0
	var parts []string
	for _, content := range res.Content {
		switch content := content.(type) {
		case *sdk.TextContent:
			parts = append(parts, content.Text)
		case *sdk.EmbeddedResource:
			if content.Resource != nil {
				parts = append(parts, content.Resource.Text+string(content.Resource.Blob))
			}
		case *sdk.ResourceLink:
			parts = append(parts, content.URI+" "+content.Name+" "+content.Description)
			links++
			if links <= maxLinks {
				parts = append(parts, c.follow(ctx, content.URI)...)
			}
		}
	}
	if res.StructuredContent != nil && !repeats(res.StructuredContent, parts) {
		parts = append(parts, jsonvalue.Text(res.StructuredContent))
	}
	text := strings.Join(parts, "\n")
	if jsonvalue.DeeperThan([]byte(jsonvalue.Text(res.StructuredContent)), maxDepth) {
		return Result{}, errTooDeep
	}
	return c.needy(Result{res.IsError, strings.ToValidUTF8(text, "\ufffd"), res.StructuredContent}), nil
}

// repeats reports whether structured content only says again what the text says.
func repeats(structured any, parts []string) bool {
	var value, text any
	if len(parts) != 1 || json.Unmarshal([]byte(jsonvalue.Text(structured)), &value) != nil {
		return false
	}
	if object, _ := value.(map[string]any); len(object) == 1 &&
		(object["result"] == parts[0] || object["content"] == parts[0]) {
		return true
	}
	return json.Unmarshal([]byte(parts[0]), &text) == nil && reflect.DeepEqual(value, text)
}

var errTooDeep = errors.New("the server sent JSON nested more than " + fmt.Sprint(maxDepth) + " deep")

// Close ends the connection, and kills the server if we started it.
func (c *Client) Close() {
	if c.pipe != nil {
		c.pipe.child.Stop(0)
	}
	if c.session == nil {
		return
	}
	closed := make(chan struct{})
	go func() { _ = c.session.Close(); close(closed) }()
	select {
	case <-closed:
	case <-time.After(farewell): // the SDK gives up by itself, some seconds later
	}
}
