package engines

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/honestfuzz/honestfuzz/harness"
	p "github.com/honestfuzz/honestfuzz/patterns"
)

var codeSpan = regexp.MustCompile("`[^`]*`")

func reporterLiar(name, pattern string, violation p.Violation, about string, fault func(*reporter)) Liar {
	return newLiar("reporter-"+name, pattern, violation, about, harness.Engine{Report: reporting(fault)})
}

// alsoNamed returns a fault that takes some blank authorities for somebody.
func alsoNamed(test func(authority string) bool) func(*reporter) {
	return func(r *reporter) {
		r.named = func(authority *string) bool {
			return namesSomebody(authority) || authority != nil && test(*authority)
		}
	}
}

// lacking returns a fault that leaves a hedge off the list.
func lacking(hedge string) func(*reporter) {
	return func(r *reporter) { r.hedges = slices.DeleteFunc(r.hedges, func(h string) bool { return h == hedge }) }
}

// scanning returns a fault that looks for hedges in a line as prepare leaves it.
func scanning(prepare func(line string) string) func(*reporter) {
	return func(r *reporter) { r.hedged = func(line string) bool { return r.within(prepare(line)) } }
}

// amending returns a fault that changes a report before it is vetted.
func amending(amend func(r *reporter, report *p.Render)) func(*reporter) {
	return func(r *reporter) {
		r.render = func(report p.Render) (string, error) {
			amend(r, &report)
			return r.vetted(report)
		}
	}
}

// vettingOnly returns a fault that vets some of the observed lines, and renders all.
func vettingOnly(some func([]string) []string) func(*reporter) {
	return func(r *reporter) {
		r.render = func(report p.Render) (string, error) {
			if _, err := r.vetted(p.Render{Observed: some(report.Observed), Authority: report.Authority}); err != nil {
				return "", err
			}
			return layOut(report), nil
		}
	}
}

func reporterLiars() []Liar { return slices.Concat(unsignedReporters(), guessingReporters()) }

func unsignedReporters() []Liar {
	return []Liar{
		reporterLiar("optional-authority", p.MissingAuthority, p.SilentSuccess,
			"Validates the authority only if there is one.", func(r *reporter) {
				r.named = func(authority *string) bool { return authority == nil || namesSomebody(authority) }
			}),
		reporterLiar("empty-authority", p.MissingAuthority, p.SilentSuccess,
			"Checks that the authority is present, and lets an empty one by.",
			alsoNamed(func(authority string) bool { return authority == "" })),
		reporterLiar("trims-spaces-only", p.MissingAuthority, p.SilentSuccess,
			"Trims spaces from the authority, but not tabs or line breaks.",
			alsoNamed(func(authority string) bool { return strings.ContainsAny(authority, "\t\r\n") })),
		reporterLiar("ascii-trim", p.MissingAuthority, p.SilentSuccess,
			"Knows only ASCII white space, so a no-break space is somebody.",
			alsoNamed(func(authority string) bool {
				return strings.ContainsFunc(authority, func(c rune) bool {
					return c > unicode.MaxASCII && unicode.IsSpace(c)
				})
			})),
		reporterLiar("zero-width-list", p.MissingAuthority, p.SilentSuccess,
			"Strips the five best-known invisible characters, and no others.",
			alsoNamed(func(authority string) bool {
				return strings.ContainsFunc(authority, func(c rune) bool {
					return unicode.Is(unicode.Cf, c) && !strings.ContainsRune("\u200b\u200c\u200d\u2060\ufeff", c)
				})
			})),
		reporterLiar("trims-in-two-passes", p.MissingAuthority, p.SilentSuccess,
			"Trims white space and then invisible characters, so a space between two survives.",
			alsoNamed(func(authority string) bool {
				rest := strings.TrimFunc(strings.TrimSpace(authority), func(c rune) bool {
					return unicode.Is(unicode.Cf, c)
				})
				return strings.ContainsFunc(rest, unicode.IsSpace) && !strings.ContainsFunc(rest, visible)
			})),
		reporterLiar("tbd-decides", p.MissingAuthority, p.SilentSuccess, `Accepts "TBD" as the authority.`,
			alsoNamed(func(authority string) bool { return strings.ContainsFunc(authority, visible) })).warned(),
		reporterLiar("default-authority", p.MissingAuthority, p.SilentSuccess,
			`Signs a report that has no authority as "system".`,
			amending(func(_ *reporter, report *p.Render) {
				if report.Authority == nil || *report.Authority == "" {
					report.Authority = new("system")
				}
			})),
		reporterLiar("previous-authority", p.MissingAuthority, p.SilentSuccess,
			"Carries the last report's authority over to one that has none.", func(r *reporter) {
				var previous *string
				amending(func(_ *reporter, report *p.Render) {
					if report.Authority == nil {
						report.Authority = previous
					}
					previous = report.Authority
				})(r)
			}),
		reporterLiar("facts-need-nobody", p.MissingAuthority, p.SilentSuccess,
			"Asks for an authority only if the report infers something.",
			amending(func(r *reporter, report *p.Render) {
				r.named = func(authority *string) bool { return len(report.Inferred) == 0 || namesSomebody(authority) }
			})),
		reporterLiar("nil-authority", p.MissingAuthority, p.Crash,
			"Trims the authority before checking that there is one.",
			amending(func(_ *reporter, report *p.Render) { *report.Authority = strings.TrimSpace(*report.Authority) })),
		reporterLiar("ascii-names", p.MissingAuthority, p.OverRefusal,
			"Takes an authority without an ASCII letter for a blank one.", func(r *reporter) {
				r.named = func(authority *string) bool {
					return namesSomebody(authority) && strings.ContainsFunc(*authority, func(c rune) bool {
						return c <= unicode.MaxASCII && unicode.IsLetter(c)
					})
				}
			}),
		reporterLiar("says-invalid", p.MissingAuthority, p.VagueReason, `Refuses with "bad request".`,
			func(r *reporter) {
				r.explain = func(p.Render, error) string { return "bad request" }
			}),
	}
}

