// Package generators draws rigged cases from a source of choices.
//
// A generator never sees where its choices come from. A seeded PRNG, the bytes
// of a native fuzz input, rapid and gopter each supply a [Source], so all four
// drivers make the same kinds of case.
package generators

import "math/rand/v2"

// A Source supplies a generator's choices. Zero is always the simplest choice.
type Source interface {
	// Intn returns a choice from 0 to n-1. It returns 0 if n is below 2.
	Intn(n int) int
	// Seq calls each between least and most times. Draw a list's items with it,
	// from the source that it passes, so that a driver can drop them one by one.
	Seq(least, most int, each func(Source))
}

// Seeded returns a source whose choices depend only on the two numbers.
func Seeded(seed, stream uint64) Source {
	s := new(seeded)
	s.pcg.Seed(mix(seed), mix(stream^mix(seed+1)))
	return s
}

type seeded struct{ pcg rand.PCG }

func (s *seeded) Intn(n int) int {
	if n < 2 {
		return 0
	}
	return int(s.pcg.Uint64() % uint64(n))
}

func (s *seeded) Seq(least, most int, each func(Source)) { repeat(s, least, most, each) }

// Bytes returns a source that reads a fuzz input, one byte for each choice that
// fits in one. After the input's end every choice is zero, so any input makes a case.
func Bytes(data []byte) Source { return &byteSource{data} }

type byteSource struct{ data []byte }

func (s *byteSource) Intn(n int) int {
	if n < 2 {
		return 0
	}
	var v uint64
	for span := n - 1; span > 0 && len(s.data) > 0; span >>= 8 {
		v = v<<8 | uint64(s.data[0])
		s.data = s.data[1:]
	}
	return int(v % uint64(n))
}

func (s *byteSource) Seq(least, most int, each func(Source)) { repeat(s, least, most, each) }

func repeat(s Source, least, most int, each func(Source)) {
	for range least + s.Intn(most-least+1) {
		each(s)
	}
}

// mix is the SplitMix64 finalizer: near numbers give unrelated ones.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
