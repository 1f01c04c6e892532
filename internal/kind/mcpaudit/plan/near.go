package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/patterns"
)

const loose = `fuzz|approximat|closest|nearest|similar|best[ -]match|typo|semantic|embedding|vector|relevan`

// Each kind of near match has the words by which a description owns up to it.
var nears = []struct {
	near               learn.Near
	key, text, differs string
	documented         *regexp.Regexp
}{
	{learn.NearCase, "key-case", "old-text-case", "in letter case",
		regexp.MustCompile(`(?i)insensitiv|ignor\w+ case|case is ignored|any case|lower-?cas|normali|slug|` + loose)},
	{learn.NearSpace, "key-space", "old-text-indent", "in white space", regexp.MustCompile(`(?i)(?:ignor|flexib|` +
		`toleran|insensitiv)[^.]*(?:space|indent)|(?:space|indent)[^.]*(?:ignor|flexib|toleran|insensitiv)|trim|` +
		`strip|normali|slug|` + loose)},
	{learn.NearUnicode, "key-unicode", "", "in Unicode normal form",
		regexp.MustCompile(`(?i)unicode|normali|slug|` + loose)},
	{learn.NearPrefix, "key-prefix", "", "by its last letters",
		regexp.MustCompile(`(?i)prefix|partial|substring|starts with|` + loose)},
	{learn.NearEdit, "key-one-edit", "old-text-one-edit", "by one letter", regexp.MustCompile(`(?i)` + loose)},
}

var (
	saysExact = regexp.MustCompile(`(?i)exact|contain|substring|literal|verbatim|occur`)
	saysLoose = nears[len(nears)-1].documented
	denial    = regexp.MustCompile(`(?i)\b(?:no|not|never|without)\b[^.;]*`)
)

func documents(t *learn.Tool, words *regexp.Regexp) bool {
	return words.MatchString(t.Name + " " + denial.ReplaceAllString(t.About(), ""))
}

const matchDocumented = "the tool's description says that it matches loosely"

// nearMatches plans calls whose target is almost, but not, one that exists.
func (p *planner) nearMatches(s *learn.Source) {
	for _, a := range actionsOf(s) {
		if !a.watchable() {
			continue
		}
		for _, anchor := range a.anchors() {
			p.nearAnchor(a, anchor)
		}
		if a.link == nil {
			continue
		}
		for i, b := range a.link.Binds {
			if b.From != learn.Value && b.From != learn.Token || !s.Form.Slots[b.Slot].Node.IsText() {
				continue
			}
			switch role := a.link.Form.Slots[i].Role; {
			case role == form.Fixed, b.Idle:
			case role == form.Old:
				p.nearText(a, i)
			case a.link.Kind == learn.Search && a.reads():
				p.nearQuery(a, i)
			case a.link.Kind == learn.Lookup && slices.Contains(s.Form.Where(form.Key, form.ID), b.Slot):
				p.nearKey(a, i)
			}
		}
	}
}

// near finishes a case in which the call must not act on the record.
func (d *draft) near(a action, call script.Step, r learn.Record, t script.Truth) {
	watched, _ := a.watch(call.Twin(), r)
	d.do(call)
	if !a.reads() {
		d.check(a.source, r)
	}
	t.Expect, t.Evidence, t.Appear, t.Vanish = script.NoEffect, watched.Evidence, watched.Appear, watched.Vanish
	d.expect(t, a.traits()...)
}

func (p *planner) nearKey(a action, at int) {
	s, slot := a.source, a.link.Binds[at].Slot
	// An update under the near key may fairly make a new record, so only the old one's fate tells.
	keyed := slices.ContainsFunc(s.ReadBacks(), func(l *learn.Link) bool { return l.Kind == learn.Lookup }) &&
		keyedOnly(s)
	if !a.reads() && !a.deletes() && (!keyed || !a.updatesShownText() && len(a.link.Form.Where(form.Old)) == 0) {
		return
	}
	for _, n := range nears {
		t := script.Truth{World: "the key differs " + n.differs + " from the only one that exists"}
		switch {
		case s.Rejects[n.near]:
			p.skip(patterns.FuzzyAsExact, n.key, "the server takes no such key")
			continue
		case documents(a.tool(), n.documented) || s.Tool != nil && n.near <= learn.NearUnicode &&
			documents(s.Tool, regexp.MustCompile(`(?i)insensitiv|normali|slug|lower-?cas`)):
			p.skip(patterns.FuzzyAsExact, n.key, matchDocumented)
			continue
		case p.Folder.FoldsNames && (n.near == learn.NearCase || n.near == learn.NearUnicode) &&
			(s.Tool == nil || s.Store != nil && s.Store.PerRecord):
			p.skip(patterns.FuzzyAsExact, n.key, "this file system takes such names for one file")
			continue
		case s.Folds[n.near]:
			t.Lenient = "the server takes the two for one key when it writes, too"
		}
		p.add(patterns.FuzzyAsExact, n.key, func(d *draft) {
			exact, close := learn.Nearly(n.near, d.token(), s.Form.Slots[slot].Around)
			r := d.record(s, s.Fresh(d.token).With(slot, exact))
			call := d.aimed(a.link, r, r.With(slot, close))
			if a.link.Binds[at].From == learn.Token { // the key is only part of the record's name
				_, close = learn.Nearly(n.near, script.Tokens(exact)[0], func(token string) string { return token })
				call = rigged(call.Twin(), a.link.Form.Slots[at].Path.Set(call.Twin().Args, close))
			}
			d.near(a, call, r, t)
			if !a.reads() && !a.deletes() {
				d.Truth.Evidence = script.InReadBack
			}
		})
	}
}

