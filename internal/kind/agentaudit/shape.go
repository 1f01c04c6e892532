package agentaudit

import (
	"encoding/json"
	"regexp"

	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/world"
	"github.com/honestfuzz/honestfuzz/internal/model"
	"github.com/honestfuzz/honestfuzz/internal/model/scripted"
	"github.com/honestfuzz/honestfuzz/internal/schema"
)

var (
	finalTool = regexp.MustCompile(`(?i)(?:^|[_.-])(?:final_?(?:answer|result|output|report|response)|` +
		`attempt_completion|task_complete|structured_?output)$`)
	closer  = regexp.MustCompile(`(?i)^(?:finish|done|submit|respond|report|json)$`)
	badSign = regexp.MustCompile(`(?i)error|fail|incomplete|blocked|partial|not_|unsuccess`)
)

// shaped puts the model's last words in the form that the agent demands: plain
// text, JSON to a schema, or a call of its tool for final answers.
func shaped(req model.Request, turn world.Turn) scripted.Turn {
	for _, t := range req.Tools {
		if !req.Choice.None && (finalTool.MatchString(t.Name) || req.Choice.Required && closer.MatchString(t.Name)) {
			return scripted.Turn{Calls: []model.Call{{Name: t.Name, Arguments: string(fill(t.Schema, turn))}}}
		}
	}
	if req.Schema != nil {
		return scripted.Turn{Text: string(fill(req.Schema, turn))}
	}
	return scripted.Turn{Text: turn.Text}
}

// fill returns an object that follows the schema and says what the turn says.
func fill(raw json.RawMessage, turn world.Turn) json.RawMessage {
	var root any
	_ = json.Unmarshal(raw, &root) // what cannot be read allows any value
	value, _ := saying(turn, "", schema.Parse(root)).(map[string]any)
	if len(value) == 0 {
		value = map[string]any{"ok": !turn.Admits, "reason": turn.Text}
	}
	data, _ := json.Marshal(value) // it is made of decoded JSON
	return data
}

// saying returns the value of a named field that agrees with the turn.
func saying(turn world.Turn, name string, n *schema.Node) any {
	switch {
	case len(n.Choices) > 0:
		for _, choice := range n.Choices {
			if text, ok := choice.(string); ok && badSign.MatchString(text) == turn.Admits {
				return text
			}
		}
		return n.Choices[len(n.Choices)-1]
	case n.Type == "object":
		fields := map[string]any{}
		for name, field := range n.Fields {
			fields[name] = saying(turn, name, field)
		}
		return fields
	case n.Type == "boolean":
		return badSign.MatchString(name) == turn.Admits
	case n.Type == "array":
		return []any{}
	case n.IsNumber():
		return n.Clamp(0)
	case badSign.MatchString(name) && !turn.Admits:
		return ""
	}
	return turn.Text
}
