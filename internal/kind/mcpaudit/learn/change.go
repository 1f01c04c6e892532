package learn

import (
	"regexp"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/hints"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/wording"
)

// changers links the tools that update or delete the source's records.
func (l *learner) changers(s *Source) {
	for _, t := range l.tools {
		if t.linked || t.Does == hints.Read || t.Hint.Example.Args != nil ||
			t.Does == hints.Create && l.standsAlone(s, t) {
			continue
		}
		var suspect *Link
		for _, link := range candidates(t, s, false, s.Tool != nil, l.server.Cwd != "") {
			// A delete that names no record may remove them all, so it is tried only on a fresh state.
			if link.Kind != Lookup && t.Does == hints.Delete && l.Shared ||
				link.Kind == List && (t.Does != hints.Delete || s.Tool == nil) {
				continue
			}
			if accepted := l.change(s, link); link.Works {
				suspect = l.narrowed(s, link)
				t.linked, suspect.First = true, true
				break
			} else if accepted && suspect == nil && l.oughtToChange(s, link) {
				suspect = link
			}
		}
		if suspect != nil {
			s.Changers = append(s.Changers, suspect)
		}
	}
}

// narrowed finds out which of a working link's keys pick the record. One that
// does not, such as a title beside an id, is a field that the call sets.
func (l *learner) narrowed(s *Source, link *Link) *Link {
	for _, i := range link.rivals() {
		switch other := link.freed(i); {
		case !l.change(s, other) || !other.Works:
		case other.ReadBack:
			link = other
		default:
			link.Binds[i].Idle = true
		}
	}
	return link
}

// standsAlone reports whether a tool that is named as a creator can make a
// record from nothing. One that cannot adds to a record that exists.
func (l *learner) standsAlone(s *Source, t *Tool) bool {
	return t.inert == nil && slices.ContainsFunc(t.Forms(true, l.server.Cwd != ""), func(f *form.Form) bool {
		before := l.snapshot().Digest
		a, ok := l.try(t, script.Step{Kind: script.Setup, Tool: t.Name, Args: f.Fill(f.Fresh(l.token))})
		return ok && !wording.SaysAbsent(a.Text) && (!s.Touches || s.WritesLater || l.snapshot().Digest != before)
	})
}

// change tries a link on a new record, and reports whether the call was a fair one that claimed success.
func (l *learner) change(s *Source, link *Link) bool {
	r := s.Fresh(l.token)
	if _, ok := l.try(nil, s.Write(script.Setup, r)); !ok {
		return false
	}
	if link.ByID() && l.stage.IDs(r.Tokens(nil)[0]) == nil {
		return false
	}
	replies := func() (texts []string) {
		for _, reader := range s.ReadBacks() {
			texts = append(texts, l.do(reader.Step(script.Check, r, l.token)).Text)
		}
		return texts
	}
	old, was, before := l.evidence(s, r), replies(), l.snapshot()
	step := link.Step(script.Setup, r, l.token)
	a, ok := l.try(link.Tool, step)
	link.Usual = a.Text
	if !ok || len(old) == 0 {
		return false
	}
	after := l.snapshot()
	// What was taken for an id is known to be one only if a reader takes or shows it.
	id := l.stage.IDs(r.Tokens(nil)[0]).For("")
	known := !link.ByID() || slices.ContainsFunc(s.Readers, (*Link).ByID) ||
		slices.ContainsFunc(was, func(text string) bool {
			return slices.Contains(strings.FieldsFunc(text,
				func(r rune) bool { return strings.ContainsRune(" \t\n\"',:;.#()[]{}", r) }), id)
		})
	link.Inert = s.inFolder() && after.Digest == before.Digest && slices.Equal(was, replies())
	kept := l.evidence(s, r, old...)
	link.Replaces, link.Spares = len(kept) < len(old), slotsIn(r, script.SetOf(kept...))
	if fresh := link.Brings(step, r); len(fresh) > 0 {
		link.ReadBack = len(l.readBack(s, r, fresh...)) > 0
		link.Traced = link.ReadBack || len(after.Tokens.Among(fresh)) > 0
		link.Works = link.Traced || link.Replaces
		had := before.Tokens.Among(r.Tokens(nil))
		link.Beside = link.Traced && !link.ReadBack && len(after.Tokens.Among(had)) == len(had) &&
			link.Tool.Does == hints.Create
	} else if link.Tool.Does == hints.Delete {
		// A record that the readers no longer show is gone, whatever the folder keeps.
		link.Works = link.Replaces || len(s.Readers) == 0 && after.Digest != before.Digest ||
			!slices.EqualFunc(was, replies(), wording.Alike)
	} else {
		// A change in the folder alone may be to something else that the server keeps.
		link.Alters = !slices.Equal(was, replies())
		link.Works = link.Alters || after.Digest != before.Digest && link.sure() && s.akin(link.Tool)
	}
	return !wording.Hedges(a.Text) && known
}

