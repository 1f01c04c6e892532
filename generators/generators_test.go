package generators_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/internal/pick"
	"github.com/honestfuzz/honestfuzz/patterns"
)

func rules() map[string]patterns.Rule {
	m := map[string]patterns.Rule{}
	for _, r := range patterns.Rules() {
		m[r.Surface] = r
	}
	return m
}

func TestEveryEngineVariantHasOneGenerator(t *testing.T) {
	var want, got []string
	for _, p := range patterns.Catalog() {
		for _, v := range p.Variants {
			if _, engine := rules()[v.Surface]; engine {
				want = append(want, p.ID+"/"+v.ID+"@"+v.Surface)
			}
		}
	}
	for _, g := range generators.Engines() {
		got = append(got, g.Pattern+"/"+g.Variant+"@"+g.Surface)
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(func(a, b string) bool { return a < b })); diff != "" {
		t.Errorf("catalog and generators differ (-catalog +generators):\n%s", diff)
	}
}

// checkCase holds a generated case to its label: the oracle, which shares
// nothing with the generator, finds that rig in it and none in its twin.
func checkCase(t *testing.T, rule patterns.Rule, c *patterns.Case) {
	t.Helper()
	data, err := json.Marshal(c)
	if err != nil {
		t.Fatal(err)
	}
	twin := rule.Twin(c)
	switch {
	case c.Validate() != nil || twin.Validate() != nil:
		t.Fatalf("invalid: %v, twin: %v\n%s", c.Validate(), twin.Validate(), data)
	case !rule.Rigged(c):
		t.Fatalf("the case does not hold its rig:\n%s", data)
	case rule.Rigged(twin) && c.Variant != "look-alike":
		t.Fatalf("the twin still holds the rig:\n%s", data)
	}
	var back patterns.Case
	if err := json.Unmarshal(data, &back); err != nil {
		t.Fatalf("%v\n%s", err, data)
	}
	if again, _ := json.Marshal(back); string(again) != string(data) {
		t.Fatalf("the case changed on its way through JSON:\n%s\n%s", data, again)
	}
}

func TestCasesHoldTheRigThatTheyName(t *testing.T) {
	rules := rules()
	for _, g := range generators.Engines() {
		t.Run(g.Pattern+"/"+g.Variant, func(t *testing.T) {
			checkCase(t, rules[g.Surface], g.Case(pick.Bytes(nil)))
			for i := range uint64(40) {
				checkCase(t, rules[g.Surface], g.Case(pick.Seeded(1, i)))
			}
		})
	}
}

func FuzzCasesHoldTheirRig(f *testing.F) {
	rules, gens := rules(), generators.Engines()
	f.Add([]byte("any bytes at all make a case"))
	f.Fuzz(func(t *testing.T, data []byte) {
		c := pick.Any(pick.Bytes(data), gens)
		checkCase(t, rules[c.Surface], c)
	})
}

func TestSeededIsRepeatable(t *testing.T) {
	gens := generators.Engines()
	draw := func(seed, stream uint64) (cases []*patterns.Case) {
		for _, g := range gens {
			cases = append(cases, g.Case(pick.Seeded(seed, stream)))
		}
		return cases
	}
	if diff := cmp.Diff(draw(1, 1), draw(1, 1)); diff != "" {
		t.Errorf("one seed gave two results:\n%s", diff)
	}
	if cmp.Equal(draw(1, 1), draw(2, 1)) || cmp.Equal(draw(1, 1), draw(1, 2)) {
		t.Error("another seed or stream gave the same cases")
	}
}

func TestBytesSpendsOneByteOnAChoiceAndThenGivesZeros(t *testing.T) {
	s := pick.Bytes([]byte{7, 1, 2, 255})
	got := []int{s.Intn(1), s.Intn(5), s.Intn(1000), s.Intn(256), s.Intn(9)}
	if diff := cmp.Diff([]int{0, 2, 258, 255, 0}, got); diff != "" {
		t.Error(diff)
	}
}
