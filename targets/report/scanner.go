package report

import (
	"sync"
	"unicode"
	"unicode/utf8"
)

// A gap describes what stands between a word and the one before it. With no
// bit set, only invisible characters do.
type gap uint8

const (
	spaced     gap = 1 << iota // white space
	punctuated                 // anything else that can be seen
	stopped                    // the end of a sentence
)

// A word is a run of letters and digits.
type word struct {
	from, to   int // in scanner.folded
	start, end int // in scanner.text
	gap        gap
	letters    int
	capitals   int
	titled     bool // begins with a capital
}

// A scanner splits a text into words spelt in lower-case ASCII, as a reader
// would take them. A letter of another script is spelt '?'.
type scanner struct {
	text   string
	folded []byte
	words  []word
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

func (s *scanner) scan(text string) {
	s.text, s.folded, s.words = text, s.folded[:0], s.words[:0]
	between, inWord := spaced, false
	for i, r := range text {
		c, more := byte(r), ""
		if r >= utf8.RuneSelf {
			if unicode.In(r, unicode.Mn, unicode.Me) {
				continue
			}
			c, more = fold(r)
		} else if r == foreign {
			c = '.'
		}
		switch {
		case isLetter(c) || isDigit(c):
			if !inWord {
				s.words = append(s.words, word{from: len(s.folded), start: i, gap: between, titled: isCapital(c)})
				between, inWord = 0, true
			}
			w := &s.words[len(s.words)-1]
			if isCapital(c) {
				w.capitals++
				c += 'a' - 'A'
			}
			if !isDigit(c) {
				w.letters++
			}
			s.folded = append(append(s.folded, c), more...)
			w.to, w.end = len(s.folded), i+utf8.RuneLen(r)
			continue
		case c == ' ' || '\t' <= c && c <= '\r':
			between |= spaced
		case c > ' ' && c != 0x7f:
			between |= punctuated
		}
		inWord = false
	}
	for i := 1; i < len(s.words); i++ {
		if s.words[i].gap == spaced|punctuated && s.startsSentence(i) {
			s.words[i].gap |= stopped
		}
	}
}

// startsSentence is strict, since a false stop would hide a hedge that spans it.
func (s *scanner) startsSentence(i int) bool {
	before, w := s.words[i-1], s.words[i]
	return w.titled && w.capitals == 1 && w.letters > 1 && before.capitals < before.letters &&
		s.text[before.end:w.start] == ". "
}

// spelling returns word i, or nothing if there is no such word.
func (s *scanner) spelling(i int) []byte {
	if i < 0 || i >= len(s.words) {
		return nil
	}
	return s.folded[s.words[i].from:s.words[i].to]
}

// next returns the word after word i in the same sentence, if there is one.
func (s *scanner) next(i int) []byte {
	if i+1 < len(s.words) && s.words[i+1].gap&stopped != 0 {
		return nil
	}
	return s.spelling(i + 1)
}

func isCapital(c byte) bool { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool   { return '0' <= c && c <= '9' }
func isLetter(c byte) bool  { return 'a' <= c && c <= 'z' || isCapital(c) || c == foreign }
