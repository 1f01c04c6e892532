package render

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/harness"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	Name    string   `xml:"name,attr"`
	junitCounts
	Time   string       `xml:"time,attr"`
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped    int              `xml:"skipped,attr"` // which Jenkins's schema allows here alone
	Time       string           `xml:"time,attr"`
	Properties *junitProperties `xml:"properties"`
	Cases      []junitCase      `xml:"testcase"`
}

type junitProperties struct {
	List []junitProperty `xml:"property"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Class   string     `xml:"classname,attr"`
	Name    string     `xml:"name,attr"`
	Failure *junitText `xml:"failure"`
	Error   *junitText `xml:"error"`
	Skipped *junitText `xml:"skipped"`
	Out     *junitText `xml:"system-out"`
}

type junitText struct {
	Message string `xml:"message,attr,omitempty"`
	Body    string `xml:",innerxml"`
}

// A safe text has no character that XML forbids, so these are all it needs.
// Unlike encoding/xml, this keeps line breaks readable.
var xmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func newJUnitText(message string, paragraphs ...string) *junitText {
	paragraphs = slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" })
	return &junitText{Message: message, Body: xmlEscaper.Replace(strings.Join(paragraphs, "\n\n"))}
}

// JUnit returns the report as JUnit XML: a suite for each pattern, a test for
// each variant, and a suite "run" that holds the verdict. What was not judged
// is an error if it kept its pattern from passing, and skipped otherwise.
func JUnit(r *harness.Report, from Origin) ([]byte, error) {
	rows := table(r)
	suites := []junitSuite{junitRun(r, conclude(r, rows), from.Version)}
	for _, p := range rows {
		suites = append(suites, junitPattern(r, p))
	}
	all := junitSuites{Name: "honestfuzz", Time: suites[0].Time, Suites: suites}
	for i := range suites {
		s := &suites[i]
		for j := range s.Cases {
			s.Cases[j].Class = "honestfuzz." + s.Name
			s.count(s.Cases[j])
			all.count(s.Cases[j])
			if s.Cases[j].Skipped != nil {
				s.Skipped++
			}
		}
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return nil, fmt.Errorf("writing JUnit XML: %w", err)
	}
	return slices.Concat([]byte(xml.Header), data, []byte("\n")), nil
}

func (n *junitCounts) count(c junitCase) {
	n.Tests++
	switch {
	case c.Failure != nil:
		n.Failures++
	case c.Error != nil:
		n.Errors++
	}
}

func junitRun(r *harness.Report, v verdict, version string) junitSuite {
	body := []string{v.String()}
	for _, text := range problems(r) {
		body = append(body, "problem: "+block(text))
	}
	for _, text := range notes(r) {
		body = append(body, "note: "+block(text))
	}
	c := junitCase{Name: "verdict"}
	switch v.outcome {
	case failed:
		c.Failure = newJUnitText(v.String(), body...)
	case inconclusive:
		c.Error = newJUnitText(v.String(), body...)
	case untested:
		c.Skipped = newJUnitText(v.String(), body...)
	default:
		c.Out = newJUnitText("", body...)
	}
	s := junitSuite{Name: "run", Time: fmt.Sprintf("%.3f", r.Run.Seconds), Cases: []junitCase{c},
		Properties: &junitProperties{[]junitProperty{
			{"version", name(version)}, {"target", targetName(r)},
			{"seed", fmt.Sprint(r.Seed)}, {"cases", fmt.Sprint(r.Cases)},
		}}}
	for _, e := range r.Stale {
		s.Cases = append(s.Cases, junitCase{Name: "stale baseline entry " + staleTitle(e),
			Failure: newJUnitText(staleAdvice, "it was accepted because: "+line(e.Reason))})
	}
	return s
}

func junitPattern(r *harness.Report, p row) junitSuite {
	s := junitSuite{Name: name(p.ID), Time: "0"}
	if p.Rate != nil {
		s.Properties = &junitProperties{[]junitProperty{{"failure rate (95% interval)", rateText(p.Rate)}}}
	}
	// A shard cannot tell whether a pattern will stay undecided.
	undecided := share(r) == "" && (p.outcome == inconclusive || p.outcome == untested &&
		slices.Contains(r.Run.Patterns, p.ID))
	for _, c := range p.cells {
		s.Cases = append(s.Cases, junitVariant(r, c, undecided))
	}
	shows := func(c junitCase) bool { return c.Error != nil || c.Failure != nil }
	switch all := "all variants"; {
	case slices.ContainsFunc(s.Cases, shows):
	case p.outcome == failed:
		s.Cases = append(s.Cases, junitCase{Name: all, Failure: newJUnitText("failed: " + tally(p.Counts))})
	case len(p.cells) == 0 && undecided:
		s.Cases = append(s.Cases, junitCase{Name: all, Error: newJUnitText("unsupported: " + noSurface)})
	case len(p.cells) == 0:
		s.Cases = append(s.Cases, junitCase{Name: all, Skipped: newJUnitText("unsupported: " + noSurface)})
	case undecided:
		s.Cases = append(s.Cases, junitCase{Name: all, Error: newJUnitText("inconclusive: " + tally(p.Counts))})
	}
	return s
}

func junitVariant(r *harness.Report, c cell, undecided bool) junitCase {
	out := junitCase{Name: name(c.ID)}
	var message string
	var body []string
	for _, f := range c.findings {
		if message == "" && findingOutcome(r, f) == c.outcome {
			message = violationText(f) + ": " + line(f.Rule)
			if c.outcome == accepted {
				message = "accepted finding: " + line(f.Accepted)
			}
		}
		body = append(body, failureText(f))
	}
	if kind, reason := c.gap(r); kind != "" {
		head, _, _ := strings.Cut(reason, "\n")
		body = append(body, kind+": "+reason)
		if message == "" {
			message = kind + ": " + head
		}
	}
	if message == "" {
		message = c.outcome.String() + ": see the findings of the pattern's other variants"
	}
	if pairs := tally(c.Counts); pairs != "" {
		body = append(body, "pairs: "+pairs)
	}
	switch {
	case c.outcome == failed:
		out.Failure = newJUnitText(message, body...)
	case c.outcome == passed || c.outcome == warned:
		out.Out = newJUnitText("", body...)
	case c.outcome == inconclusive && (undecided || c.Errors > 0):
		out.Error = newJUnitText(message, body...)
	default:
		out.Skipped = newJUnitText(message, body...)
	}
	return out
}
