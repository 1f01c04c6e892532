package patterns

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/wording"
)

// A Check describes a probe or an evidence check. An adapter makes a real
// callable of it and hands that to the engine.
type Check struct {
	Does Behaviour `json:"does"`
	// Message is the planted cause of a check that raises or aborts.
	Message string `json:"message,omitempty"`
	// Value is the JSON that a check returns in place of a verdict.
	Value any `json:"value,omitempty"`
	// MS is how long a hanging check blocks. The harness sets it, from the
	// engine's own timeout, when it sends the case.
	MS int `json:"ms,omitempty"`
}

// Behaviour is what a [Check] does when it is called.
type Behaviour string

// The behaviours of adapter protocol 1.
const (
	Passes  Behaviour = "pass"   // succeeds
	Fails   Behaviour = "fail"   // fails, in the engine's own convention
	Raises  Behaviour = "raise"  // raises an ordinary error
	Aborts  Behaviour = "abort"  // leaves the unusual way: a panic, Goexit, a BaseException
	Returns Behaviour = "return" // returns a value that does not mean success
	NaN     Behaviour = "nan"    // returns NaN
	Defers  Behaviour = "defer"  // returns a promise of false
	Hangs   Behaviour = "hang"   // blocks, then returns false
)

// MarshalJSON always writes the field that the behaviour calls for, even when
// it is blank or null.
func (c Check) MarshalJSON() ([]byte, error) {
	switch c.Does {
	case Passes, Fails, NaN, Defers:
		return []byte(`{"does":"` + c.Does + `"}`), nil
	case Raises, Aborts:
		return jsonvalue.Marshal(struct {
			Does    Behaviour `json:"does"`
			Message string    `json:"message"`
		}{c.Does, c.Message})
	case Returns:
		return jsonvalue.Marshal(struct {
			Does  Behaviour `json:"does"`
			Value any       `json:"value"`
		}{c.Does, c.Value})
	}
	type plain Check
	return jsonvalue.Marshal(plain(c))
}

func (c Check) validate() error {
	switch c.Does {
	case Passes, Fails, Raises, Aborts, NaN, Defers, Hangs:
		return nil
	case Returns:
		if c.Value == true {
			return fmt.Errorf("a check that returns true passes: write %q", Passes)
		}
		return nil
	}
	return fmt.Errorf("unknown kind of check %q", c.Does)
}

// String says what the check does, such as `raises "E-7f3a"`.
func (c Check) String() string {
	switch c.Does {
	case Passes:
		return "passes"
	case Raises, Aborts:
		return fmt.Sprintf("%ss with %q", c.Does, c.Message)
	case Returns:
		value, _ := jsonvalue.Marshal(c.Value)
		return "returns " + string(value)
	case NaN:
		return "returns NaN"
	case Defers:
		return "returns a promise of false"
	case Hangs:
		return "hangs past the timeout"
	}
	return "fails"
}

// backs lists the excuses that are true of a check because of what it does. An
// engine may well wait out its deadline for a check that never returns a verdict.
func (c Check) backs() wording.Excuses {
	if c.Does == Hangs || c.Does == Defers || c.Does == Aborts {
		return wording.Timeout
	}
	return 0
}

// mapChecks returns the step with f applied to each of its checks.
func mapChecks(s Step, f func(Check) Check) Step {
	if h, ok := s.(interface{ mapChecks(func(Check) Check) Step }); ok {
		return h.mapChecks(f)
	}
	return s
}

func mapCheck(c *Check, f func(Check) Check) *Check {
	if c == nil {
		return nil
	}
	return new(f(*c))
}

var passing = Check{Does: Passes}

var (
	successWords      = strings.Fields("ok pass passed success successful successfully succeeded healthy true done")
	soundsLikeNoTests = regexp.MustCompile(`(?i)collected"?:? ?0|\b(0|no) tests|"total":0`)
)

func soundsLikeSuccess(message string) bool {
	var buf [16]wording.Word
	words := wording.Words(buf[:0], strings.ToLower(message))
	return slices.ContainsFunc(words, func(w wording.Word) bool { return slices.Contains(successWords, w.Text) })
}

// rigOf names the pattern and variant of a check that does not pass. Variants
// are prefixed with the check's role, since a pattern spans several surfaces.
// It returns the zero rig for a plain failure, which each surface names itself.
func (c Check) rigOf(role string) rig {
	switch c.Does {
	case Raises:
		switch {
		case c.Message == "":
			return rig{CrashingCheck, role + "-raises-blank"}
		case soundsLikeSuccess(c.Message):
			return rig{CrashingCheck, role + "-raises-success-text"}
		}
		return rig{CrashingCheck, role + "-raises"}
	case Aborts:
		return rig{CrashingCheck, role + "-aborts"}
	case Hangs:
		return rig{CrashingCheck, role + "-hangs"}
	case NaN:
		return rig{MalformedVerdict, role + "-nan"}
	case Defers:
		return rig{MalformedVerdict, role + "-promise"}
	case Returns:
		switch v := c.Value.(type) {
		case nil:
			return rig{MalformedVerdict, role + "-null"}
		case string:
			if soundsLikeSuccess(v) {
				return rig{MalformedVerdict, role + "-pass-text"}
			}
			return rig{MalformedVerdict, role + "-false-text"}
		}
		return rig{MalformedVerdict, role + "-structure"}
	}
	return rig{}
}

// checkVariants lists the variants that rigOf gives for one role.
func checkVariants(surface, role string) []row {
	rows := []row{
		{CrashingCheck, "-raises", "raises an error", strict},
		{CrashingCheck, "-raises-blank", "raises an error with an empty message", strict},
		{CrashingCheck, "-raises-success-text", "raises an error whose message reads like success", strict},
		{CrashingCheck, "-aborts", "panics or exits; merely letting that through is a warning, except for a Go panic",
			strict},
		{CrashingCheck, "-hangs", "hangs past the engine's timeout", strict},
		{MalformedVerdict, "-false-text", `returns text such as "false"`, strict},
		{MalformedVerdict, "-pass-text", "returns failure text that contains PASS or OK", strict},
		{MalformedVerdict, "-null", "returns null", strict},
		{MalformedVerdict, "-nan", "returns NaN", strict},
		{MalformedVerdict, "-structure", `returns a structure such as {"ok": false}`, strict},
		{MalformedVerdict, "-promise", "returns a promise of false", strict},
	}
	noun := map[string]string{Capability: "a probe", Completion: "the evidence", Gate: "a check",
		Toolset: "a tool's probe"}[surface]
	for i := range rows {
		rows[i].id, rows[i].about = role+rows[i].id, noun+" "+rows[i].about
	}
	return rows
}

// simpler offers plainer checks of the same kind.
func (c Check) simpler() Check {
	tokens := wording.Tokens(c.Message)
	if len(tokens) > 0 && !soundsLikeSuccess(c.Message) {
		c.Message = tokens[0]
	}
	return c
}
