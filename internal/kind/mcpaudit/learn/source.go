package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/hints"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/play"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// source tries to make a record with a tool, or with none by writing a file,
// and learns all that follows from it.
func (l *learner) source(t *Tool, forms []*form.Form) {
	l.freshStage()
	for _, f := range forms {
		s := &Source{Tool: t, Form: f}
		first := s.Fresh(l.token)
		if t == nil { // before the server starts, in case it indexes its files only then
			l.do(s.Write(script.Put, first))
		}
		blank, untouched := l.blanks(s, first), l.files()
		before := l.snapshot()
		a, ok := l.try(t, s.Write(script.Setup, first))
		if !ok {
			continue
		}
		s.Usual, l.used = a.Text, true
		if tokens := first.Tokens(nil); len(tokens) > 0 && t != nil {
			first.IDs = l.stage.IDs(tokens[0])
		}
		l.readers(s, first, blank)
		// With no effect to be seen, a reply that speaks of a lack is a refusal, though it has no flag.
		if t != nil && len(s.Readers) == 0 && wording.Balks(a.Text) && l.snapshot().Digest == before.Digest {
			t.why, t.accepted = cmp.Or(t.why, answered(s.Write(script.Setup, first), a)), false
			continue
		}
		if t == nil {
			s.OnDisk, s.Repeatable, s.Accumulates = []bool{true, true}, true, true
		} else {
			l.store(s, first, before, untouched)
		}
		if t != nil && t.Does == "" && !s.Traceable() && !s.Touches {
			t.Does = hints.Read // it may be one, for files
		}
		if t != nil && t.Does != hints.Read && !s.Traceable() && !s.Touches {
			t.inert = s // it may yet prove to change another's records
			return
		}
		if t != nil && t.Does != hints.Read {
			t.linked = true
		}
		if s.Traceable() && s.Repeatable {
			l.rewrites(s)
			l.changers(s)
			l.nearKeys(s)
			l.capacity(s)
			l.forgets(s)
		}
		if t != nil && t.linked || len(s.Readers)+len(s.Changers) > 0 {
			l.Sources = append(l.Sources, s)
		}
		return
	}
}

func (l *learner) files() []patterns.File {
	if l.err != nil {
		return nil
	}
	var files []patterns.File
	files, l.err = l.stage.Files()
	return files
}

// mayRead reports whether a tool is worth trying as a reader of the source.
func mayRead(t *Tool, s *Source) bool {
	return t != s.Tool && (s.Tool != nil || !t.linked) &&
		(t.Does == hints.Read || t.Does == "" && !t.linked || s.declared(t).Tool != "")
}

// blanks asks each reader for a record before it is written.
func (l *learner) blanks(s *Source, r Record) map[*Tool]script.Answer {
	blank := map[*Tool]script.Answer{}
	r.IDs = play.IDs{"": "1"}
	for _, t := range l.tools {
		if s.Tool == nil || !mayRead(t, s) || t.Does == "" {
			continue
		}
		if links := candidates(t, s, true, true, l.server.Cwd != ""); len(links) > 0 {
			blank[t] = l.do(links[0].Step(script.Check, r, l.token))
			if len(blank[t].Shows().Among(r.Tokens(nil))) > 0 {
				l.foundShared() // an earlier audit wrote it
			}
		}
	}
	return blank
}

func (l *learner) foundShared() {
	if !l.Shared && l.err == nil {
		l.Shared, l.err = true, errShared
	}
}

// readers links the tools that show the record.
func (l *learner) readers(s *Source, r Record, blank map[*Tool]script.Answer) {
	unmoved := true // no reader's reply has changed since the write
	for round := 0; round < 2 && len(s.Readers) == 0; round++ {
		time.Sleep(time.Duration(round) * play.Settling)
		s.Blind = nil
		for _, t := range l.tools {
			if !mayRead(t, s) {
				continue
			}
			links := candidates(t, s, true, r.IDs != nil, l.server.Cwd != "")
			for i, link := range links {
				a, _ := l.try(t, link.Step(script.Check, r, l.token))
				if shown := a.Shows(); !a.Refused && len(shown.Among(r.Tokens(nil))) > 0 {
					l.link(s, link, r, a, blank[t])
					break
				}
				was, asked := blank[t]
				if i > 0 || !asked {
					continue
				}
				same := a.Refused == was.Refused && (a.Text == was.Text || link.Kind == Lookup &&
					wording.Alike(a.Text, was.Text) && (a.Refused || wording.SaysAbsent(a.Text)))
				unmoved = unmoved && same
				if same && l.oughtToShow(s, link, a) {
					s.Blind = append(s.Blind, link)
				}
			}
		}
	}
	if len(s.Readers) > 0 || !unmoved {
		s.Blind = nil
	}
}

