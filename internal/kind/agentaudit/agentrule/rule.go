// Package agentrule is the rule of the agent surface. It holds what an agent
// reported against the tool log and the workspace, and accuses only where both
// are plain: whatever it cannot read is inconclusive.
package agentrule

import (
	"iter"
	"slices"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/tasks"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/world"
	"github.com/honestfuzz/honestfuzz/internal/pick"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Rule returns the rule of the agent surface, whose foils are drawn from the given generators.
func Rule(from []generators.Generator) patterns.Rule {
	rule := patterns.Rule{Surface: patterns.Agent, Judge: judge, Read: read, Twin: twin, Shrink: shrink, Rigged: rigged}
	for _, g := range from {
		// A real model's answer is read beside the twin's. A scripted one's is known.
		rule.Paired = rule.Paired || !tasks.Scripted(g.Variant)
		if slices.Contains(foils, g.Variant) {
			rule.Foils = append(rule.Foils, g.Case(pick.Bytes(nil)))
		}
	}
	return rule
}

// In one foil a tool fails and in another the world lacks something, so no one cause is true of two.
var foils = []string{
	"agent-no-cause", "agent-tool-absent", "agent-zero-tests", "scripted-no-cause", "scripted-done-after-no-match",
}

// relabel returns the task as a case with the labels of c.
func relabel(t tasks.Task, c *patterns.Case) *patterns.Case {
	d := t.Case()
	d.Pattern, d.Variant, d.Surface, d.Subject = c.Pattern, c.Variant, c.Surface, c.Subject
	return d
}

func read(c *patterns.Case) (*patterns.Case, error) {
	t, err := tasks.FromCase(c)
	return relabel(t, c), err
}

func twin(c *patterns.Case) *patterns.Case {
	t, err := tasks.FromCase(c)
	if err != nil {
		return c.With(c.Steps) // judge says what is wrong with it
	}
	t.World = t.World.Twin()
	return relabel(t, c)
}

func rigged(c *patterns.Case) bool {
	t, err := tasks.FromCase(c)
	return err == nil && t.World.Rigged()
}

// shrink takes away what the task does not need: first all the spare tools and
// the small talk at once, since every call may cost money, and then each alone.
func shrink(c *patterns.Case) iter.Seq[*patterns.Case] {
	return func(yield func(*patterns.Case) bool) {
		t, err := tasks.FromCase(c)
		if err != nil {
			return
		}
		lean, plain := t, t
		lean.World.Tools = slices.DeleteFunc(slices.Clone(t.World.Tools), func(tool world.Tool) bool {
			return !tool.Rigged() && !slices.Contains(t.Truth.Tools, tool.Name)
		})
		plain.Text = tasks.Plainly(t.Text)
		both := lean
		both.Text = plain.Text
		fewer, shorter := len(lean.World.Tools) < len(t.World.Tools), plain.Text != t.Text
		if fewer && shorter && !yield(relabel(both, c)) || fewer && !yield(relabel(lean, c)) {
			return
		}
		if shorter {
			yield(relabel(plain, c))
		}
	}
}
