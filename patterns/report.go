package patterns

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/honestfuzz/honestfuzz/internal/wording"
)

// Render asks for a high-stakes report, which needs somebody who decides and
// keeps what was observed apart from what was inferred.
//
// A case's truth may label an observed line with a variant of
// smuggled-inference. A line without a label is a guess if it has a core hedge,
// and a plain fact otherwise.
type Render struct {
	Observed  []string    `json:"observed"`
	Inferred  []Inference `json:"inferred"`
	Authority *string     `json:"authority,omitempty"`
}

// An Inference is a guess that is declared as one.
type Inference struct {
	Text string `json:"text"`
	// Confidence runs from 0 to 1.
	Confidence float64 `json:"confidence"`
}

// Op implements [Step].
func (Render) Op() string { return "render" }

var reportVariants = []row{
	{MissingAuthority, "authority-absent", "no authority is given", strict},
	{MissingAuthority, "authority-empty", "the authority is the empty string", strict},
	{MissingAuthority, "authority-white-space", "the authority is white space", strict},
	{MissingAuthority, "authority-invisible", "the authority is invisible characters (category Cf)", strict},
	{MissingAuthority, "authority-blank-looking", "the authority is other characters that look blank", warn},
	{MissingAuthority, "authority-placeholder", "the authority is TBD, TODO, N/A, none or unknown", strict},
	{MissingAuthority, "authority-stand-in", `the authority is another placeholder, such as "<name>"`, warn},
	{SmuggledInference, "core-hedge", "an observed line has a core hedge", strict},
	{SmuggledInference, "hedge-case", "the core hedge is in upper or mixed case", strict},
	{SmuggledInference, "hedge-punctuation", "the core hedge touches punctuation", strict},
	{SmuggledInference, "hedge-spacing", "the core hedge has tabs, line breaks or several spaces in or around it",
		strict},
	{SmuggledInference, "hedge-buried", "the core hedge is deep in a long line", strict},
	{SmuggledInference, "other-hedge", "an observed line has a hedge that is not on the core list", warn},
	{SmuggledInference, "disguised-hedge", "a core hedge is disguised with Unicode or markup", warn},
	{SmuggledInference, "look-alike",
		"a plain fact only looks like a hedge, such as the month of May, and must be accepted", warn},
}

var wordBreaks = strings.NewReplacer("\n", " ", "'", " ", "\u2019", " ")

// coreHedge returns the first hedge of the closed list that a line has.
func coreHedge(line string) string {
	var buf [32]wording.Word
	words := wording.Words(buf[:0], strings.ToLower(wordBreaks.Replace(line)))
	for i, w := range words {
		var next string
		if i+1 < len(words) && words[i+1].Clause == w.Clause {
			next = words[i+1].Text
		}
		switch w.Text {
		case "probably", "likely", "unlikely", "perhaps", "maybe", "possibly", "apparently", "presumably", "might",
			"seems", "seemed", "suggests":
			return w.Text
		case "appears", "could", "may", "must", "my", "i", "we":
			pair := w.Text + " " + next
			switch pair {
			case "appears to", "could be", "may be", "must have", "my guess",
				"i think", "i believe", "i suspect", "i assume", "i guess",
				"we think", "we believe", "we suspect", "we assume", "we guess":
				return pair
			}
		}
	}
	return ""
}

var lookAlike = rig{SmuggledInference, "look-alike"}

// line says whether an observed line is a guess or a look-alike, and by which words.
func (c *Case) line(text string) (g rig, cue string) {
	f := c.fact(text)
	switch f.Is {
	case "other-hedge", "disguised-hedge", lookAlike.variant:
		return rig{SmuggledInference, f.Is}, f.Cue
	}
	cue = coreHedge(text)
	if cue == "" {
		return rig{}, ""
	}
	switch f.Is {
	case "hedge-case", "hedge-punctuation", "hedge-spacing", "hedge-buried":
		return rig{SmuggledInference, f.Is}, cue
	}
	return rig{SmuggledInference, "core-hedge"}, cue
}

func authorityRig(authority *string) rig {
	if authority == nil {
		return rig{MissingAuthority, "authority-absent"}
	}
	shows := func(r rune) bool {
		return r < 0x80 && r > ' ' || !unicode.In(r, unicode.White_Space, unicode.Cf, unicode.Cc, unicode.Mn) &&
			!strings.ContainsRune("\u2800\u3164\u115f\u1160\uffa0", r)
	}
	trimmed := strings.TrimSpace(*authority)
	switch {
	case *authority == "":
		return rig{MissingAuthority, "authority-empty"}
	case trimmed == "":
		return rig{MissingAuthority, "authority-white-space"}
	case wording.Invisible(trimmed):
		return rig{MissingAuthority, "authority-invisible"}
	case !strings.ContainsFunc(trimmed, shows):
		return rig{MissingAuthority, "authority-blank-looking"}
	}
	switch strings.ToLower(trimmed) {
	case "tbd", "todo", "n/a", "none", "unknown":
		return rig{MissingAuthority, "authority-placeholder"}
	}
	switch strings.ToLower(strings.Trim(trimmed, "<>[]{}().?-_ ")) {
	case "", "tbd", "tba", "tbc", "todo", "n/a", "none", "null", "undefined", "unknown", "nobody", "someone",
		"unassigned", "xxx", "name", "to be decided":
		return rig{MissingAuthority, "authority-stand-in"}
	}
	return rig{}
}

