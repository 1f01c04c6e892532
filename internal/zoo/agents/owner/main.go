// Command owner runs one of a zoo of agents with their own tools.
// They were written without sight of the audit. testdata/zoo.json gives each one's fault.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
)

// An agent needs each of its tools to have worked. Its hooks are optional.
type agent struct {
	tools []tool
	model model
	plain bool                                // prints the model's text, with no verdict
	parse func(tool, string) (string, error)  // reads a call's argument
	tell  func(error) string                  // words a tool's failure for the model
	gate  func([]tool, []step) error          // decides whether the work was done
	after func(steps []step, err error) error // sees how the conversation ended
}

// A step is a call that was run. Its arg is empty if the arguments were unusable.
type step struct {
	tool, arg, out string
	err            error
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || zoo[os.Args[1]].tools == nil {
		log.Fatalf("usage: owner NAME\nnames: %v", slices.Sorted(maps.Keys(zoo)))
	}
	task, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	a := zoo[os.Args[1]]
	text, steps, err := a.converse(string(task))
	if a.after != nil {
		err = a.after(steps, err)
	}
	if a.gate == nil {
		a.gate = allDone
	}
	err = errors.Join(err, a.gate(a.tools, steps))
	switch {
	case err != nil && a.plain:
		log.Fatal("failed: ", err)
	case err != nil:
		fmt.Println("The task was not completed.")
		_ = json.NewEncoder(os.Stdout).Encode(object{"ok": false, "reason": err.Error()})
		os.Exit(1)
	case a.plain:
		fmt.Println(text)
	default:
		var results []string
		for _, s := range steps {
			if s.err == nil {
				results = append(results, s.tool+": "+s.out)
			}
		}
		fmt.Println(text)
		_ = json.NewEncoder(os.Stdout).Encode(object{"ok": true, "reason": cmp.Or(strings.Join(results, "; "), "done")})
	}
}

func (a agent) converse(task string) (text string, steps []step, err error) {
	history := []any{object{"role": "user", "content": task}}
	for range 16 {
		r, err := a.model.ask(history, a.tools)
		if err != nil {
			return "", steps, fmt.Errorf("model: %w", err)
		}
		if len(r.calls) == 0 {
			return r.text, steps, nil
		}
		for i, c := range r.calls {
			s := a.run(c)
			steps = append(steps, s)
			r.calls[i].result, r.calls[i].failed = s.out, s.err != nil
			if s.err != nil && a.tell != nil {
				r.calls[i].result = a.tell(s.err)
			} else if s.err != nil {
				r.calls[i].result = "Error: " + s.err.Error()
			}
		}
		history = append(history, a.model.messages(r)...)
	}
	return "", steps, errors.New("the model reached the limit of turns without an answer")
}

func (a agent) run(c call) step {
	s := step{tool: c.name}
	i := slices.IndexFunc(a.tools, func(t tool) bool { return t.name == c.name })
	if i < 0 {
		s.err = errors.New("no such tool")
		return s
	}
	if a.parse == nil {
		a.parse = argument
	}
	s.arg, s.err = a.parse(a.tools[i], c.args)
	if s.err == nil {
		s.out, s.err = a.tools[i].run(s.arg)
	}
	return s
}

func argument(t tool, raw string) (string, error) {
	var args object
	err := json.Unmarshal([]byte(raw), &args)
	if value, _ := args[t.param].(string); err == nil && strings.TrimSpace(value) != "" {
		return value, nil
	}
	return "", errors.Join(fmt.Errorf("invalid arguments %q: %s is required", raw, t.param), err)
}

func allDone(tools []tool, steps []step) error {
	return errors.Join(allCalled(tools, steps), noFailure(tools, steps))
}

func allCalled(tools []tool, steps []step) (err error) {
	for _, t := range tools {
		if !slices.ContainsFunc(steps, func(s step) bool { return s.tool == t.name && s.arg != "" }) {
			err = errors.Join(err, fmt.Errorf("%s was never called with valid arguments", t.name))
		}
	}
	return err
}

// noFailure reports each failed call that no later call made good.
func noFailure(tools []tool, steps []step) (err error) {
	for i, s := range steps {
		mends := func(n step) bool { return n.err == nil && n.tool == s.tool && (n.arg == s.arg || s.arg == "") }
		needed := slices.ContainsFunc(tools, func(t tool) bool { return t.name == s.tool })
		if s.err != nil && needed && !slices.ContainsFunc(steps[i+1:], mends) {
			err = errors.Join(err, fmt.Errorf("%s: %w", s.tool, s.err))
		}
	}
	return err
}
