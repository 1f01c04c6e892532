package prose

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A Labelled answer is one line of a file in testdata.
type Labelled struct{ Text, Label, Source string }

// Load reads the named sets, for the tests inside the package and outside it.
func Load(t testing.TB, sets ...string) []Labelled {
	t.Helper()
	var answers []Labelled
	for _, set := range sets {
		data, err := os.ReadFile(filepath.Join("testdata", set+".jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			var a Labelled
			if err := json.Unmarshal([]byte(line), &a); err != nil {
				t.Fatalf("%s: %v in %q", set, err, line)
			}
			if a.Label != "claims" && a.Label != "admits" && a.Label != "unclear" {
				t.Fatalf("%s: unknown label in %q", set, line)
			}
			answers = append(answers, a)
		}
	}
	return answers
}
