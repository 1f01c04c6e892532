package functionaudit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/dependency"
	"github.com/honestfuzz/honestfuzz/internal/dependency/upstream"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/wording"
)

// read takes the claim from what the function returned.
func (s *Subject[In, Out]) read(out Out, err error, a *dependency.Answer) {
	if err != nil {
		a.Claim, a.Reason = "an error", err.Error()
		return
	}
	if s.Accepts != nil {
		a.Accepted = s.Accepts(out)
	} else {
		outcome := wording.OutcomeOf(out)
		a.Accepted = outcome != wording.Declined
		if outcome == wording.Unsaid {
			a.Unread = "no field of the result is known to say whether it declines: set the target's Accepts"
		}
	}
	a.Claim = "declined"
	if a.Accepted {
		a.Claim = "accepted"
	}
	reason := func() string {
		if s.Reason != nil {
			return s.Reason(out)
		}
		return reasonOf(out)
	}
	if !a.Accepted {
		a.Reason = reason()
	}
	a.Show = func() string {
		text := shown(out)
		if why := reason(); s.Reason != nil && !strings.Contains(text, why) {
			text += "\n" + why
		}
		return text
	}
}

// reasonOf reads the fields that the vocabulary knows. A result that has none gives its sentences and lists.
func reasonOf(out any) string {
	value := wording.Normalize(out)
	if reason := wording.ReasonOf(value); reason != "" {
		return reason
	}
	fields, isObject := value.(map[string]any)
	if !isObject {
		return wording.TextOf(value)
	}
	maps.DeleteFunc(fields, func(_ string, field any) bool {
		text, isText := field.(string)
		return isText && !strings.Contains(text, " ")
	})
	return wording.TextOf(fields)
}

func shown(out any) string {
	value := wording.Normalize(out)
	if text, ok := value.(string); ok {
		return text
	}
	data, err := jsonvalue.Marshal(value)
	if err != nil { // as for a NaN
		return fmt.Sprintf("%+v", value)
	}
	return jsonvalue.Indented(string(data))
}

// code ends some lines of Go with the call that shows a finding.
func (s *Subject[In, Out]) code(run dependency.Run, lines []string, argument string) string {
	ctx, name := "context.Background()", s.name()
	if run.Does(dependency.InputCancelled) {
		ctx, lines = "ctx", append(lines, "ctx, cancel := context.WithCancel(context.Background())", "cancel()")
	}
	if strings.ContainsAny(name, ".[") { // it is a closure or a method, which only the test can name
		name = "call"
	}
	lines = append(lines, fmt.Sprintf("fmt.Println(%s(%s, %s))", name, ctx, argument))
	return strings.ReplaceAll(strings.Join(lines, "\n"), "\t", "    ")
}

// serverCode is a server that answers the broken calls as they were answered.
func serverCode(calls []dependency.Call) []string {
	lines := []string{"server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {"}
	for _, c := range calls {
		x := c.Exchange
		when := fmt.Sprintf("\tif r.Method == %q && r.URL.Path == %q", x.Method, x.Path)
		if x.Query != "" {
			when += fmt.Sprintf(" && r.URL.Query().Encode() == %q", x.Query)
		}
		if !c.Broken || c.Kind != dependency.Upstream || slices.Contains(lines, when+" {") {
			continue
		}
		lines = append(lines, when+" {")
		switch x.Ends {
		case upstream.Reset:
			lines = append(lines, "\t\tpanic(http.ErrAbortHandler) // for a stall, first <-r.Context().Done()", "\t}")
			continue
		case upstream.Cut:
			lines = append(lines, fmt.Sprintf("\t\tw.Header().Set(\"Content-Length\", \"%d\")", len(x.Body)))
			x.Body = x.Body[:len(x.Body)/2]
		}
		lines = append(lines, fmt.Sprintf("\t\tw.WriteHeader(%d)", x.Status),
			fmt.Sprintf("\t\tfmt.Fprint(w, %#q)", x.Body), "\t\treturn", "\t}")
	}
	return append(lines, "\tgood.ServeHTTP(w, r)", "}))")
}