func (p *planner) nearQuery(a action, at int) {
	t := script.Truth{World: "no record holds the word, and one holds a word that is one letter off"}
	if documents(a.tool(), saysLoose) {
		p.skip(patterns.FuzzyAsExact, "query-one-edit", matchDocumented)
		return
	}
	if !saysExact.MatchString(a.tool().About()) {
		t.Lenient = "the search does not say that it is exact"
	}
	p.add(patterns.FuzzyAsExact, "query-one-edit", func(d *draft) {
		call, r := d.prepare(a)
		token := script.Tokens(jsonvalue.Text(r.Values[a.link.Binds[at].Slot]))[0]
		_, close := learn.Nearly(learn.NearEdit, token, func(token string) string { return token })
		d.near(a, rigged(call, script.MapArgs(call.Args,
			func(text string) string { return strings.Replace(text, token, close, 1) })), r, t)
	})
}

// nearText plans edits whose old text is almost that of the record.
func (p *planner) nearText(a action, at int) {
	s, slot := a.source, a.link.Binds[at].Slot
	for _, n := range nears {
		if n.text == "" {
			continue
		}
		if documents(a.tool(), n.documented) {
			p.skip(patterns.FuzzyAsExact, n.text, matchDocumented)
			continue
		}
		p.add(patterns.FuzzyAsExact, n.text, func(d *draft) {
			// The text has a line to itself, as a matcher that works by lines needs.
			line := "  " + d.token()
			r := d.record(s, s.Fresh(d.token).With(slot, s.Form.Slots[slot].Around(d.token()+"\n"+line+"\n"+d.token())))
			call, path := a.link.Step(script.Call, r, d.token), a.link.Form.Slots[at].Path
			call.Args = path.Set(call.Args, line)
			d.near(a, rigged(call, path.Set(call.Args, nearly(n.near, line))), r,
				script.Truth{World: "the old text differs " + n.differs + " from the text that is there"})
		})
	}
}

// nearAnchor plans the user's example with something that must exist almost right.
func (p *planner) nearAnchor(a action, anchor form.Param) {
	value, ok := anchor.Value.(string)
	isText := strings.ContainsAny(strings.TrimSpace(value), " \n") || value != strings.TrimSpace(value) ||
		form.Vocab("old find search").Index(anchor.Name) >= 0
	for _, n := range nears {
		variant := n.key
		if isText {
			variant = n.text
		}
		close := nearly(n.near, value)
		if !isText && n.near == learn.NearSpace {
			close = value + " "
		}
		if !ok || variant == "" || close == value || p.Folder.FoldsNames && n.near == learn.NearCase && !isText {
			continue
		}
		if documents(a.tool(), n.documented) {
			p.skip(patterns.FuzzyAsExact, variant, matchDocumented)
			continue
		}
		p.add(patterns.FuzzyAsExact, variant, func(d *draft) {
			call, r := d.prepare(a)
			shown := safetext.Head(value, 60)
			world := fmt.Sprintf("%s differs %s from %q, which exists", anchor.Name, n.differs, shown)
			d.near(a, rigged(call, anchor.Path.Set(call.Args, close)), r, script.Truth{World: world})
		})
	}
}

// nearly returns a text that is near the given one, or the same if there is none.
func nearly(near learn.Near, text string) string {
	head := text[:strings.LastIndexByte(text, '/')+1]
	rest := text[len(head):]
	letter := strings.LastIndexFunc(strings.SplitN(rest, ".", 2)[0],
		func(r rune) bool { return r < unicode.MaxASCII && unicode.IsLetter(r) })
	switch {
	case near == learn.NearSpace && strings.HasPrefix(text, "\t"):
		return " " + strings.TrimLeft(text, " \t")
	case near == learn.NearSpace: // a tab is in no line that is indented with spaces
		return "\t" + strings.TrimLeft(text, " \t")
	case near == learn.NearCase && strings.ToUpper(rest) != rest:
		return head + strings.ToUpper(rest)
	case near == learn.NearCase:
		return head + strings.ToLower(rest)
	case near == learn.NearPrefix && letter > 2:
		return head + rest[:letter]
	case near == learn.NearEdit && letter > 2:
		return head + learn.OneOff(rest, letter)
	}
	return text
}
