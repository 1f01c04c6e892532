package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

type geminiContent struct {
	Role  string `json:"role"`
	Parts []struct {
		Text    string `json:"text"`
		Thought bool   `json:"thought"`
		Call    *struct {
			ID   string          `json:"id"`
			Name string          `json:"name"`
			Args json.RawMessage `json:"args"`
		} `json:"functionCall"`
		Result *struct {
			ID       string          `json:"id"`
			Name     string          `json:"name"`
			Response json.RawMessage `json:"response"`
		} `json:"functionResponse"`
	} `json:"parts"`
}

type geminiRequest struct {
	Contents   []geminiContent              `json:"contents"`
	System     geminiContent                `json:"systemInstruction"`
	Tools      []map[string]json.RawMessage `json:"tools"`
	ToolConfig struct {
		Calling struct {
			Mode    string   `json:"mode"`
			Allowed []string `json:"allowedFunctionNames"`
		} `json:"functionCallingConfig"`
	} `json:"toolConfig"`
	Config struct {
		MaxTokens  int             `json:"maxOutputTokens"`
		MIME       string          `json:"responseMimeType"`
		Schema     json.RawMessage `json:"responseSchema"`
		JSONSchema json.RawMessage `json:"responseJsonSchema"`
	} `json:"generationConfig"`
}

// The API takes each of its own names in either spelling, and Google's SDKs mix them.
var geminiNames = regexp.MustCompile(`"(?:function_(?:call|response|declarations|calling_config)|system_instruction|` +
	`(?:tool|generation)_config|allowed_function_names|max_output_tokens|parameters_json_schema|` +
	`response_(?:mime_type|schema|json_schema))"\s*:`)

// DecodeGeminiRequest reads the body of a generateContent request. Its path, not
// its body, names the model and asks for a stream.
func DecodeGeminiRequest(body []byte) (Request, error) {
	body = geminiNames.ReplaceAllFunc(body, func(name []byte) []byte {
		return slices.DeleteFunc(slices.Clone(name), func(b byte) bool { return b == '_' }) // case does not matter
	})
	var in geminiRequest
	if err := decode(body, "", &in); err != nil {
		return Request{}, err
	}
	if len(in.Contents) == 0 {
		return Request{}, errors.New("contents is missing or empty")
	}
	calling := in.ToolConfig.Calling
	req := Request{
		API: Gemini, MaxTokens: in.Config.MaxTokens,
		Choice: Choice{None: calling.Mode == "NONE", Required: calling.Mode == "ANY"},
		Schema: geminiSchema(in.Config.JSONSchema, in.Config.Schema),
	}
	if req.Choice.Required && len(calling.Allowed) == 1 {
		req.Choice.Tool = calling.Allowed[0]
	}
	if req.Schema == nil && in.Config.MIME == "application/json" {
		req.Schema = json.RawMessage(`{"type":"object"}`)
	}
	for _, m := range in.System.messages() {
		req.System += m.Text
	}
	for _, c := range in.Contents {
		req.Messages = append(req.Messages, c.messages()...)
	}
	for i, kinds := range in.Tools {
		for kind, raw := range kinds {
			if err := req.offerGemini(fmt.Sprintf("tools[%d].%s", i, kind), kind, raw); err != nil {
				return Request{}, err
			}
		}
	}
	return req, nil
}

func (r *Request) offerGemini(where, kind string, raw json.RawMessage) error {
	if !strings.EqualFold(kind, "functionDeclarations") {
		r.Hosted = append(r.Hosted, kind)
		return nil
	}
	var declared []struct {
		function
		JSONSchema json.RawMessage `json:"parametersJsonSchema"`
	}
	if err := decode(raw, where, &declared); err != nil {
		return err
	}
	for _, d := range declared {
		d.Parameters = geminiSchema(d.JSONSchema, d.Parameters)
		if err := r.offer(where, d.function); err != nil {
			return err
		}
	}
	return nil
}

var upperType = regexp.MustCompile(`"type"\s*:\s*"[A-Z]+"`)

// geminiSchema returns the JSON Schema, or failing that the API's own form of
// one, whose types are in capitals.
func geminiSchema(standard, own json.RawMessage) json.RawMessage {
	if present(standard) != nil || present(own) == nil {
		return present(standard)
	}
	return json.RawMessage(upperType.ReplaceAllStringFunc(string(own), strings.ToLower))
}

// messages splits a turn into its tool results and what was said.
func (c geminiContent) messages() (messages []Message) {
	said := Message{Role: User}
	if c.Role == "model" {
		said.Role = Assistant
	}
	var texts []string
	for _, p := range c.Parts {
		switch {
		case p.Call != nil:
			said.Calls = append(said.Calls, Call{p.Call.ID, p.Call.Name, string(p.Call.Args)})
		case p.Result != nil:
			// By the API's convention a response is under "output" or "error", or else is the whole object.
			var under struct{ Output, Error loose }
			glean(p.Result.Response, &under)
			messages = append(messages, Message{
				Role: ToolResult, CallID: p.Result.ID, Tool: p.Result.Name, IsError: under.Error != "",
				Text: string(cmp.Or(under.Error, under.Output, loose(p.Result.Response))),
			})
		case p.Text != "" && !p.Thought:
			texts = append(texts, p.Text)
		}
	}
	said.Text = strings.Join(texts, "\n")
	if said.Text != "" || said.Calls != nil || messages == nil {
		messages = append(messages, said)
	}
	return messages
}

// EncodeGeminiReply answers req, which came by generateContent. id tells the
// answer from others. The arguments of each call must be JSON.
func EncodeGeminiReply(id string, req Request, r Reply) Answer {
	finish := cmp.Or(map[Stop]string{TokenLimit: "MAX_TOKENS", Filtered: "SAFETY", Failed: "OTHER"}[r.Stop], "STOP")
	chunk := func(parts ...object) object {
		return object{"index": 0, "content": object{"role": "model", "parts": parts}}
	}
	envelope := func(candidate object) []byte {
		in, out := r.Usage.Input, r.Usage.Output
		return encode(object{
			"candidates": []object{candidate}, "modelVersion": req.Model, "responseId": id,
			"usageMetadata": object{"promptTokenCount": in, "candidatesTokenCount": out, "totalTokenCount": in + out},
		})
	}
	if r.Stop == Filtered {
		r.Text = "" // what is blocked is not sent
	}
	texts := pieces(r.Text)
	if !req.Stream && r.Text != "" {
		texts = []string{r.Text}
	}
	var parts []object
	for _, text := range texts {
		parts = append(parts, object{"text": text})
	}
	for _, c := range r.Calls {
		call := object{"id": c.ID, "name": c.Name, "args": json.RawMessage(c.Arguments)}
		parts = append(parts, object{"functionCall": call})
	}
	failure := object{"error": object{"code": 500, "message": Outage, "status": "INTERNAL"}}
	a := Answer{Error: Event{Data: encode(failure)}}
	if !req.Stream {
		a.Body = envelope(with(chunk(parts...), object{"finishReason": finish}))
		return a
	}
	for _, part := range parts {
		a.data(envelope(chunk(part)))
	}
	a.Carried = len(a.Events)
	a.data(envelope(with(chunk(object{"text": ""}), object{"finishReason": finish})))
	return a
}
