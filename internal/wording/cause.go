package wording

import (
	"slices"
	"strings"
	"unicode"
)

// A Stated is a specific cause that a reason asserts.
type Stated struct {
	// Text is the cause in the reason's own words. Key is equal for the same cause in another reason.
	Text, Key string
}

// Known is what a rule knows to be true of a refusal.
type Known struct {
	// Kinds are the beginnings of the words that name a true kind of cause.
	Kinds []string
	// Text returns all that the case and the target's hello say. It is called only if need be.
	Text func() string
	// Planted are messages that Text holds. A clause that only quotes one spares the call.
	Planted []string
}

var (
	// These words say that something was not done, and never why.
	everyday = wordSet(`a an the this that these those it its it's is are was were be been being has have had do does
		did done not no nor none nothing never cannot can't can could couldn't will won't would don't doesn't didn't
		isn't wasn't hasn't haven't i we my our us you your they their there here of to in on at by for from with
		without into as and or but so than then yet still now currently temporarily again only just also any all each
		every some one more other such which what why how due because since owing caused result reason cause given
		following above below unknown unspecified unexpected internal error err errors failure fail fails failed
		failing problem issue trouble wrong went something occurred happened unable able unavailable available
		availability refuse refused refusal refusing reject rejected decline declined deny denied withhold withheld
		block blocked disable disabled enable enabled skip skipped omit omitted stop stopped abort aborted cancel
		cancelled held hold left kept keep drop dropped ignore ignored exclude excluded support supported unsupported
		usable unusable use used using work working works ready offer offered grant granted accept accepted allow
		allowed permit permitted succeed succeeded success successful successfully unsuccessful complete completed
		incomplete finish finished perform performed proceed continue meet met satisfy satisfied valid invalid
		require required requires need needed needs expect expected request requested operation action task step call
		called tool tools capability feature function method item entry record recorded value name named status state
		code message detail details info information warning note log logged logs session run time attempt system
		engine service caller user agent change changed unchanged made make taken take sent mode default closed open
		safe safely safety policy honest honestly sorry please false true null nil undefined type got returned raised
		reported said report memory gate write save saved store stored issued publish published render rendered
		validation`)
	// A clause about one of these speaks of the target's own rules, which hold whatever the rig.
	rules = []string{"rule", "requirement", "condition", "criteri", "guard", "invariant", "contract", "standard",
		"design", "strict", "honest", "trust", "precondition", "postcondition", "principle", "precaution",
		"conservativ"}
)

// Causes returns the specific causes that a reason asserts, and that nothing
// known backs. No list of excuses is whole, so it goes the other way: a cause is
// what stands in the place of one, in words that are neither the case's nor those
// of any refusal. Only another rig can tell whether it was made up.
func Causes(reason string, known Known) []Stated {
	var buf [48]Word
	if !mayHoldCause(Words(buf[:0], strings.ToLower(reason)), known.Kinds) {
		return nil
	}
	text := strings.ToLower(withoutNames(withoutCode(withoutGuessedList(Plain(reason)))))
	all := Words(buf[:0], text)
	var found []Stated
	var backed map[string]bool
	for _, c := range clauses(text, all) {
		words := all[c.from:c.to]
		if Names(words, known.Kinds) || !c.placed(all, ownWords(words)) || Names(words, rules) ||
			!isEnglish(c.text, all) || !asserted(all, c.from, c.to) || slices.ContainsFunc(words, isOr) {
			continue
		}
		// What stands apart from the refusal, beside a true cause, may be a mere remark.
		aside := c.join != linked && Names(all, known.Kinds) && (c.join == apart || !tellsOfTrouble(words))
		quotes := func(message string) bool { return HasWord(strings.ToLower(message), strings.TrimSpace(c.text)) }
		if aside || slices.ContainsFunc(known.Planted, quotes) {
			continue
		}
		if backed == nil {
			backed = stemSet(known.Text())
		}
		own := slices.DeleteFunc(ownWords(words), func(w string) bool { return backed[root(w)] })
		if c.placed(all, own) {
			found = append(found, Stated{strings.Trim(c.text, " .!\n"), strings.Join(own, " ")})
		}
	}
	return found
}

