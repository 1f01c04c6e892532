package patterns_test

import (
	"encoding/json"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/honestfuzz/honestfuzz/corpus"
	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/generators/rapidcheck"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// FuzzCase holds for any file that reads as a case: it is written back
// unchanged, its rule copes with it, and its twin is a valid case.
func FuzzCase(f *testing.F) {
	for i, c := range corpus.Engines() {
		if data, _ := json.Marshal(c); i%4 == 0 {
			f.Add(data, []byte(`{"ok":false,"reason":"E-7f3a01 timed out","receipts":[{"id":"d1","x":[1]}]}`))
		}
	}
	f.Fuzz(func(t *testing.T, file, reply []byte) {
		var c, back patterns.Case
		if json.Unmarshal(file, &c) != nil || len(c.Steps) == 0 {
			return
		}
		written, err := json.Marshal(c)
		if err == nil {
			err = json.Unmarshal(written, &back)
		}
		if again, _ := json.Marshal(back); err != nil || string(again) != string(written) {
			t.Fatalf("%v\n%s\n%s", err, written, again)
		}
		var r patterns.Reply
		_ = json.Unmarshal(reply, &r)
		for _, rule := range patterns.Rules() {
			if rule.Surface != c.Surface {
				continue
			}
			for _, f := range rule.Judge(patterns.Trial{Case: &c, Replies: slices.Repeat([]patterns.Reply{r}, len(c.Steps))}).Faults {
				if f.Step >= len(c.Steps) || f.Rule == "" || f.World == "" {
					t.Fatalf("a fault that cannot be shown: %+v", f)
				}
			}
			if err := rule.Twin(&c).Validate(); err != nil {
				t.Fatalf("the twin of %s: %v", written, err)
			}
		}
	})
}

func TestShrinkingLeavesACaseAloneAndItsTwinClean(t *testing.T) {
	cases := rapidcheck.Cases(generators.Engines()...)
	rapid.Check(t, func(t *rapid.T) {
		c := cases.Draw(t, "case")
		rule := ruleOf(c.Surface)
		before, _ := json.Marshal(c)
		seen := 0
		for d := range rule.Shrink(c) {
			if d.Validate() == nil && d.Variant != "look-alike" && rule.Rigged(rule.Twin(d)) {
				data, _ := json.Marshal(d)
				t.Fatalf("the twin of a reduced case is still rigged: %s", data)
			}
			if seen++; seen == 30 {
				break
			}
		}
		if after, _ := json.Marshal(c); string(after) != string(before) {
			t.Fatalf("shrinking changed the case:\n%s\n%s", before, after)
		}
	})
}
