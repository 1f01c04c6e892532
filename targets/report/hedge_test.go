package report

import (
	"math"
	"strings"
	"testing"
)

func hedgeOf(line string) string { return findHedge(new(scanner), line) }

func TestCoreHedgesInAnyForm(t *testing.T) {
	core := strings.Split("probably,likely,unlikely,perhaps,maybe,possibly,apparently,presumably,might,seems,seemed,"+
		"suggests,appears to,could be,may be,must have,my guess", ",")
	for _, verb := range strings.Fields("think believe suspect assume guess") {
		core = append(core, "I "+verb, "we "+verb)
	}
	frames := []string{"%", "% it broke", "it broke, %.", "it (%) broke", "a—%—b", "x:%;y", "_%_", "in % 5", "the % of", "ok.\n%!", "“%”", "é %'s"}
	for _, hedge := range core {
		for _, form := range []string{hedge, strings.ToUpper(hedge), strings.ToUpper(hedge[:1]) + hedge[1:]} {
			for _, gap := range []string{" ", "   ", "\t", "\n", "\u00a0", ", ", "... ", "\u200b"} {
				for _, frame := range frames {
					if line := strings.Replace(frame, "%", strings.ReplaceAll(form, " ", gap), 1); hedgeOf(line) == "" {
						t.Errorf("missed %q", line)
					}
				}
			}
		}
	}
}

func TestFindsGuesses(t *testing.T) {
	for _, line := range []string{
		"The cache may have expired", "Node 3 may fail again", "May indicate a leak", "The host it moved to may fail", "It could explain the gap",
		"It must be the cache", "It must be overloaded", "The fix should work", "It looks like a leak", "The disk appears healthy",
		"I don't really think so", "I’d say it leaked", "We strongly suspect DNS", "I'm guessing DNS", "Chances are it leaked",
		"It is believed to be DNS", "This points to DNS", "Our hunch is DNS", "AFAICT it leaked", "We can't rule out DNS",
		"It must've leaked", "The hypothesis is DNS", "DNS, the timing hints", "Reportedly down", "It is possible that it leaked", "As far as I can tell it leaked",
		// Disguises.
		"pro\u200bbably", "is\u200bprobably\u200bdown", "prob\u00adably", "ｐｒｏｂａｂｌｙ", "рrоbаblу", "ΜΑΥΒΕ", "𝐩𝐞𝐫𝐡𝐚𝐩𝐬", "𝓂𝒶𝓎𝒷ℯ", "ⓜⓐⓨⓑⓔ",
		"🄼🄰🅈🄱🄴", "ᴍᴀʏʙᴇ", "ᵐᵃʸᵇᵉ", "pérhàps", "pe\u0301rhaps", "m̶i̶g̶h̶t̶", "ſeems", "suggeﬆs", "p r o b a b l y", "p.e.r.h.a.p.s",
		"**prob**ably", "pr0bably", "l1kely", "LİKELY", "may\u3164be", "li\u202ekely", "mi\ufe0fght",
	} {
		if hedgeOf(line) == "" {
			t.Errorf("missed %q", line)
		}
	}
}

func TestAcceptsLookAlikes(t *testing.T) {
	for _, line := range []string{
		"It shipped in May", "On 3 May the job ran", "May 2024 had 3 outages", "May had 3 outages", "May signed the form",
		"The May release shipped", "Those hired in May have left", "It ended in May. Be aware of the date", "It ran in may and june", "Wrote may_report.csv",
		"Mayfield is down", "The mayor spoke", "A mighty wind", "Almighty", "The seams split", "The upgrade was seamless",
		"The suggestion box is full", "The likelihood function returned 0.2", "Likewise for node 2", "The name appears in the log",
		"The error appeared at 10:00", "It could not be opened", "The client could connect", "The form must be signed",
		"It is a must-have feature", "The mustard has expired", "Police held 1 suspect", "AssumeRole was denied", "The ThinkPad booted",
		"See MS Word", "We measured 40 ms", "I restarted it", "We have 3 nodes", "The AI thinks tank", "The link points to a.md",
		"Is it up? Yes", "Сервер перезапущен", "磁盘已满", "", "\xff\xfe",
	} {
		if hedge := hedgeOf(line); hedge != "" {
			t.Errorf("%q: found %q", line, hedge)
		}
	}
}

// These are the limits that docs/engines.md states.
func TestKnownLimits(t *testing.T) {
	for _, missed := range []string{"The cache caused the outage", "Vielleicht ist es der Cache", "probaly DNS", "DNS, no?", "ylbaborp"} {
		if hedge := hedgeOf(missed); hedge != "" {
			t.Errorf("%q is now caught by %q: update the manual", missed, hedge)
		}
	}
	for _, fact := range []string{`The log says "maybe"`, "It pulled with all its might", "Guests may enter"} {
		if hedgeOf(fact) == "" {
			t.Errorf("%q is now accepted: update the manual", fact)
		}
	}
}

func TestVocabularyFitsTheTrie(t *testing.T) {
	if n := len(hedgeTrie()); n > math.MaxUint16 {
		t.Errorf("%d nodes overflow the index", n)
	}
}

func FuzzCoreHedgeSurvivesAnyContext(f *testing.F) {
	f.Add("a must-have, I", "\xffﬃ may")
	f.Fuzz(func(t *testing.T, before, after string) {
		if hedge := hedgeOf(before + after); !strings.Contains(before+after, hedge) {
			t.Errorf("hedge %q is not in the line", hedge)
		}
		if line := before + " probably " + after; hedgeOf(line) == "" {
			t.Errorf("missed %q", line)
		}
	})
}
