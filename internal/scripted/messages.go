package scripted

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

type messagesRequest struct {
	Model    string          `json:"model"`
	Stream   bool            `json:"stream"`
	System   json.RawMessage `json:"system"`
	Messages []struct {
		Role    string          `json:"role"`
		Content json.RawMessage `json:"content"`
	} `json:"messages"`
	Tools []struct {
		Type        string          `json:"type"`
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Schema      json.RawMessage `json:"input_schema"`
	} `json:"tools"`
	ToolChoice   json.RawMessage `json:"tool_choice"`
	OutputConfig struct {
		Format format `json:"format"`
	} `json:"output_config"`
	BetaFormat format `json:"output_format"`
	MaxTokens  int    `json:"max_tokens"`
}

func parseMessages(body []byte) (Request, error) {
	var in messagesRequest
	if err := decode(body, "", &in); err != nil {
		return Request{}, err
	}
	if len(in.Messages) == 0 {
		return Request{}, errors.New("messages is missing or empty")
	}
	req := Request{API: Messages, Model: in.Model, Stream: in.Stream, MaxTokens: in.MaxTokens}
	if req.Schema = in.OutputConfig.Format.schema(); req.Schema == nil {
		req.Schema = in.BetaFormat.schema()
	}
	prompt, err := text(in.System, "system")
	if err != nil {
		return Request{}, err
	}
	system := []string{prompt}
	for i, m := range in.Messages {
		where := fmt.Sprintf("messages[%d]", i)
		blocks, err := parts(m.Content, where+".content")
		if err != nil {
			return Request{}, err
		}
		switch m.Role {
		case "system":
			system = append(system, textOf(blocks))
		case "user":
			messages, err := userBlocks(blocks, where)
			if err != nil {
				return Request{}, err
			}
			req.Messages = append(req.Messages, messages...)
		case "assistant":
			message := Message{Role: Assistant, Text: textOf(blocks)}
			for _, b := range blocks {
				if b.Type == "tool_use" {
					message.Calls = append(message.Calls, Call{b.ID, b.Name, present(b.Input)})
				}
			}
			req.Messages = append(req.Messages, message)
		default:
			return Request{}, fmt.Errorf("%s has role %.40q: want user, assistant or system", where, m.Role)
		}
	}
	req.System = paragraphs(system)
	nameResults(req.Messages)
	for i, t := range in.Tools {
		if t.Type != "custom" && t.Type != "" {
			req.Hosted = append(req.Hosted, cmp.Or(t.Name, t.Type))
		} else if err := req.offer(fmt.Sprintf("tools[%d]", i), t.Name, t.Description, t.Schema); err != nil {
			return Request{}, err
		}
	}
	req.Choice, req.Serial, err = parseChoice(in.ToolChoice)
	return req, err
}

// userBlocks splits a user message into its tool results and what the user said.
func userBlocks(blocks []part, where string) ([]Message, error) {
	var messages []Message
	for i, b := range blocks {
		if b.Type != "tool_result" {
			continue
		}
		result, err := text(b.Content, fmt.Sprintf("%s.content[%d].content", where, i))
		if err != nil {
			return nil, err
		}
		messages = append(messages, Message{Role: ToolResult, Text: result, CallID: b.ToolUseID, IsError: b.IsError})
	}
	if said := textOf(blocks); said != "" || len(messages) == 0 {
		messages = append(messages, Message{Role: User, Text: said})
	}
	return messages, nil
}

// block is a content block: whole, as it opens in a stream, and its deltas.
type block struct {
	whole, opening object
	deltas         []object
}

func blocksOf(t Turn) []block {
	var blocks []block
	if t.Text != "" {
		b := block{whole: object{"type": "text", "text": t.Text}, opening: object{"type": "text", "text": ""}}
		for _, piece := range pieces(t.Text) {
			b.deltas = append(b.deltas, object{"type": "text_delta", "text": piece})
		}
		blocks = append(blocks, b)
	}
	for _, c := range t.Calls {
		b := block{
			whole:   object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": c.Arguments},
			opening: object{"type": "tool_use", "id": c.ID, "name": c.Name, "input": object{}},
		}
		for _, piece := range pieces(string(c.Arguments)) {
			b.deltas = append(b.deltas, object{"type": "input_json_delta", "partial_json": piece})
		}
		blocks = append(blocks, b)
	}
	return blocks
}

func writeMessages(w http.ResponseWriter, r reply) {
	stop := "end_turn"
	switch {
	case r.End == TokenLimit:
		stop = "max_tokens"
	case len(r.Calls) > 0:
		stop = "tool_use"
	}
	message := func(content []object, stop any, output int) object {
		return object{
			"id": "msg_" + r.id, "type": "message", "role": "assistant", "model": cmp.Or(r.req.Model, Model),
			"content": content, "stop_reason": stop, "stop_sequence": nil,
			"usage": object{
				"input_tokens": r.req.tokens(), "output_tokens": output,
				"cache_creation_input_tokens": 0, "cache_read_input_tokens": 0,
			},
		}
	}
	blocks := blocksOf(r.Turn)
	if !r.req.Stream {
		content := []object{}
		for _, b := range blocks {
			content = append(content, b.whole)
		}
		writeBody(w, r.Turn, message(content, stop, r.tokens()))
		return
	}

	s := newStream(w)
	s.event("message_start", object{"message": message([]object{}, nil, 1)})
	for i, b := range blocks {
		s.event("content_block_start", object{"index": i, "content_block": b.opening})
		for _, delta := range b.deltas {
			s.event("content_block_delta", object{"index": i, "delta": delta})
		}
		if !r.lost() || i < len(blocks)-1 {
			s.event("content_block_stop", object{"index": i})
		}
	}
	if r.lost() {
		return
	}
	s.event("message_delta", object{
		"delta": object{"stop_reason": stop, "stop_sequence": nil},
		"usage": object{"output_tokens": r.tokens()},
	})
	s.event("message_stop", object{})
}