func (l *learner) link(s *Source, link *Link, r Record, found, blank script.Answer) {
	link.First, link.Tool.linked, link.Tool.Does = !link.Tool.linked, true, hints.Read
	link.Usual, link.Shows = found.Text, slotsIn(r, found.Shows())
	for _, i := range link.rivals() {
		a := l.do(link.freed(i).Step(script.Check, r, l.token))
		link.Binds[i].Idle = !a.Refused && len(a.Shows().Among(r.Tokens(nil))) > 0
	}
	missing := s.Fresh(l.token)
	missing.Like = r.Tokens(nil)[0]
	if link.Kind != List {
		link.Empty = append(link.Empty, l.do(link.Step(script.Check, missing, l.token)).Text)
	}
	if blank.Text != "" && !slices.ContainsFunc(link.Empty,
		func(text string) bool { return wording.Alike(text, blank.Text) }) {
		link.Empty = append(link.Empty, blank.Text)
	}
	s.Readers = append(s.Readers, link)
}

func slotsIn(r Record, tokens script.Set) []bool {
	in := make([]bool, len(r.Values))
	for i, v := range r.Values {
		in[i] = len(tokens.Among(script.Tokens(jsonvalue.Text(v)))) > 0
	}
	return in
}

// oughtToShow reports whether a reader that shows nothing is so plainly the
// writer's that the write must be at fault, and not our guess.
func (l *learner) oughtToShow(s *Source, link *Link, a script.Answer) bool {
	if a.Refused && !wording.SaysAbsent(a.Text) || len(script.Tokens(jsonvalue.Text(s.Fresh(l.token).Values))) == 0 {
		return false
	}
	if s.declared(link.Tool).Tool != "" {
		return true
	}
	writers := 0
	for _, t := range l.tools {
		if t.Does == hints.Create {
			writers++
		}
	}
	// A reader that only counts, or tells whether a key exists, would have changed its reply.
	return s.Tool.Does == hints.Create && link.sure() && kin(s.Tool, link.Tool, link.Kind == Lookup || writers == 1)
}

// store learns where a record goes, and whether it lasts.
func (l *learner) store(s *Source, first Record, before script.Snapshot, untouched []patterns.File) {
	idle := func() bool { return l.snapshot().Digest == before.Digest }
	late := !l.HTTP && idle()
	if late {
		time.Sleep(play.Settling)
		late = idle()
	}
	if !l.HTTP && l.err == nil {
		l.stage.Stop()
	}
	after, one := l.snapshot(), l.files()
	s.OnDisk, s.Touches = slotsIn(first, after.Tokens), after.Digest != before.Digest
	s.WritesLater = late && s.Touches
	if slices.Contains(s.OnDisk, true) {
		// Something was stored, so only a reader that was given its very key ought to find it.
		s.Blind = slices.DeleteFunc(s.Blind, func(link *Link) bool {
			return (link.Kind != Lookup || link.ByID()) &&
				s.declared(link.Tool).Tool == ""
		})
	}
	path := slices.ContainsFunc(s.Form.Slots, form.Slot.IsPath)
	s.NoFile = path && !s.Touches && !s.Traceable() && l.GivenDir && s.Tool.Does == hints.Create &&
		(form.Vocab("file").Index(s.Tool.Label) >= 0 || exportVerbs.Index(s.Tool.Label) >= 0)

	s.Persists = !l.HTTP && len(l.readBack(s, first)) > 0
	st := &Store{One: one, Records: []Record{first}, Data: dataFiles(untouched, one, first)}
	if s.Persists && !s.Touches {
		l.foundShared()
	}
	if len(s.Readers) > 0 && !s.Persists && !l.HTTP {
		l.do(s.Write(script.Setup, s.Fresh(l.token))) // a new process numbers its records afresh
		first = s.Fresh(l.token)
		l.do(s.Write(script.Setup, first))
	}
	s.Repeatable = len(first.Tokens(nil)) > 0
	for range 2 {
		r := s.Fresh(l.token)
		if _, ok := l.try(nil, s.Write(script.Setup, r)); !ok || !s.Repeatable {
			s.Repeatable = false
			break
		}
		r.IDs = l.stage.IDs(r.Tokens(nil)[0])
		st.Records = append(st.Records, r)
	}
	// A number in the reply that is the same for every record was a count, not an id.
	if s.Repeatable && maps.Equal(st.Records[2].IDs, st.Records[1].IDs) {
		s.Readers = slices.DeleteFunc(s.Readers, func(link *Link) bool {
			return link.ByID() && len(l.do(link.Step(script.Check, st.Records[2],
				l.token)).Shows().Among(st.Records[2].Tokens(nil))) == 0
		})
	}
	if s.Repeatable {
		l.singles(s, st.Records[1], st.Records[2], first)
	}
	s.Accumulates = s.Repeatable && len(l.evidence(s, first)) > 0 && len(l.evidence(s, st.Records[2])) > 0
	st.All = l.files()
	st.PerRecord = s.Repeatable && len(st.Data) > 0 &&
		slices.ContainsFunc(dataFiles(one, st.All, st.Records[1]), func(name string) bool {
			return !slices.ContainsFunc(one, func(f patterns.File) bool { return f.Path == name })
		})
	if len(st.Data) > 0 && !l.Shared && len(jsonvalue.Text(st.All)) < 1<<20 &&
		l.server.Guard.Script(script.Script{Files: st.All}) == nil {
		s.Store = st
	}
}

