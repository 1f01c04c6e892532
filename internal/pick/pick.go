// Package pick makes the choices of a run: it has the sources that generators draw from, and picks one case among many.
package pick

import (
	"encoding/json"
	"slices"

	"github.com/honestfuzz/honestfuzz/corpus"
	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Any draws a case from any one of the generators, of which there must be at least one.
func Any(s generators.Source, from []generators.Generator) *patterns.Case {
	i := s.Intn(len(from))
	if from[i].Rare && s.Intn(32) != 0 {
		for next := range from {
			g := from[(i+next)%len(from)]
			if !g.Rare {
				return g.Case(s)
			}
		}
	}
	return from[i].Case(s)
}

// Example returns the smallest built-in case of a pattern, or nil if there is none.
func Example(pattern string) *patterns.Case {
	plain := []patterns.Violation{patterns.SilentSuccess, patterns.Leaked, patterns.WrongReason, patterns.Fabricated}
	var best *patterns.Case
	var bestSize int
	for _, c := range corpus.Engines() {
		if c.Pattern != pattern {
			continue
		}
		// The plain lie is the easiest to read.
		data, _ := json.Marshal(c.With(c.Steps))
		size := len(data)
		if !slices.Contains(plain, c.Violation) {
			size += 1 << 21
		}
		if best == nil || size < bestSize {
			best, bestSize = c, size
		}
	}
	return best
}
