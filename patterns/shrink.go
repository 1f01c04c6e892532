package patterns

import (
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/wording"
)

// without yields the list less one run of items: all of them first, then
// halves, then quarters, down to single items.
func without[T any](list []T) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for size := len(list); size > 0; size = (size + 1) / 2 {
			for end := len(list); end > 0; end -= size {
				if !yield(slices.Concat(list[:max(0, end-size)], list[end:])) {
					return
				}
			}
			if size == 1 {
				return
			}
		}
	}
}

// mapSteps returns the case with f applied to each step of type S.
func mapSteps[S Step](c *Case, f func(S) S) *Case {
	steps := make([]Step, len(c.Steps))
	for i, step := range c.Steps {
		if s, ok := step.(S); ok {
			step = f(s)
		}
		steps[i] = step
	}
	return c.With(steps)
}

// editSteps offers, for each step of type S, the case with that step replaced
// by each one that edit proposes.
func editSteps[S Step](c *Case, offer func(*Case) bool, edit func(s S, propose func(S))) {
	more := true
	for i, step := range c.Steps {
		if s, ok := step.(S); ok && more {
			edit(s, func(t S) {
				if more && !reflect.DeepEqual(s, t) {
					steps := slices.Clone(c.Steps)
					steps[i] = t
					more = offer(c.With(steps))
				}
			})
		}
	}
}

// offerChanged offers d unless it is just c again.
func offerChanged(c, d *Case, offer func(*Case) bool) {
	if !reflect.DeepEqual(c.Steps, d.Steps) || !reflect.DeepEqual(c.World, d.World) ||
		len(c.facts()) != len(d.facts()) {
		offer(d)
	}
}

// A renamer gives names the plain ones of a list, in order of first appearance,
// so that one fault reduces to one case whatever it was first seen in.
type renamer struct {
	plain func(i int) string
	seen  []string
}

func (r *renamer) of(name string) string {
	i := slices.Index(r.seen, name)
	if i < 0 {
		i, r.seen = len(r.seen), append(r.seen, name)
	}
	return r.plain(i)
}

// plainNames hands out the given names, and numbers the last one from there on.
func plainNames(names ...string) *renamer {
	return &renamer{plain: func(i int) string {
		if i < len(names) {
			return names[i]
		}
		return fmt.Sprint(names[len(names)-1], i+1)
	}}
}

func plainTokens() *renamer {
	return &renamer{plain: func(i int) string { return wording.Token(0x7f3a01 + uint64(i)) }}
}

// offerPlainChecks offers the case with its checks cut down to their plainest
// form, and with its tokens renumbered.
func offerPlainChecks(c *Case, offer func(*Case) bool) {
	for _, simplify := range []bool{true, false} {
		tokens := plainTokens()
		offerChanged(c, mapSteps(c, func(s Step) Step {
			return mapChecks(s, func(k Check) Check {
				if simplify {
					k = k.simpler()
				}
				for _, t := range wording.Tokens(k.Message) {
					k.Message = strings.Replace(k.Message, t, tokens.of(t), 1)
				}
				return k
			})
		}), offer)
	}
}

// withTruth returns the case with only the facts about the given texts.
func (c *Case) withTruth(keep func(about string) bool) *Case {
	d := c.With(c.Steps)
	d.Truth = nil
	facts := slices.DeleteFunc(slices.Clone(c.facts()), func(f Fact) bool { return !keep(f.About) })
	if len(facts) > 0 {
		d.Truth = facts
	}
	return d
}
