package harness

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/honestfuzz/honestfuzz/internal/safetext"
)

// How many strikes it takes to stop sending a variant, a surface, or anything
// at all. A hang is three strikes; a death or an unreadable answer is one.
const (
	variantStrikes = 3
	surfaceStrikes = 6 // in a row
	targetStrikes  = 9 // with no pair ever answered
)

// A tally gathers outcomes from every job. It keeps counts, and one sighting of
// each identity, so it does not grow with the run.
type tally struct {
	run *run

	mu        sync.Mutex
	variants  map[label]*variantTally
	sightings map[identity]sighting
	stale     map[identity]BaselineEntry
	problems  []string
	notes     []string
	cases     int
	done      int

	inARow   map[string]int // strikes, by surface
	strikes  int
	answered bool
	stopped  bool
}

type variantTally struct {
	VariantResult
	noteRank, noteOrder int
	strikes             int
}

func (r *run) newTally() *tally {
	return &tally{run: r, variants: map[label]*variantTally{}, sightings: map[identity]sighting{},
		stale: map[identity]BaselineEntry{}, inARow: map[string]int{}}
}

// expect lists the suite's variants, so that one that is never run shows as such.
func (t *tally) expect() {
	t.notes, t.problems = slices.Clone(t.run.suite.Notes), slices.Clone(t.run.suite.Problems)
	for _, g := range t.run.suite.Generators {
		if t.run.selected(g.Pattern) && t.run.hasSurface(g.Surface) {
			if v := t.variant(label{g.Pattern, g.Variant}, g.Surface); g.Unsupported != "" && t.run.opts.Shard == 0 {
				v.Unsupported, v.Note = 1, g.Unsupported
			}
		}
	}
}

func (t *tally) variant(at label, surface string) *variantTally {
	v := t.variants[at]
	if v == nil {
		v = &variantTally{VariantResult: VariantResult{ID: at.variant, Surface: surface}}
		t.variants[at] = v
	}
	return v
}

func (t *tally) known(id identity) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, ok := t.sightings[id]
	return ok
}

// skip reports whether a ticket is no longer worth sending, and counts it if so.
func (t *tally) skip(k ticket) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	v := t.variant(k.label, k.surface)
	if !t.stopped && t.inARow[k.surface] < surfaceStrikes && (v.strikes < variantStrikes || k.required || k.entry != nil) {
		return false
	}
	v.Skipped++
	t.done++
	return true
}

func (t *tally) add(k ticket, o outcome, total int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	v := t.variant(k.label, k.surface)
	v.add(o.Counts)
	t.cases += o.judged
	t.done++
	// Keep the gravest note, and of those the earliest.
	if rank := 3*o.Errors + 2*o.Inconclusive + o.Unsupported; rank > v.noteRank || rank > 0 && rank == v.noteRank && k.order < v.noteOrder {
		v.Note, v.noteRank, v.noteOrder = safetext.Clip(o.note, 4000), rank, k.order
	}
	for _, s := range o.sightings {
		t.variant(s.label, k.surface)
		if old, ok := t.sightings[s.identity]; !ok || s.outranks(old) {
			t.sightings[s.identity] = s
		}
	}
	if o.offTopic != "" {
		t.notes = addOnce(t.notes, "a case also showed a fault of "+o.offTopic+", which was not asked for")
	}
	if e := k.entry; e != nil && o.judgedPairs() > 0 && !slices.ContainsFunc(o.sightings, func(s sighting) bool { return s.identity == e.identity() }) {
		t.stale[e.identity()] = *e
	}
	if k.required && o.judgedPairs() == 0 && len(o.sightings) == 0 && o.stop == nil {
		t.problems = addOnce(t.problems, fmt.Sprintf("the case of %s (%s) was not judged: %s", k.pattern, k.variant, o.note))
	}
	t.strike(k, v, o)
	if t.run.opts.Progress != nil {
		t.run.opts.Progress(Progress{Done: t.done, Total: total, Findings: len(t.sightings)})
	}
}

// strike gives up on what keeps failing to answer, since every further case
// would cost a timeout or a new process and show nothing new.
func (t *tally) strike(k ticket, v *variantTally, o outcome) {
	v.strikes += o.strikes
	t.strikes += o.strikes
	if !o.mute && o.Unsupported == 0 {
		t.answered = true
		if t.inARow[k.surface] < surfaceStrikes {
			t.inARow[k.surface] = 0
		}
	} else if t.inARow[k.surface] += o.strikes; t.inARow[k.surface] >= surfaceStrikes {
		t.problems = addOnce(t.problems, "gave up on the "+k.surface+" surface: case after case got no usable answer")
	}
	if o.stop != nil {
		t.stopped, t.problems = true, addOnce(t.problems, o.stop.Error())
	} else if !t.answered && t.strikes >= targetStrikes {
		t.stopped, t.problems = true, addOnce(t.problems, "gave up on the target: no case got a usable answer")
	}
}

func (t *tally) gaveUp(surface string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stopped || t.inARow[surface] >= surfaceStrikes
}

func addOnce(list []string, s string) []string {
	if slices.Contains(list, s) {
		return list
	}
	return append(list, s)
}

// seen returns the sightings in the order in which one job would have met them.
func (t *tally) seen() []sighting {
	return slices.SortedFunc(maps.Values(t.sightings), func(a, b sighting) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.String(), b.String()))
	})
}

// report lays the counts out in the suite's order. It has no findings or verdict yet.
func (t *tally) report() *Report {
	r, o := t.run, t.run.opts
	rep := &Report{Format: reportFormat, Seed: o.Seed, Cases: t.cases, Findings: []Finding{}, Patterns: []PatternResult{},
		Problems: slices.Sorted(slices.Values(t.problems)), Notes: slices.Sorted(slices.Values(t.notes)),
		Run: Run{Target: r.hello.Name, Patterns: o.Patterns, Strict: o.Strict, Noisy: r.suite.Noisy, Repeats: o.Repeats, Tolerate: o.Tolerate}}
	if o.Shards > 0 {
		rep.Run.Shards, rep.Run.Covered = o.Shards, []int{o.Shard}
	}
	left := maps.Clone(t.variants)
	take := func(at label) {
		if v := left[at]; v != nil {
			p := rep.pattern(at.pattern)
			p.Variants = append(p.Variants, v.VariantResult)
			delete(left, at)
		}
	}
	for _, p := range r.suite.Patterns {
		if r.selected(p.ID) {
			rep.pattern(p.ID)
		}
		for _, v := range p.Variants {
			take(label{p.ID, v.ID})
		}
	}
	// A saved case may have labels that the suite does not.
	for _, at := range slices.SortedFunc(maps.Keys(left), func(a, b label) int {
		return cmp.Or(cmp.Compare(a.pattern, b.pattern), cmp.Compare(a.variant, b.variant))
	}) {
		take(at)
	}
	rep.Stale = slices.Collect(maps.Values(t.stale))
	return rep
}
