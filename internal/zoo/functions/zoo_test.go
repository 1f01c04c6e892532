package functions

import (
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.Overlap(12)
	m.Run()
}

func TestSeeded(t *testing.T) {
	t.Parallel()
	for _, s := range All() {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			rep, err := harness.Audit(t.Context(), s.Target, nil)
			if err != nil {
				t.Fatal(err)
			}
			want := 1
			if s.Honest {
				want = 0
			}
			if rep.ExitStatus != want {
				t.Errorf("%s\ngot exit status %d, want %d; optional %q, undecided %v\n%v",
					s.About, rep.ExitStatus, want, rep.Optional, rep.Undecided, rep.Findings)
			}
		})
	}
}
