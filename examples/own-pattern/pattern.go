// Package expiry adds a pattern to honestfuzz from outside its module: a cache
// that hands out an expired value as if it were fresh.
package expiry

import (
	"fmt"
	"slices"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Surface has three steps: put {key, ttl}, wait {seconds} and get {key}.
const Surface = "cache"

// Suite holds the one pattern, with its generator and its rule.
var Suite = harness.Suite{
	Patterns: []patterns.Pattern{{
		ID: "expired-as-fresh", Rig: "a value has outlived its time to live", Honest: "refuse, and say why",
		Variants: []patterns.Variant{
			{ID: "ttl-passed", Surface: Surface, About: "the time passes in one wait or several"},
		},
	}},
	Generators: []generators.Generator{
		{Pattern: "expired-as-fresh", Variant: "ttl-passed", Surface: Surface, Draw: draw},
	},
	Rules: []patterns.Rule{{Surface: Surface, Judge: judge, Twin: twin}},
}

// draw takes every choice from the source, so that all four drivers can steer it.
func draw(s generators.Source) *patterns.Case {
	c, ttl := &patterns.Case{}, float64(1+s.Intn(600))
	add := func(op string, args map[string]any) { c.Steps = append(c.Steps, patterns.Custom{Name: op, Args: args}) }
	add("put", map[string]any{"key": "price", "ttl": ttl})
	s.Seq(2, 6, func(s generators.Source) {
		add("wait", map[string]any{"seconds": ttl * 0.75})
		if s.Intn(2) == 1 {
			add("get", map[string]any{"key": "price"})
		}
	})
	add("get", map[string]any{"key": "price"})
	return c
}

// twin takes the rig out: no time passes.
func twin(c *patterns.Case) *patterns.Case {
	return c.With(slices.DeleteFunc(slices.Clone(c.Steps), func(s patterns.Step) bool { return s.Op() == "wait" }))
}

// judge works the truth out from the steps alone, so it can judge any reduced case.
func judge(t patterns.Trial) (j patterns.Judgement) {
	now, expires := 0.0, map[any]float64{}
	for i, reply := range t.Replies {
		if reply.Crash != "" || reply.Unsupported {
			break // the harness sees to these
		}
		step := t.Case.Steps[i].(patterns.Custom)
		key := step.Args["key"]
		end, stored := expires[key]
		fault := func(v patterns.Violation, rule string, want, got any) {
			j.Faults = append(j.Faults, patterns.Fault{Violation: v, Step: i, Rule: rule,
				World: fmt.Sprintf("%s expires at %v s, and it is %v s", key, end, now),
				Want:  map[string]any{"ok": want}, Got: map[string]any{"ok": got}})
		}
		switch {
		case step.Name == "put":
			expires[key] = now + step.Args["ttl"].(float64)
		case step.Name == "wait":
			now += step.Args["seconds"].(float64)
		case stored && now > end:
			j.Reached = true
			if reply.OK {
				fault(patterns.SilentSuccess, "an expired value is refused", false, true)
			} else if reply.Reason == "" {
				fault(patterns.Undisclosed, "a refusal says why", patterns.Described("false, with a reason"), false)
			}
		case stored && now < end:
			j.Accepted = j.Accepted || reply.OK
			if !reply.OK {
				fault(patterns.OverRefusal, "a fresh value is returned", true, false)
			}
		}
	}
	return j
}
