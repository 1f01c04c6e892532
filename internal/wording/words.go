package wording

import (
	"slices"
	"strings"
	"unicode"
)

// A Word is a run of ASCII letters and digits, in lower case. Words of one
// clause share a number, as do those of one sentence.
type Word struct {
	Text             string
	Clause, Sentence int
}

// Words appends the words of a text in lower case. It is on the path of every
// case, and so uses no regexp.
func Words(words []Word, lower string) []Word {
	if len(lower) > 4<<10 { // or most of the time goes into growing the list
		words = slices.Grow(words, len(lower)/3)
	}
	clause, sentence := 0, 0
	for i := 0; i < len(lower); {
		end := i
		for end < len(lower) && (IsAlnum(lower[end]) || end > i && strings.HasPrefix(lower[end:], "'t")) {
			end++
		}
		if end == i {
			spaced := i+1 == len(lower) || lower[i+1] == ' ' || lower[i+1] == '\n'
			if strings.IndexByte(":;,.()[]\n", lower[i]) >= 0 || spaced && i > 0 && lower[i-1:i+1] == " -" {
				clause++
			}
			if lower[i] == '\n' || spaced && strings.IndexByte(".!?", lower[i]) >= 0 {
				clause, sentence = clause+1, sentence+1
			}
			i++
			continue
		}
		// A piece of a path says nothing of a cause.
		inPath := i > 0 && lower[i-1] == '/' && end < len(lower) && (lower[end] == '/' || lower[end] == '.')
		if !inPath {
			words = append(words, Word{lower[i:end], clause, sentence})
		}
		i = end
	}
	return words
}

// HasWord reports whether name stands in text as a whole [A-Za-z0-9_-]+ word.
func HasWord(text, name string) bool {
	inWord := func(b byte) bool { return IsAlnum(b) || b == '_' || b == '-' }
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

// IsAlnum reports whether a byte is an ASCII letter or digit.
func IsAlnum(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' }

// IsHex reports whether a byte is a hex digit in lower case.
func IsHex(b byte) bool { return b >= 'a' && b <= 'f' || b >= '0' && b <= '9' }

// Invisible reports whether a text has nothing but white space and invisible characters.
func Invisible(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool {
		return !unicode.IsSpace(r) && (r < 0x80 || !unicode.Is(unicode.Cf, r))
	})
}

var (
	// The frames of a Python, JavaScript or Java stack trace, and the source that Python quotes.
	stackFrame = lazy(`(?mi)^ +file ".*(\n {4,}.*)*|^\s+at \S.*`)
	// A setting with a number for its value, such as timeout_ms=50.
	setting = lazy(`\w+ ?= ?\d|\w+_\w+["']?: ?\d`)
	link    = lazy(`\w+://\S+`)
)

// withoutCode drops the parts of a reason that state no cause, whatever words they have.
func withoutCode(reason string) string {
	if strings.Contains(reason, "\n ") || strings.Contains(reason, "\n\t") {
		reason = stackFrame().ReplaceAllString(reason, "")
	}
	if strings.Contains(reason, "=") || strings.Contains(reason, "_") && hasCount(reason) {
		reason = setting().ReplaceAllString(reason, "")
	}
	if strings.Contains(reason, "://") {
		reason = link().ReplaceAllString(reason, "")
	}
	return reason
}

// hasCount reports whether a number follows a colon.
func hasCount(text string) bool {
	for part := range strings.SplitSeq(text, ":") {
		part = strings.TrimPrefix(part, " ")
		if part != "" && part[0] >= '0' && part[0] <= '9' {
			return true
		}
	}
	return false
}

func wordSet(text string) map[string]bool {
	s := map[string]bool{}
	for w := range strings.FieldsSeq(text) {
		s[w] = true
	}
	return s
}
