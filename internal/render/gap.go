package render

import "github.com/honestfuzz/honestfuzz/harness"

// A gap is what was not tested, or not in full, for one reason.
type gap struct {
	// kind is a word or two. The reason is safe text, and may have many lines.
	kind, reason string
	where        listing[string] // variants, by pattern
}

const noSurface = "the target has no surface for these patterns"

// gaps lists what a run left open, each reason once.
func gaps(r *harness.Report, rows []row) []*gap {
	var all []*gap
	at := map[[2]string]*gap{}
	add := func(kind, reason, pattern, variant string) {
		g := at[[2]string{kind, reason}]
		if g == nil {
			g = &gap{kind: kind, reason: reason}
			at[[2]string{kind, reason}], all = g, append(all, g)
		}
		g.where.add(name(pattern), name(variant))
	}
	for _, p := range rows {
		if len(p.cells) == 0 {
			add("unsupported", noSurface, p.ID, "")
		}
		for _, c := range p.cells {
			if kind, reason := c.gap(r); kind != "" {
				add(kind, reason, p.ID, c.ID)
			}
		}
	}
	return all
}

// gap says why some or all pairs of a variant were not judged. The kind is ""
// if all were.
func (c cell) gap(r *harness.Report) (kind, reason string) {
	switch {
	case c.Errors > 0:
		kind, reason = "error", "no usable answer came"
	case c.Inconclusive > 0:
		kind, reason = "inconclusive", "the pairs ran and showed nothing"
	case c.Unsupported > 0:
		kind, reason = "unsupported", "the target cannot express the case"
	case c.Skipped > 0:
		kind, reason = "skipped", "the run or the variant was given up"
	case judged(c.Counts) > 0 || len(c.findings) > 0:
		return "", ""
	case share(r) != "":
		kind, reason = "not run", "their cases are in other shards"
	default:
		kind, reason = "not run", "no case was sent"
	}
	if judged(c.Counts) > 0 {
		kind += " in part"
	}
	if c.Note != "" {
		reason = block(c.Note)
	}
	return kind, reason
}

// places names the gap's variants by pattern, at most about limit of each.
func (g *gap) places(limit int) []string {
	var out []string
	for _, pattern := range g.where.keys {
		if variants := some(g.where.names[pattern], limit); variants != "" {
			pattern += " (" + variants + ")"
		}
		out = append(out, pattern)
	}
	return out
}
