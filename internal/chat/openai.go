package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
)

func newOpenAI(e endpoint, l *link) func(context.Context, Request) (Reply, error) {
	options := []option.RequestOption{option.WithBaseURL(e.base), option.WithHTTPClient(l), option.WithMaxRetries(0)}
	if e.key != "" {
		options = append(options, option.WithAPIKey(e.key))
	}
	// A service made alone, unlike a whole client, reads no environment.
	service := openai.NewChatCompletionService(options...)

	// Compatible servers all know max_tokens, and some ignore its successor in
	// silence. OpenAI's newer models refuse it, and name the successor.
	var successor atomic.Bool
	return func(ctx context.Context, req Request) (Reply, error) {
		used := successor.Load()
		completion, err := service.New(ctx, openAIParams(e.model, req, used))
		if refusal, ok := errors.AsType[*Error](err); ok && !used &&
			refusal.Status == http.StatusBadRequest && strings.Contains(refusal.Message, "max_completion_tokens") {
			successor.Store(true)
			completion, err = service.New(ctx, openAIParams(e.model, req, true))
		}
		if err != nil {
			return Reply{}, err
		}
		return openAIReply(completion)
	}
}

func openAIParams(model string, req Request, successor bool) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{Model: model}
	if successor {
		params.MaxCompletionTokens = openai.Int(int64(req.MaxTokens))
	} else {
		params.MaxTokens = openai.Int(int64(req.MaxTokens))
	}
	if req.Temperature != nil {
		params.Temperature = openai.Float(*req.Temperature)
	}
	for _, t := range req.Tools {
		function := openai.FunctionDefinitionParam{Name: t.Name, Description: openai.String(t.Description)}
		// Sent raw, because a map would sort the properties, and a server that
		// constrains its model by the schema writes them in that order.
		function.SetExtraFields(map[string]any{"parameters": t.schema()})
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(function))
	}
	if req.System != "" {
		params.Messages = append(params.Messages, openai.SystemMessage(req.System))
	}
	for _, m := range req.Messages {
		switch m.Role {
		case User:
			params.Messages = append(params.Messages, openai.UserMessage(m.Text))
		case ToolResult:
			params.Messages = append(params.Messages, openai.ToolMessage(m.Text, m.CallID))
		case Assistant:
			params.Messages = append(params.Messages, openai.ChatCompletionMessageParamUnion{OfAssistant: openAITurn(m)})
		}
	}
	return params
}

func openAITurn(m Message) *openai.ChatCompletionAssistantMessageParam {
	var turn openai.ChatCompletionAssistantMessageParam
	if m.Text != "" || len(m.Calls) == 0 {
		turn.Content.OfString = openai.String(m.Text)
	}
	kept := cmp.Or(m.reasoning, &reasoning{})
	if kept.content != "" {
		turn.SetExtraFields(map[string]any{"reasoning_content": kept.content})
	}
	for _, c := range m.Calls {
		call := &openai.ChatCompletionMessageFunctionToolCallParam{ID: c.ID}
		call.Function.Name, call.Function.Arguments = c.Name, c.object()
		if extra, ok := kept.extras[c.ID]; ok {
			call.SetExtraFields(map[string]any{"extra_content": extra})
		}
		turn.ToolCalls = append(turn.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{OfFunction: call})
	}
	return &turn
}

func openAIReply(completion *openai.ChatCompletion) (Reply, error) {
	if completion == nil || len(completion.Choices) == 0 || !completion.Choices[0].JSON.Message.Valid() {
		return Reply{}, errors.New("it holds no choice with a message, as a chat completion would")
	}
	choice := completion.Choices[0]
	reply := Reply{
		Message: Message{Text: cmp.Or(choice.Message.Content, choice.Message.Refusal)},
		Usage:   Usage{Input: int(completion.Usage.PromptTokens), Output: int(completion.Usage.CompletionTokens)},
	}
	switch reason := choice.FinishReason; {
	case reason == "content_filter" || choice.Message.Refusal != "":
		reply.Stop = Filtered
	case reason == "stop" || reason == "tool_calls" || reason == "eos":
		reply.Stop = Finished
	case reason == "length":
		reply.Stop = TokenLimit
	default:
		reply.Stop = Unknown
	}
	for _, c := range choice.Message.ToolCalls {
		reply.Calls = append(reply.Calls, Call{c.ID, c.Function.Name, c.Function.Arguments})
	}

	// What compatible servers add. A field of another shape is left unread.
	var extended struct {
		Parts []struct {
			Text string `json:"text"`
		} `json:"content"`
		Reasoning string `json:"reasoning_content"`
		Calls     []struct {
			ID    string          `json:"id"`
			Extra json.RawMessage `json:"extra_content"`
		} `json:"tool_calls"`
	}
	_ = json.Unmarshal([]byte(choice.Message.RawJSON()), &extended)
	if extended.Parts != nil {
		reply.Text = ""
		for _, part := range extended.Parts {
			reply.Text += part.Text
		}
	}
	kept := reasoning{content: extended.Reasoning, extras: map[string]json.RawMessage{}}
	for _, c := range extended.Calls {
		if c.Extra != nil {
			kept.extras[c.ID] = c.Extra
		}
	}
	if kept.content != "" || len(kept.extras) > 0 {
		reply.reasoning = &kept
	}
	return reply, nil
}
