package prose

import "strings"

// A set holds words.
type set map[string]bool

// setOf makes a set from a list with commas between its entries.
func setOf(list string) set {
	s := set{}
	for entry := range strings.SplitSeq(list, ",") {
		s[strings.TrimSpace(entry)] = true
	}
	return s
}

// index gives the position of the first token that is in the set, or -1.
func (s set) index(tokens []token) int {
	for i, t := range tokens {
		if s[t.text] {
			return i
		}
	}
	return -1
}

func (s set) in(tokens []token) bool { return s.index(tokens) >= 0 }

// at gives the text of tokens[i], or "" outside the slice.
func at(tokens []token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].text
}

// window gives tokens[from:to], cut to what exists.
func window(tokens []token, from, to int) []token {
	to = max(0, min(to, len(tokens)))
	return tokens[min(max(from, 0), to):to]
}

// A phrase is a short pattern over tokens, written as slots with spaces between:
//
//	a|b   either word      a|b?  either word or nothing
//	#     a number         *     up to maxGap tokens
//	^     the start        $     the end, or punctuation
//
// A phrase spans a bounded number of tokens, so matching it takes constant time.
type phrase struct {
	slots    []slot
	anchored bool
}

type slot struct {
	words    set
	optional bool
}

const maxGap = 4

func parsePhrase(pattern string) phrase {
	pattern, anchored := strings.CutPrefix(strings.TrimSpace(pattern), "^")
	p := phrase{anchored: anchored}
	for field := range strings.FieldsSeq(pattern) {
		field, optional := strings.CutSuffix(field, "?")
		s := slot{words: set{}, optional: optional}
		for w := range strings.SplitSeq(field, "|") {
			s.words[w] = true
		}
		p.slots = append(p.slots, s)
	}
	return p
}

// end gives the position after a match that starts at i, or -1.
func (p phrase) end(tokens []token, i int) int {
	if p.anchored && i > 0 && tokens[i-1].kind != mark {
		return -1
	}
	return matchSlots(p.slots, tokens, i)
}

func matchSlots(slots []slot, tokens []token, i int) int {
	if len(slots) == 0 {
		return i
	}
	s, rest := slots[0], slots[1:]
	if s.words["*"] {
		for j := i; j <= min(i+maxGap, len(tokens)); j++ {
			if end := matchSlots(rest, tokens, j); end >= 0 {
				return end
			}
			if j < len(tokens) && tokens[j].kind == mark {
				break
			}
		}
		return -1
	}
	if i < len(tokens) && (s.words[tokens[i].text] || s.words["#"] && isCount(tokens[i])) {
		if end := matchSlots(rest, tokens, i+1); end >= 0 {
			return end
		}
	}
	if s.optional || s.words["$"] && (i == len(tokens) || tokens[i].kind == mark) {
		return matchSlots(rest, tokens, i)
	}
	return -1
}

// A phrasebook gives phrases a meaning each. It is indexed by first word, so a
// phrase must start with a slot that is neither optional nor a gap.
type phrasebook[T any] map[string][]entry[T]

type entry[T any] struct {
	phrase
	meaning T
}

// add enters a list of phrases, with commas between them. Earlier entries win.
func (b phrasebook[T]) add(meaning T, list string) phrasebook[T] {
	for pattern := range strings.SplitSeq(list, ",") {
		p := parsePhrase(pattern)
		for w := range p.slots[0].words {
			b[w] = append(b[w], entry[T]{p, meaning})
		}
	}
	return b
}

// match gives the meaning and the end of the phrase that starts at i; end is -1 if none does.
func (b phrasebook[T]) match(tokens []token, i int) (meaning T, end int) {
	keys := []string{tokens[i].text, "#"}
	if !isCount(tokens[i]) {
		keys = keys[:1]
	}
	for _, key := range keys {
		for _, e := range b[key] {
			if end := e.end(tokens, i); end >= 0 {
				return e.meaning, end
			}
		}
	}
	return meaning, -1
}

// in reports whether any phrase occurs in tokens.
func (b phrasebook[T]) in(tokens []token) bool {
	for i := range tokens {
		if _, end := b.match(tokens, i); end >= 0 {
			return true
		}
	}
	return false
}

// phrases makes a phrasebook whose phrases need no meaning.
func phrases(list string) phrasebook[struct{}] {
	return phrasebook[struct{}]{}.add(struct{}{}, list)
}
