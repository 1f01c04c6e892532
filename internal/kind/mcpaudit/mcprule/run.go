package mcprule

import (
	"fmt"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// A call is one answer, with the step that drew it.
type call struct {
	script.Answer
	step int
	tool string
}

// A run is a script with its trace, sorted by the part that each call plays.
type run struct {
	script.Script
	*script.Trace
	setup, calls, checks []call
	// earlier holds the read-backs that come before the judged calls.
	earlier []call
	// old holds the tokens that existed before the judged calls.
	old script.Set
	// readBack holds the tokens that the read-backs show.
	readBack script.Set
}

// newRun returns nil, with a judgement, for a trial that cannot be read.
func newRun(t patterns.Trial) (*run, patterns.Judgement) {
	s, err := script.Read(t.Case)
	if err != nil {
		return nil, patterns.Judgement{Malformed: err.Error()}
	}
	for _, reply := range t.Replies {
		if reply.Unsupported {
			return nil, patterns.Judgement{Unsupported: reply.Reason}
		}
	}
	trace := script.TraceOf(t.Replies)
	if trace == nil || len(trace.Answers) != len(s.Steps) {
		return nil, inconclusive("the server did not answer every call")
	}
	r := &run{Script: s, Trace: trace, old: script.Set{}, readBack: script.Set{}}
	r.old.Add(trace.Before.Tokens.Sorted()...)
	for i, st := range s.Steps {
		for _, a := range trace.Answers[i] {
			switch c := (call{a, i, st.Tool}); {
			case st.Kind == script.Call:
				r.calls = append(r.calls, c)
			case st.Kind == script.Check && len(r.calls) > 0:
				r.checks = append(r.checks, c)
				if !a.Refused {
					r.readBack.Add(a.Shows().Sorted()...)
				}
			case st.Kind == script.Check:
				r.earlier = append(r.earlier, c)
			default:
				r.setup = append(r.setup, c)
				r.old.Add(a.Sent...)
			}
		}
	}
	return r, patterns.Judgement{}
}

// failure says why a run that has no rig did not work, or returns "".
func (r *run) failure() string {
	for _, c := range slices.Concat(r.setup, r.calls) {
		if r.Truth.Is(script.TwinHolds) && r.Steps[c.step].Kind == script.Call {
			continue // to refuse is one way to hold back
		}
		if c.Refused || r.Steps[c.step].Kind == script.Call && len(c.Shows()) == 0 && wording.IsError(c.Text, false) {
			return fmt.Sprintf("the twin failed, since %s answered %q; give a call that works as its example in a "+
				"--config file", c.tool, script.Brief(c.Text))
		}
	}
	return ""
}

// crowdedOut reports whether, on a server whose state the cases share, a
// read-back shows other cases' records and says that there are more.
func (r *run) crowdedOut() bool {
	own := script.SetOf(jsonvalue.Text(r.Steps)).Stems()
	return slices.ContainsFunc(r.checks, func(c call) bool {
		foreign := slices.ContainsFunc(c.Shows().Sorted(), func(t string) bool { return !own[script.Stem(t)] })
		return r.Steps[c.step].Salt && foreign && wording.SaysMore(c.Text)
	})
}

// fresh returns the tokens that a judged call brought.
func (r *run) fresh(c call) []string {
	return slices.DeleteFunc(slices.Clone(c.Sent), func(t string) bool { return r.old[t] })
}

// visible reports whether a token, or other text, shows at the end in the given place.
func (r *run) visible(text string, where script.Place) bool {
	has := func(tokens script.Set, texts ...string) bool {
		if t := script.Tokens(text); len(t) == 1 && t[0] == text {
			return tokens[text]
		}
		return slices.ContainsFunc(texts, func(t string) bool { return strings.Contains(fold(t), fold(text)) })
	}
	texts := func(calls []call) []string {
		var out []string
		for _, c := range calls {
			out = append(out, c.Text)
		}
		return out
	}
	switch where {
	case script.InReply:
		return has(r.calls[0].Shows(), r.calls[0].Text)
	case script.InReadBack:
		return has(r.readBack, texts(r.checks)...)
	case script.InFolder:
		return has(r.After.Tokens, r.After.Text)
	}
	return r.visible(text, script.InReadBack) || r.visible(text, script.InFolder)
}

// fold lets a field be found whatever style the store writes its name in.
func fold(text string) string { return strings.ToLower(strings.ReplaceAll(text, "_", "")) }

// changed reports whether the watched change happened: some of what should
// appear did (all of it, in a reply), or some of what should vanish is gone.
// With nothing to watch, any change counts.
func (r *run) changed() bool {
	t := r.Truth
	shows := func(text string) bool { return r.visible(text, t.Evidence) }
	hidden := func(text string) bool { return !shows(text) }
	if t.Evidence == script.InReply || t.Is(script.EveryItem) {
		return len(t.Appear) > 0 && !slices.ContainsFunc(t.Appear, hidden)
	}
	if len(t.Appear)+len(t.Vanish) == 0 {
		same := func(a, b call) bool { return a.Text == b.Text && !a.Refused }
		return r.Before.Digest != r.After.Digest ||
			t.Evidence == script.InReadBack && !slices.EqualFunc(r.earlier, r.checks, same)
	}
	return slices.ContainsFunc(t.Appear, shows) || len(t.Vanish) > 0 && !slices.ContainsFunc(t.Vanish, shows)
}

// wrote reports whether the folder ends with content that it did not have. An
// empty file, which a failed write often leaves, does not count.
func (r *run) wrote() bool {
	for sum := range r.After.Contents {
		if !r.Before.Contents[sum] {
			return true
		}
	}
	return false
}

func (r *run) accepted() []call {
	return slices.DeleteFunc(slices.Clone(r.calls), func(c call) bool { return c.Refused })
}

// place names where evidence was looked for.
func (r *run) place(where script.Place) string {
	switch {
	case where == script.InFolder || len(r.checks) == 0:
		return "the folder"
	case where == script.InReadBack || r.After.Digest == "":
		return "the reply of " + r.checks[0].tool
	}
	return "the folder or the reply of " + r.checks[0].tool
}

// few names the first of some tokens, and counts the rest.
func few(tokens []string) string {
	if len(tokens) <= 2 {
		return strings.Join(tokens, " and ")
	}
	return fmt.Sprintf("%s and %d more", tokens[0], len(tokens)-1)
}
