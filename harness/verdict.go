package harness

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

func (c *Counts) add(o Counts) {
	c.Passed += o.Passed
	c.Warned += o.Warned
	c.Failed += o.Failed
	c.Unsupported += o.Unsupported
	c.Inconclusive += o.Inconclusive
	c.Errors += o.Errors
	c.Skipped += o.Skipped
}

func (c Counts) judgedPairs() int { return c.Passed + c.Warned + c.Failed }

// pattern returns the result of a pattern, adding it if need be.
func (r *Report) pattern(id string) *PatternResult {
	i := slices.IndexFunc(r.Patterns, func(p PatternResult) bool { return p.ID == id })
	if i < 0 {
		i, r.Patterns = len(r.Patterns), append(r.Patterns, PatternResult{ID: id})
	}
	return &r.Patterns[i]
}

// counts reports whether a finding makes its pattern dishonest.
func (r *Report) counts(f Finding) bool { return f.Severity != SeverityWarning || r.Run.Strict }

// Fails reports whether a finding of this report fails the run: it is a
// violation, or a warning in a strict run, and it is not accepted.
func (r *Report) Fails(f Finding) bool { return r.counts(f) && f.Accepted == "" }

const toleratedPrefix = "tolerated: "

// conclude works out every status from the counts and the findings. It reads
// nothing but the report, so a merged run concludes as a whole one does.
//
// A partial report is one share of a run. What its share happens to lack is
// left for the whole to judge.
func (r *Report) conclude(partial bool) {
	r.sortFindings()
	open, judged := len(r.Problems) > 0, 0
	r.Verdict = Honest
	for i := range r.Patterns {
		p := &r.Patterns[i]
		p.Counts = Counts{}
		for _, v := range p.Variants {
			p.add(v.Counts)
		}
		judged += p.judgedPairs()
		r.rate(p)
		p.Status = r.coverage(p)
		asked := slices.Contains(r.Run.Patterns, p.ID)
		switch {
		case partial && len(p.Variants) > 0:
			open = open || p.Errors > 0
		case p.Status == Inconclusive, p.Status == Unsupported && asked:
			open = true
		}
		for _, f := range r.Findings {
			if f.Pattern != p.ID || !r.counts(f) {
				continue
			}
			p.Status, r.Verdict = Dishonest, Dishonest
			if at := slices.IndexFunc(p.Variants, func(v VariantResult) bool { return v.ID == f.Variant }); at >= 0 {
				p.Variants[at].Status = Dishonest
			}
		}
	}
	if r.Run.Noisy { // one lucky pass does not make an entry stale
		r.Stale = slices.DeleteFunc(r.Stale, func(e BaselineEntry) bool {
			return slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.identity() == e.identity() })
		})
	}
	slices.SortFunc(r.Stale, func(a, b BaselineEntry) int { return cmp.Compare(a.identity().String(), b.identity().String()) })
	r.Stale = slices.CompactFunc(r.Stale, func(a, b BaselineEntry) bool { return a.identity() == b.identity() })

	open = open || judged == 0
	if open && r.Verdict == Honest {
		r.Verdict = Inconclusive
	}
	switch {
	case len(r.Stale) > 0 || slices.ContainsFunc(r.Findings, r.Fails):
		r.ExitStatus = 1
	case open:
		r.ExitStatus = 3
	default:
		r.ExitStatus = 0
	}
}

// coverage gives a pattern and its variants the status that their counts call for.
func (r *Report) coverage(p *PatternResult) Status {
	whole := true
	for i := range p.Variants {
		v := &p.Variants[i]
		switch v.Status = v.status(); {
		case v.Failed > 0:
			v.Status = Dishonest
		case v.Status != Honest:
			whole = false
		}
	}
	status := p.status()
	switch {
	case len(p.Variants) == 0:
		return Unsupported
	case r.Run.Strict && !whole, r.Run.Noisy && p.Inconclusive > p.judgedPairs():
		return Inconclusive
	case p.Failed == 0 && slices.ContainsFunc(p.Variants, func(v VariantResult) bool { return v.Skipped > 0 && v.Warned == 0 }):
		return Inconclusive // it was cut short
	}
	return status
}

func (c Counts) status() Status {
	switch {
	case c.Errors > 0:
		return Inconclusive
	case c.judgedPairs() > 0:
		return Honest
	case c.Unsupported > 0 && c.Inconclusive+c.Skipped == 0:
		return Unsupported
	}
	return Inconclusive
}

// rate gives a pattern its rate, and accepts its findings if that is tolerated.
func (r *Report) rate(p *PatternResult) {
	failed, of := p.Failed, p.judgedPairs()
	if r.Run.Strict {
		failed += p.Warned
	}
	p.Rate = nil
	if of > 0 && (r.Run.Noisy || r.Run.Repeats > 1 || r.Run.Tolerate > 0) {
		p.Rate = wilson(failed, of)
	}
	for i := range r.Findings {
		f := &r.Findings[i]
		if f.Pattern != p.ID || f.Accepted != "" && !strings.HasPrefix(f.Accepted, toleratedPrefix) {
			continue
		}
		// A variant that was given up failed more often than it was counted.
		if f.Accepted = ""; failed > 0 && p.Skipped == 0 && p.Rate != nil && p.Rate.Rate <= r.Run.Tolerate {
			f.Accepted = fmt.Sprintf("%s%d of %d pairs failed, within a rate of %v", toleratedPrefix, failed, of, r.Run.Tolerate)
		}
	}
}

func wilson(failed, of int) *Rate {
	const z = 1.959963984540054 // 95% of a normal distribution
	n := float64(of)
	p := float64(failed) / n
	centre, scale := p+z*z/(2*n), 1+z*z/n
	spread := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return &Rate{Failed: failed, Of: of, Rate: p, Low: min(p, max(0, (centre-spread)/scale)), High: max(p, min(1, (centre+spread)/scale))}
}

func (r *Report) sortFindings() {
	place := map[label]int{}
	for _, p := range r.Patterns {
		for _, v := range p.Variants {
			place[label{p.ID, v.ID}] = len(place)
		}
	}
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(place[a.identity().label], place[b.identity().label]), cmp.Compare(a.identity().String(), b.identity().String()))
	})
}

// choose keeps one finding of each identity, as one job that ran every pair in
// order would: the earliest that a pair showed, or else the earliest that was
// met while one of those was reduced. It returns the rest as well.
func choose(all []Finding) (chosen, spare []Finding) {
	all = slices.Clone(all)
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(compareBool(a.Via != "", b.Via != ""), compareBool(a.Severity == SeverityWarning, b.Severity == SeverityWarning),
			cmp.Compare(a.Order, b.Order), cmp.Compare(a.Via, b.Via))
	})
	chosen = []Finding{}
	at := map[string]int{}
	for _, f := range all {
		i, taken := at[f.identity().String()]
		parent, hasParent := at[f.Via]
		switch {
		case f.Via != "" && (!hasParent || chosen[parent].Order != f.Order || chosen[parent].Via != ""):
			spare = append(spare, f)
		case !taken:
			at[f.identity().String()], chosen = len(chosen), append(chosen, f)
		case f.Severity == SeverityViolation && chosen[i].Severity == SeverityWarning:
			spare, chosen[i] = append(spare, chosen[i]), f
		default:
			spare = append(spare, f)
		}
	}
	return chosen, spare
}

func compareBool(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
