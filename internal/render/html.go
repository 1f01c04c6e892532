package render

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"strings"
	"sync"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/patterns"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string

	pageTemplate = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("page").Parse(pageSource))
	})
)

// A page is what the template shows. All its text is safe already, so the
// template has only markup left to escape.
type page struct {
	Style                  template.CSS
	Target, Version, Facts string
	Verdict                mark
	Detail                 string
	Problems, Notes, Stale []string
	StaleAdvice            string
	Legend                 []mark
	Rows                   []pageRow
	Plot                   *plot
	Findings               string
	Groups                 []pageGroup
	Gaps                   []pageGap
}

// A mark shows an outcome by colour, sign and word, so that none of them has to do alone.
type mark struct{ Class, Sign, Word string }

func (o outcome) mark() mark {
	return mark{strings.ReplaceAll(o.String(), " ", "-"), [...]string{untested: "–", passed: "✓", warned: "!",
		accepted: "≈", inconclusive: "?", failed: "✕"}[o], o.String()}
}

type pageRow struct {
	ID, About string
	Pairs     []string
	Mark      mark
	Cells     []pageCell
}

type pageCell struct {
	ID, About, Link string
	Mark            mark
}

type pageGroup struct {
	Rule, Accepted string
	Mark           mark
	Lead           pageFinding
	Others         []pageFinding
}

type pageGap struct {
	Anchor, Kind, Head, Rest string
	Places                   []string
}

// HTML returns the report as one page that has no script and loads nothing.
func HTML(r *harness.Report, from Origin) ([]byte, error) {
	rows := table(r)
	v := conclude(r, rows)
	p := page{Style: template.CSS(pageStyle), Target: targetName(r), Version: name(from.Version), Facts: facts(r),
		Verdict: v.outcome.mark(), Detail: v.detail, StaleAdvice: staleAdvice, Plot: newPlot(r, rows)}
	p.Verdict.Word = v.word
	for _, text := range problems(r) {
		p.Problems = append(p.Problems, block(text))
	}
	for _, text := range notes(r) {
		p.Notes = append(p.Notes, block(text))
	}
	for _, e := range r.Stale {
		p.Stale = append(p.Stale, staleTitle(e))
	}
	links := map[[2]string]string{}
	p.addFindings(r, links)
	p.addGaps(gaps(r, rows), links)
	p.addGrid(rows, links)

	var buf bytes.Buffer
	if err := pageTemplate().Execute(&buf, p); err != nil {
		return nil, fmt.Errorf("writing HTML: %w", err)
	}
	return buf.Bytes(), nil
}

// addFindings also links each variant to its gravest finding.
func (p *page) addFindings(r *harness.Report, links map[[2]string]string) {
	n := 0
	for _, g := range groups(r) {
		var all []pageFinding
		for _, f := range g.findings {
			n++
			all = append(all, newPageFinding(f, fmt.Sprint("finding-", n)))
			if at := [2]string{name(f.Pattern), name(f.Variant)}; links[at] == "" {
				links[at] = all[len(all)-1].Anchor
			}
		}
		p.Groups = append(p.Groups, pageGroup{Rule: line(g.findings[0].Rule), Accepted: line(g.findings[0].Accepted),
			Mark: g.outcome.mark(), Lead: all[0], Others: all[1:]})
	}
	p.Findings = plural(n, "finding")
	if n > len(p.Groups) {
		p.Findings += ", grouped by the rule that they break"
	}
}

// addGaps also links each variant without a finding to the reason for its gap.
func (p *page) addGaps(all []*gap, links map[[2]string]string) {
	for i, g := range all {
		head, rest, _ := strings.Cut(g.reason, "\n")
		p.Gaps = append(p.Gaps, pageGap{fmt.Sprint("gap-", i+1), g.kind, head, rest, g.places(g.variants)})
		for pattern, variants := range g.where.names {
			for _, variant := range variants {
				if at := [2]string{pattern, variant}; links[at] == "" {
					links[at] = p.Gaps[i].Anchor
				}
			}
		}
	}
}

func (p *page) addGrid(rows []row, links map[[2]string]string) {
	catalog := catalogByID()
	var used [failed + 1]bool
	for _, r := range rows {
		if len(r.cells) == 0 {
			continue
		}
		out := pageRow{ID: name(r.ID), About: catalog[r.ID].Rig, Pairs: strings.Split(tally(r.Counts), ", "),
			Mark: r.outcome.mark()}
		for _, c := range r.cells {
			used[c.outcome] = true
			out.Cells = append(out.Cells, pageCell{name(c.ID), cellAbout(c, catalog[r.ID]),
				links[[2]string{out.ID, name(c.ID)}], c.outcome.mark()})
		}
		p.Rows = append(p.Rows, out)
	}
	for o := failed; o >= untested; o-- {
		if used[o] {
			p.Legend = append(p.Legend, o.mark())
		}
	}
}

func cellAbout(c cell, p patterns.Pattern) string {
	about := c.outcome.String()
	if pairs := tally(c.Counts); pairs != "" {
		about += " (pairs: " + pairs + ")"
	}
	for _, v := range p.Variants {
		if v.ID == c.ID {
			about += ": " + v.About
		}
	}
	return about
}
