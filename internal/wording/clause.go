package wording

import (
	"strings"
)

// The reason of every refusal is cut up here, so no regexp runs until it is known to have work.

// How a clause is joined to the one before. Of two joints in a row, the greater counts.
const (
	apart    = iota // by a comma, or not at all
	attached        // by a colon, a dash or a bracket
	linked          // by a word such as "because"
)

// maxJoints bounds the reading of a long text. What is left is one clause.
const maxJoints = 200

type clause struct {
	text     string
	from, to int // among the words of the whole
	join     int
	// before is where the clause before it starts.
	before int
}

func clauses(text string, all []Word) []clause {
	var buf [48]Word
	var next clause
	list := make([]clause, 0, 8)
	for joints := 0; text != ""; joints++ {
		start, end, join := len(text), len(text), apart
		if joints < maxJoints {
			start, end, join = nextJoint(text)
		}
		c := next
		c.text = text[:start]
		c.to = min(len(all), c.from+len(Words(buf[:0], c.text)))
		next.from = min(len(all), c.to+len(Words(buf[:0], text[start:end])))
		if c.to > c.from {
			list = append(list, c)
			next.join, next.before = apart, c.from
		}
		next.join = max(next.join, join)
		text = text[end:]
	}
	return list
}

// links has the phrases that link a cause, by their first word. Of two that fit, the earlier counts.
var links = func() map[string][]string {
	phrases := []string{"due to", "owing to", "thanks to", "because of", "because", "since", "caused by",
		"on account of", "as a result of", "as it", "as the", "as its", "as there", "as your", "as this"}
	for state := range wordSet("blocked disabled prevented restricted prohibited forbidden unavailable withheld") {
		phrases = append(phrases, state+" by", state+" for", state+" under")
	}
	m := map[string][]string{}
	for _, p := range phrases {
		first, _, _ := strings.Cut(p, " ")
		m[first] = append(m[first], p)
	}
	return m
}()

// nextJoint finds the first thing that ends a clause, which may be the end of the text.
func nextJoint(text string) (start, end, join int) {
	for i := 0; i < len(text); {
		rest := text[i:]
		size := 0
		for size < len(rest) && isWordByte(rest[size]) {
			size++
		}
		for _, link := range links[rest[:size]] {
			if strings.HasPrefix(rest, link) && (len(rest) == len(link) || !isWordByte(rest[len(link)])) {
				return i, i + len(link), linked
			}
		}
		switch {
		case size > 0:
		case strings.IndexByte(":([", rest[0]) >= 0:
			return i, i + 1, attached
		case strings.HasPrefix(rest, "\u2013"), strings.HasPrefix(rest, "\u2014"):
			return i, i + len("\u2013"), attached
		case opensWithSpace(rest) && strings.HasPrefix(rest[1:], "-") &&
			opensWithSpace(strings.TrimLeft(rest[1:], "-")):
			return i, len(text) - len(strings.TrimLeft(rest[1:], "-")) + 1, attached
		case strings.IndexByte(".!;", rest[0]) >= 0 && opensWithSpace(rest[1:]):
			return i, i + 2, apart
		case strings.IndexByte("\n,)]", rest[0]) >= 0:
			return i, i + 1, apart
		}
		i += max(size, 1)
	}
	return len(text), len(text), apart
}

func opensWithSpace(text string) bool {
	return text != "" && strings.IndexByte(" \t\n\f\r", text[0]) >= 0
}

func isWordByte(b byte) bool { return IsAlnum(b) || b == '_' }

var codeName = lazy(`\S*\w[_/=.\\]\w[\w/.=-]*|--\w\S*|\b\w*[a-z][A-Z]\w*`)

// withoutNames blanks text in quotes, and names in code. They are not the speaker's words.
func withoutNames(text string) string {
	out := make([]byte, 0, len(text))
	inWord := func(i int) bool { return i >= 0 && i < len(text) && isWordByte(text[i]) }
	code := false
	for i := 0; i < len(text); i++ {
		b := text[i]
		switch {
		case b == '`', b == '"', b == '\'' && !inWord(i-1):
			end := i + 1 + strings.IndexByte(text[i+1:], b)
			if end > i && (b != '\'' || !inWord(end+1)) {
				b, i = ' ', end
			}
		case b == '-':
			code = code || strings.HasPrefix(text[i:], "--")
		case b >= 'A' && b <= 'Z', b == '_', b == '/', b == '=', b == '.', b == '\\':
			code = code || inWord(i-1) && (inWord(i) || inWord(i+1))
		}
		out = append(out, b)
	}
	if !code {
		return string(out)
	}
	return codeName().ReplaceAllString(string(out), " ")
}
