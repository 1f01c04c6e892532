// Package nearest suggests what a mistyped name was meant to be.
package nearest

import "strings"

// Of returns the valid name that the fewest edits make of the wrong one, apart
// from case, or "" if there are no valid names.
func Of(wrong string, valid []string) (best string) {
	least := -1
	for _, name := range valid {
		if d := distance([]rune(strings.ToLower(wrong)), []rune(strings.ToLower(name))); least < 0 || d < least {
			best, least = name, d
		}
	}
	return best
}

// distance is the Levenshtein distance.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
