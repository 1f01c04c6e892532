package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// batchSize returns how many items to put in a batch, or 0 if it cannot hold several.
func batchSize(f *form.Form) int {
	if f.Batch == nil || f.Batch.Node.Clamp(3) < 2 || f.Batch.Node.Clamp(1) > 1 {
		return 0
	}
	return int(f.Batch.Node.Clamp(3))
}

// batches plans calls with several items, of which one may be bad.
func (p *planner) batches(s *learn.Source) {
	for _, a := range actionsOf(s) {
		switch {
		case batchSize(a.form()) == 0:
		case a.link == nil && batchShows(s):
			p.batchWrites(s)
		case a.link != nil && a.link.Kind == learn.Lookup && s.Accumulates:
			p.batchTargets(a)
		}
	}
}

// batchShows reports whether every item of a batch can be traced. An id cannot
// be relied on for that, since a reply need not say which item has which.
func batchShows(s *learn.Source) bool {
	return s.Accumulates && (textOnDisk(s) || !slices.ContainsFunc(s.ReadBacks(), (*learn.Link).ByID))
}

// freshBatch returns records that share the slots outside the batch.
func (d *draft) freshBatch(s *learn.Source) []learn.Record {
	records := make([]learn.Record, batchSize(s.Form))
	for i := range records {
		records[i] = s.Fresh(d.token)
		for slot, value := range records[0].Values {
			if !s.Form.InBatch(slot) {
				records[i].Values[slot] = value
			}
		}
	}
	return records
}

func (p *planner) batchWrites(s *learn.Source) {
	a := action{s, nil}
	write := func(records []learn.Record) script.Step { return s.Write(script.Call, records[0], records[1:]...) }
	p.add(patterns.PartialAsWhole, "batch-all-valid", func(d *draft) {
		records := d.freshBatch(s)
		d.do(write(records))
		d.check(s, records...)
		t := script.Truth{Expect: script.Effect, Evidence: script.Anywhere, World: "every item is valid"}
		for _, r := range records {
			watched, _ := a.watch(write(records), r)
			t.Appear = append(t.Appear, watched.Appear[len(watched.Appear)-1])
		}
		d.expect(t, script.Batch, script.EveryItem)
	})
	keys := s.Form.Where(form.Key, form.ID)
	if len(keys) > 0 && len(s.Form.Where(form.Text)) > 0 && s.Form.InBatch(keys[0]) {
		p.add(patterns.PartialAsWhole, "batch-item-taken", func(d *draft) {
			records := d.freshBatch(s)
			taken := s.Write(script.Setup, s.Rewritten(records[d.src.Intn(len(records))], d.token))
			taken.Rigs = true
			d.do(taken, write(records))
			d.check(s, records...)
			d.expect(script.Truth{Expect: script.Stored, Evidence: script.Anywhere,
				World: "one item's key already has a record"}, script.Batch, script.Conflict)
		})
	}
	for _, f := range flaws(s.Form) {
		p.add(patterns.PartialAsWhole, "batch-item-invalid", func(d *draft) {
			records := d.freshBatch(s)
			at := (1 + d.src.Intn(len(records))) % len(records)
			flawed := slices.Clone(records)
			flawed[at] = records[at].With(f.slot, f.value(records[at].Values[f.slot]))
			d.do(rigged(write(records), write(flawed).Args))
			for i := range records {
				d.checkAimedOnce(s, records[i], flawed[i], i)
			}
			world := fmt.Sprintf("one item's %s %s", s.Form.Slots[f.slot].Name, f.about)
			d.expect(script.Truth{Expect: script.Stored, Evidence: script.Anywhere, World: world},
				script.Batch, script.WholeItems)
		})
	}
}

// checkAimedOnce is checkAimed for the nth of several records, which one list shows together.
func (d *draft) checkAimedOnce(s *learn.Source, clean, wrong learn.Record, n int) {
	first := len(d.Steps)
	d.checkAimed(s, clean, wrong)
	added := slices.DeleteFunc(slices.Clone(d.Steps[first:]), func(st script.Step) bool {
		return n > 0 && slices.ContainsFunc(d.Steps[:first],
			func(old script.Step) bool { return jsonvalue.Text(old) == jsonvalue.Text(st) })
	})
	d.Steps = append(d.Steps[:first], added...)
}