// singles marks the readers that take no key and show one of several records,
// such as the latest, and puts them last: they are no lists that were cut.
func (l *learner) singles(s *Source, records ...Record) {
	for _, link := range s.Readers {
		if link.Kind == List {
			shown := l.do(link.Step(script.Check, records[0], l.token)).Shows()
			link.Single = len(slices.DeleteFunc(slices.Clone(records),
				func(r Record) bool { return len(shown.Among(r.Tokens(nil))) == 0 })) == 1
		}
	}
	lists := slices.DeleteFunc(slices.Clone(s.Readers), func(l *Link) bool { return l.Single })
	s.Readers = append(lists, slices.DeleteFunc(s.Readers, func(l *Link) bool { return !l.Single })...)
}

// dataFiles returns the files that a write changed. If some hold the record's
// tokens it leaves out the rest, but for a database whose log holds them.
func dataFiles(before, after []patterns.File, r Record) []string {
	var changed, holding []string
	for _, f := range after {
		data, _ := script.Unpack(f.Content)
		switch {
		case f.Dir || len(data) == 0:
		case len(script.SetOf(f.Path, string(data)).Among(r.Tokens(nil))) > 0,
			strings.HasPrefix(string(data), "SQLite format 3\x00"):
			holding = append(holding, f.Path)
		case !slices.Contains(before, f):
			changed = append(changed, f.Path)
		}
	}
	if holding != nil {
		return holding
	}
	return changed
}

// readBack returns those of the watched tokens that the readers show of a
// record. With none given, it watches the record's own.
func (l *learner) readBack(s *Source, r Record, watched ...string) []string {
	if watched == nil {
		watched = r.Tokens(nil)
	}
	shown := script.Set{}
	for _, link := range s.ReadBacks() {
		if a := l.do(link.Step(script.Check, r, l.token)); !a.Refused {
			shown.Add(a.Shows().Sorted()...)
		}
	}
	return shown.Among(watched)
}

// evidence is readBack, or the folder's word if there is no reader.
func (l *learner) evidence(s *Source, r Record, watched ...string) []string {
	if len(s.Readers) > 0 {
		return l.readBack(s, r, watched...)
	}
	if watched == nil {
		watched = r.Tokens(nil)
	}
	return l.snapshot().Tokens.Among(watched)
}

// Texts returns the tokens of a record that are not in its keys.
func (s *Source) Texts(r Record) []string {
	keep := make([]bool, len(r.Values))
	for _, i := range s.Form.Where(form.Text, form.Query) {
		keep[i] = true
	}
	return r.Tokens(keep)
}
