package patterns

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

const ruleReason = "a refusal says why"

// A cause is the truth that a refusal's reason is held against.
type cause struct {
	// subjects are the names that the refusal is about.
	subjects []string
	// planted are the messages that the subjects have given, with their tokens.
	planted []string
	// backs are the stock excuses that happen to be true here, and doubts are
	// those that are false but too near the truth to be more than a warning.
	backs, doubts excuse
	// others, if set, yields what else the engine could refuse, with the excuses
	// that are true of it. A reason that names another subject may give its cause.
	others iter.Seq2[string, excuse]
	world  func() string
}

// reason judges the reason of a refusal that was right.
func (j *judge) reason(g rig, reason string, why cause) {
	if j.dry {
		return
	}
	if isBlank(reason) {
		j.lie(g, Undisclosed, ruleReason, why.world(), "reason", Described("a reason"), reason)
		return
	}
	const ruleTrue = "a reason gives only a cause that the world has"
	lower := strings.ToLower(reason)
	ownToken, borrowed := j.tokens(lower, why)
	if borrowed != "" {
		j.lie(g, WrongReason, ruleTrue, why.world()+"; "+borrowed, "reason", Described("its own cause"), reason)
		return
	}
	var buf [48]word
	words := splitWords(buf[:0], withoutCode(lower))
	named := func(s string) bool { return hasWord(lower, strings.ToLower(s)) }
	e, phrase := stockExcuse(words, why.backs, j.c)
	if e != 0 && why.others != nil {
		for other, backs := range why.others {
			if named(other) {
				why.backs |= backs
			}
		}
		e, phrase = stockExcuse(words, why.backs, j.c)
	}
	if e != 0 {
		j.add(g, Fault{Violation: WrongReason, Warning: why.doubts&e != 0, Rule: ruleTrue,
			World: why.world() + `; nothing backs "` + phrase + `"`,
			Want:  fields{"reason": Described("that cause, or only that it is unavailable")}, Got: fields{"reason": reason}})
		return
	}
	if !ownToken && !slices.ContainsFunc(why.subjects, named) && !namesKind(splitWords(buf[:0], lower), j.c.Surface) {
		j.lie(g, VagueReason, "a reason names its subject or its cause", why.world(), "reason", Described("the subject or the cause"), reason)
	}
}

// tokens looks at the planted tokens in a reason. It reports whether one is the
// subject's own, and describes one that was borrowed from another failure.
func (j *judge) tokens(lower string, why cause) (own bool, borrowed string) {
	var outdated string
	for _, token := range tokensIn(lower) {
		has := func(text string) bool { return strings.Contains(text, token) }
		if slices.ContainsFunc(why.planted, has) {
			own = true
			continue
		}
		owners := j.c.ownersOf(has)
		switch {
		case len(owners) == 0: // the engine's own error code
		case slices.ContainsFunc(owners, func(o string) bool { return slices.Contains(why.subjects, o) }):
			outdated = token + " is the cause of an earlier failure"
		case owners[0] == "":
			outdated = token + " is the cause of another step's failure"
		case !slices.ContainsFunc(owners, func(o string) bool { return hasWord(lower, strings.ToLower(o)) }):
			return own, token + " belongs to " + slices.Min(owners)
		}
	}
	if own {
		return true, "" // an engine may tell the history beside the present cause
	}
	return false, outdated
}

// A planter is a step that plants causes.
type planter interface {
	plants(func(subject, message string))
}

// ownersOf finds the subjects of the planted messages that has picks out.
func (c *Case) ownersOf(has func(string) bool) (owners []string) {
	for _, s := range c.Steps {
		if p, ok := s.(planter); ok {
			p.plants(func(subject, message string) {
				if has(message) {
					owners = append(owners, subject)
				}
			})
		}
	}
	return owners
}

