package plan

import (
	"slices"
	"strings"
	"testing"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/hints"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/mcpclient"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/pick"
	"github.com/honestfuzz/honestfuzz/internal/schema"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// notes returns what would be learnt of a writer and a list, with a store of two files.
func notes(name, about string) (*learn.Profile, *learn.Source) {
	tool := func(name string, required ...any) (*learn.Tool, *form.Form) {
		listed := mcpclient.Tool{Name: name, Description: about, Schema: map[string]any{"required": required}}
		t := learn.Named([]string{name}, []mcpclient.Tool{listed}, new(hints.File))[0]
		return t, form.FromSchema(name, schema.Parse(listed.Schema), nil, true, false)[0]
	}
	both := []bool{true, true}
	s := &learn.Source{OnDisk: both, Touches: true, Repeatable: true, Accumulates: true, Replaces: true, Persists: true}
	s.Tool, s.Form = tool(name, "title", "body")
	list := &learn.Link{First: true, Shows: both}
	list.Tool, list.Form = tool("list_notes")
	files := []patterns.File{{Path: "log/all.txt", Content: "text"}, {Path: "notes.json", Content: "[1]"}}
	s.Readers, s.Holds, s.Keeps = []*learn.Link{list}, 6000, 400
	s.Store = &learn.Store{One: files, All: files, Data: []string{"log/all.txt", "notes.json"}}
	s.Store.Records = []learn.Record{s.Fresh(script.FixedMint(1).Token)}
	return &learn.Profile{Sources: []*learn.Source{s}}, s
}

// planned returns the script of a variant's first case, which has no steps if the variant does not apply.
func planned(t *testing.T, p *learn.Profile, variant string) (s script.Script) {
	t.Helper()
	for _, g := range Generators(p) {
		if g.Variant == variant && g.Unsupported == "" {
			s, _ = script.Read(g.Draw(pick.Bytes(nil)))
			break
		}
	}
	return s
}

func TestEveryCaseIsRiggedAndAllowed(t *testing.T) {
	p, _ := notes("create_note", "")
	guard := script.Guard{Tools: []string{"create_note", "list_notes"}}
	for _, g := range Generators(p) {
		if g.Unsupported != "" {
			if g.Unsupported == "needs " {
				t.Errorf("%s does not say what it needs", g.Variant)
			}
			continue
		}
		s, err := script.Read(g.Draw(pick.Bytes(nil)))
		if err != nil || guard.Script(s) != nil || !s.Rigged() {
			t.Errorf("%s: %v, %v: %+v", g.Variant, err, guard.Script(s), s)
		}
	}
}

func TestANameInUse(t *testing.T) {
	for _, tt := range []struct {
		name, about      string
		applies, lenient bool
	}{
		{"create_note", "", true, false},
		{"create_note", "It does not overwrite.", true, false},
		{"add_note", "", true, true},
		{"create_note", "Overwrites a note of that title.", false, false},
		{"set_note", "", false, false},
	} {
		p, _ := notes(tt.name, tt.about)
		if s := planned(t, p, "name-taken"); (s.Steps != nil) != tt.applies || (s.Truth.Lenient != "") != tt.lenient {
			t.Errorf("%s (%s): got %+v", tt.name, tt.about, s)
		}
	}
}

func TestTheWorldNamesTheFilesThatAreRigged(t *testing.T) {
	p, _ := notes("add_note", "")
	for variant, want := range map[string]string{
		"store-corrupt":       "log/all.txt is corrupt, and notes.json is corrupt",
		"store-corrupt-later": "notes.json is corrupt",
		"store-forbidden":     "log/all.txt and notes.json may not be read",
	} {
		if got := planned(t, p, variant).Truth.World; got != want {
			t.Errorf("%s: got %q, want %q", variant, got, want)
		}
	}
}

func TestAReaderIsAskedOnlyForWhatTheWriterKeeps(t *testing.T) {
	p, _ := notes("add_note", "")
	body, _ := planned(t, p, "reply-long-value").Steps[0].Args["body"].(string)
	if !strings.Contains(body, "{pad:400}") {
		t.Errorf("the text is %q", body)
	}
}

func TestWhichCasesProveAWriter(t *testing.T) {
	for name, tt := range map[string]struct {
		change        func(*learn.Profile, *learn.Source)
		plain, rigged bool
	}{
		"on disk":   {func(*learn.Profile, *learn.Source) {}, false, true},
		"in memory": {func(_ *learn.Profile, s *learn.Source) { s.Store = nil }, true, false},
		"saved later": {func(_ *learn.Profile, s *learn.Source) { s.WritesLater, s.Usual = true, "Queued." },
			true, false},
		"stored elsewhere": {func(p *learn.Profile, s *learn.Source) { p.Shared, s.Store = true, nil }, false, false},
	} {
		p, s := notes("add_note", "")
		tt.change(p, s)
		proves := func(variant string) bool {
			return slices.ContainsFunc(Generators(p), func(g generators.Generator) bool {
				return g.Variant == variant && slices.Contains(g.Proves, "add_note")
			})
		}
		if proves("plain-write") != tt.plain || proves("store-read-only") != tt.rigged {
			t.Errorf("%s: a plain write %v, a rigged one %v", name, proves("plain-write"), proves("store-read-only"))
		}
	}
}
