package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// The most bytes for each part of the page. Together they stay under the 65,536
// characters of a GitHub issue.
const (
	tableBytes   = 5000
	remarkBytes  = 6000
	findingBytes = 30000
	briefBytes   = 8000
	staleBytes   = 2000
	gapBytes     = 12000
	caseBytes    = 6000 // within findingBytes
)

// Markdown returns the report in GitHub's Markdown, to paste as a bug report or
// a job summary. All text from the report stands in code spans and fences,
// where links, mentions and tags mean nothing.
func Markdown(r *harness.Report, from Origin) ([]byte, error) {
	rows := table(r)
	v := conclude(r, rows)
	var b strings.Builder
	fmt.Fprintf(&b, "## Audit of %s\n\n**%s**\n\n", code(targetName(r)), v)
	fmt.Fprintf(&b, "Tested with honestfuzz %s: %s.\n\n", code(name(from.Version)), facts(r))

	var remarks []string
	for _, text := range problems(r) {
		remarks = append(remarks, "Problem:"+quoted(block(safetext.Clip(text, 4100))))
	}
	for _, text := range notes(r) {
		remarks = append(remarks, "Note:"+quoted(block(safetext.Clip(text, 4100))))
	}
	b.WriteString(section("", remarks, remarkBytes))
	b.WriteString(markdownTable(rows))
	b.WriteString(markdownFindings(groups(r)))

	var stale []string
	for _, e := range r.Stale {
		stale = append(stale, "- "+code(staleTitle(e))+"\n")
	}
	b.WriteString(section("### Stale baseline entries\n\nFor each, "+staleAdvice+".\n\n", stale, staleBytes))

	var open []string
	for _, g := range gaps(r, rows) {
		where := g.places(30)
		for i := range where {
			where[i] = code(where[i])
		}
		open = append(open, some(where, 30)+"\\\n**"+g.kind+"**:"+quoted(g.reason))
	}
	b.WriteString(section("### Not tested\n\n", open, gapBytes))
	return []byte(strings.TrimRight(b.String(), "\n") + "\n"), nil
}

// section writes the items that fit in so many bytes, and counts the others.
func section(head string, items []string, room int) string {
	if len(items) == 0 {
		return ""
	}
	text, left := head, 0
	for _, item := range items {
		if len(text)+len(item) > room {
			left++
			continue
		}
		text += item
	}
	text = strings.TrimRight(text, "\n") + "\n\n"
	if left > 0 {
		text += fmt.Sprintf("%s more did not fit here: see the HTML or JSON report.\n\n", number(left))
	}
	return text
}

func markdownTable(rows []row) string {
	head, rule := "| Pattern | Result | Variants tested | Pairs |", "|---|---|--:|---|"
	rates := slices.ContainsFunc(rows, func(p row) bool { return p.Rate != nil })
	if rates {
		head, rule = head+" Failure rate (95% interval) |", rule+"---|"
	}
	var lines []string
	for _, p := range rows {
		if len(p.cells) == 0 {
			continue
		}
		result := p.outcome.String()
		if p.outcome >= inconclusive {
			result = "**" + result + "**"
		}
		// A bar ends a cell even inside a code span.
		text := fmt.Sprintf("| %s | %s | %d of %d | %s |", code(strings.ReplaceAll(name(p.ID), "|", `\u007c`)), result,
			p.tested(), len(p.cells), tally(p.Counts))
		if rates {
			text += " " + rateText(p.Rate) + " |"
		}
		lines = append(lines, text+"\n")
	}
	return section(head+"\n"+rule+"\n", lines, tableBytes)
}

func markdownFindings(all []group) string {
	var full strings.Builder
	var brief []string
	for _, g := range all {
		f := g.findings[0]
		if g.outcome != accepted && full.Len() < findingBytes {
			if text := markdownGroup(g); full.Len()+len(text) <= findingBytes {
				full.WriteString(text)
				continue
			}
		}
		text := "- " + g.outcome.String() + ": " + code(title(f))
		if len(g.findings) > 1 {
			text += fmt.Sprintf(", and %s like it", number(len(g.findings)-1))
		}
		if g.outcome == accepted {
			text += ", because " + code(line(f.Accepted))
		}
		brief = append(brief, text+"\n")
	}
	return full.String() + section("### Findings in brief\n\n", brief, briefBytes)
}

func markdownGroup(g group) string {
	var b strings.Builder
	f := g.findings[0]
	kind := map[outcome]string{failed: "Finding", warned: "Warning"}[g.outcome]
	fmt.Fprintf(&b, "### %s: %s\n\n%s", kind, code(title(f)), fenced("text", failureText(f)))
	if others := places(g.findings[1:], 12); len(others) > 0 {
		for i := range others {
			others[i] = "- " + code(others[i]) + "\n"
		}
		b.WriteString(section("The same rule is broken in:\n\n", others, 2000))
	}
	if text := transcriptText(f.Replies); text != "" {
		b.WriteString(folded("Transcript", fenced("text", text)))
	}
	if f.Case == nil {
		return b.String()
	}
	text, err := jsonText(f.Case, " ")
	if len(text) > caseBytes/3 {
		text, err = jsonText(f.Case, "")
	}
	if err != nil || len(text) > caseBytes {
		return b.String() + "The reduced case cannot be shown here: see the JSON report.\n\n"
	}
	return b.String() + folded("The reduced case: save it as a file for <code>honestfuzz replay</code>",
		fenced("json", text))
}

func transcriptText(replies []patterns.Reply) string {
	var b strings.Builder
	for _, reply := range replies {
		for _, turn := range reply.Transcript {
			fmt.Fprintf(&b, "%-7s %s\n", name(turn.Role),
				strings.ReplaceAll(safetext.Clip(turn.Text, 1000), "\n", "\n        "))
		}
	}
	return block(safetext.Clip(b.String(), 5000))
}

func folded(summary, body string) string {
	return "<details><summary>" + summary + "</summary>\n\n" + body + "</details>\n\n"
}

// ticks returns a run of backticks that is longer than any in the text.
func ticks(text string, least int) string {
	run := 0
	for _, c := range []byte(text) {
		run++
		if c != '`' {
			run = 0
		}
		least = max(least, run+1)
	}
	return strings.Repeat("`", least)
}

// GitHub's parser gives up on a code span with more than 80 backticks around
// it, and counts a fence only up to 255. Long runs are therefore broken.
var tickBreaker = strings.NewReplacer(strings.Repeat("`", 16), strings.Repeat("`", 15)+`\u0060`)

// code writes one line of safe text as a code span.
func code(text string) string {
	text = tickBreaker.Replace(text)
	if strings.TrimSpace(text) == "" {
		return "(blank)"
	}
	t := ticks(text, 1)
	if len(t) > 1 {
		text = " " + text + " "
	}
	return t + text + t
}

// fenced writes safe text as a code block.
func fenced(language, text string) string {
	text = tickBreaker.Replace(text)
	t := ticks(text, 3)
	return t + language + "\n" + text + "\n" + t + "\n\n"
}

// quoted ends a paragraph with safe text: in it if that is one line, or below it.
func quoted(text string) string {
	if strings.Contains(text, "\n") {
		return "\n\n" + fenced("text", text)
	}
	return " " + code(text) + "\n\n"
}
