// Package render writes a report for people and for CI systems: on a terminal,
// as JUnit XML, SARIF, Markdown or one HTML page.
//
// A report's strings come from the target or from a stranger's file. Every
// format keeps them text, and none trusts a report to agree with itself: where
// its fields disagree, the graver reading is shown.
package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/honestfuzz/honestfuzz/harness"
)

// An Origin is what a report file tells beside the report.
type Origin struct {
	// Version is that of honestfuzz.
	Version string
	// File stands for the target in the user's repository.
	File string
}

// number writes an integer with thousands separators.
func number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

func plural(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "entry"):
		return number(n) + " " + strings.TrimSuffix(noun, "y") + "ies"
	}
	return number(n) + " " + noun + "s"
}

// some joins the first few names, and counts the rest.
func some(names []string, limit int) string {
	if len(names) <= limit+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:limit], ", "), len(names)-limit)
}

// percent never rounds a share to none or all unless it is.
func percent(share float64) string {
	share = clamp(share)
	switch {
	case share > 0 && share < 0.001:
		return "<0.1%"
	case share < 1 && share > 0.999:
		return ">99.9%"
	case share > 0 && share < 0.1, share < 1 && share > 0.99:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*share), ".0") + "%"
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func rateText(r *harness.Rate) string {
	if r == nil {
		return ""
	}
	return fmt.Sprintf("%s (%s to %s)", percent(r.Rate), percent(r.Low), percent(r.High))
}

func clamp(share float64) float64 {
	if !(share > 0) { // NaN too
		return 0
	}
	return min(share, 1)
}

func judged(c harness.Counts) int { return c.Passed + c.Warned + c.Failed }

// tally lists the counts that are not zero, such as "3 failed, 20 passed".
func tally(c harness.Counts) string {
	var parts []string
	for _, part := range []struct {
		n    int
		word string
	}{{c.Failed, "failed"}, {c.Warned, "warned"}, {c.Passed, "passed"}, {c.Errors, "in error"},
		{c.Inconclusive, "inconclusive"}, {c.Unsupported, "unsupported"}, {c.Skipped, "skipped"}} {
		if part.n != 0 {
			parts = append(parts, number(part.n)+" "+part.word)
		}
	}
	return strings.Join(parts, ", ")
}

func targetName(r *harness.Report) string {
	if r.Run.Target == "" {
		return "(no name)"
	}
	return name(r.Run.Target)
}

// facts says how the run was made.
func facts(r *harness.Report) string {
	parts := []string{fmt.Sprint("seed ", r.Seed), plural(r.Cases, "case") + " judged",
		fmt.Sprintf("%.1f s", r.Run.Seconds)}
	others := func(n harness.Named) bool { return n.Kind != "kept case" || n.Judged == 0 }
	if kept := slices.DeleteFunc(slices.Clone(r.Named), others); len(kept) > 0 {
		parts = append(parts, plural(len(kept), "kept case")+" replayed")
	}
	if r.Run.Strict {
		parts = append(parts, "strict")
	}
	if r.Run.Repeats > 1 {
		parts = append(parts, plural(r.Run.Repeats, "repeat"))
	}
	if r.Run.Tolerate > 0 {
		parts = append(parts, "tolerating "+percent(r.Run.Tolerate))
	}
	if r.Run.Shards > 1 && share(r) == "" {
		parts = append(parts, plural(r.Run.Shards, "shard"))
	}
	return strings.Join(parts, ", ")
}
