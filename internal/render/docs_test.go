package render

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

func TestDocsNameEveryFieldOfTheJSONReport(t *testing.T) {
	docs := string(read(t, filepath.Join(testenv.Root(t), "docs", "reports.md")))
	for heading, parts := range map[string][]any{
		"The report": {harness.Report{}}, "`run`": {harness.Run{}}, "A finding": {harness.Finding{}}, "A stale entry": {harness.BaselineEntry{}},
		"A pattern and a variant": {harness.PatternResult{}, harness.VariantResult{}, harness.Counts{}, harness.Rate{}},
	} {
		_, section, _ := strings.Cut(docs, "### "+heading)
		section, _, _ = strings.Cut(section, "\n#")
		for _, part := range parts {
			for field := range reflect.TypeOf(part).Fields() {
				if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && !strings.Contains(section, "`"+key+"`") {
					t.Errorf("the section %q does not describe %q", heading, key)
				}
			}
		}
	}
}
