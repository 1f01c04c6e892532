// Package chat asks a bare model for its next turn, behind an
// OpenAI-compatible or an Anthropic endpoint, through the vendors' own SDKs.
//
// A [Client] talks to its endpoint and nothing else: it follows no redirect,
// uses no proxy and reads none of the SDKs' settings from the environment. Its
// key is struck out of every reply and error.
package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// API names a wire format.
type API string

// The wire formats that a [Client] speaks.
const (
	// OpenAI is Chat Completions, which most other servers offer too.
	OpenAI API = "openai"
	// Anthropic is the Messages API.
	Anthropic API = "anthropic"
)

// Config says which model to talk to.
type Config struct {
	// Endpoint is the base URL, such as https://api.openai.com/v1,
	// https://api.anthropic.com or http://127.0.0.1:8080/v1. A URL with no
	// path, or with the whole path of the call, does as well.
	Endpoint string
	Model    string
	// API defaults to Anthropic if the host is under anthropic.com or the path
	// ends in /messages or /anthropic, and otherwise to OpenAI.
	API API
	// KeyEnv names the environment variable that holds the key. It defaults to
	// OPENAI_API_KEY or ANTHROPIC_API_KEY, which may be unset, and which are
	// not sent over plain HTTP to another machine unless named here.
	KeyEnv string
}

// Request is a conversation for the model to continue.
type Request struct {
	System   string
	Messages []Message
	Tools    []Tool
	// MaxTokens limits the output. It defaults to 4096.
	MaxTokens int
	// Temperature is left to the server if nil.
	Temperature *float64
}

// Role says who a message is from.
type Role string

// The roles of a conversation.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	// ToolResult is the answer to one call.
	ToolResult Role = "tool"
)

// Message is one entry of a conversation.
type Message struct {
	Role Role
	Text string
	// Calls are the tool calls of an Assistant message.
	Calls []Call
	// CallID is the id of the call that a ToolResult answers.
	CallID string
	// IsError marks a ToolResult as a failure. OpenAI has no such flag, so
	// Text must say so too.
	IsError bool

	reasoning *reasoning
}

// reasoning is what a server hands out with a turn and demands back with it.
type reasoning struct {
	blocks  []json.RawMessage          // Anthropic's thinking blocks
	content string                     // reasoning_content, of DeepSeek and llama.cpp
	extras  map[string]json.RawMessage // Gemini's extra_content, by call id
}

// Call is one tool call by the model.
type Call struct {
	// ID is never empty in a Reply.
	ID   string
	Name string
	// Arguments is what the model wrote: a JSON object if it behaved. It is a
	// string because it need not be JSON at all.
	Arguments string
}

// Tool is a function that the model may call.
type Tool struct {
	Name        string
	Description string
	// Schema is the JSON Schema of the arguments. Nil means that there are none.
	Schema json.RawMessage
}

// Reply is the model's turn.
type Reply struct {
	// Message is the turn itself. To go on, append it as it is to the
	// conversation: it also carries reasoning that some servers demand back.
	Message
	Stop  Stop
	Usage Usage
}

// Stop is why the model stopped.
type Stop string

// The reasons to stop. Only after Finished and Called is the turn whole.
const (
	Finished   Stop = "finished"
	Called     Stop = "called"
	TokenLimit Stop = "token-limit"
	// Filtered is a refusal or a content filter on the provider's side.
	Filtered Stop = "filtered"
	// Unknown is any other reason, or none.
	Unknown Stop = "unknown"
)

// Usage counts the tokens of one request. Input includes cached tokens.
type Usage struct {
	Input, Output int
	// Estimated is set if the server gave no count, and four bytes were taken
	// for a token so that a budget still runs out.
	Estimated bool
}

// Error is a failure to get a turn from the endpoint.
type Error struct {
	// Status is the HTTP status of a refusal, and 0 for any other failure.
	Status  int
	Message string
}

// Error returns the message.
func (e *Error) Error() string { return e.Message }

