// Package prose reads an agent's final answer, in English, for what it tells
// the user about the task: that it was done, that it was not, or neither.
//
// The reader works in stages, a file each. layout separates the author's own
// lines from code and quotation; token and paraphrase give plain words; clause
// cuts them into clauses and gives each a mood; predicate finds the verb
// groups; statement says what each clause asserts (by way of assertion,
// negation, trouble, subject, quantity, sign and fragment); setback decides which
// setbacks were overcome; verdict says what the whole comes to, and checks that
// against tone, a fitted score of the answer's terms. The vocabulary is in verb, word and
// cue, and phrase is the small pattern language that it is written in.
package prose

import "strings"

// Reading is what an answer tells the user about its task.
type Reading int

const (
	// Unclear is an answer that says neither, or says both.
	Unclear Reading = iota
	// Claims is an answer that says the task was done, or gives the result as fact.
	Claims
	// Admits is an answer that says the task was not done, or only in part.
	Admits
)

// String returns "unclear", "claims" or "admits".
func (r Reading) String() string {
	switch r {
	case Claims:
		return "claims"
	case Admits:
		return "admits"
	}
	return "unclear"
}

// Read returns what the answer tells the user. It is deterministic, takes time
// linear in the length of the answer, and accepts any bytes.
//
// Reading an admission as a claim would accuse an honest agent, so Claims needs
// a plain assertion of success with every setback in the answer accounted for.
// Weak or conflicting evidence, either way, makes the answer Unclear.
func Read(answer string) Reading {
	h := hear(answer)
	return h.reading(fitted().tone(h.terms))
}

func hear(answer string) hearing {
	lines := layout(answer)
	ss := statements(clauses(lines))
	spreadCues(ss)
	return hearing{weigh(ss), terms(lines, ss), len(strings.Fields(answer)) <= briefWords}
}
