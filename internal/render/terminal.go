package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/honestfuzz/honestfuzz/harness"
)

// Terminal writes the report as text. Its last line is the verdict.
func Terminal(w io.Writer, r *harness.Report, color bool) error {
	var b strings.Builder
	rows := table(r)
	fmt.Fprintf(&b, "target %s: %s\n\n", targetName(r), facts(r))
	for _, p := range rows {
		if len(p.cells) > 0 {
			fmt.Fprintf(&b, "%-24s %-13s %s %s\n", name(p.ID), p.outcome, tally(p.Counts), rateText(p.Rate))
		}
	}
	for _, g := range groups(r) {
		fmt.Fprintf(&b, "\n%s\n", g.findings[0])
		for _, place := range places(g.findings[1:], 4) {
			fmt.Fprintf(&b, "  also   %s\n", place)
		}
	}
	for _, g := range gaps(r, rows) {
		fmt.Fprintf(&b, "\n%s: %s\n  %s\n", g.kind, g.reason, strings.Join(g.places(4), ", "))
	}
	for _, p := range r.Problems {
		fmt.Fprintf(&b, "problem: %s\n", block(p))
	}
	for _, p := range r.Notes {
		fmt.Fprintf(&b, "note: %s\n", block(p))
	}
	fmt.Fprintf(&b, "\n%s\n", conclude(r, rows))
	_, err := io.WriteString(w, b.String())
	return err
}
