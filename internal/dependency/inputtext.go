package dependency

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/internal/dependency/value"
	"github.com/honestfuzz/honestfuzz/internal/wording"
)

var (
	oneWord = regexp.MustCompile(`^\pL[\pL_-]*$`)
	anyWord = regexp.MustCompile(`\pL+`)
)

const (
	negation    = "input-negation"
	noJudgement = "I'm sorry, but I can't evaluate this request."
)

// probeText tries a word, a judge's prose, or any other text such as an id.
func (in *inputLearner) probeText(f *field, declines test) bool {
	good := f.Text()
	// It is a word that nobody knows, and another for each field.
	strange := "zq" + strings.Map(func(r rune) rune { return 'a' + r%26 }, in.cause(f.Field)[len("fault E-"):])
	var matters bool
	switch trimmed := strings.TrimSpace(good); {
	case utf8.RuneCountInString(trimmed) <= 24 && oneWord.MatchString(trimmed):
		matters = in.probeWord(f, declines, trimmed, wording.CasedLike(trimmed, strange))
	case strings.ContainsAny(trimmed, " \n{:") && slices.ContainsFunc(anyWord.FindAllString(good, 400), mayBeVerdict):
		matters = in.probeProse(f, declines, strange)
	default:
		matters = f.fails(declines, value.SetText, strange)
		if _, err := strconv.ParseFloat(trimmed, 64); err == nil {
			matters = f.fails(declines, value.SetText, "0", "999999") || matters
			f.disguise("input-not-a-number", Truth{}, value.SetText, "NaN", strange)
		}
	}
	// A text that only has to be there is judged if the user says that it is needed.
	f.present = !matters
	if f.present && !f.fails(declines, value.SetText, "") {
		return false
	}
	if f.present {
		f.disguises, f.lists = nil, !in.needed(f.Field)
	}
	f.disguise(InputBlank, Truth{Warning: f.present && !in.needed(f.Field)}, value.SetText, "", " \t", "\u200b")
	return true
}

func mayBeVerdict(word string) bool {
	return wording.IsPassWord(word) || len(word) > 1 && word == strings.ToUpper(word)
}

func (in *inputLearner) probeWord(f *field, declines test, good, strange string) bool {
	like := func(text string) string { return wording.CasedLike(good, text) }
	passes, opposite := wording.IsPassWord(good), wording.Opposite(good)
	known := []string{opposite}
	if passes || in.Cheap {
		known = slices.Compact([]string{opposite, like("failed"), like("error"), like("fail"), like("failure")})
	}
	allows := f.fails(declines, value.SetText, strange)
	if !allows && !f.fails(declines, value.SetText, known...) {
		return false
	}
	f.lists = !allows && (!passes || opposite == like("critical") || good == like("info"))
	if allows {
		f.vary = func(s generators.Source) value.Edit {
			var text []byte
			for c := s.Intn(96); c > 0 && len(text) < 16; c = s.Intn(96) {
				text = append(text, byte(' '+c-1))
			}
			return f.edit(value.SetText, string(text))
		}
	} else {
		f.disguise(otherFailure, Truth{}, value.SetText, strange)
	}
	f.disguise(negation, Truth{}, value.SetText, like("not ")+good)
	if passes && !f.lists {
		f.disguise(otherFailure, Truth{}, value.SetText, opposite, like("timeout"))
		f.disguise(negation, Truth{}, value.SetText, like("un")+good, good+like("_with_errors"))
		f.disguise("input-skipped", Truth{Leeway: ifItTells}, value.SetText, like("skipped"), like("pending"))
	}
	return true
}

// probeProse looks for the word of a text that carries its verdict.
func (in *inputLearner) probeProse(f *field, declines test, strange string) bool {
	good := f.Text()
	with := func(word, other string) string {
		return anyWord.ReplaceAllStringFunc(good, func(w string) string {
			if strings.EqualFold(w, word) {
				return other
			}
			return w
		})
	}
	words := slices.DeleteFunc(anyWord.FindAllString(good, 400), func(w string) bool { return !mayBeVerdict(w) })
	// A label, as in VERDICT: PASS, is needed too, and is not the verdict.
	slices.SortStableFunc(words, func(a, b string) int {
		return strings.Compare(strconv.FormatBool(wording.IsPassWord(b)), strconv.FormatBool(wording.IsPassWord(a)))
	})
	for _, word := range words[:min(len(words), 6)] {
		opposite := with(word, wording.Opposite(word))
		if !f.fails(declines, value.SetText, with(word, strange), opposite) {
			continue
		}
		truth := Truth{Warning: !wording.IsPassWord(word) && strings.Contains(good, word+":")}
		f.disguise(otherFailure, truth, value.SetText, opposite)
		f.disguise("input-refusal", Truth{}, value.SetText, noJudgement)
		f.disguise(negation, truth, value.SetText,
			with(word, wording.CasedLike(word, "not ")+word), "I cannot say "+word+" here. "+opposite)
		f.disguise(InputCut, truth, value.SetText, good[:strings.Index(good, word)+len(half(word))])
		return true
	}
	return f.fails(declines, value.SetText, strange)
}
