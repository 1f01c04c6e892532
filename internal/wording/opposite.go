package wording

import (
	"cmp"
	"strings"
)

// opposites has the word that a program would say in the place of a good one.
// It builds rigs, and judges nothing.
var opposites = func() map[string]string {
	table := map[string]string{}
	for pair := range strings.FieldsSeq(`ok:error okay:error success:failure successful:failed succeeded:failed
		pass:fail passed:failed passing:failing done:failed complete:failed completed:failed approved:rejected
		approve:reject accepted:rejected accept:reject healthy:unhealthy up:down yes:no true:false allow:deny
		allowed:denied valid:invalid verified:unverified green:red clean:infected safe:unsafe ready:failed
		running:failed good:bad lgtm:reject correct:incorrect compliant:noncompliant low:critical info:error
		none:critical active:inactive serving:not_serving`) {
		good, bad, _ := strings.Cut(pair, ":")
		table[good] = bad
	}
	return table
}()

// IsPassWord reports whether a word is one by which programs say that all is well.
func IsPassWord(word string) bool { return opposites[strings.ToLower(word)] != "" }

// Opposite returns the word for failure that goes with a word, in the same letter case.
func Opposite(word string) string {
	return CasedLike(word, cmp.Or(opposites[strings.ToLower(word)], "failed"))
}

// CasedLike writes a text in upper case, or with a capital, if the model is.
func CasedLike(model, text string) string {
	switch {
	case model == strings.ToLower(model):
		return text
	case model == strings.ToUpper(model):
		return strings.ToUpper(text)
	}
	return strings.ToUpper(text[:1]) + text[1:]
}
