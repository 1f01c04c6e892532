// Package generators draws rigged cases from a source of choices.
//
// A generator never sees where its choices come from. A seeded PRNG, the bytes
// of a native fuzz input, rapid and gopter each supply a [Source], so all four
// drivers make the same kinds of case.
package generators

// A Source supplies a generator's choices. Zero is always the simplest choice.
type Source interface {
	// Intn returns a choice from 0 to n-1. It returns 0 if n is below 2.
	Intn(n int) int
	// Seq calls each between least and most times. Draw a list's items with it,
	// from the source that it passes, so that a driver can drop them one by one.
	Seq(least, most int, each func(Source))
}
