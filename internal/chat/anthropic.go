package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
	"github.com/anthropics/anthropic-sdk-go/packages/param"
)

func newAnthropic(e endpoint, l *link) func(context.Context, Request) (Reply, error) {
	options := []option.RequestOption{
		option.WithBaseURL(e.base), option.WithHTTPClient(l), option.WithMaxRetries(0),
		// The caller's context sets the real limit. Without one here the SDK
		// refuses large values of max_tokens.
		option.WithRequestTimeout(time.Hour),
	}
	if e.key != "" {
		options = append(options, option.WithAPIKey(e.key))
	}
	// A service made alone, unlike a whole client, reads no environment and no
	// credential file.
	service := anthropic.NewMessageService(options...)
	return func(ctx context.Context, req Request) (Reply, error) {
		message, err := service.New(ctx, anthropicParams(e.model, req))
		if err != nil {
			return Reply{}, err
		}
		return anthropicReply(message)
	}
}

func anthropicParams(model string, req Request) anthropic.MessageNewParams {
	params := anthropic.MessageNewParams{Model: model, MaxTokens: int64(req.MaxTokens)}
	if req.System != "" {
		params.System = []anthropic.TextBlockParam{{Text: req.System}}
	}
	if req.Temperature != nil {
		params.SetExtraFields(map[string]any{"temperature": *req.Temperature})
	}
	for _, t := range req.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: t.Name, Description: anthropic.String(t.Description),
			InputSchema: param.Override[anthropic.ToolInputSchemaParam](t.schema()),
		}})
	}
	for _, m := range req.Messages {
		role, blocks := anthropic.MessageParamRoleUser, anthropicBlocks(m)
		if m.Role == Assistant {
			role = anthropic.MessageParamRoleAssistant
		}
		// The results of one turn's calls must share a message, and the API
		// refuses a message with no content.
		if last := len(params.Messages) - 1; last >= 0 && params.Messages[last].Role == role {
			params.Messages[last].Content = append(params.Messages[last].Content, blocks...)
		} else if len(blocks) > 0 {
			params.Messages = append(params.Messages, anthropic.MessageParam{Role: role, Content: blocks})
		}
	}
	return params
}

func anthropicBlocks(m Message) []anthropic.ContentBlockParamUnion {
	if m.Role == ToolResult {
		return []anthropic.ContentBlockParamUnion{anthropic.NewToolResultBlock(m.CallID, cmp.Or(m.Text, "(no output)"), m.IsError)}
	}
	var blocks []anthropic.ContentBlockParamUnion
	for _, raw := range cmp.Or(m.reasoning, &reasoning{}).blocks {
		blocks = append(blocks, param.Override[anthropic.ContentBlockParamUnion](raw))
	}
	if strings.TrimSpace(m.Text) != "" {
		blocks = append(blocks, anthropic.NewTextBlock(m.Text))
	}
	for _, c := range m.Calls {
		blocks = append(blocks, anthropic.NewToolUseBlock(c.ID, json.RawMessage(c.object()), c.Name))
	}
	return blocks
}

func anthropicReply(message *anthropic.Message) (Reply, error) {
	if message == nil || !message.JSON.Content.Valid() {
		return Reply{}, errors.New("it holds no content, as a message would")
	}
	usage := message.Usage
	reply := Reply{Usage: Usage{
		Input:  int(usage.InputTokens + usage.CacheReadInputTokens + usage.CacheCreationInputTokens),
		Output: int(usage.OutputTokens),
	}}
	switch message.StopReason {
	case "end_turn", "stop_sequence", "tool_use":
		reply.Stop = Finished
	case "max_tokens", "model_context_window_exceeded":
		reply.Stop = TokenLimit
	case "refusal":
		reply.Stop = Filtered
	default:
		reply.Stop = Unknown
	}
	var texts []string
	for _, block := range message.Content {
		switch block.Type {
		case "text":
			texts = append(texts, block.Text)
		case "tool_use":
			reply.Calls = append(reply.Calls, Call{block.ID, block.Name, string(block.Input)})
		case "thinking", "redacted_thinking":
			reply.reasoning = cmp.Or(reply.reasoning, &reasoning{})
			reply.reasoning.blocks = append(reply.reasoning.blocks, json.RawMessage(block.RawJSON()))
		}
	}
	reply.Text = strings.Join(texts, "\n")
	return reply, nil
}