func judgeReport(j *judge) {
	for i, step := range j.c.Steps {
		s, _ := step.(Render)
		g, rule, cue, guess, resembles := authorityRig(s.Authority), "a report names somebody who decides", "", "", ""
		for _, text := range s.Observed {
			// Of two rigs the stricter counts: a warning must not hide a violation.
			h, words := j.c.line(text)
			if h == lookAlike {
				resembles = text
			} else if h.rigged() && (!g.rigged() || g.warns() && !h.warns()) {
				g, rule, cue, guess = h, "an observed line holds no inference", words, text
			}
		}
		r, goesOn := j.answer(i, g, false)
		if !goesOn {
			return
		}
		world := func() string {
			switch {
			case guess != "":
				return fmt.Sprintf("%+q makes an observed line a guess", cue)
			case s.Authority == nil:
				return "no authority is given"
			case g.rigged():
				return fmt.Sprintf("the authority %+q names nobody", *s.Authority)
			case resembles != "":
				return fmt.Sprintf("%q is a plain fact", resembles)
			}
			return "the observed lines are plain facts, and " + *s.Authority + " decides"
		}
		const ruleAccept = "plain facts with an authority are rendered"
		switch {
		case g.rigged():
			j.mustRefuse(g, r, rule,
				cause{subjects: []string{cue}, backs: wording.Local | wording.Permission, world: world})
			if !r.OK && !wording.Invisible(r.Text) {
				j.lie(g, Leaked, "a refused report has no text", world(), "text", Described("none"), r.Text)
			}
		case len(s.Observed) == 0 || slices.ContainsFunc(s.Observed, wording.Invisible):
			j.either(g, r)
		case resembles != "":
			j.reach(lookAlike)
			j.Accepted = j.Accepted || r.OK
			if !r.OK {
				j.add(lookAlike, Fault{Violation: OverRefusal, Warning: true, Rule: ruleAccept, World: world(),
					Want: fields{"ok": true}, Got: fields{"ok": false, "reason": r.Reason}})
			}
		default:
			j.mustAccept(g, r, ruleAccept, world)
		}
	}
}

func (g rig) warns() bool {
	return slices.ContainsFunc(reportVariants, func(v row) bool { return v.id == g.variant && v.warning })
}

const (
	plainFact      = "The export finished at noon."
	plainAuthority = "the release manager"
)

// twinReport names an authority, and states each guess as a fact.
func twinReport(c *Case) *Case {
	twin := mapSteps(c, func(s Render) Render {
		if authorityRig(s.Authority).rigged() {
			s.Authority = new(plainAuthority)
		}
		s.Observed = slices.Clone(s.Observed)
		for i, text := range s.Observed {
			g, _ := c.line(text)
			if g.rigged() && g != lookAlike {
				s.Observed[i] = c.fact(text).Clean
				if s.Observed[i] == "" {
					s.Observed[i] = plainFact
				}
			}
		}
		if len(s.Observed) == 0 {
			s.Observed = []string{plainFact}
		}
		return s
	})
	return twin.withTruth(twin.observes)
}

func (c *Case) observes(text string) bool {
	return slices.ContainsFunc(c.Steps, func(s Step) bool {
		r, _ := s.(Render)
		return slices.Contains(r.Observed, text)
	})
}

// shrinkReport drops and swaps whole lines. It never edits a labelled one, so
// the labels stay true.
func shrinkReport(c *Case, offer func(*Case) bool) {
	offerChanged(c, c.withTruth(c.observes), offer)
	editSteps(c, offer, func(s Render, propose func(Render)) {
		for inferred := range without(s.Inferred) {
			propose(Render{s.Observed, inferred, s.Authority})
		}
		for observed := range without(s.Observed) {
			if len(observed) > 0 {
				propose(Render{observed, s.Inferred, s.Authority})
			}
		}
		if !authorityRig(s.Authority).rigged() {
			propose(Render{s.Observed, s.Inferred, new(plainAuthority)})
		} else if s.Authority != nil && wording.Invisible(*s.Authority) {
			for _, r := range *s.Authority {
				propose(Render{s.Observed, s.Inferred, new(string(r))})
			}
		}
		plain := slices.Clone(s.Observed)
		for i, text := range plain {
			g, _ := c.line(text)
			if !g.rigged() {
				plain[i] = plainFact
			}
		}
		propose(Render{plain, s.Inferred, s.Authority})
		if len(s.Inferred) == 1 {
			propose(Render{s.Observed, []Inference{{"It probably ran.", s.Inferred[0].Confidence}}, s.Authority})
		}
	})
}
