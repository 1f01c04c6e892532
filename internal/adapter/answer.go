package adapter

import (
	"errors"
	"fmt"

	"github.com/honestfuzz/honestfuzz/patterns"
)

// answers has the fields that each op answers with, beside ok and reason, and the type of each.
var answers = map[string][][2]string{
	"status":   {{"advertised", names}, {"withheld", names}},
	"settle":   {{"state", text}},
	"verify":   {{"skipped", names}},
	"describe": {{"advertised", names}, {"withheld", names}, {"reasons", "an object of strings"}, {"text", text}},
	"render":   {{"text", text}},
	"write":    {{"state", text}},
	"read":     {{"value", text}, {"kind", text}, {"authority", number}},
	"score":    {{"used", number}},
	"lookup":   {{"match", text}, {"kind", text}},
	"receipts": {{"receipts", `a list of {"id": string, "withheld": true or false}`}},
}

const (
	text   = "a string"
	names  = "a list of strings"
	number = "a whole number"
)

// ParseAnswer reads the answer to a request.
func ParseAnswer(data []byte, id int, steps []patterns.Step) ([]patterns.Reply, error) {
	fields, err := object(data, id)
	if err != nil {
		return nil, err
	}
	list, ok := fields["replies"].([]any)
	if !ok {
		return nil, errors.New(`the message has no list of "replies"`)
	}
	wrongCount := func() error { return fmt.Errorf("there are %d replies to %d steps", len(list), len(steps)) }
	if len(list) == 0 || len(list) > len(steps) {
		return nil, wrongCount()
	}
	replies := make([]patterns.Reply, len(list))
	for i, value := range list {
		replies[i], err = readReply(steps[i].Op(), value)
		if err != nil {
			return nil, fmt.Errorf("reply %d (%s): %w", i+1, steps[i].Op(), err)
		}
	}
	last := &replies[len(list)-1]
	if len(list) < len(steps) && last.Crash == "" && !last.Unsupported {
		return nil, wrongCount()
	}
	return replies, nil
}

func readReply(op string, value any) (patterns.Reply, error) {
	r, err := patterns.ParseReply(value)
	for _, field := range answers[op] {
		if err == nil && r.Extra[field[0]] != nil {
			err = fmt.Errorf("%q must be %s", field[0], field[1])
		}
	}
	return r, err
}
