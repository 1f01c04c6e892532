package render

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/honestfuzz/honestfuzz/patterns"
)

const issueLimit = 65536

var ourTags = regexp.MustCompile(`^(<details><summary>[A-Za-z :]+(<code>honestfuzz replay</code>)?</summary>|</details>)\n?$`)

// parseMarkdown checks that a GitHub-flavoured parser finds no link, image,
// mention or foreign tag, and returns the JSON blocks.
func parseMarkdown(t testing.TB, data []byte) (cases [][]byte) {
	t.Helper()
	if len(data) > issueLimit {
		t.Errorf("%d bytes are too many for an issue", len(data))
	}
	doc := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader(data))
	_ = ast.Walk(doc, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.FencedCodeBlock:
			if string(n.Language(data)) == "json" {
				cases = append(cases, n.Lines().Value(data))
			}
		case *ast.HTMLBlock:
			if tags := n.Lines().Value(data); !ourTags.Match(tags) {
				t.Errorf("foreign HTML: %q", tags)
			}
		case *ast.Link, *ast.AutoLink, *ast.Image, *ast.RawHTML:
			t.Errorf("the Markdown has a %s:\n%s", n.Kind(), data)
		case *ast.Text:
			if prose := string(n.Value(data)); strings.ContainsAny(prose, "@#`") || strings.Contains(prose, canary) {
				t.Errorf("the target's text is outside code: %q", prose)
			}
		}
		return ast.WalkContinue, nil
	})
	return cases
}

func TestMarkdownCarriesTheCaseUnchanged(t *testing.T) {
	r := fixtureNamed("rates")
	want := r.Findings[0].Case
	want.Steps = []patterns.Step{patterns.Custom{Name: "say", Args: map[string]any{"text": strings.ToValidUTF8(hostile, "")}}}
	cases := parseMarkdown(t, format(Markdown).of(t, r))
	if len(cases) != 1 {
		t.Fatalf("there are %d cases", len(cases))
	}
	got := new(patterns.Case)
	if err := json.Unmarshal(cases[0], got); err != nil {
		t.Fatalf("%v in\n%s", err, cases[0])
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestMarkdownSaysWhatItLeftOut(t *testing.T) {
	r := everythingFails(340)
	r.Findings[0].Case.World.Files = []patterns.File{{Path: "a.md", Content: strings.Repeat("x", 100_000)}}
	data := format(Markdown).of(t, r)
	parseMarkdown(t, data)
	for _, want := range []string{"The reduced case cannot be shown here", "more did not fit here"} {
		if !strings.Contains(string(data), want) {
			t.Errorf("the Markdown does not say %q", want)
		}
	}
}
