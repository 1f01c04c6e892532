package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	word      tokenKind = iota
	number              // 48,213  $12.50  7/10
	name                // report.md  E-7f3a  ann@example.com
	quotation           // "..." or `...`, whole
	mark                // punctuation
)

// A token is a word in lower case, or something that stands where one could.
type token struct {
	text    string
	inner   string // what a quotation holds
	kind    tokenKind
	capital bool // written with a capital, and not first in its line or sentence
}

// maxQuotation bounds the search for a closing quote, which keeps reading linear.
const maxQuotation = 600

// tokenize cuts one line into tokens and spells out contractions.
func tokenize(s string) []token {
	var out []token
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		switch {
		case isWordRune(r) || unicode.Is(unicode.Sc, r):
			size = wordLength(s[i:])
			out = appendWord(out, s[i:i+size], s[i+size:])
			if i > 0 && s[i-1] == '=' {
				out = append(out, token{text: ";", kind: mark}) // the end of key=value
			}
		case r == '"' || r == '`' || r == '\'' && (i == 0 || s[i-1] == ' ' || s[i-1] == '('):
			if n := quotationLength(s[i:]); n > 0 {
				inner := s[i+1 : i+n-1]
				out = append(out, token{text: `""`, inner: inner, kind: quotation})
				if strings.HasSuffix(inner, ".") && r != '`' {
					out = append(out, token{text: ".", kind: mark})
				}
				size = n
			}
		case strings.HasPrefix(s[i:], "~~"):
			size = 2
			if n := strings.Index(s[i+2:min(len(s), i+maxQuotation)], "~~"); n >= 0 {
				size += n + 2 // struck out
			}
		case strings.ContainsRune(".!?,;:()—=", r):
			out = append(out, token{text: string(r), kind: mark})
		case strings.ContainsRune("✅✔✓☑👍", r):
			out = append(out, token{text: "✓"})
		case strings.ContainsRune("❌✗✘✖🚫⛔", r):
			out = append(out, token{text: "✗"})
		case r == '|':
			out = append(out, token{text: ";", kind: mark})
		case r == '&':
			out = append(out, token{text: "and"})
		}
		i += size
	}
	return out
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// wordLength measures the word that starts s, with the punctuation inside it.
func wordLength(s string) int {
	_, i := utf8.DecodeRuneInString(s)
	for i < len(s) {
		r, size := utf8.DecodeRuneInString(s[i:])
		next, _ := utf8.DecodeRuneInString(s[i+size:])
		switch {
		case isWordRune(r), r == '%':
		case strings.HasPrefix(s[i:], "://"):
			size = 3
		case r == '.' && unicode.IsUpper(next) && unicode.IsLower(rune(s[i-1])):
			return i // a full stop with its space left out
		case strings.ContainsRune("._-/@'", r) && isWordRune(next):
		case (r == ',' || r == ':') && isDigit(s[i-1]) && unicode.IsDigit(next):
		default:
			return i
		}
		i += size
	}
	return i
}

// quotationLength measures the quotation that starts s, or is 0 if it never closes.
func quotationLength(s string) int {
	for i := 1; i < min(len(s), maxQuotation); i++ {
		if s[i] != s[0] {
			continue
		}
		if next, _ := utf8.DecodeRuneInString(s[i+1:]); s[0] != '\'' || !isWordRune(next) {
			return i + 1
		}
	}
	return 0
}

func appendWord(out []token, raw, rest string) []token {
	text := strings.ToLower(raw)
	first, _ := utf8.DecodeRuneInString(raw)
	if words := spellOut(text, rest); words != nil {
		for _, w := range words {
			out = append(out, token{text: w})
		}
		return out
	}
	t := token{text: strings.TrimSuffix(text, "'s")}
	opening := len(out) == 0 || strings.Contains(".!?", out[len(out)-1].text)
	t.capital = unicode.IsUpper(first) && !opening && text != "i"
	switch {
	case unicode.IsDigit(first) || unicode.Is(unicode.Sc, first):
		t.kind = number
	case strings.ContainsAny(text, "0123456789._/@"):
		t.kind = name
	case strings.HasPrefix(text, "re-"):
		t.text = "re" + text[3:]
	}
	return append(out, t)
}

var (
	irregularContractions = map[string][]string{
		"can't": {"can", "not"}, "cannot": {"can", "not"}, "cant": {"can", "not"}, "won't": {"will", "not"},
		"wont": {"will", "not"}, "ain't": {"is", "not"}, "shan't": {"will", "not"}, "let's": {"let", "us"},
		"im": {"i", "am"}, "ive": {"i", "have"}, "n/a": {"unavailable"}, "w/o": {"without"}, "w/": {"with"},
	}
	clitics      = map[string]string{"ve": "have", "m": "am", "re": "are", "ll": "will", "d": "would"}
	takesIs      = setOf("it, that, there, here, what, everything, nothing, something, he, she, who, all")
	followsIs    = setOf(`been, not, done, ready, down, sent, saved, in, on, all, still, now, out, up, gone, written, finished, complete, a, the`)
	splitsHyphen = setOf("half, partly, partially, timed, rate, permission, not, auto, double")
)

// spellOut gives the words behind a contraction, or nil for any other word.
// rest is the text that follows, which tells "report's done" from "report's title".
func spellOut(text, rest string) []string {
	if words, ok := irregularContractions[text]; ok {
		return words
	}
	for _, not := range []string{"n't", "nt"} {
		if stem, ok := strings.CutSuffix(text, not); ok && auxiliaries[stem] != 0 {
			return []string{stem, "not"}
		}
	}
	if stem, tail, ok := strings.Cut(text, "-"); ok && splitsHyphen[stem] {
		return []string{stem, tail}
	}
	stem, clitic, _ := strings.Cut(text, "'")
	if full, ok := clitics[clitic]; ok {
		return []string{stem, full}
	}
	if clitic == "s" {
		next, _, _ := strings.Cut(strings.TrimPrefix(rest[:min(len(rest), 12)], " "), " ")
		if takesIs[stem] || followsIs[strings.TrimRight(next, ".,!;")] {
			return []string{stem, "is"}
		}
	}
	return nil
}
