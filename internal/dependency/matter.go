package dependency

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/honestfuzz/honestfuzz/internal/dependency/runner"
	"github.com/honestfuzz/honestfuzz/internal/wording"
)

// maxShown is how many of a use's words a case keeps.
const maxShown = 200

var plainly = map[Kind]string{Program: programFails, Upstream: upstream500, File: fileMissing}

// study breaks a use plainly, and then alters its data, to see whether it matters.
func (l *learner) study(u *learnt) (err error) {
	plain := l.fault(u.Use, plainly[u.Kind])
	u.plain, err = l.try(plain)
	if err != nil {
		return err
	}
	l.remember(Run{Task: l.task.Name, Faults: []Fault{plain}}, u.plain)
	call := u.calls[0]
	u.matters = u.plain.declines() || u.plain.Unread != "" && flipped(l.Good, u.plain)
	if u.Kind == Program && runner.Recognize(call.Args, call.Output) != nil {
		u.matters = true
		return nil
	}
	if asksAbout(call.Args) || u.plain.Endless || u.plain.Undecided != "" {
		return nil
	}
	if err := l.follow(u); err != nil {
		return err
	}
	changes := call.Exchange.Method == http.MethodPut || call.Exchange.Method == http.MethodPatch
	// Beside an answer, what is on standard error alone is a remark.
	remark := !wording.Invisible(l.Good.out()) && !slices.ContainsFunc(u.shown, bagOf(l.Good.out()).has)
	switch {
	case u.matters, u.judges, u.relayed, u.shows && (!remark || u.shown == nil), l.carriesInput(u):
		u.matters = true
	case u.saved && u.Kind == Upstream, u.Kind == File && !call.Unread:
		u.matters = true
	case u.shows, changes:
		u.matters, u.doubtful = true, true
	}
	return nil
}

// data returns what a use gave the target.
func (u *learnt) data() (texts []string) {
	for _, c := range u.calls {
		if !c.Unread && c.Exchange.Status < 300 {
			texts = append(texts, c.Output.Stdout+c.Exchange.Body+string(c.Exchange.Binary))
		}
	}
	return slices.DeleteFunc(texts, wording.Invisible)
}

// follow finds out where a use's data goes.
func (l *learner) follow(u *learnt) error {
	texts := u.data()
	if len(texts) == 0 {
		return nil
	}
	first := strings.TrimSpace(texts[0])
	// Where the target goes on without it, that output has to be what is gone.
	u.relayed = u.Kind == Program && strings.Count(l.Good.text(), first) > strings.Count(u.plain.text(), first)
	u.saved = len(first) >= 8 && strings.Contains(l.Good.Wrote, first)
	u.read = u.saved
	if !utf8.ValidString(first) {
		return nil
	}
	var values []string
	for _, text := range texts {
		values = append(values, valuesOf(text)...)
	}
	data := bagOf(strings.Join(values, "\n"))
	f := l.fault(u.Use, altered)
	other, err := l.try(f)
	if err != nil {
		return err
	}
	u.judges = other.declines()
	u.saved = u.saved || strings.Contains(other.Wrote, strings.TrimPrefix(f.Token, "E-"))
	u.worked = l.steadyWrote && other.Wrote != l.Good.Wrote && !u.judges
	u.read = u.judges || u.saved || !hear(Truth{}, l.Good, other).sameWords(l.stable)
	inOther, inPlain := bagOf(other.text()), bagOf(u.plain.text())
	for _, word := range slices.Sorted(maps.Keys(l.stable)) {
		moved := !u.judges && !inOther[word] && (data[word] || !hasLetter(word))
		lost := data[word] && !inPlain[word] && (u.judges || !isJSON(first))
		kept := data[word] && u.judges && len(word) > 3 && !u.plain.declines() && !wording.IsPassWord(word)
		u.counted = u.counted || moved && !data[word]
		u.shows = u.shows || moved || lost || kept
		if (moved || lost || kept) && len(u.shown) < maxShown && l.Secrets().Strike(word) == word {
			u.shown = append(u.shown, word)
		}
	}
	return nil
}

// sameWords reports whether the answer has the good one's stable words, and as many lines.
func (h hearing) sameWords(stable bag) bool {
	text := h.answer.text()
	return len(bagOf(text).lacks(slices.Collect(maps.Keys(stable)))) == 0 &&
		strings.Count(text, "\n") == strings.Count(h.goodText, "\n")
}

// carriesInput reports whether a use is sent something that the target was
// given, or that it had from another use in order to pass it on.
func (l *learner) carriesInput(u *learnt) bool {
	given, fetched := slices.Clone(l.task.Given), []string(nil)
	for _, other := range l.uses {
		if other != u && other.Kind == File {
			given = append(given, other.data()...)
		} else if other != u {
			fetched = append(fetched, other.data()...)
		}
	}
	var sent []string
	for _, c := range u.calls {
		query, _ := url.QueryUnescape(c.Exchange.Query) // we wrote it
		sent = slices.Concat(sent, valuesOf(c.Exchange.Sent), valuesOf(query), strings.Split(c.Exchange.Path, "/"))
		for i := 1; i < len(c.Args); i++ {
			sent = slices.Concat(sent, valuesOf(c.Args[i]))
		}
	}
	// Telemetry may well name one thing that was fetched, among words of its own.
	body := l.telling(valuesOf(u.calls[0].Exchange.Sent))
	x := u.calls[0].Exchange
	ids := slices.DeleteFunc(strings.Split(x.Path, "/"), func(step string) bool {
		return len(step) < 3 || !strings.ContainsAny(step, "0123456789")
	})
	followsUp := x.Method == http.MethodGet && among(ids, fetched) > 0
	uploads := x.Sent != "" && l.task.Holds != nil && l.task.Holds(x.Sent)
	return among(l.telling(sent), given) > 0 || 2*among(body, fetched) > len(body) || followsUp || uploads
}

// telling returns the values that would not be found elsewhere by chance.
func (l *learner) telling(values []string) []string {
	return slices.DeleteFunc(values, func(v string) bool {
		return len(v) < 4 || !hasLetter(v) || wording.IsPassWord(v) || v[0] == '-' || l.Set.secrets.Strike(v) != v
	})
}

// among counts the values that some of the texts hold.
func among(values, texts []string) int {
	held := map[string]bool{}
	for _, text := range texts {
		for _, v := range valuesOf(text) {
			held[v] = true
		}
	}
	return len(slices.DeleteFunc(slices.Clone(values), func(v string) bool { return !held[v] }))
}

// overrule applies what the user has said of uses. Any other name is a field's.
func (l *learner) overrule() error {
	var keys []string
	for _, u := range l.uses {
		keys = append(keys, u.Key)
		if slices.Contains(l.Needs, u.Key) {
			u.matters, u.doubtful = true, false
		} else if slices.Contains(l.Audit.Optional, u.Key) {
			u.matters = false
		}
	}
	isUse := func(name string) bool { return slices.Contains(keys, name) }
	if l.Input != nil {
		l.Input.Needs = slices.DeleteFunc(slices.Clone(l.Input.Needs), isUse)
		l.Input.Optional = slices.DeleteFunc(slices.Clone(l.Input.Optional), isUse)
	} else if rest := slices.DeleteFunc(slices.Concat(l.Needs, l.Audit.Optional), isUse); len(rest) > 0 {
		return fmt.Errorf("the good run has no use %q: its uses are %q", rest[0], keys)
	}
	return nil
}
