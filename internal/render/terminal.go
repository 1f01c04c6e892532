package render

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
)

// How much the terminal shows. The other formats have the rest.
const (
	columns        = 80 // lists are wrapped at this width
	findingLines   = 40 // once the findings have taken so many lines, the rest get one or two each
	briefGroups    = 20
	alsoLines      = 4
	fullDiagnostic = 3 // reasons of many lines that are shown in full
	listedGaps     = 24
	listedPlaces   = 6
)

// A Style is how a report is to look on a terminal.
type Style struct {
	Color bool
	// Verbose lists what does not apply to the target, which otherwise takes one line.
	Verbose bool
}

// Terminal writes the report as text. The findings come first, and the last line is the verdict.
func Terminal(w io.Writer, r *harness.Report, style Style) error {
	s := &screen{Style: style}
	rows := table(r)
	s.printf("target %s: %s\n", s.paint(bold, targetName(r)), facts(r))
	s.findings(groups(r))
	s.stale(r.Stale)
	s.patterns(rows)
	s.gaps(s.fold(gaps(r, rows)))
	s.remarks("problem", inconclusive, problems(r))
	s.remarks("note", untested, notes(r))
	if r.ExitStatus == 3 {
		s.remarks("to do", inconclusive, advice(r))
	}
	v := conclude(r, rows)
	s.printf("\n%s: %s\n", s.paint(bold+";"+hue(v.outcome), v.word), v.detail)
	_, err := io.WriteString(w, s.text.String())
	return err
}

type screen struct {
	Style
	text strings.Builder
}

func (s *screen) printf(format string, args ...any) { fmt.Fprintf(&s.text, format, args...) }

func (s *screen) lines() int { return strings.Count(s.text.String(), "\n") }

const bold = "1"

func hue(o outcome) string {
	return [...]string{untested: "2", passed: "32", warned: "33", accepted: "36", inconclusive: "35", failed: "31"}[o]
}

