package wording

import (
	"strings"
	"testing"
)

func TestAnExcuseIsFoundBehindAnyNumberOfGuesses(t *testing.T) {
	reason := strings.Repeat("maybe a timeout or ", 20000) + "not. The network is down."
	if kind, words := Excuse(reason, 0); kind != Network {
		t.Errorf("found %q", words)
	}
}
