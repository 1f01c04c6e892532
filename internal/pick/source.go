package pick

import (
	"math/rand/v2"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/internal/splitmix"
)

// Seeded returns a source whose choices depend only on the two numbers.
func Seeded(seed, stream uint64) generators.Source {
	s := new(seeded)
	s.pcg.Seed(splitmix.Mix(seed), splitmix.Mix(stream^splitmix.Mix(seed+1)))
	return s
}

type seeded struct{ pcg rand.PCG }

func (s *seeded) Intn(n int) int {
	if n < 2 {
		return 0
	}
	return int(s.pcg.Uint64() % uint64(n))
}

func (s *seeded) Seq(least, most int, each func(generators.Source)) { repeat(s, least, most, each) }

// Bytes returns a source that reads a fuzz input, one byte for each choice that
// fits in one. After the input's end every choice is zero, so any input makes a case.
func Bytes(data []byte) generators.Source { return &byteSource{data} }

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

func (s *byteSource) Seq(least, most int, each func(generators.Source)) { repeat(s, least, most, each) }

func repeat(s generators.Source, least, most int, each func(generators.Source)) {
	for range least + s.Intn(most-least+1) {
		each(s)
	}
}
