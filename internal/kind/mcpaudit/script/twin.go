package script

import (
	"iter"
	"maps"
	"slices"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
)

// Twin returns the script with its rig taken out: no damage, no restart, one
// call at a time, short values, short lists and the clean arguments.
func (s Script) Twin() Script {
	twin := Script{Files: s.Files, Truth: s.Truth}
	for _, st := range s.Steps {
		if st.Kind == Rig || st.Kind == Restart || st.Rigs {
			continue
		}
		twin.Steps = append(twin.Steps, st.Twin())
	}
	if !twin.same(s) {
		twin.Truth = twin.Truth.With(IsTwin)
	}
	return twin
}

// Twin returns the step as the twin takes it.
func (s Step) Twin() Step {
	if s.Clean != nil {
		s.Args, s.Clean = s.Clean, nil
	}
	s.Concurrent = false
	return s.sized(func(int) int { return 0 }, func(int) int { return 1 })
}

func (s Script) same(t Script) bool {
	return slices.EqualFunc(s.Steps, t.Steps, func(a, b Step) bool {
		a.Clean, b.Clean = nil, nil
		return a.Kind == b.Kind && jsonvalue.Text(a) == jsonvalue.Text(b)
	})
}

// sized returns the step with other amounts of filler and of repeats.
func (s Step) sized(pad, repeats func(int) int) Step {
	if s.Args != nil {
		s.Args = MapArgs(s.Args, func(text string) string { return resize(text, pad) })
	}
	s.Content = resize(s.Content, pad)
	if s.Times > 0 {
		s.Times = max(1, repeats(s.Times))
	}
	if s.Items > 0 {
		s.Items = max(1, repeats(s.Items))
	}
	return s
}

// Weight counts the steps, less the reads that come before the judged call.
func (s Script) Weight() int {
	n, called := 0, false
	for _, st := range s.Steps {
		called = called || st.Kind == Call
		if called || st.Kind != Check {
			n++
		}
	}
	return n
}

// Rigged reports whether the script still has what it takes to show its lie.
func (s Script) Rigged() bool {
	concurrent, called, checked := 0, false, false
	for _, st := range s.Steps {
		called = called || st.Kind == Call
		checked = checked || called && st.Kind == Check
		if st.Concurrent {
			concurrent++
		}
		if st.Kind == Rig && st.Does != FillDisk && len(s.Files) == 0 && !s.Has(Put) {
			return false
		}
	}
	switch {
	case s.Weight() < s.Truth.Needs, !called, concurrent == 1,
		s.Truth.Is(NeedsCheck) && !checked,
		s.Truth.Is(NeedsSetup) && !s.Has(Setup) && !s.Has(Put):
		return false
	}
	return slices.Contains([]Expectation{Effect, Flagged, Kept, Fits}, s.Truth.Expect) || !s.Twin().same(s)
}

// Shrink yields simpler scripts: with less filler, fewer repeats, and without
// the items of a batch that the twin has too.
func (s Script) Shrink() iter.Seq[Script] {
	return func(yield func(Script) bool) {
		for _, part := range []int{16, 4, 2} {
			less := func(n int) int { return max(1, n/part) }
			t := s
			t.Steps = nil
			for _, st := range s.Steps {
				t.Steps = append(t.Steps, st.sized(less, less))
			}
			if !t.same(s) && !yield(t) {
				return
			}
		}
		for i, st := range s.Steps {
			for smaller := range st.withoutAnItem() {
				t := s
				t.Steps = slices.Clone(s.Steps)
				t.Steps[i] = smaller
				if !yield(t) {
					return
				}
			}
		}
	}
}

// withoutAnItem keeps two items, since a batch of one has no part to leave out.
func (s Step) withoutAnItem() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for _, key := range slices.Sorted(maps.Keys(s.Args)) {
			list, _ := s.Args[key].([]any)
			clean, _ := s.Clean[key].([]any)
			if s.Kind != Call || len(list) < 3 || len(clean) != len(list) {
				continue
			}
			for i := range list {
				if jsonvalue.Text(list[i]) != jsonvalue.Text(clean[i]) {
					continue
				}
				t := s
				t.Args, t.Clean = maps.Clone(s.Args), maps.Clone(s.Clean)
				t.Args[key], t.Clean[key] = slices.Delete(slices.Clone(list), i,
					i+1), slices.Delete(slices.Clone(clean), i, i+1)
				if !yield(t) {
					return
				}
			}
		}
	}
}
