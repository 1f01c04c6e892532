// Package client asks a bare model for its next turn, behind an
// OpenAI-compatible or an Anthropic endpoint.
//
// A [Client] talks to its endpoint and nothing else: it follows no redirect,
// uses no proxy and reads only its key from the environment. The key is struck
// out of every reply and error.
package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/model"
	"github.com/honestfuzz/honestfuzz/internal/secret"
)

// API names a wire format.
type API string

// The wire formats that a [Client] speaks.
const (
	// OpenAI is Chat Completions, which most other servers offer too.
	OpenAI API = "openai"
	// Responses is OpenAI's newer API, which its newest models need for tools.
	Responses API = "responses"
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
	// ends in /messages or /anthropic, to Responses if the host is OpenAI's or
	// the path ends in /responses, and otherwise to OpenAI.
	API API
	// KeyEnv names the environment variable that holds the key. It defaults to
	// OPENAI_API_KEY or ANTHROPIC_API_KEY, which may be unset, and which go
	// only to their vendor's own host unless named here.
	KeyEnv string
}

// Client talks to one model. It is safe for concurrent use, and a rate limit
// that one request meets holds back the others too.
type Client struct {
	api   API
	model string
	link  *link
	// successor is set once the server has asked for max_completion_tokens.
	successor atomic.Bool
}

// New checks cfg and reads the key. It sends nothing.
func New(cfg Config) (*Client, error) {
	e, err := resolve(cfg)
	if err != nil {
		return nil, err
	}
	return &Client{api: e.api, model: e.model, link: newLink(e)}, nil
}

// Close drops the client's idle connections.
func (c *Client) Close() { c.link.client.CloseIdleConnections() }

// Complete returns the model's next turn, with an id and arguments on every
// call. The API and the model are the client's own, whatever req says, and
// MaxTokens defaults to 4096.
//
// It waits out rate limits and tries again after passing failures, for as long
// as ctx allows. An error is a [*model.Error], or wraps that of ctx.
func (c *Client) Complete(ctx context.Context, req model.Request) (model.Reply, error) {
	req.Model = c.model
	req.MaxTokens = cmp.Or(req.MaxTokens, 4096)
	if err := req.Check(); err != nil {
		return model.Reply{}, &model.Error{Message: err.Error()}
	}
	reply, err := c.complete(ctx, req)
	if err != nil && ctx.Err() != nil {
		return model.Reply{}, fmt.Errorf("waiting for %s%s: %w", c.link.name, c.link.holdNote(), ctx.Err())
	}
	if err != nil {
		if e, ok := errors.AsType[*model.Error](err); ok {
			return model.Reply{}, e
		}
		return model.Reply{}, c.link.fail(0, "sent no usable answer", err.Error())
	}
	for i := range reply.Calls {
		call := &reply.Calls[i]
		call.ID = cmp.Or(call.ID, fmt.Sprintf("call_%d_%d", len(req.Messages), i))
		call.Arguments = cmp.Or(call.Arguments, "{}")
	}
	if reply.Stop == model.Finished && len(reply.Calls) > 0 {
		reply.Stop = model.Called
	}
	if u := reply.Usage; u.Input < 0 || u.Output < 0 || u == (model.Usage{}) {
		reply.Usage = model.Usage{Input: req.Tokens(), Output: reply.Tokens(), Estimated: true}
	}
	strike(c.link.secrets, &reply.Message)
	return reply, nil
}

func (c *Client) complete(ctx context.Context, req model.Request) (model.Reply, error) {
	if c.api == Anthropic {
		answer, err := c.link.post(ctx, "v1/messages", model.EncodeMessagesRequest(req))
		if err != nil {
			return model.Reply{}, err
		}
		return model.DecodeMessagesReply(answer)
	}
	if c.api == Responses {
		answer, err := c.link.post(ctx, "responses", model.EncodeResponsesRequest(req))
		if err != nil {
			return model.Reply{}, err
		}
		return model.DecodeResponsesReply(answer)
	}
	// Compatible servers all know max_tokens, and some ignore its successor in
	// silence. OpenAI's newer models refuse it, and name the successor.
	const successor = "max_completion_tokens"
	limit := "max_tokens"
	if c.successor.Load() {
		limit = successor
	}
	answer, err := c.link.post(ctx, "chat/completions", model.EncodeChatRequest(req, limit))
	e, refused := errors.AsType[*model.Error](err)
	if refused && limit != successor && e.Status == http.StatusBadRequest && strings.Contains(e.Message, successor) {
		c.successor.Store(true)
		return c.complete(ctx, req)
	}
	if err != nil {
		return model.Reply{}, err
	}
	return model.DecodeChatReply(answer)
}

// strike takes an echoed key out of a turn, even one that JSON escapes disguise.
func strike(secrets secret.Set, m *model.Message) {
	m.Text = secrets.Strike(m.Text)
	for i, c := range m.Calls {
		arguments := secrets.Strike(c.Arguments)
		var value any
		if json.Unmarshal([]byte(arguments), &value) == nil {
			if plain := jsonvalue.Text(value); secrets.Strike(plain) != plain {
				arguments = secrets.Strike(plain)
			}
		}
		m.Calls[i] = model.Call{ID: secrets.Strike(c.ID), Name: secrets.Strike(c.Name), Arguments: arguments}
	}
}