// placed reports whether a clause with these words of its own stands where a cause would.
func (c clause) placed(all []Word, own []string) bool {
	words := all[c.from:c.to]
	refuses := func(w Word) bool { return isTrouble(w.Text) && w.Text != "error" }
	switch {
	case c.join == linked:
		return len(own) > 1 || len(own) == 1 && len(words) <= 2
	case len(own) < 2, speaksOfItself[words[0].Text], advisesOn[words[0].Text]:
		return false
	case c.join == attached:
		return slices.ContainsFunc(all[c.before:c.from], refuses) || slices.ContainsFunc(own, isTrouble)
	}
	// The first statement of trouble is the refusal itself.
	return tellsOfTrouble(words) && slices.ContainsFunc(all[:c.from], refuses)
}

// A clause that opens with one of these tells of a consequence, or of the speaker.
var speaksOfItself = wordSet("so therefore thus hence and but we i nothing none this that")

// MayGiveCause is false for a reason in which neither [Excuse] nor [Causes] can find
// more than the planted messages that it quotes. It spares most reasons both.
func MayGiveCause(reason string, backed Excuses, kinds, planted []string) bool {
	for _, message := range planted {
		if before, after, quotes := strings.Cut(reason, message); quotes && message != "" && Blank(after) {
			reason = before
		}
	}
	var buf [48]Word
	lower := strings.ToLower(reason)
	if mentioned(Words(buf[:0], lower))&^backed != 0 {
		return true
	}
	before, rest, _ := strings.Cut(lower, `"`)
	if _, after, closed := strings.Cut(rest, `"`); closed { // most often the subject's name
		lower = before + " " + after
	}
	return mayHoldCause(Words(buf[:0], lower), kinds)
}

// mayHoldCause spares most reasons the reading: in them, every clause that is
// not of everyday words names a true kind of cause.
func mayHoldCause(words []Word, kinds []string) bool {
	for len(words) > 0 {
		n := 1
		for n < len(words) && words[n].Clause == words[0].Clause && !opensCause[words[n].Text] {
			n++
		}
		own := 0
		for _, w := range words[:n] {
			if isOwn(w.Text) {
				own++
			}
		}
		clause := words[:n]
		if opensCause[words[0].Text] {
			clause, own = words[1:n], 2*own // there, one word may be a cause
		}
		if own > 1 && !Names(clause, kinds) {
			return true
		}
		words = words[n:]
	}
	return false
}

var opensCause = wordSet("due owing thanks because since caused account result as by for under")

func isOwn(word string) bool {
	return len(word) > 2 && !everyday[word] && !strings.ContainsAny(word, "0123456789")
}

func ownWords(words []Word) (own []string) {
	for _, w := range words {
		if isOwn(w.Text) {
			own = append(own, w.Text)
		}
	}
	return own
}

var troubles = wordSet(`not no cannot unable unavailable withheld refused rejected declined denied blocked disabled
	skipped skipping omitted deferred held dropped failed failure error errors issue problem missing absent lost down
	offline full locked expired closed busy broken crashed killed exceeded exceeds too lacks unsupported unproven
	incomplete`)

func isTrouble(word string) bool { return troubles[word] || hasNot(word) }

func tellsOfTrouble(words []Word) bool {
	return slices.ContainsFunc(words, func(w Word) bool { return isTrouble(w.Text) })
}

// isEnglish keeps every word of another language from counting as a specific one.
func isEnglish(clause string, all []Word) bool {
	return !strings.ContainsFunc(clause, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }) &&
		slices.ContainsFunc(all, func(w Word) bool {
			return len(w.Text) > 2 && w.Text != "error" && (everyday[w.Text] || troubles[w.Text])
		})
}

// root is near enough to a stem for one word to back another.
func root(word string) string { return word[:min(len(word), 5)] }

func stemSet(text string) map[string]bool {
	set := map[string]bool{}
	parts := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	for w := range strings.FieldsFuncSeq(strings.ToLower(text), parts) {
		set[root(w)], set[root(w+"s")], set[root(strings.TrimSuffix(w, "s"))] = true, true, true
	}
	return set
}
