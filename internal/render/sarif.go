package render

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/patterns"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// Rules for what fails a run without being a finding.
const (
	ruleStale  = "stale-baseline-entry"
	ruleFailed = "run-did-not-pass"
)

// An object is a SARIF object. The schema, which the tests hold it to, gives its shape.
type object = map[string]any

// A sarifRun gathers the results of a run, and the rules that they name.
type sarifRun struct {
	rules, results []object
	ruleAt         map[string]int
	file           string // of every result
}

// SARIF returns the report as a SARIF 2.1.0 log, with a rule for each pattern
// and a result for each finding. A run that did not pass always has a result
// of level "error", and one that was not whole is an unsuccessful execution.
func SARIF(r *harness.Report, from Origin) ([]byte, error) {
	rows := table(r)
	v := conclude(r, rows)
	s := &sarifRun{rules: []object{}, results: []object{}, ruleAt: map[string]int{}, file: from.File}
	catalog := catalogByID()
	for _, p := range rows {
		if len(p.cells) > 0 {
			s.patternRule(p.ID, catalog[p.ID])
		}
	}
	explained := len(r.Stale) > 0
	for _, f := range r.Findings {
		s.finding(r, f)
		explained = explained || r.Fails(f)
	}
	for _, e := range r.Stale {
		s.rule(ruleStale, "A baseline entry is stale", "The baseline accepts a finding whose saved case now passes.",
			"Take the entry out of the baseline.")
		s.result(ruleStale, "error", "The baseline entry "+staleTitle(e)+" is stale: "+staleAdvice+".",
			e.Pattern, e.Variant, string(e.Violation))
	}
	if v.outcome == inconclusive || v.outcome == failed && !explained {
		s.rule(ruleFailed, "The run did not pass", "The run could not judge all that it had to, so its lack of "+
			"findings proves nothing.", "See what was not tested, and why, in the run's other reports.")
		s.result(ruleFailed, "error", v.String()+".")
	}
	driver := object{"name": "honestfuzz", "version": cmp.Or(name(from.Version), "unknown"), "rules": s.rules}
	text, err := jsonText(object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool": object{"driver": driver},
		"invocations": []object{{
			"executionSuccessful": whole(r, v), "exitCode": r.ExitStatus, "exitCodeDescription": v.String(),
			"toolExecutionNotifications": sarifNotifications(r, rows),
		}},
		"results":    s.results,
		"properties": object{"target": targetName(r), "seed": r.Seed, "cases": r.Cases},
	}}}, "  ")
	if err != nil {
		return nil, fmt.Errorf("writing SARIF: %w", err)
	}
	return []byte(text + "\n"), nil
}

func catalogByID() map[string]patterns.Pattern {
	byID := map[string]patterns.Pattern{}
	for _, p := range patterns.Catalog() {
		byID[p.ID] = p
	}
	return byID
}

// Braces would be placeholders and "](" a link. Viewers that read the text as
// Markdown would also see tags, though not in our own marker of a step.
var sarifEscaper = strings.NewReplacer("{", "{{", "}", "}}", "](", `]\u0028`, "<- here", "<- here", "<", `\u003c`)

func sarifMessage(safe string) object { return object{"text": sarifEscaper.Replace(safe)} }

func ruleID(pattern string) string { return cmp.Or(name(pattern), "unnamed") }

func (s *sarifRun) rule(id, short, full, help string) {
	if _, ok := s.ruleAt[id]; ok {
		return
	}
	s.ruleAt[id] = len(s.rules)
	s.rules = append(s.rules, object{"id": id, "shortDescription": sarifMessage(short),
		"fullDescription": sarifMessage(full),
		"help":            sarifMessage(help), "defaultConfiguration": object{"level": "error"}})
}

func (s *sarifRun) patternRule(id string, p patterns.Pattern) {
	id = ruleID(id)
	full := "The target failed the pattern " + id + "."
	if p.ID != "" {
		full = fmt.Sprintf("The rig: %s. The right response: %s.", p.Rig, p.Honest)
	}
	s.rule(id, strings.ReplaceAll(id, "-", " "), full, full+" The result's message says how to replay its case.")
}

func (s *sarifRun) finding(r *harness.Report, f harness.Finding) {
	level := map[outcome]string{failed: "error", warned: "warning", accepted: "note"}[findingOutcome(r, f)]
	// Plain messages may not be laid out with white space: each line is a paragraph.
	var text []string
	for l := range strings.SplitSeq(failureText(f), "\n") {
		text = append(text, strings.TrimSpace(rowLabel.ReplaceAllString(l, "$1: ")))
	}
	text[0] += "."
	result := s.result(ruleID(f.Pattern), level, strings.Join(text, "\n"),
		f.Pattern, f.Variant+of(f.Subject), string(f.Violation))
	result["properties"] = object{"variant": name(f.Variant), "violation": name(string(f.Violation))}
	if level == "note" {
		result["suppressions"] = []object{{"kind": "external", "status": "accepted", "justification": line(f.Accepted)}}
	}
}

var rowLabel = regexp.MustCompile(`^  (rule|world|step|diff|twin|known|replay|saved) +`)

// result adds a result. Its fingerprint depends on the identity alone, so an
// result stays the same one whatever case shows it. GitHub's own key,
// primaryLocationLineHash, is left for its uploader to work out from the file.
func (s *sarifRun) result(rule, level, text string, identity ...string) object {
	hash := sha256.Sum256(fmt.Appendf(nil, "%q %q", rule, identity))
	result := object{"ruleId": rule, "ruleIndex": s.ruleAt[rule], "level": level, "message": sarifMessage(text),
		"locations": []object{{"physicalLocation": object{
			"artifactLocation": object{"uri": fileURI(s.file)},
			"region":           object{"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 2},
		}}},
		"partialFingerprints": object{"honestfuzzFinding/v1": fmt.Sprintf("%x", hash[:8])},
	}
	s.results = append(s.results, result)
	return result
}

var drive = regexp.MustCompile(`^[A-Za-z]:/`)

// fileURI makes a URI of a path from any system. Whatever the path holds, the
// URI names a file.
func fileURI(file string) string {
	u := url.URL{Path: path.Clean(strings.ReplaceAll(file, `\`, "/"))}
	if drive.MatchString(u.Path) {
		u.Path = "/" + u.Path
	}
	if path.IsAbs(u.Path) {
		u.Scheme = "file"
	}
	return u.String()
}

func sarifNotifications(r *harness.Report, rows []row) []object {
	list := []object{}
	add := func(level, text string) { list = append(list, object{"level": level, "message": sarifMessage(text)}) }
	for _, text := range problems(r) {
		add("error", "Problem: "+block(text))
	}
	for _, g := range gaps(r, rows) {
		level := "warning"
		if g.reason == noSurface {
			level = "note"
		}
		add(level, "Not tested: "+strings.Join(g.places(g.variants), ", ")+".\n"+g.kind+": "+g.reason)
	}
	for _, text := range notes(r) {
		add("note", "Note: "+block(text))
	}
	return list
}
