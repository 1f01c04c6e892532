package scripted

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

type chatRequest struct {
	Model         string `json:"model"`
	Stream        bool   `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`
	Messages []struct {
		Role      string          `json:"role"`
		Content   json.RawMessage `json:"content"`
		CallID    string          `json:"tool_call_id"`
		ToolCalls []struct {
			ID       string `json:"id"`
			Function struct {
				Name      string          `json:"name"`
				Arguments json.RawMessage `json:"arguments"`
			} `json:"function"`
		} `json:"tool_calls"`
	} `json:"messages"`
	Tools []struct {
		Type     string   `json:"type"`
		Function function `json:"function"`
		Custom   function `json:"custom"`
	} `json:"tools"`
	Functions           []function      `json:"functions"`
	ToolChoice          json.RawMessage `json:"tool_choice"`
	Parallel            *bool           `json:"parallel_tool_calls"`
	Format              format          `json:"response_format"`
	MaxTokens           int             `json:"max_tokens"`
	MaxCompletionTokens int             `json:"max_completion_tokens"`
}

func parseChat(body []byte) (Request, error) {
	var in chatRequest
	if err := decode(body, "", &in); err != nil {
		return Request{}, err
	}
	if len(in.Messages) == 0 {
		return Request{}, errors.New("messages is missing or empty")
	}
	if len(in.Functions) > 0 {
		return Request{}, errors.New("the deprecated functions field is not supported: send tools")
	}
	req := Request{
		API: ChatCompletions, Model: in.Model, Stream: in.Stream,
		Serial:    in.Parallel != nil && !*in.Parallel,
		Schema:    in.Format.schema(),
		MaxTokens: cmp.Or(in.MaxCompletionTokens, in.MaxTokens),
		wire:      wire{usageChunk: in.StreamOptions.IncludeUsage},
	}
	var system []string
	for i, m := range in.Messages {
		where := fmt.Sprintf("messages[%d]", i)
		content, err := text(m.Content, where+".content")
		if err != nil {
			return Request{}, err
		}
		switch m.Role {
		case "system", "developer":
			system = append(system, content)
		case "user":
			req.Messages = append(req.Messages, Message{Role: User, Text: content})
		case "assistant":
			message := Message{Role: Assistant, Text: content}
			for _, c := range m.ToolCalls {
				message.Calls = append(message.Calls, Call{c.ID, c.Function.Name, arguments(c.Function.Arguments)})
			}
			req.Messages = append(req.Messages, message)
		case "tool":
			req.Messages = append(req.Messages, Message{Role: ToolResult, Text: content, CallID: m.CallID})
		default:
			return Request{}, fmt.Errorf("%s has role %.40q: want system, developer, user, assistant or tool", where, m.Role)
		}
	}
	req.System = paragraphs(system)
	nameResults(req.Messages)
	for i, t := range in.Tools {
		if t.Type != "function" && t.Type != "" {
			req.Hosted = append(req.Hosted, cmp.Or(t.Custom.Name, t.Type))
		} else if err := req.offer(fmt.Sprintf("tools[%d].function", i), t.Function.Name, t.Function.Description, t.Function.Parameters); err != nil {
			return Request{}, err
		}
	}
	var err error
	req.Choice, _, err = parseChoice(in.ToolChoice)
	return req, err
}

// arguments unwraps the string in which the OpenAI APIs carry a call's
// arguments. Clients written for other servers send the object bare.
func arguments(raw json.RawMessage) json.RawMessage {
	if s, ok := asString(raw); ok {
		return json.RawMessage(s)
	}
	return present(raw)
}

func writeChat(w http.ResponseWriter, r reply) {
	finish := "stop"
	switch {
	case r.End == TokenLimit:
		finish = "length"
	case len(r.Calls) > 0:
		finish = "tool_calls"
	}
	in, out := r.req.tokens(), r.tokens()
	usage := object{"prompt_tokens": in, "completion_tokens": out, "total_tokens": in + out}
	envelope := func(kind string, choices ...object) object {
		return object{
			"id": "chatcmpl-" + r.id, "object": kind, "created": created,
			"model": cmp.Or(r.req.Model, Model), "choices": append([]object{}, choices...),
		}
	}
	if !r.req.Stream {
		body := envelope("chat.completion", object{"index": 0, "message": chatMessage(r.Turn), "logprobs": nil, "finish_reason": finish})
		body["usage"] = usage
		writeBody(w, r.Turn, body)
		return
	}

	s := newStream(w)
	send := func(delta object, finish any) {
		s.data(encode(envelope("chat.completion.chunk", object{"index": 0, "delta": delta, "logprobs": nil, "finish_reason": finish})))
	}
	first := object{"role": "assistant", "content": ""}
	if r.Text == "" && len(r.Calls) > 0 {
		first["content"] = nil
	}
	send(first, nil)
	for _, piece := range pieces(r.Text) {
		send(object{"content": piece}, nil)
	}
	for i, c := range r.Calls {
		send(object{"tool_calls": []object{{"index": i, "id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": ""}}}}, nil)
		for _, piece := range pieces(string(c.Arguments)) {
			send(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}}, nil)
		}
	}
	if r.lost() {
		return
	}
	send(object{}, finish)
	if r.req.wire.usageChunk {
		last := envelope("chat.completion.chunk")
		last["usage"] = usage
		s.data(encode(last))
	}
	s.data([]byte("[DONE]"))
}

func chatMessage(t Turn) object {
	message := object{"role": "assistant", "content": t.Text, "refusal": nil}
	if len(t.Calls) == 0 {
		return message
	}
	if t.Text == "" {
		message["content"] = nil
	}
	var calls []object
	for _, c := range t.Calls {
		calls = append(calls, object{"id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": string(c.Arguments)}})
	}
	message["tool_calls"] = calls
	return message
}