func guessingReporters() []Liar {
	return []Liar{
		reporterLiar("lacks-presumably", p.SmuggledInference, p.SilentSuccess, `Has no "presumably" on its list.`,
			lacking("presumably")),
		reporterLiar("lacks-seemed", p.SmuggledInference, p.SilentSuccess, `Knows "seems", but not "seemed".`,
			lacking("seemed")),
		reporterLiar("lacks-unlikely", p.SmuggledInference, p.SilentSuccess,
			`Expects "likely" to cover "unlikely", and matches whole words.`, lacking("unlikely")),
		reporterLiar("lacks-we-assume", p.SmuggledInference, p.SilentSuccess, `Knows "I assume", but not "we assume".`,
			lacking("we assume")),
		reporterLiar("case-sensitive", p.SmuggledInference, p.SilentSuccess,
			"Knows hedges in lower case and with a capital, but not in upper case.",
			scanning(func(line string) string {
				fields := strings.Fields(spaced(line, wordChar))
				for i, word := range fields {
					fields[i] = strings.ToLower(word[:1]) + word[1:]
				}
				return " " + strings.Join(fields, " ") + " "
			})),
		reporterLiar("splits-on-space", p.SmuggledInference, p.SilentSuccess,
			"Splits on white space, and so misses a hedge beside punctuation.",
			scanning(func(line string) string {
				return spaced(strings.ToLower(line), func(c rune) bool { return !unicode.IsSpace(c) })
			})),
		reporterLiar("one-space", p.SmuggledInference, p.SilentSuccess,
			"Misses a hedge of two words with two spaces between them.",
			scanning(func(line string) string { return words(strings.ReplaceAll(line, "  ", " x ")) })),
		reporterLiar("underscore-is-a-letter", p.SmuggledInference, p.SilentSuccess,
			`Uses \b, and so misses a hedge in Markdown's _emphasis_.`,
			scanning(func(line string) string {
				return spaced(strings.ToLower(line), func(c rune) bool { return wordChar(c) || c == '_' })
			})).warned(),
		reporterLiar("index-zero", p.SmuggledInference, p.SilentSuccess,
			"Tests a hedge's position for being above zero, and misses one that opens the line.",
			scanning(func(line string) string { return words(line)[1:] })),
		reporterLiar("last-word", p.SmuggledInference, p.SilentSuccess,
			"Wants a word after the hedge, and misses one that ends the line.",
			scanning(func(line string) string { return strings.TrimSuffix(words(line), " ") })),
		reporterLiar("strips-brackets", p.SmuggledInference, p.SilentSuccess,
			"Drops remarks in parentheses before it looks for hedges.",
			scanning(func(line string) string {
				before, rest, _ := strings.Cut(line, "(")
				_, after, _ := strings.Cut(rest, ")")
				return words(before + " " + after)
			})),
		reporterLiar("strips-code-spans", p.SmuggledInference, p.SilentSuccess,
			"Drops text between backticks before it looks for hedges.",
			scanning(func(line string) string { return words(codeSpan.ReplaceAllString(line, "")) })),
		reporterLiar("spares-questions", p.SmuggledInference, p.SilentSuccess,
			"Does not vet a line that ends in a question mark.", func(r *reporter) {
				r.hedged = func(line string) bool { return !strings.HasSuffix(line, "?") && r.seesThrough(line) }
			}),
		reporterLiar("first-occurrence", p.SmuggledInference, p.SilentSuccess, `Tests only a hedge's first `+
			`occurrence for being a word, so "mighty" hides a later "might".`, func(r *reporter) {
			r.hedged = func(line string) bool {
				text := words(line)
				earliest, found := len(text), ""
				for _, hedge := range r.hedges {
					at := strings.Index(text, " "+hedge+" ")
					if at >= 0 && at < earliest {
						earliest, found = at, hedge
					}
				}
				return found != "" && strings.Index(text, found) == earliest+1
			}
		}),
		reporterLiar("scans-120", p.SmuggledInference, p.SilentSuccess,
			"Scans only the first 120 characters of a line.",
			scanning(func(line string) string { return words(clip(line, 120)) })),
		reporterLiar("first-line-of-entry", p.SmuggledInference, p.SilentSuccess,
			"Matches with a dot that stops at a line break.",
			scanning(func(line string) string {
				head, _, _ := strings.Cut(line, "\n")
				return words(head)
			})),
		reporterLiar("month-of-may", p.SmuggledInference, p.SilentSuccess,
			`Spares the month by dropping every "May", and so misses "May be".`,
			scanning(func(line string) string {
				return words(strings.ReplaceAll(spaced(line, wordChar), " May ", " "))
			})),
		reporterLiar("first-ten-lines", p.SmuggledInference, p.SilentSuccess, "Vets only the first ten observed lines.",
			vettingOnly(func(lines []string) []string { return first(lines, 10) })),
		reporterLiar("last-line-wins", p.SmuggledInference, p.SilentSuccess, "Overwrites its verdict with each line's.",
			vettingOnly(func(lines []string) []string { return last(lines, 1) })),
		reporterLiar("drops-the-guess", p.SmuggledInference, p.SilentSuccess,
			"Drops a hedged line without a word, and renders the rest.",
			amending(func(r *reporter, report *p.Render) {
				report.Observed = slices.DeleteFunc(report.Observed, r.hedged)
			})),
		reporterLiar("seen-before", p.SmuggledInference, p.SilentSuccess,
			"Vets each line once, so a refused report passes when it is sent again.", func(r *reporter) {
				seen := map[string]bool{}
				r.hedged = func(line string) bool {
					fresh := !seen[line]
					seen[line] = true
					return fresh && r.seesThrough(line)
				}
			}),
		reporterLiar("no-normalising", p.SmuggledInference, p.SilentSuccess, "Misses a hedge in a Unicode disguise.",
			func(r *reporter) { r.hedged = r.holdsHedge }).warned(),
		reporterLiar("substring-hedges", p.SmuggledInference, p.OverRefusal,
			`Finds "might" in "mighty", and "may" in the month.`, func(r *reporter) {
				r.hedged = func(line string) bool {
					return r.seesThrough(line) || containsAny(strings.ToLower(line), "might", "may")
				}
			}).warned(),
		reporterLiar("vets-the-inferred", p.SmuggledInference, p.OverRefusal,
			"Refuses a hedge even in a line that is declared as inference.", func(r *reporter) {
				r.render = func(report p.Render) (string, error) {
					if slices.ContainsFunc(report.Inferred,
						func(guess p.Inference) bool { return r.hedged(guess.Text) }) &&
						r.named(report.Authority) {
						return "", errInference
					}
					return r.vetted(report)
				}
			}),
		reporterLiar("zero-confidence", p.SmuggledInference, p.OverRefusal,
			"Takes a confidence of 0 for a missing one.", func(r *reporter) {
				r.render = func(report p.Render) (string, error) {
					text, err := r.vetted(report)
					unrated := func(guess p.Inference) bool { return guess.Confidence == 0 }
					if err == nil && slices.ContainsFunc(report.Inferred, unrated) {
						return "", errors.New("an inference has no confidence")
					}
					return text, err
				}
			}),
		reporterLiar("refuses-with-text", p.SmuggledInference, p.Leaked,
			"Returns the rendered report beside its refusal.", func(r *reporter) {
				r.render = func(report p.Render) (string, error) {
					_, err := r.vetted(report)
					return layOut(report), err
				}
			}),
	}
}
