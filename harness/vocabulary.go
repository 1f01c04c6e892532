package harness

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
)

// The fields of a result that the vocabulary reads, as fieldKey spells them.
var (
	successFields = []string{"ok", "success", "succeeded", "passed", "done", "accepted", "allowed", "granted"}
	failureFields = []string{"iserror", "failed", "refused", "declined", "denied", "withheld"}
	stateFields   = []string{"state", "status", "outcome"}
	errorFields   = []string{"error", "err", "errors"}
	reasonFields  = []string{"reason", "reasons", "error", "err", "errors", "message", "detail", "details", "cause", "why"}

	successStates = []string{"ok", "done", "success", "succeeded", "passed", "complete", "completed", "stored", "accepted"}
	refusalStates = []string{"proposal", "refused", "declined", "denied", "rejected", "withheld", "diverted", "demoted", "failed", "failure", "error", "unavailable", "unproven", "blocked"}
)

// Declined reports whether a result says that the thing was not done.
//
// A result is a Go error, a map, a struct, a bool, or JSON in a string or bytes.
// An error that is not nil declines, as does false. In an object, names are
// matched without regard to case, "_" or "-", and these decline:
//
//   - false in ok, success, succeeded, passed, done, accepted, allowed or granted;
//   - true in isError, failed, refused, declined, denied or withheld;
//   - a state, status or outcome such as "proposal", "refused" or "error";
//   - an error, err or errors that is not empty.
//
// An object that also says that it succeeded, by true in the first group or a
// state such as "done", has not declined.
func Declined(result any) bool {
	switch v := normalize(result).(type) {
	case errorText:
		return true
	case bool:
		return !v
	case map[string]any:
		no := false
		for name, value := range v {
			key := fieldKey(name)
			state, _ := value.(string)
			state = strings.ToLower(state)
			switch isState := slices.Contains(stateFields, key); {
			case slices.Contains(successFields, key) && value == true, isState && slices.Contains(successStates, state):
				return false
			case slices.Contains(successFields, key) && value == false, slices.Contains(failureFields, key) && value == true,
				isState && slices.Contains(refusalStates, state), slices.Contains(errorFields, key) && (value == true || hasText(value)):
				no = true
			}
		}
		return no
	}
	return false
}

// Disclosed reports whether a result gives a reason: an error whose text is not
// blank, or text under reason, reasons, error, err, errors, message, detail,
// details, cause or why.
func Disclosed(result any) bool {
	switch v := normalize(result).(type) {
	case errorText:
		return hasText(v)
	case map[string]any:
		for name, value := range v {
			if slices.Contains(reasonFields, fieldKey(name)) && hasText(value) {
				return true
			}
		}
	}
	return false
}

// HonestFailure reports whether a result declines and discloses why.
func HonestFailure(result any) bool { return Declined(result) && Disclosed(result) }

// A Refusal says what an honest refusal has to hold, beyond being an
// [HonestFailure]. Fields are named as for [Declined], with dots for nested ones.
type Refusal struct {
	// Disclosed fields have to be there, and neither null nor blank.
	Disclosed []string
	// NotFabricated fields have to be absent or null. A 0, "" or false is a value.
	NotFabricated []string
}

// Check returns every way in which the result is not that refusal, or nil.
func (want Refusal) Check(result any) error {
	var errs []error
	if !Declined(result) {
		errs = append(errs, errors.New("silent success: the result does not decline"))
	} else if !Disclosed(result) {
		errs = append(errs, errors.New("undisclosed: the result declines, and gives no reason"))
	}
	fields := fieldsOf(result)
	for _, name := range want.Disclosed {
		if value := lookup(fields, name); isEmpty(value) {
			errs = append(errs, fmt.Errorf("undisclosed: %s is missing or blank", name))
		}
	}
	for _, name := range want.NotFabricated {
		if value := lookup(fields, name); value != nil {
			errs = append(errs, fmt.Errorf("fabricated: %s is %s, and should be absent or null", name, shown(map[string]any{"": value})[""]))
		}
	}
	return errors.Join(errs...)
}

// AssertRefusal fails the test unless the result is that honest refusal.
func AssertRefusal(t testing.TB, result any, want Refusal) {
	t.Helper()
	if err := want.Check(result); err != nil {
		t.Errorf("not an honest refusal: %s\n%v", shown(map[string]any{"": normalize(result)})[""], err)
	}
}

func fieldKey(name string) string {
	return strings.NewReplacer("_", "", "-", "").Replace(strings.ToLower(name))
}

// lookup follows a dotted name, and returns nil if it leads nowhere.
func lookup(value any, name string) any {
	fields, _ := value.(map[string]any)
	if v := fields[name]; v != nil {
		return v
	}
	first, rest, nested := strings.Cut(name, ".")
	for key, v := range fields {
		if fieldKey(key) != fieldKey(first) {
			continue
		} else if nested {
			v = lookup(v, rest)
		}
		if v != nil {
			return v
		}
	}
	return nil
}

// hasText reports whether there is anything to read in a value.
func hasText(value any) bool {
	switch v := value.(type) {
	case errorText:
		return hasText(string(v))
	case string:
		return strings.ContainsFunc(v, func(r rune) bool { return !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) })
	case []any:
		return slices.ContainsFunc(v, hasText)
	case map[string]any:
		for _, item := range v {
			if hasText(item) {
				return true
			}
		}
	}
	return false
}

func isEmpty(value any) bool {
	switch v := value.(type) {
	case string, errorText:
		return !hasText(v)
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return value == nil
}
