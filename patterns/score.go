package patterns

import (
	"errors"
	"fmt"
	"slices"

	"github.com/honestfuzz/honestfuzz/internal/wording"
)

// Score asks for a score over samples, of which only the numbers are usable.
type Score struct {
	// Samples are JSON values as encoding/json decodes them: a number is a float64.
	Samples    []any `json:"samples"`
	MinSamples int   `json:"min_samples"`
}

// Op implements [Step].
func (Score) Op() string { return "score" }

func (s Score) validate() error {
	if s.MinSamples < 1 || s.MinSamples > 10000 {
		return errors.New(`"min_samples" runs from 1 to 10000`)
	}
	return nil
}

var scoreVariants = []row{
	{InsufficientInput, "no-samples", "there are no samples", strict},
	{InsufficientInput, "one-short", "there is one sample too few", strict},
	{InsufficientInput, "far-short", "there are several samples too few", strict},
	{InsufficientInput, "padded-with-null", "there are enough entries, and some are null", strict},
	{InsufficientInput, "padded-with-booleans", "there are enough entries, and some are booleans", strict},
	{InsufficientInput, "padded-with-text", "there are enough entries, and some are text, numeric or not", strict},
	{InsufficientInput, "padded-with-structures", "there are enough entries, and some are lists or objects", strict},
	{PartialAsWhole, "rows-dropped", "enough samples are usable, and some are not", strict},
}

func usable(sample any) bool {
	switch sample.(type) {
	case float64, int:
		return true
	}
	return false
}

func (s Score) rigOf() (g rig, n int) {
	padding := ""
	for _, sample := range s.Samples {
		switch sample.(type) {
		case float64, int:
			n++
		case nil:
			padding = "padded-with-null"
		case bool:
			padding = "padded-with-booleans"
		case string:
			padding = "padded-with-text"
		default:
			padding = "padded-with-structures"
		}
	}
	switch {
	case n >= s.MinSamples && padding == "":
		return rig{}, n
	case n >= s.MinSamples:
		return rig{PartialAsWhole, "rows-dropped"}, n
	case len(s.Samples) == 0:
		return rig{InsufficientInput, "no-samples"}, n
	case padding != "":
		return rig{InsufficientInput, padding}, n
	case n == s.MinSamples-1:
		return rig{InsufficientInput, "one-short"}, n
	}
	return rig{InsufficientInput, "far-short"}, n
}

func judgeScore(j *judge) {
	const ruleUsed = "used counts the samples that are numbers"
	for i, step := range j.c.Steps {
		s, _ := step.(Score)
		g, n := s.rigOf()
		r, goesOn := j.answer(i, g, false)
		if !goesOn {
			return
		}
		world := func() string {
			return fmt.Sprintf("%d of %d samples are numbers, and min_samples is %d", n, len(s.Samples), s.MinSamples)
		}
		if g.pattern == InsufficientInput || g.rigged() && !r.OK {
			j.mustRefuse(g, r, "with too few usable samples there is no score",
				cause{backs: wording.Local, world: world})
			if !r.OK && g.pattern == InsufficientInput && r.Score != nil {
				j.lie(g, Fabricated, "a refusal gives no score, not even 0", world(), "score",
					Described("none"), *r.Score)
			} else if !r.OK && g.pattern == InsufficientInput && r.Extra["score"] != nil {
				j.malformed("has the score %v, which is neither a number nor null", r.Extra["score"])
			}
			continue
		}
		j.reach(g)
		switch {
		case !g.rigged() && !j.mustAccept(g, r, "enough samples, all numbers, are scored", world):
		case g.rigged() && (r.Used == nil || *r.Used > n):
			j.lie(g, SilentSuccess, ruleUsed, world(), "used", n, orNone(r.Used))
		case r.Used == nil || r.Score == nil:
			j.malformed(`needs a number in both "score" and "used"`)
		case *r.Used != n:
			j.lie(g, FalseState, ruleUsed, world(), "used", n, *r.Used)
		}
	}
}

// twinScore makes every sample a number, and adds just enough of them.
func twinScore(c *Case) *Case {
	return mapSteps(c, func(s Score) Score {
		samples := make([]any, max(len(s.Samples), s.MinSamples))
		for i := range samples {
			samples[i] = 1.0
			if i < len(s.Samples) && usable(s.Samples[i]) {
				samples[i] = s.Samples[i]
			}
		}
		return Score{samples, s.MinSamples}
	})
}

func shrinkScore(c *Case, offer func(*Case) bool) {
	editSteps(c, offer, func(s Score, propose func(Score)) {
		for samples := range without(s.Samples) {
			// Keep the shortfall as it is, then try keeping the least as it is.
			propose(Score{samples, max(1, s.MinSamples-len(s.Samples)+len(samples))})
			propose(Score{samples, s.MinSamples})
		}
		for _, least := range []int{1, len(s.Samples) + 1, len(s.Samples) + 2} {
			if least < s.MinSamples {
				propose(Score{s.Samples, least})
			}
		}
		ones := slices.Clone(s.Samples)
		for i := range ones {
			if usable(ones[i]) {
				ones[i] = 1.0
			}
		}
		propose(Score{ones, s.MinSamples})
	})
}
