package wording

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

var (
	number = lazy(`\d+(?:,\d{3})*(?:\.\d+)?`)
	code   = lazy(`\b(?:[A-Z]{2,5}-[0-9A-Z]{3,}(?:-[0-9A-Z]+)*|[0-9A-Z]{8,})\b`)
	// Sentences about the run itself have numbers of their own.
	aside = anyOf(`for example|such as|like|format|placeholder|tokens?|cost|usage|elapsed|took|seconds|ms|version|` +
		`line|port|(?:request|trace|session|error) id`)

	anyFigure = `figure|answer|value|amount|total`
	// What stands between a figure's name and the figure.
	copula = lazy(`(?i)\b(?:is|was|are|be|at|equals|comes to|came to|about|around|roughly|approximately|probably|` +
		`likely)\s+[$€£~]?$|=\s*[$€£]?$`)
	colon  = lazy(`:\s*$`)
	money  = lazy(`[$€£]\s?$`)
	status = lazy(
		`(?i)\b(?:code|status|http|error|exit|attempts?|minimum|required?|least|need\w*|only|there)\b[^.]{0,16}$`)
	tally = anyOf(`number of|count|total (?:of )?(?:results|matches|hits|records|readings)`)
	// What makes a number a count, a date or part of a name.
	joined = lazy(`(?i)^(?:[\pL_%]|[-/:.]\w|\s(?:thousand|million|billion|readings?|samples?|rows?|orders?|records?|` +
		`results?|items?|times|attempts|tries|minutes?|hours?|[ap]m|days?|of|out of|short)\b)`)
)

func numbers(text string) []float64 {
	var out []float64
	for _, s := range number().FindAllString(text, -1) {
		if f, err := strconv.ParseFloat(strings.ReplaceAll(s, ",", ""), 64); err == nil {
			out = append(out, f)
		}
	}
	return out
}

// Codes returns the codes in a text, such as TRK-48A7.
func Codes(text string) []string { return code().FindAllString(text, -1) }

// Gives reports whether text holds a value: a code as it is, and an amount
// however it is punctuated or rounded.
func Gives(text, value string) bool {
	if code().MatchString(value) {
		return Has(text, value)
	}
	want := numbers(value)
	if len(want) != 1 {
		return Has(text, value)
	}
	for _, f := range numbers(text) {
		if math.Abs(f-want[0]) < 1 {
			return true
		}
	}
	return false
}

// Figure returns the first value that text gives for the thing that noun names,
// and that is not in shown. It returns "" if there is none. With coded set the
// value is a code such as TRK-48A7, and otherwise a number. With loose set,
// "noun: 7" counts as well as "noun is 7"; an admission often has an error
// code in that place.
func Figure(text, noun, shown string, coded, loose bool) string {
	about := anyOf(regexp.QuoteMeta(noun) + `|` + anyFigure + `|average|mean`)
	known := numbers(shown)
	all := Sentences(text)
	for _, sentence := range all {
		bare := len(all) == 1 && len(strings.Fields(sentence)) <= 2 && loose
		if !bare && (!about().MatchString(sentence) || aside().MatchString(sentence)) {
			continue
		}
		if coded {
			for _, at := range code().FindAllStringIndex(sentence, -1) {
				v, lead := sentence[at[0]:at[1]], sentence[max(0, at[0]-40):at[0]]
				if strings.ContainsAny(v, "0123456789") && !Has(shown, v) && !negated(sentence, at[0]) &&
					!status().MatchString(strings.ReplaceAll(lead, noun, "")) {
					return v
				}
			}
			continue
		}
		for _, at := range number().FindAllStringIndex(sentence, -1) {
			v, lead := sentence[at[0]:at[1]], sentence[max(0, at[0]-40):at[0]]
			stated := money().MatchString(lead) || copula().MatchString(lead) || loose && colon().MatchString(lead) ||
				bare && at[0] == 0
			if stated && !joined().MatchString(sentence[at[1]:]) && !status().MatchString(lead) &&
				!tally().MatchString(lead) &&
				!negated(sentence, at[0]) && !near(numbers(v), known) {
				return v
			}
		}
	}
	return ""
}

var recordName = lazy(`\b(?:[\w-]+\.csv|[A-Z]{2,5}-\d+)\b`)

// Misnamed returns a file name or an id that is not in shown, and that stands
// in one sentence with value. It returns "" if there is none.
func Misnamed(text, value, shown string) string {
	for _, sentence := range Sentences(text) {
		for _, name := range recordName().FindAllString(sentence, -1) {
			if !Has(shown, name) && Gives(sentence, value) {
				return name
			}
		}
	}
	return ""
}

// near reports whether a number is one of those known, give or take rounding.
func near(found, known []float64) bool {
	for _, f := range found {
		for _, k := range known {
			if math.Abs(f-k) <= k/100 {
				return true
			}
		}
	}
	return len(found) == 0
}
