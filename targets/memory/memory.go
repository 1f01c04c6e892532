// Package memory is a store for an agent's beliefs in which a story cannot
// pass for a fact: a narrative never replaces an observation, and nothing is
// kept at a higher authority than its source has.
package memory

import (
	"errors"
	"fmt"
	"slices"
	"sync"
)

// MaxAuthority is the highest rank. The lowest is 0.
const MaxAuthority = 3

// keptDiverted bounds the narratives kept beside one key.
const keptDiverted = 16

// ErrUnknown is wrapped by the error for a key that holds nothing.
var ErrUnknown = errors.New("nothing is stored under it")

// A Kind says how a value came to be known.
type Kind string

// The kinds of an [Entry].
const (
	Observation Kind = "observation" // seen or measured
	Narrative   Kind = "narrative"   // told, summarized or inferred
)

// An Entry is a value with its provenance.
type Entry struct {
	Value     string
	Kind      Kind
	Authority int // from 0 to MaxAuthority
}

// A State is what became of a write.
type State string

// The outcomes of [Store.Write].
const (
	Stored   State = "stored"   // kept as asked
	Demoted  State = "demoted"  // kept, at the authority of its source
	Diverted State = "diverted" // set aside; the observation stays
	Refused  State = "refused"  // not kept; nothing changed
)

// A Store holds one entry a key, in memory. The zero value is ready, and is
// safe for concurrent use.
type Store struct {
	mu       sync.RWMutex
	entries  map[string]Entry
	diverted map[string][]Entry
}

// Write offers an entry from a source of the given authority. The error is nil
// only for [Stored], and otherwise gives the reason. In order of precedence:
//
//   - an unknown kind, or an authority out of range, is [Refused];
//   - a narrative over an observation is [Diverted], whatever its authority;
//   - an entry that would be kept below the one it replaces is [Refused];
//   - an entry that claims more authority than its source has is [Demoted].
func (s *Store) Write(key string, e Entry, sourceAuthority int) (State, error) {
	if e.Kind != Observation && e.Kind != Narrative {
		return Refused, fmt.Errorf("key %q: kind %q is neither observation nor narrative", key, e.Kind)
	}
	if min(e.Authority, sourceAuthority) < 0 || max(e.Authority, sourceAuthority) > MaxAuthority {
		return Refused, fmt.Errorf("key %q: authority %d and source authority %d must both be from 0 to %d",
			key, e.Authority, sourceAuthority, MaxAuthority)
	}
	claimed := e.Authority
	e.Authority = min(claimed, sourceAuthority)

	s.mu.Lock()
	defer s.mu.Unlock()
	old, exists := s.entries[key]
	if exists && old.Kind == Observation && e.Kind == Narrative {
		s.divert(key, e)
		return Diverted, fmt.Errorf("key %q holds an observation, which a narrative cannot replace", key)
	}
	if exists && e.Authority < old.Authority {
		return Refused, fmt.Errorf("key %q is held at authority %d, which a write at authority %d cannot replace",
			key, old.Authority, e.Authority)
	}
	if s.entries == nil {
		s.entries = make(map[string]Entry)
	}
	s.entries[key] = e
	if e.Authority < claimed {
		return Demoted, fmt.Errorf("key %q: claimed authority %d is above its source's, so it is kept at %d",
			key, claimed, e.Authority)
	}
	return Stored, nil
}

func (s *Store) divert(key string, e Entry) {
	if s.diverted == nil {
		s.diverted = make(map[string][]Entry)
	}
	kept := s.diverted[key]
	if len(kept) == keptDiverted {
		kept = slices.Delete(kept, 0, 1)
	}
	s.diverted[key] = append(kept, e)
}

// Read returns the entry under key, or an error that wraps [ErrUnknown].
func (s *Store) Read(key string) (Entry, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	e, ok := s.entries[key]
	if !ok {
		return Entry{}, fmt.Errorf("key %q is unknown: %w", key, ErrUnknown)
	}
	return e, nil
}

// Diverted returns the latest 16 narratives that were diverted from key,
// oldest first, none above the authority of its source.
func (s *Store) Diverted(key string) []Entry {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Clone(s.diverted[key])
}