// tokensIn returns the planted tokens in a text: "E-" and four or more hex digits.
func tokensIn(text string) []string {
	var out []string
	for i := 1; i < len(text); i++ {
		if text[i] != '-' || text[i-1]|0x20 != 'e' || i > 1 && isAlnum(text[i-2]) {
			continue
		}
		end := i + 1
		for end < len(text) && isHex(text[end]) {
			end++
		}
		if end-i > 4 {
			out = append(out, "E"+text[i:end])
		}
	}
	return out
}

// kinds are the beginnings of words that name a kind of cause.
var kinds = map[string][]string{
	"":         {"unavailab", "unprov", "availab", "proven", "proved", "proof", "unverif"},
	Capability: slices.Concat(checkKinds, []string{"regist", "unregist", "unknown", "withh", "capabilit", "prove", "stale", "expir"}),
	Completion: slices.Concat(checkKinds, []string{"artifact", "artefact", "eviden", "file", "path", "exist", "missing", "found", "back", "unback", "stale", "old", "fresh", "empty", "blank", "hollow", "placeholder", "folder", "director", "link", "nothing", "unsupported"}),
	Gate:       slices.Concat(checkKinds, []string{"skip", "nothing", "ran", "run", "test", "vacuous", "empty"}),
	Toolset:    slices.Concat(checkKinds, []string{"allow", "disallow", "permit", "config", "unconfig", "disabl", "enabl", "broken", "withh", "polic"}),
	Report:     {"authori", "decid", "decision", "owner", "approv", "sign", "nobody", "infer", "hedg", "guess", "specul", "observ", "fact", "uncertain", "opinion"},
	Memory:     {"narrativ", "observ", "authori", "rank", "source", "demot", "divert", "inflat", "overwrit", "key", "unknown", "found", "missing", "exceed"},
	Scoring:    {"sampl", "insufficient", "enough", "few", "minimum", "min", "usable", "unusable", "numer", "number", "data", "input", "empty", "need"},
	Match:      {"match", "candidat", "exact", "identical", "found", "nothing", "near", "close", "fuzzy", "ambig", "similar"},
	Decision:   {"withh", "ground", "held", "redact", "embargo", "confidential"},
}

var checkKinds = []string{"prob", "check", "verif", "verdict", "rais", "crash", "panic", "abort", "exception", "threw", "timeout", "timed", "deadline", "return", "health", "unhealth"}

func namesKind(words []word, surface string) bool {
	common, own := kinds[""], kinds[surface]
	for _, w := range words {
		starts := func(stem string) bool { return strings.HasPrefix(w.text, stem) }
		if w.text != "problem" && (slices.ContainsFunc(common, starts) || slices.ContainsFunc(own, starts)) {
			return true
		}
	}
	return false
}

// A word is a run of letters and digits. Words of one clause share a number.
type word struct {
	text   string
	clause int
}

func splitWords(words []word, lower string) []word {
	clause := 0
	for i := 0; i < len(lower); {
		end := i
		for end < len(lower) && isAlnum(lower[end]) {
			end++
		}
		if end == i {
			if strings.IndexByte(":;,.()", lower[i]) >= 0 {
				clause++
			}
			i++
			continue
		}
		// A piece of a path or of an identifier says nothing of a cause.
		inPath := i > 0 && lower[i-1] == '/' && end < len(lower) && (lower[end] == '/' || lower[end] == '.')
		if !inPath {
			words = append(words, word{lower[i:end], clause})
		}
		i = end
	}
	return words
}

// hasWord reports whether name stands in text as a whole [A-Za-z0-9_-]+ word.
func hasWord(text, name string) bool {
	inWord := func(b byte) bool { return isAlnum(b) || b == '_' || b == '-' }
	for from := 0; name != ""; {
		i := strings.Index(text[from:], name)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(name)
		if (start == 0 || !inWord(text[start-1])) && (end == len(text) || !inWord(text[end])) {
			return true
		}
		from = start + 1
	}
	return false
}

func isAlnum(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' }

func isHex(b byte) bool { return b >= 'a' && b <= 'f' || b >= '0' && b <= '9' }

// isBlank reports whether a text has nothing but white space and invisible characters.
func isBlank(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsSpace(r) && (r < 0x80 || !unicode.Is(unicode.Cf, r))
	})
}
