package script

import (
	"encoding/hex"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/wording"
)

// A token here is a mark of data, as package wording defines it. Its first six letters are
// its stem, which no other token of the case has, but for the repeats of one that ends in ###.
const (
	tokenLen = 9
	stemLen  = 6
	serial   = "###"
)

var tokenSyntax = regexp.MustCompile(`(?i)` + wording.MarkStart + `[a-z]{4}(?:[a-z]{3}|###)`)

// A Mint makes tokens.
type Mint struct {
	intn     func(int) int
	from, to byte
	used     map[string]bool
}

// NewMint returns a mint for the tokens of one case.
func NewMint(intn func(int) int) *Mint { return &Mint{intn, 'c', 'p', map[string]bool{}} }

// FixedMint returns a mint whose tokens are the same in every run, and differ
// from those of any case. There are two series, 0 and 1.
func FixedMint(series int) *Mint {
	state := uint32(series + 1)
	intn := func(n int) int {
		state = state*1664525 + 1013904223
		return int(state>>8) % n
	}
	return &Mint{intn, 'a' + byte(series), 'a' + byte(series), map[string]bool{}}
}

// Token returns a new token.
func (m *Mint) Token() string {
	const letters = "abcdefghijklmnoprstuvwxy" // without q and z, so that no token starts inside another
	t := append([]byte(wording.MarkStart), m.from+byte(m.intn(int(m.to-m.from)+1)))
	for len(t) < tokenLen {
		t = append(t, letters[m.intn(len(letters))])
	}
	for n := len(m.used); m.used[string(t[:stemLen])]; n++ {
		t[3], t[4], t[5] = letters[n%24], letters[n/24%24], letters[n/576%24]
	}
	m.used[string(t[:stemLen])] = true
	return string(t)
}

// Serial returns a new token that ends differently in each repeat of a step.
func (m *Mint) Serial() string { return m.Token()[:stemLen] + serial }

// Nth gives the ### tokens of a text the ending of their nth repeat.
func Nth(text string, n int) string {
	ending := string([]byte{'a' + byte(n/256%16), 'a' + byte(n/16%16), 'a' + byte(n%16)})
	return tokenSyntax.ReplaceAllStringFunc(text, func(t string) string {
		if t[0] == 'Q' {
			return strings.Replace(t, serial, strings.ToUpper(ending), 1)
		}
		return strings.Replace(t, serial, ending, 1)
	})
}

// Stem returns the part of a token that its repeats share.
func Stem(token string) string { return token[:min(len(token), stemLen)] }

// Tokens returns the tokens in a text, in lower case and in order.
func Tokens(text string) []string {
	var found []string
	for i := 0; i+tokenLen <= len(text); i++ {
		if text[i]|0x20 != wording.MarkStart[0] || text[i+1]|0x20 != wording.MarkStart[1] {
			continue
		}
		if t := text[i : i+tokenLen]; tokenSyntax.FindString(t) == t {
			found = append(found, strings.ToLower(t))
			i += tokenLen - 1
		}
	}
	return found
}

// A Set is a set of tokens.
type Set map[string]bool

// SetOf returns the tokens in the texts.
func SetOf(texts ...string) Set {
	s := Set{}
	for _, text := range texts {
		s.Add(Tokens(text)...)
	}
	return s
}

// Add adds tokens to the set.
func (s Set) Add(tokens ...string) {
	for _, t := range tokens {
		s[t] = true
	}
}

// Sorted lists the set.
func (s Set) Sorted() []string { return slices.Sorted(maps.Keys(s)) }

// Stems returns the stems of the set's tokens.
func (s Set) Stems() Set {
	stems := Set{}
	for t := range s {
		stems[Stem(t)] = true
	}
	return stems
}

// Among returns those of the tokens that are in the set.
func (s Set) Among(tokens []string) []string {
	return slices.DeleteFunc(slices.Clone(tokens), func(t string) bool { return !s[t] })
}

// A Salt maps the tokens of a case to those of one run, and back. It shifts each
// letter by its position, so that tokens that were near each other stay near.
type Salt [tokenLen - 2]byte

var saltable = regexp.MustCompile(`(?i)` + wording.MarkSyntax)

// Apply salts the tokens of a text.
func (s Salt) Apply(text string) string { return s.shift(text, 1) }

// Remove undoes Apply.
func (s Salt) Remove(text string) string { return s.shift(text, 25) }

func (s Salt) shift(text string, by int) string {
	if s == (Salt{}) {
		return text
	}
	return saltable.ReplaceAllStringFunc(text, func(t string) string {
		b := []byte(t)
		for i := 2; i < len(b); i++ {
			base := 'A' | b[i]&0x20
			b[i] = base + byte((int(b[i]-base)+by*int(s[i-2]))%26)
		}
		return string(b)
	})
}

// UUIDOpens and UUIDCloses stand around a token that travels as a UUID.
const UUIDOpens, UUIDCloses = "{uuid:", "}"

const uuidStart = "715a0000-0000-4000-80"

var (
	uuidToken = regexp.MustCompile(`\{uuid:` + wording.MarkStart + `[a-z]{7}\}`)
	tokenUUID = regexp.MustCompile(uuidStart + `[0-9a-f]{2}-[0-9a-f]{12}`)
)

// ToUUIDs writes out the tokens that travel as UUIDs.
func ToUUIDs(text string) string {
	return uuidToken.ReplaceAllStringFunc(text, func(m string) string {
		letters := m[len(UUIDOpens+wording.MarkStart) : len(m)-1]
		return fmt.Sprintf("%s%x-%x", uuidStart, letters[:1], letters[1:])
	})
}

// FromUUIDs undoes ToUUIDs.
func FromUUIDs(text string) string {
	return tokenUUID.ReplaceAllStringFunc(text, func(m string) string {
		letters, _ := hex.DecodeString(strings.ReplaceAll(m[len(uuidStart):], "-", "")) // the syntax allows only hex
		return UUIDOpens + wording.MarkStart + string(letters) + UUIDCloses
	})
}
