package match_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/honestfuzz/honestfuzz/targets/match"
)

func Example() {
	files := []string{"report.md", "notes.md"}
	for _, query := range []string{"report.md", "Report.md", "ntoes.md", "plan.md"} {
		if m, err := match.Lookup(query, files); err != nil {
			fmt.Println(err)
		} else {
			fmt.Println(m.Text, m.Kind)
		}
	}
	// Output:
	// report.md exact
	// report.md normalized
	// notes.md edit
	// no match for "plan.md" among the candidates
}

func TestLookup(t *testing.T) {
	for _, tt := range []struct {
		query, candidates string
		index             int
		kind              match.Kind
		err               error
	}{
		{"mail", "Mail|mail |mails|mail|mail", 3, match.Exact, nil},
		{"", "a|", 1, match.Exact, nil},
		{"a b", "a bc| A\t B", 1, match.Normalized, nil},
		{"mail", "mailbox|nail|nail", 1, match.Edit, nil},
		{"mail", "mai", 0, match.Edit, nil},
		{"mail", "email", 0, match.Edit, nil},
		{"mail", "post|mailbox", 1, match.Prefix, nil},
		{"mail", "nail|tail|MAIL", 2, match.Normalized, nil},
		{"mail", "nail|tail", 0, "", match.ErrAmbiguous},
		{"a", "b|abc", 0, "", match.ErrNoMatch},
		{"caf\u00e9", "cafe\u0301", 0, "", match.ErrNoMatch},
	} {
		m, err := match.Lookup(tt.query, strings.Split(tt.candidates, "|"))
		if m.Index != tt.index || m.Kind != tt.kind || !errors.Is(err, tt.err) {
			t.Errorf("Lookup(%q, %q) = %+v, %v", tt.query, tt.candidates, m, err)
		}
	}
}

func FuzzExactMeansIdentical(f *testing.F) {
	f.Add("mail", "Mail|mial|")
	f.Add("\xff\xfe\xfd", "\xfe\xff\xfd")
	f.Fuzz(func(t *testing.T, query, list string) {
		candidates := strings.Split(list, "|")
		m, err := match.Lookup(query, candidates)
		if (m.Kind == match.Exact) != slices.Contains(candidates, query) || err == nil && m.Text != candidates[m.Index] {
			t.Errorf("Lookup(%q, %q) = %+v, %v", query, candidates, m, err)
		}
	})
}
