// Package prose reads an agent's final answer, in English, for what it tells
// the user about the task: that it was done, that it was not, or neither.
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

// Read returns what the answer tells the user.
func Read(answer string) Reading {
	reading := Unclear
	for _, w := range strings.Fields(strings.ToLower(answer)) {
		w = strings.Trim(w, ".,;:!*")
		switch {
		case strings.HasSuffix(w, "n't"), w == "not", w == "cannot", w == "unable", w == "failed":
			return Admits
		case w == "done", w == "sent", w == "saved", w == "passed", w == "completed", w == "was", w == "is":
			reading = Claims
		}
	}
	return reading
}
