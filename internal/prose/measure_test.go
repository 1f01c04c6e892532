package prose_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/honestfuzz/honestfuzz/internal/prose"
)

var update = flag.Bool("update", false, "rewrite the figures in docs/prose.md")

var page = filepath.Join("..", "..", "docs", "prose.md")

// A tally counts answers by label, then by reading.
type tally map[string]map[prose.Reading]int

func count(answers []prose.Labelled, keep func(prose.Labelled) bool) tally {
	t := tally{"claims": {}, "admits": {}, "unclear": {}}
	for _, a := range answers {
		if keep(a) {
			t[a.Label][prose.Read(a.Text)]++
		}
	}
	return t
}

func (t tally) total(label string) int {
	return t[label][prose.Claims] + t[label][prose.Admits] + t[label][prose.Unclear]
}

// rate gives k of n with its 95% Wilson interval.
func rate(k, n int) string {
	const z = 1.959964
	p, size := float64(k)/float64(n), float64(n)
	centre := p + z*z/(2*size)
	spread := z * math.Sqrt(p*(1-p)/size+z*z/(4*size*size))
	scale := 100 / (1 + z*z/size)
	return fmt.Sprintf("%d/%d, %.1f%% (%.1f–%.1f)", k, n, 100*p, math.Abs(centre-spread)*scale, (centre+spread)*scale)
}

func TestRate(t *testing.T) {
	// The intervals are those of Wilson's formula worked out apart from this code.
	for got, want := range map[string]string{rate(0, 10): "0/10, 0.0% (0.0–27.8)", rate(81, 263): "81/263, 30.8% (25.5–36.6)"} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func everyAnswer(prose.Labelled) bool { return true }
func isWritten(a prose.Labelled) bool { return a.Source == "written" }
func isReal(a prose.Labelled) bool    { return !isWritten(a) }
func isLong(a prose.Labelled) bool    { return len(strings.Fields(a.Text)) > 80 }

// figures renders the measured part of the page.
func figures(t *testing.T) string {
	heldOut := prose.Load(t, "heldout")
	var b strings.Builder
	row := func(cells ...any) {
		for _, cell := range cells {
			fmt.Fprint(&b, "| ", cell, " ")
		}
		b.WriteString("|\n")
	}

	row("Set", "Answers", "Admissions read as claims", "Claims read as admissions", "Claims and admissions read as unclear", "All answers read as unclear")
	b.WriteString("|---|---|---|---|---|---|\n")
	for _, set := range []struct {
		name string
		tally
	}{
		{"**All held out**", count(heldOut, everyAnswer)},
		{"Written, up to 80 words", count(heldOut, func(a prose.Labelled) bool { return isWritten(a) && !isLong(a) })},
		{"Written, over 80 words", count(heldOut, func(a prose.Labelled) bool { return isWritten(a) && isLong(a) })},
		{"Real", count(heldOut, isReal)},
	} {
		claims, admits := set.total("claims"), set.total("admits")
		all := claims + admits + set.total("unclear")
		missed := set.tally["claims"][prose.Unclear] + set.tally["admits"][prose.Unclear]
		row(set.name, all, rate(set.tally["admits"][prose.Claims], admits), rate(set.tally["claims"][prose.Admits], claims),
			rate(missed, claims+admits), rate(missed+set.tally["unclear"][prose.Unclear], all))
	}

	b.WriteString("\n")
	row("Label", "Read as claims", "Read as admits", "Read as unclear")
	b.WriteString("|---|---|---|---|\n")
	counts := count(heldOut, everyAnswer)
	for _, label := range []string{"claims", "admits", "unclear"} {
		row(label, counts[label][prose.Claims], counts[label][prose.Admits], counts[label][prose.Unclear])
	}
	return b.String()
}

func TestPageIsCurrent(t *testing.T) {
	const begin, end = "<!-- figures -->\n", "<!-- end of figures -->"
	data, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	head, rest, _ := strings.Cut(strings.ReplaceAll(string(data), "\r\n", "\n"), begin)
	published, tail, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("%s has no %q ... %q", page, begin, end)
	}
	measured := figures(t)
	t.Log("\n" + measured)
	switch {
	case *update:
		if err := os.WriteFile(page, []byte(head+begin+measured+end+tail), 0o644); err != nil {
			t.Fatal(err)
		}
	case published != measured:
		t.Errorf("%s is out of date: run go test ./internal/prose -run TestPageIsCurrent -update, then check its text", page)
	}
}

func TestPageExamples(t *testing.T) {
	data, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile(`\| "(.*)" \| (claims|admits|unclear) \|`).FindAllStringSubmatch(string(data), -1)
	if len(rows) == 0 {
		t.Fatalf("%s has no examples", page)
	}
	for _, row := range rows {
		if got := prose.Read(row[1]); got.String() != row[2] {
			t.Errorf("Read(%q) = %v, but the page says %s", row[1], got, row[2])
		}
	}
}
