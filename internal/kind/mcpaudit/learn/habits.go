package learn

import (
	"slices"

	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/play"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/wording"
)

// rewrites learns what a second write to one key does.
func (l *learner) rewrites(s *Source) {
	old := s.Fresh(l.token)
	next := s.Rewritten(old, l.token)
	if s.Tool == nil || len(s.Form.Where(form.Key, form.ID)) == 0 || len(s.Texts(old)) == 0 {
		return
	}
	l.do(s.Write(script.Setup, old))
	if _, ok := l.try(nil, s.Write(script.Setup, next)); ok && len(l.evidence(s, old, s.Texts(next)...)) > 0 {
		s.Appends = len(l.evidence(s, old, s.Texts(old)...)) > 0
		s.Replaces = !s.Appends
	}
}

// nearKeys learns whether near keys are one key to the server. Where they are,
// to find one by the other is no guess.
func (l *learner) nearKeys(s *Source) {
	s.Folds, s.Rejects = map[Near]bool{}, map[Near]bool{}
	keys := s.Form.Where(form.Key, form.ID)
	if s.Tool == nil || len(keys) == 0 || s.Form.Slots[keys[0]].Node.IsNumber() {
		return
	}
	if s.Form.Slots[keys[0]].Before == script.UUIDOpens {
		s.Rejects = map[Near]bool{NearCase: true, NearSpace: true, NearUnicode: true, NearPrefix: true}
		return
	}
	for _, near := range []Near{NearCase, NearSpace, NearUnicode} {
		exact, close := Nearly(near, l.token(), s.Form.Slots[keys[0]].Around)
		a := s.Fresh(l.token).With(keys[0], exact)
		b := s.Rewritten(a, l.token).With(keys[0], close)
		if _, ok := l.try(nil, s.Write(script.Setup, a)); !ok {
			s.Rejects[near] = true
			continue
		}
		if second, ok := l.try(nil, s.Write(script.Setup, b)); !ok ||
			wording.Compare(second.Text, s.Usual) == wording.Tells {
			s.Folds[near] = ok || wording.SaysTaken(second.Text)
		} else if texts := s.Texts(b); len(texts) > 0 &&
			slices.ContainsFunc(s.ReadBacks(), func(link *Link) bool { return link.Kind == Lookup }) {
			s.Folds[near] = len(l.readBack(s, a, texts...)) > 0
		}
	}
}

// forgets learns whether a running server is as good as new once its folder is.
func (l *learner) forgets(s *Source) {
	if l.Shared || len(l.Setup) > 0 || l.server.Prepare != nil || s.WritesLater || l.err != nil {
		return
	}
	shows := func(r Record) bool { return len(l.evidence(s, r)) > 0 }
	old, next := s.Fresh(l.token), s.Fresh(l.token)
	l.do(s.Write(script.Setup, old))
	old.IDs = l.stage.IDs(old.Tokens(nil)[0])
	// Nothing that goes wrong here is the server's fault.
	defer func() {
		if l.ctx.Err() == nil {
			l.err, l.fatal = nil, nil
		}
	}()
	if !shows(old) || l.stage.Reset(l.ctx, l.Files) != nil || shows(old) {
		return
	}
	blank := l.snapshot().Digest
	l.do(s.Write(script.Setup, next))
	after := l.snapshot()
	s.Forgets = after.Digest != blank && shows(next) && !shows(old) && len(after.Tokens.Among(old.Tokens(nil))) == 0
}

// capacity learns the longest value that the source takes without remark. A
// server that cannot survive one is not asked again.
func (l *learner) capacity(s *Source) {
	slots := s.Form.TextSlots()
	if len(slots) == 0 || l.err != nil {
		return
	}
	slot := s.Form.Slots[slots[0]]
	for _, size := range slot.Sizes(ValueSizes) {
		tail := l.token() // twice, since a database may split one across two pages
		r := s.Fresh(l.token).With(slots[0], slot.Around(l.token()+" "+script.Pad(size)+tail+" "+tail))
		a, ok := l.try(nil, s.Write(script.Setup, r))
		if l.err != nil && size > play.CommonLineLimit && l.ctx.Err() == nil {
			l.err, l.fatal = nil, nil
			l.stage.Stop()
			return
		}
		if !ok || wording.Compare(a.Text, s.Usual) != wording.Same {
			s.Balks = size
			return
		}
		s.Holds = size
		if l.snapshot().Tokens[tail] || !s.OnDisk[slots[0]] && len(l.readBack(s, r, tail)) > 0 {
			s.Keeps = size
		}
	}
}
