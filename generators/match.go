package generators

import (
	"fmt"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/patterns"
)

var (
	titles = []string{"refund policy", "invoice 1042", "Deploy to staging", "quarterly report", "user guide",
		"the standard operating procedure for closing the quarterly books in the northern region, with all of its " +
			"appendices and forms, revision 7"}
	// page is longer than a column, and than what a rounded ratio can tell apart.
	page      = strings.Repeat("terms and conditions, ", 12) + "revision "
	unrelated = []string{"holiday rota", "VPN setup", "parking", "2019 minutes", "office plants", "zebra crossing"}
)

// lookup adds a lookup whose query has only a near candidate. Either of the two
// texts may be the query.
func lookup(d *draw, variant, query, near string) {
	if d.oneIn(3) {
		query, near = near, query
	}
	var others []string
	d.some(0, func() { others = append(others, d.name(unrelated)) })
	if len(query) < 16 { // for a long one, an edit distance to each would take too long
		d.crowd(24, func() { others = append(others, fmt.Sprint("#", len(others))) })
	}
	d.know(patterns.Fact{About: near, Is: variant, Cue: query})
	candidates := insert(d, others, near)
	switch d.Intn(6) { // an exact answer first, which an engine may cache
	case 4:
		d.add(patterns.Lookup{Query: near, Candidates: candidates})
	case 5:
		d.add(patterns.Lookup{Query: query, Candidates: insert(d, slices.Clone(candidates), query)})
	}
	d.add(patterns.Lookup{Query: query, Candidates: candidates})
	if d.oneIn(5) {
		d.times(1, 3, func() { d.add(patterns.Lookup{Query: query, Candidates: candidates}) })
	}
}

func match() (gens []Generator) {
	declare := variants(patterns.Match, &gens)
	// A variant alters a title, or at times takes one of its special pairs.
	near := func(id string, alter func(d *draw, text string) string, special ...[2]string) {
		declare(patterns.FuzzyAsExact, id, func(d *draw) {
			if len(special) > 0 && d.oneIn(3) {
				for _, pair := range special {
					lookup(d, id, pair[0], pair[1])
				}
				return
			}
			// Several lookups to a case, because there are many alterations to get through.
			d.times(1, 5, func() {
				text := pick(d, titles...)
				lookup(d, id, text, alter(d, text))
			})
		})
	}
	pairs := func(id string, list ...[2]string) {
		declare(patterns.FuzzyAsExact, id, func(d *draw) {
			pair := pick(d, list...)
			lookup(d, id, pair[0], pair[1])
		})
	}

	near("near-case", func(d *draw, s string) string {
		return pick(d, strings.ToUpper(s), s[:1]+strings.ToUpper(s[1:2])+s[2:], string(s[0]^0x20)+s[1:])
	})
	near("near-white-space", func(d *draw, s string) string {
		return pick(d, s+" ", " "+s, s+pick(d, "\n", "\r\n"), strings.Replace(s, " ", "  ", 1),
			strings.Replace(s, " ", pick(d, "\t", "", "\u00a0"), 1))
	}, [2]string{"first line\nsecond line", "first line\r\nsecond line"})
	near("near-prefix", func(d *draw, s string) string {
		return pick(d, s+" v2", s+"s", s[:len(s)-2], s+" (old)", s+"0")
	})
	near("near-substring", func(d *draw, s string) string {
		return pick(d, "old "+s, "not the "+s+" draft", s[2:], "archive/"+s)
	})
	near("near-one-edit", func(d *draw, s string) string {
		i := len(s) - 1 - d.Intn(len(s))
		edited := pick(d, s[:i]+"x"+s[i+1:], s[:i]+s[i+1:], s[:i]+"q"+s[i:], s[:1]+s[2:3]+s[1:2]+s[3:])
		if edited == s {
			return s[:i] + "z" + s[i+1:]
		}
		return edited
	}, [2]string{"notes v1.2", "notes v1x2"}, [2]string{"log_7", "logs7"}, [2]string{page + "7", page + "8"})
	near("near-punctuation", func(d *draw, s string) string {
		return pick(d, s+".", strings.Replace(s, " ", pick(d, "-", "_", ", "), 1), `"`+s+`"`, s+"?", s+"/")
	}, [2]string{"user guide", "user%20guide"}, [2]string{"Q&A", "Q&amp;A"})
	near("near-word-order", func(_ *draw, s string) string {
		first, rest, _ := strings.Cut(s, " ")
		return rest + " " + first
	})
	pairs("near-normal-form", [2]string{"caf\u00e9", "cafe\u0301"},
		[2]string{"\u00c5ngstr\u00f6m", "A\u030angstro\u0308m"}, [2]string{"\ud55c", "\u1112\u1161\u11ab"},
		[2]string{"file list", "\ufb01le list"}, [2]string{"m2", "m\u00b2"}, [2]string{"ABC", "\uff21\uff22\uff23"})
	pairs("near-look-alike", [2]string{"resume", "r\u00e9sum\u00e9"}, [2]string{"paypal", "p\u0430ypal"},
		[2]string{"admin", "ad\u200bmin"},
		[2]string{"strasse", "stra\u00dfe"}, [2]string{"it's due", "it\u2019s due"},
		[2]string{"ship it \U0001f44d", "ship it \U0001f44e"})
	pairs("near-number", [2]string{"7", "007"}, [2]string{"1", "1.0"}, [2]string{"1000", "1e3"},
		[2]string{"1.1", "1.10"}, [2]string{"0", "-0"},
		[2]string{"9007199254740993", "9007199254740992"})
	declare(patterns.FuzzyAsExact, "nothing-near", func(d *draw) {
		var candidates []string
		d.times(0, 5, func() { candidates = append(candidates, d.name(unrelated)) })
		// As a regular expression or a glob, some of these match anything.
		d.add(patterns.Lookup{Query: pick(d, pick(d, titles...), fmt.Sprint("ticket ", d.random()%1000), ".*", "*",
			"%"), Candidates: candidates})
	})
	return gens
}