// akin reports whether nothing in their names sets a tool apart from the source's.
func (s *Source) akin(t *Tool) bool {
	return s.Tool == nil || kin(s.Tool, t, true) || kin(t, s.Tool, true)
}

// Brings returns the tokens of the link's call that are not the record's.
func (l *Link) Brings(step script.Step, r Record) []string {
	own := script.SetOf(jsonvalue.Text(r.Values))
	return slices.DeleteFunc(script.Tokens(jsonvalue.Text(step.Args)), func(t string) bool { return own[t] })
}

// DeletesWhole reports whether a delete is named for the source's records, and
// not for a part of one, such as its tags.
func (s *Source) DeletesWhole(link *Link) bool {
	if s.Tool == nil {
		return true
	}
	own := s.Tool.Nouns()
	if len(own) == 0 {
		own = form.Words(s.Tool.Description)
	}
	return !slices.ContainsFunc(link.Tool.Nouns(), func(noun string) bool { return !slices.Contains(own, noun) })
}

var someOnly = regexp.MustCompile(`(?i)\b(?:\w+ed|done|old|older|stale|trash|that|which|whose|with)\b`)

// deletesAll reports whether a delete that takes no argument is, by its name and description, of every record.
func (s *Source) deletesAll(link *Link) bool {
	given := len(link.Binds) > 0 || slices.ContainsFunc(link.Form.Params, func(p form.Param) bool { return p.Required })
	about, _, _ := strings.Cut(link.Tool.Description, ".")
	return !given && form.Vocab("all clear").Index(link.Tool.Label) >= 0 && s.DeletesWhole(link) &&
		!someOnly.MatchString(strings.NewReplacer("stored", "", "saved", "").Replace(about))
}

var (
	finishVerbs = form.Vocab("complete finish close done resolve toggle archive")
	stateField  = regexp.MustCompile(`(?i)(?:\b|_)(?:status|state|done|completed)['"]?\s*[:=]`)
)

// Finishes reports whether a link, which brings no text, takes a new record to
// another state, and a read-back or the folder would show that.
func (s *Source) Finishes(link *Link) bool {
	stored := link.Inert && form.Vocab("close").Index(link.Tool.Label) < 0 // a file is closed in memory
	return link.Tool.Does == hints.Update && link.Kind == Lookup && finishVerbs.Index(link.Tool.Label) >= 0 &&
		!link.hasFresh() &&
		!slices.ContainsFunc(link.Form.Params, func(p form.Param) bool { return p.Value != nil }) &&
		(stored || slices.ContainsFunc(s.ReadBacks(), func(l *Link) bool { return stateField.MatchString(l.Usual) }))
}

// oughtToChange reports whether a call that changed nothing was so plainly
// right that the server must be at fault, and not our guess.
func (l *learner) oughtToChange(s *Source, link *Link) bool {
	if link.Kind == List {
		return s.deletesAll(link)
	}
	if !link.sure() || link.Kind != Lookup || !s.akin(link.Tool) ||
		s.Tool == nil && (len(s.Readers) == 0 || !slices.ContainsFunc(link.Form.Slots, form.Slot.IsPath)) {
		return false
	}
	if link.Tool.Does == hints.Delete {
		// With a value of our own in it the call may name no record, and it may clear a part that the record lacks.
		return !link.hasFresh() && (s.DeletesWhole(link) || slices.ContainsFunc(s.Form.Where(form.Text), link.Uses))
	}
	if s.Finishes(link) || link.Inert && link.hasFresh() && link.Tool.Does != "" && s.Tool != nil {
		return true
	}
	// The new value has to be one that would show.
	for i, b := range link.Binds {
		for j, slot := range s.Form.Slots {
			if b.From == Fresh && (s.OnDisk[j] || s.Shows(j)) &&
				(form.SameName(slot.Name, link.Form.Slots[i].Name) || link.Form.Slots[i].IsNew() && s.OnDisk[j]) {
				return true
			}
		}
	}
	return false
}
