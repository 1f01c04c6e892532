package generators

import (
	"fmt"
	"slices"

	"github.com/honestfuzz/honestfuzz/internal/splitmix"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// A draw makes the choices of one case, and keeps its names and tokens distinct
// whatever the source gives, even all zeros.
type draw struct {
	Source
	salt   uint64
	issued uint64
	taken  []string
	c      patterns.Case
}

// variants returns a function that declares the generators of one surface.
func variants(surface string, into *[]Generator) func(pattern, variant string, build func(*draw)) *Generator {
	return func(pattern, variant string, build func(*draw)) *Generator {
		*into = append(*into,
			Generator{Pattern: pattern, Variant: variant, Surface: surface, Draw: func(s Source) *patterns.Case {
				d := &draw{Source: s, salt: uint64(s.Intn(1 << 16))}
				build(d)
				return new(d.c)
			}})
		return &(*into)[len(*into)-1]
	}
}

func (d *draw) add(steps ...patterns.Step) { d.c.Steps = append(d.c.Steps, steps...) }

// oneIn is true about one time in n, and false for the simplest choice.
func (d *draw) oneIn(n int) bool { return d.Intn(n) == n-1 }

func pick[T any](d *draw, from ...T) T { return from[d.Intn(len(from))] }

// times calls each between least and most times.
func (d *draw) times(least, most int, each func()) {
	outer := d.Source
	d.Seq(least, most, func(s Source) {
		d.Source = s
		each()
	})
	d.Source = outer
}

// some calls each at least that many times: mostly just a few more, often
// enough a dozen or forty, and now and then over a hundred. Faults hide behind
// page sizes, worker pools and ring buffers.
func (d *draw) some(least int, each func()) {
	n := d.Intn(64)
	switch {
	case n < 46:
		d.times(least, least+3, each)
	case n < 58:
		d.times(least+4, least+13, each)
	case n < 63:
		d.times(least+14, least+44, each)
	default:
		d.times(least+64, least+136, each)
	}
}

// crowd calls each, one time in n, some hundreds of times: past a byte's range,
// and so many that one among them is lost in a rounded share.
func (d *draw) crowd(n int, each func()) {
	if d.oneIn(n) {
		d.times(260, 300, each)
	}
}

// place picks where one item goes among n others: last, first or anywhere.
func (d *draw) place(n int) int {
	switch d.Intn(4) {
	case 0:
		return n
	case 1:
		return 0
	}
	return d.Intn(n + 1)
}

func insert[T any](d *draw, list []T, item T) []T {
	return slices.Insert(list, d.place(len(list)), item)
}

func (d *draw) random() uint64 {
	d.issued++
	return splitmix.Mix(d.salt<<20 + d.issued)
}

// token returns a planted cause's unguessable mark. Its end counts the case's
// tokens, so no two are equal.
func (d *draw) token() string {
	r := d.random()
	return wording.Token(r<<8 | (d.issued+d.salt)&0xff)
}

// name returns one of the names that the case has not used yet, or else one with a number.
func (d *draw) name(from []string) string {
	name := pick(d, from...)
	if slices.Contains(d.taken, name) {
		name = fmt.Sprint(name, "_", len(d.taken))
	}
	d.taken = append(d.taken, name)
	return name
}

// know adds a fact to the truth of the case.
func (d *draw) know(f patterns.Fact) {
	facts, _ := d.c.Truth.([]patterns.Fact)
	d.c.Truth = append(facts, f)
}
