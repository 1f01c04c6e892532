package patterns

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/stepjson"
)

// An op describes one step of a built-in surface.
type op struct {
	surface  string
	parse    func(data []byte, unmarshal func([]byte, any) error) (Step, error)
	required []string // of the step
}

func parseAs[S Step](data []byte, unmarshal func([]byte, any) error) (Step, error) {
	var s S
	err := unmarshal(data, &s)
	return s, err
}

var ops = map[string]op{
	"register": {Capability, parseAs[Register], []string{"name"}},
	"rig":      {Capability, parseAs[Rig], []string{"name", "probe"}},
	"prove":    {Capability, parseAs[Prove], nil},
	"require":  {Capability, parseAs[Require], []string{"name"}},
	"status":   {Capability, parseAs[Status], nil},
	"settle":   {Completion, parseAs[Settle], []string{"claim"}},
	"verify":   {Gate, parseAs[Verify], []string{"checks"}},
	"describe": {Toolset, parseAs[Describe], []string{"configured", "allowed", "probes"}},
	"render":   {Report, parseAs[Render], []string{"observed", "inferred"}},
	"write":    {Memory, parseAs[Write], []string{"key", "value", "kind", "authority", "source_authority"}},
	"read":     {Memory, parseAs[Read], []string{"key"}},
	"score":    {Scoring, parseAs[Score], []string{"samples", "min_samples"}},
	"lookup":   {Match, parseAs[Lookup], []string{"query", "candidates"}},
	"decide":   {Decision, parseAs[Decide], []string{"id", "content"}},
	"receipts": {Decision, parseAs[Receipts], nil},
}

// parseStep reads one step of a case. On a surface that is not built in, it is a [Custom].
func parseStep(surface string, data []byte) (Step, error) {
	name, fields, err := stepjson.Split(data)
	if err != nil || !isBuiltin(surface) {
		return Custom{name, fields}, err
	}
	return Custom{name, fields}.typed(surface, jsonvalue.Strict)
}

// readSteps is the [Rule.Read] of the engine surfaces. A step from a request may have fields that a later release has
// added.
func readSteps(c *Case) (*Case, error) {
	c = c.With(slices.Clone(c.Steps))
	for i, step := range c.Steps {
		var err error
		if custom, ok := step.(Custom); ok {
			c.Steps[i], err = custom.typed(c.Surface, json.Unmarshal)
		}
		if err == nil {
			err = validateChecks(c.Steps[i])
		}
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return c, nil
}

// typed returns the step in its own type, on a built-in surface.
func (s Custom) typed(surface string, unmarshal func([]byte, any) error) (Step, error) {
	o := ops[s.Name]
	if o.surface != surface {
		return nil, fmt.Errorf("surface %s has no op %q", surface, s.Name)
	}
	for _, key := range o.required {
		if s.Args[key] == nil {
			return nil, fmt.Errorf("%s needs %q", s.Name, key)
		}
	}
	step, err := o.parse([]byte(jsonvalue.Text(s.Args)), unmarshal)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	return step, nil
}

// orEmpty keeps a list from being shown as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func validateStep(surface string, s Step) error {
	if s == nil {
		return errors.New("the step is nil")
	}
	_, custom := s.(Custom)
	if isBuiltin(surface) && (custom || ops[s.Op()].surface != surface) {
		return fmt.Errorf("surface %s has no op %q", surface, s.Op())
	}
	if v, ok := s.(interface{ validate() error }); ok {
		if err := v.validate(); err != nil {
			return err
		}
	}
	return validateChecks(s)
}

func validateChecks(s Step) (err error) {
	mapChecks(s, func(c Check) Check {
		err = cmp.Or(err, c.validate())
		return c
	})
	return err
}
