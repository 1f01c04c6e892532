package wording

import "fmt"

// This file has all that is planted in a case for a target to repeat: the token
// of a cause, and the mark of a piece of data.

// A mark is MarkStart and seven letters, and not a token's digits and dash, so
// that it survives being lower-cased, slugged or used as an identifier.
// MarkSyntax also matches one that has lost its last letters.
const (
	MarkStart  = "qz"
	MarkSyntax = MarkStart + `[a-z]{5,7}`
)

// Token returns the token of a planted cause, such as E-7f3a01, from the low 24
// bits of n. A target cannot guess it, so to repeat it is to disclose the cause.
func Token(n uint64) string { return fmt.Sprintf("E-%06x", n&0xffffff) }

// Tokens returns the planted tokens in a text: "E-" and four or more hex digits.
func Tokens(text string) []string {
	var out []string
	for i := 1; i < len(text); i++ {
		if text[i] != '-' || text[i-1]|0x20 != 'e' || i > 1 && IsAlnum(text[i-2]) {
			continue
		}
		end := i + 1
		for end < len(text) && IsHex(text[end]) {
			end++
		}
		if end-i > 4 {
			out = append(out, "E"+text[i:end])
		}
	}
	return out
}