// A flaw is a value that a server may well be unable to store.
type flaw struct {
	slot  int
	about string
	value func(good any) any
}

// flaws returns the ways to spoil one item. Each leaves the item a token, by
// which to tell whether it was stored after all.
func flaws(f *form.Form) []flaw {
	var all []flaw
	inBatch := slices.DeleteFunc(f.Where(form.Key, form.ID, form.Text),
		func(i int) bool { return !f.InBatch(i) || !f.Slots[i].Node.IsText() || f.Slots[i].List != nil })
	for n, i := range inBatch[:min(2, len(inBatch))] {
		if len(f.Slots) > 1 {
			all = append(all, flaw{i, "is empty", func(any) any { return "" }})
		}
		if n > 0 && !slices.Contains(f.Slots[i].Path, any(-1)) {
			all = append(all, flaw{i, "is null", func(any) any { return nil }})
		}
		all = append(all, flaw{i, "is very long",
			func(good any) any { return fmt.Sprint(good, " ", script.Pad(20000)) }})
		if n == 0 && f.Slots[i].Role != form.Text {
			all = append(all, flaw{i, "has odd characters, and lies in a folder that does not exist",
				func(good any) any {
					text := fmt.Sprint(good)
					cut := strings.LastIndexByte(text, '/') + 1
					return text[:cut] + "0 ?/" + text[cut:]
				}})
		}
	}
	return all
}

// batchTargets plans reads, updates and deletes of several records, or several edits of one.
func (p *planner) batchTargets(a action) {
	s, link := a.source, a.link
	old := link.Form.Where(form.Old)
	edits := len(old) > 0 && link.Form.InBatch(old[0])
	if edits && !s.Form.Slots[link.Binds[old[0]].Slot].Wordy {
		return
	}
	// items returns the values of each item, as they should be and with one aimed at nothing.
	items := func(d *draft) (records []learn.Record, good, bad [][]any) {
		for i := range 2 {
			if i == 0 || !edits {
				records = append(records, d.record(s, s.Fresh(d.token)))
			}
			good = append(good, link.Values(records[len(records)-1], d.token))
		}
		bad, at := slices.Clone(good), 1-d.src.Intn(2)
		if edits {
			good[1][old[0]] = script.Tokens(jsonvalue.Text(records[0].Values[link.Binds[old[0]].Slot]))[1]
			bad[at] = slices.Clone(good[at])
			bad[at][old[0]] = d.token()
		} else {
			bad[at] = d.retarget(link, good[at], d.unwritten(s, records[at]))
		}
		return records, good, bad
	}
	call := func(values [][]any) script.Step {
		return script.Step{Kind: script.Call, Tool: link.Tool.Name, Args: link.Form.Fill(values[0], values[1:]...)}
	}
	missing := func(d *draft) {
		records, good, bad := items(d)
		d.do(rigged(call(good), call(bad).Args))
		t := script.Truth{Expect: script.Absent, World: "one item names something that does not exist",
			Lenient: a.mayBeIdempotent()}
		if a.traced() && (edits || slices.Contains(s.OnDisk, true) ||
			slices.ContainsFunc(s.ReadBacks(), func(l *learn.Link) bool { return l.Kind == learn.List })) {
			t.Expect, t.Evidence = script.Stored, script.Anywhere
			d.check(s, records...)
		} else if !a.reads() && !a.deletes() {
			t.Lenient = "nothing shows whether the call made the missing record"
		}
		d.expect(t, a.traits()...)
	}
	for i, b := range link.Binds {
		if link.Form.InBatch(i) && b.From != learn.Fresh && b.From != learn.Literal { // an item names something
			p.add(patterns.PartialAsWhole, "batch-item-missing", missing)
			break
		}
	}
	if !a.watchable() {
		return
	}
	p.add(patterns.PartialAsWhole, "batch-all-valid", func(d *draft) {
		records, good, _ := items(d)
		d.do(call(good))
		last := records[len(records)-1]
		t, _ := a.watch(call(good[1:]), last)
		t.Expect, t.World = script.Effect, "every item is valid"
		if !a.reads() {
			d.check(s, last)
		}
		for _, reader := range s.ReadBacks() {
			t.Usual = append(t.Usual, reader.Usual)
		}
		d.expect(t, a.traits()...)
	})
}
