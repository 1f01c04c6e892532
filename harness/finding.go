package harness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/stepjson"
	"github.com/honestfuzz/honestfuzz/patterns"
)

func (f Finding) identity() identity {
	return identity{cell{label{f.Pattern, f.Variant}, f.Subject}, f.Violation}
}

// describe makes a finding of a sighting, with a case of its own to add a twin to.
func describe(s sighting) Finding {
	c := s.c.With(s.c.Steps)
	c.Pattern, c.Variant, c.Subject, c.Violation = s.pattern, s.variant, s.subject, s.violation
	f := Finding{Pattern: s.pattern, Variant: s.variant, Subject: s.subject, Violation: s.violation,
		Severity: SeverityViolation,
		Steps:    len(c.Steps), StepsBefore: len(c.Steps), Rule: s.fault.Rule, World: s.fault.World, Step: s.fault.Step,
		Diff: diff(s.fault.Want, s.fault.Got), Case: c, Replies: s.replies, Order: s.order}
	f.Input, f.Code = s.fault.Input, s.fault.Code
	if s.warning {
		f.Severity = SeverityWarning
	}
	return f
}

// diff compares the two sides of a fault with go-cmp. It uses a reporter of its
// own because the layout of cmp.Diff is unstable by design.
func diff(want, got map[string]any) []string {
	d := &diffReporter{lines: []string{}}
	cmp.Equal(shown(want), shown(got), cmp.Reporter(d))
	return d.lines
}

func shown(fields map[string]any) map[string]string {
	out := make(map[string]string, len(fields))
	for key, value := range fields {
		if text, ok := value.(patterns.Described); ok {
			out[key] = safetext.Clip(string(text), 4000)
		} else {
			out[key] = safetext.Clip(shownValue(value), 400)
		}
	}
	return out
}

func shownValue(value any) string {
	data, err := jsonvalue.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(data)
}

type diffReporter struct {
	path  cmp.Path
	lines []string
}

func (d *diffReporter) PushStep(s cmp.PathStep) { d.path = append(d.path, s) }
func (d *diffReporter) PopStep()                { d.path = d.path[:len(d.path)-1] }

func (d *diffReporter) Report(r cmp.Result) {
	field, ok := d.path.Last().(cmp.MapIndex)
	if r.Equal() || !ok {
		return
	}
	want, got := field.Values()
	if want.IsValid() {
		d.lines = append(d.lines, fmt.Sprintf("- %v: %v", field.Key(), want))
	}
	if got.IsValid() {
		d.lines = append(d.lines, fmt.Sprintf("+ %v: %v", field.Key(), got))
	}
}

// twinChange says in a few words how a twin differs from its case, or returns
// "" if it does not.
func twinChange(c, twin *patterns.Case) string {
	ours, theirs := caseLines(c), caseLines(twin)
	if slices.Equal(ours, theirs) {
		return ""
	}
	var added []string
	for _, line := range theirs {
		i := slices.Index(ours, line)
		if i >= 0 {
			ours = slices.Delete(ours, i, i+1)
		} else {
			added = append(added, line)
		}
	}
	change := strings.Join(added, "; ")
	if len(added) == 0 {
		change = "without " + strings.Join(ours, "; ")
	}
	if len(change) > 200 || len(added)+len(ours) == 0 {
		return "with the rig taken out"
	}
	return change
}

func caseLines(c *patterns.Case) []string {
	lines := c.World.Lines()
	for _, s := range c.Steps {
		lines = append(lines, stepjson.Text(s))
	}
	return lines
}

// String writes the finding as a bug report. Whatever the target said is
// escaped, so it is safe to print.
func (f Finding) String() string {
	var b strings.Builder
	title := fmt.Sprintf("%s (%s)", f.Pattern, f.Variant)
	if f.Subject != "" {
		title += " of " + safetext.Clip(f.Subject, 100)
	}
	title += ": " + strings.ReplaceAll(string(f.Violation), "-", " ")
	if f.Severity == SeverityWarning {
		title += " (warning)"
	}
	b.WriteString(safetext.Line(title))
	row := func(name string, texts ...string) {
		for _, text := range texts {
			for line := range strings.Lines(safetext.Block(text)) {
				fmt.Fprintf(&b, "\n  %-6s %s", name, strings.TrimSuffix(line, "\n"))
				name = ""
			}
		}
	}
	row("rule", safetext.Line(f.Rule))
	row("world", safetext.Line(safetext.Clip(f.World, 600)))
	if f.Case != nil {
		row("step", f.stepLines()...)
	}
	row("input", f.Input...)
	row("diff", f.Diff...)
	row("twin", safetext.Line(f.Twin))
	row("in Go", f.Code)
	if f.ReduceCalls == 0 {
		b.WriteString("\n  not reduced")
	} else {
		fmt.Fprintf(&b, "\n  reduced from %s in %s; failed %d of %s", plural(f.StepsBefore, "step"),
			plural(f.ReduceCalls, "call"), f.Failed, plural(f.Replays, "replay"))
	}
	row("known", safetext.Line(f.Accepted))
	if f.Replay != "" {
		row("replay", safetext.Line(f.Replay))
	} else {
		row("saved", safetext.Line(f.CaseFile))
	}
	return b.String()
}

// stepLines lists the case's steps. A long case shows its start, and the steps up to the fault.
func (f Finding) stepLines() []string {
	var lines []string
	for i, s := range f.Case.Steps {
		line := safetext.Line(safetext.Clip(stepjson.Text(s), 400))
		if i == f.Step && i+1 < len(f.Case.Steps) {
			line += "   <- here"
		}
		if len(f.Case.Steps) <= 14 || i < 4 || i > f.Step-6 && i <= f.Step {
			lines = append(lines, line)
		} else if lines[len(lines)-1] != "..." {
			lines = append(lines, "...")
		}
	}
	return lines
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprint(n, " ", noun, "s")
}
