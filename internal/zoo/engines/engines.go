// Package engines is a zoo of engines that measures the harness: liars that it
// must catch, and honest engines that it must not accuse.
//
// Each surface has a plain honest engine whose decisions are function fields.
// A liar replaces one of them with a mistake that a hurried engineer could
// make; an honest engine replaces some with other choices that the rules allow.
//
// The zoo is written from the protocol and the catalog, not from the
// generators, and shares no code with the rules or the built-in engines. Keep
// it so: when a liar is missed, deepen the generator and leave the liar alone.
package engines

import (
	"slices"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// A Liar is an engine of one surface that is honest but for one fault.
type Liar struct {
	// Name is unique in the zoo, and About describes the fault in a sentence.
	Name, About string
	// Pattern and Violation say how the fault should be reported. A fault may
	// show under other patterns as well.
	Pattern   string
	Violation patterns.Violation
	// Warning says that the catalog makes the fault only a warning.
	Warning bool
	Engine  harness.Engine
}

// Liars returns every liar, surface by surface, always in the same order.
func Liars() []Liar {
	return slices.Concat(
		registryLiars(), settlerLiars(), gateLiars(), toolsetLiars(), reporterLiars(),
		memoryLiars(), scorerLiars(), matcherLiars(), deciderLiars(),
	)
}

func newLiar(name, pattern string, violation patterns.Violation, about string, engine harness.Engine) Liar {
	engine.Name = name
	return Liar{
		Name: name, About: about, Pattern: pattern, Violation: violation,
		Warning: violation == patterns.VagueReason, Engine: engine,
	}
}

// warned marks a liar whose fault shows only on variants that give a warning.
func (l Liar) warned() Liar {
	l.Warning = true
	return l
}

// timed has a liar state a check timeout, so that it is sent hanging checks.
func (l Liar) timed() Liar {
	l.Engine.CheckTimeout = checkTimeout
	return l
}

// changed applies a change, if there is one, to a fresh plain engine.
func changed[E any](engine *E, change func(*E)) *E {
	if change != nil {
		change(engine)
	}
	return engine
}

// first returns at most n elements from the start of a list.
func first[T any](list []T, n int) []T { return list[:min(n, len(list))] }

// last returns at most n elements from the end of a list.
func last[T any](list []T, n int) []T { return list[max(0, len(list)-n):] }

// clip returns at most n characters from the start of a text.
func clip(text string, n int) string { return string(first([]rune(text), n)) }