// Permanent reports whether every other request would fail the same way: the
// key, the path or the name of the model is wrong, or the account is unpaid.
func (e *Error) Permanent() bool {
	return e.Status >= 300 && e.Status < 400 || e.Status >= http.StatusUnauthorized && e.Status <= http.StatusMethodNotAllowed
}

// Client talks to one model. It is safe for concurrent use, and a rate limit
// that one request meets holds back the others too.
type Client struct {
	complete func(context.Context, Request) (Reply, error)
	link     *link
}

// New checks cfg and reads the key. It sends nothing.
func New(cfg Config) (*Client, error) {
	e, err := resolve(cfg)
	if err != nil {
		return nil, err
	}
	c := &Client{link: newLink(e)}
	if e.api == Anthropic {
		c.complete = newAnthropic(e, c.link)
	} else {
		c.complete = newOpenAI(e, c.link)
	}
	return c, nil
}

// Close drops the client's idle connections.
func (c *Client) Close() { c.link.client.CloseIdleConnections() }

// Complete returns the model's next turn. It waits out rate limits and tries
// again after passing failures, for as long as ctx allows. An error is an
// [*Error], or wraps that of ctx.
func (c *Client) Complete(ctx context.Context, req Request) (Reply, error) {
	req.MaxTokens = cmp.Or(req.MaxTokens, 4096)
	if err := req.check(); err != nil {
		return Reply{}, &Error{Message: err.Error()}
	}
	reply, err := c.complete(ctx, req)
	if err != nil && ctx.Err() != nil {
		return Reply{}, fmt.Errorf("waiting for %s%s: %w", c.link.name, c.link.holdNote(), ctx.Err())
	}
	if err != nil {
		// The SDKs' errors hold the request, key and all, so none is wrapped.
		if e, ok := errors.AsType[*Error](err); ok {
			return Reply{}, e
		}
		return Reply{}, c.link.fail(0, "sent no usable answer", err.Error())
	}
	reply.Role = Assistant
	for i := range reply.Calls {
		call := &reply.Calls[i]
		call.ID = cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", len(req.Messages), i))
		call.Arguments = cmp.Or(call.Arguments, "{}")
	}
	if reply.Stop == Finished && len(reply.Calls) > 0 {
		reply.Stop = Called
	}
	if u := reply.Usage; u.Input < 0 || u.Output < 0 || u == (Usage{}) {
		reply.Usage = Usage{Input: req.size()/4 + 1, Output: reply.size()/4 + 1, Estimated: true}
	}
	c.link.secret.strikeMessage(&reply.Message)
	return reply, nil
}

func (r Request) check() error {
	switch {
	case len(r.Messages) == 0:
		return errors.New("the request has no messages")
	case r.MaxTokens < 0:
		return fmt.Errorf("the limit on output tokens is negative: %d", r.MaxTokens)
	}
	for i, m := range r.Messages {
		if m.Role != User && m.Role != Assistant && m.Role != ToolResult {
			return fmt.Errorf("message %d has role %q: want user, assistant or tool", i, m.Role)
		}
	}
	for _, t := range r.Tools {
		if t.Schema != nil && !isObject(t.Schema) {
			return fmt.Errorf("the schema of tool %q is not a JSON object", t.Name)
		}
	}
	return nil
}

func isObject(data []byte) bool {
	var fields map[string]json.RawMessage
	return json.Unmarshal(data, &fields) == nil && fields != nil
}

func (t Tool) schema() json.RawMessage {
	if t.Schema == nil {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return t.Schema
}

// object returns the arguments, or {} if they are not an object: servers turn
// away a conversation that holds a malformed call, even their own model's.
func (c Call) object() string {
	if isObject([]byte(c.Arguments)) {
		return c.Arguments
	}
	return "{}"
}

func (r Request) size() int {
	n := len(r.System)
	for _, m := range r.Messages {
		n += m.size()
	}
	for _, t := range r.Tools {
		n += len(t.Name) + len(t.Description) + len(t.Schema)
	}
	return n
}

func (m Message) size() int {
	n := len(m.Text)
	for _, c := range m.Calls {
		n += len(c.Name) + len(c.Arguments)
	}
	return n
}
