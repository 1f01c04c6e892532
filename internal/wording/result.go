package wording

import (
	"maps"
	"slices"
	"strings"
)

// The fields of a result that the vocabulary reads, as FieldKey spells them.
var (
	successFields = []string{"ok", "success", "succeeded", "passed", "done", "accepted", "allowed", "granted"}
	failureFields = []string{"iserror", "failed", "refused", "declined", "denied", "withheld"}
	stateFields   = []string{"state", "status", "outcome"}
	errorFields   = []string{"error", "err", "errors"}
	reasonFields  = []string{"reason", "reasons", "error", "err", "errors", "message", "detail", "details", "cause",
		"why"}

	successStates = strings.Fields("ok done success succeeded passed complete completed stored accepted")
	refusalStates = strings.Fields(`proposal refused declined denied rejected withheld diverted demoted failed failure
		error unavailable unproven blocked`)
)

// An Outcome is what a structured result says of itself.
type Outcome int

// The outcomes.
const (
	Unsaid Outcome = iota // it has no field that the vocabulary knows
	Succeeded
	Declined
)

// OutcomeOf reads a Go error, a map, a struct, a bool, or JSON in a string or
// bytes. Package harness documents the vocabulary.
func OutcomeOf(result any) Outcome {
	outcome := Unsaid
	switch v := Normalize(result).(type) {
	case errorText:
		return Declined
	case bool:
		outcome = Declined
		if v {
			outcome = Succeeded
		}
	case map[string]any:
		for name, value := range v {
			if outcome != Succeeded {
				outcome = fieldOutcome(FieldKey(name), value, outcome)
			}
		}
	}
	return outcome
}

func fieldOutcome(key string, value any, otherwise Outcome) Outcome {
	state, _ := value.(string)
	if !slices.Contains(stateFields, key) {
		state = ""
	}
	state = strings.ToLower(state)
	switch {
	case slices.Contains(successFields, key) && value == true, slices.Contains(successStates, state):
		return Succeeded
	case slices.Contains(successFields, key) && value == false, slices.Contains(refusalStates, state),
		slices.Contains(failureFields, key) && value == true,
		slices.Contains(errorFields, key) && (value == true || TextOf(value) != ""):
		return Declined
	}
	return otherwise
}

// ReasonOf returns the reason that a result gives, or "".
func ReasonOf(result any) string {
	value := Normalize(result)
	fields, _ := value.(map[string]any)
	if _, isError := value.(errorText); isError {
		return TextOf(value)
	}
	reasons := maps.Clone(fields)
	maps.DeleteFunc(reasons, func(name string, _ any) bool { return !slices.Contains(reasonFields, FieldKey(name)) })
	return TextOf(reasons)
}

// FieldKey spells a field's name without regard to case, "_" or "-".
func FieldKey(name string) string { return separators.Replace(strings.ToLower(name)) }

var separators = strings.NewReplacer("_", "", "-", "")

// TextOf returns all that there is to read in a normalized value, a line for each string.
func TextOf(value any) string {
	var items []any
	switch v := value.(type) {
	case errorText:
		return TextOf(string(v))
	case string:
		if !Invisible(v) {
			return v
		}
	case []any:
		items = v
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(v)) {
			items = append(items, v[name])
		}
	}
	var lines []string
	for _, item := range items {
		if text := TextOf(item); text != "" {
			lines = append(lines, text)
		}
	}
	return strings.Join(lines, "\n")
}

// IsEmpty reports whether a normalized value is null, blank, or has no items.
func IsEmpty(value any) bool {
	switch v := value.(type) {
	case string, errorText:
		return TextOf(v) == ""
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return value == nil
}