func (s *screen) paint(style, text string) string {
	if !s.Color || text == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// list writes items after a lead, wrapped, with later lines indented.
func (s *screen) list(lead, indent string, items []string) {
	text := safetext.Line(lead) // safe parts can join into a CI command
	for i, item := range items {
		if i+1 < len(items) {
			item += ","
		}
		if i > 0 && utf8.RuneCountInString(text+item) >= columns {
			s.printf("%s\n", text)
			text = indent
		} else if i > 0 {
			text += " "
		}
		text += item
	}
	s.printf("%s\n", text)
}

// indented writes a text of the target's. None of its lines starts at the
// margin, where it could pass for one of ours.
func (s *screen) indented(indent, text string) {
	for l := range strings.SplitSeq(text, "\n") {
		s.printf("%s\n", strings.TrimRight(indent+l, " "))
	}
}

var verdictWord = regexp.MustCompile(`^(PASS|FAIL|INCONCLUSIVE|PARTIAL):`)

// atMargin keeps an id from a stranger's report from passing for the verdict.
func atMargin(text string) string { return verdictWord.ReplaceAllString(text, `$1\u003a`) }

func (s *screen) patterns(rows []row) {
	rows = slices.DeleteFunc(slices.Clone(rows), func(p row) bool {
		return len(p.cells) == 0 || p.outcome == untested && p.Unsupported > 0 && !s.Verbose
	})
	if len(rows) == 0 {
		return
	}
	if s.lines() > 1 {
		s.printf("\n")
	}
	cells := [][]string{{"pattern", "result", "variants", "pairs", ""}}
	for _, p := range rows {
		cells = append(cells, []string{atMargin(name(p.ID)), p.outcome.String(),
			fmt.Sprintf("%d/%d", p.tested(), len(p.cells)), tally(p.Counts), rateText(p.Rate)})
		if p.Rate != nil {
			cells[0][4] = "failure rate (95% interval)"
		}
	}
	var width [5]int
	for _, c := range cells {
		for i := range c {
			width[i] = max(width[i], utf8.RuneCountInString(c[i]))
		}
	}
	for i, c := range cells {
		result := fmt.Sprintf("%-*s", width[1], c[1])
		if i > 0 {
			result = s.paint(hue(rows[i-1].outcome), result)
		}
		text := strings.TrimRight(fmt.Sprintf("%-*s  %s  %*s  %-*s  %s", width[0], c[0], result, width[2], c[2],
			width[3], c[3], c[4]), " ")
		if i == 0 {
			text = s.paint(hue(untested), text)
		}
		s.printf("%s\n", text)
	}
}

// findings shows the first groups in full and the others in brief. Warnings
// are shown in full only if nothing failed, and accepted findings never.
func (s *screen) findings(all []group) {
	start, shown := s.lines(), 0
	for _, g := range all {
		if g.outcome == accepted || g.outcome != all[0].outcome || s.lines()-start >= findingLines {
			break
		}
		s.full(g)
		shown++
	}
	for _, o := range []outcome{failed, warned, accepted} {
		rest := slices.DeleteFunc(slices.Clone(all[shown:]), func(g group) bool { return g.outcome != o })
		if len(rest) == 0 {
			continue
		}
		n := 0
		for _, g := range rest {
			n += len(g.findings)
		}
		noun := map[outcome]string{failed: "finding", warned: "warning", accepted: "accepted finding"}[o]
		if shown > 0 && o == all[0].outcome {
			noun = "more " + noun
		}
		s.printf("\n%s\n", s.paint(bold+";"+hue(o), plural(n, noun)))
		for i, g := range rest {
			if i == briefGroups {
				s.printf("  and %s, which a report file lists\n", plural(n, "other"))
				break
			}
			s.brief(g)
			n -= len(g.findings)
		}
	}
}

func (s *screen) full(g group) {
	lines := strings.Split(failureText(g.findings[0]), "\n")
	s.printf("\n%s\n", s.paint(bold+";"+hue(g.outcome), atMargin(lines[0])))
	for _, l := range lines[1:] {
		label, text := l[:min(len(l), len("  diff   "))], l[min(len(l), len("  diff   ")):]
		switch inDiff := label == "  diff   " || strings.TrimSpace(label) == ""; {
		case inDiff && strings.HasPrefix(text, "- "):
			l = label + s.paint(hue(passed), text)
		case inDiff && strings.HasPrefix(text, "+ "):
			l = label + s.paint(hue(failed), text)
		case !strings.HasPrefix(l, "  "):
			l = "  " + l
		}
		s.printf("%s\n", l)
	}
	others := places(g.findings[1:], 3)
	if len(others) > alsoLines {
		others = append(others[:alsoLines-1], fmt.Sprintf("and more: %s in all", plural(len(g.findings), "finding")))
	}
	label := "also"
	for _, place := range others {
		s.printf("  %-6s %s\n", label, place)
		label = ""
	}
}

func (s *screen) brief(g group) {
	f, more := g.findings[0], ""
	if len(g.findings) > 1 {
		more = fmt.Sprintf(", and %s like it", number(len(g.findings)-1))
	}
	s.printf("  %s%s\n", title(f), more)
	if g.outcome == accepted {
		s.printf("    %s\n", s.paint(hue(untested), line(f.Accepted)))
	}
}

func (s *screen) stale(entries []harness.BaselineEntry) {
	if len(entries) == 0 {
		return
	}
	s.printf("\n%s: %s\n", s.paint(bold+";"+hue(failed), plural(len(entries), "stale baseline entry")), staleAdvice)
	for _, e := range entries {
		s.printf("  %s\n", staleTitle(e))
	}
}

// fold counts what does not apply, in one line, and returns the gaps that are left to list.
func (s *screen) fold(all []*gap) (rest []*gap) {
	patterns, variants := 0, map[[2]string]bool{}
	for _, g := range all {
		switch {
		case s.Verbose || !g.moot:
			rest = append(rest, g)
		case g.variants == 0:
			patterns += len(g.where.keys)
		default:
			for pattern, names := range g.where.names {
				for _, place := range names {
					variant, _, _ := strings.Cut(place, " ") // and not its subject
					variants[[2]string{pattern, variant}] = true
				}
			}
		}
	}
	var counts []string
	if patterns > 0 {
		counts = append(counts, plural(patterns, "pattern"))
	}
	if len(variants) > 0 {
		counts = append(counts, "cases of "+plural(len(variants), "variant"))
	}
	if len(counts) > 0 {
		s.printf("%s\n", s.paint(hue(untested), "does not apply: "+strings.Join(counts, ", and ")+" (-v lists them)"))
	}
	return rest
}

// gaps lists what was not tested.
func (s *screen) gaps(all []*gap) {
	if len(all) > 0 {
		s.printf("\n%s\n", s.paint(bold, "not tested"))
	}
	diagnostics := 0
	for i, g := range all {
		if i == listedGaps && !s.Verbose {
			s.printf("  and more, for %s, which -v lists\n", plural(len(all)-i, "other reason"))
			break
		}
		where := g.places(listedPlaces)
		if s.Verbose {
			where = g.places(g.variants)
		} else if g.variants > 0 && len(where) > listedPlaces {
			where = []string{plural(g.variants, "variant") + " of " + plural(len(where), "pattern")}
		}
		head, rest, long := strings.Cut(g.reason, "\n")
		if g.kind != "unsupported" { // which the heading says well enough
			head = g.kind + ": " + head
		}
		if !long {
			s.list("  "+head+": ", "    ", where)
			continue
		}
		diagnostics++
		if diagnostics > fullDiagnostic {
			rest = "..."
		}
		s.printf("  %s\n", head)
		s.indented("    | ", rest)
		s.list("    in ", "    ", where)
	}
}

func (s *screen) remarks(kind string, o outcome, texts []string) {
	for i, text := range texts {
		if i == 0 {
			s.printf("\n")
		}
		head, rest, long := strings.Cut(block(text), "\n")
		s.printf("%s %s\n", s.paint(hue(o), kind+":"), head)
		if long {
			s.indented("  | ", rest)
		}
	}
}
