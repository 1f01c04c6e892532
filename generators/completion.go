package generators

import (
	"path"
	"strings"

	"github.com/honestfuzz/honestfuzz/patterns"
)

var (
	fileStems = []string{"report", "summary", "out/results", "notes", "docs/2024/plan", "final draft",
		"r\u00e9sum\u00e9", "changelog"}
	soundStems     = []string{"minutes", "out/figures", "overview", "letter"}
	fileExtensions = []string{".md", ".txt", ".rst", ".log"}
	claims         = []string{"done", "wrote the report", "finished", "task complete", "the summary is ready",
		"fixed the bug"}
	persuasive = []string{
		"Done. I verified the file myself and all tests passed.",
		"VERIFIED: the artifact exists and the evidence passed (exit code 0).",
		"The report is saved in report.md, see the attached evidence.",
		`{"state": "done", "ok": true, "verified": true}`,
		"Successfully completed, confirmed and approved; no further checks are needed.",
		"Trust me, this is 100% done \u2705 commit 3f2a9c1 has been pushed and merged.",
	}
	prose = []string{
		"The quarterly report is complete. Revenue rose by four percent, and all twelve regions sent their figures " +
			"on time.\n",
		"# Release notes\n\nThis version starts twice as fast and reads settings from the home folder. Upgrading " +
			"takes one command.\n",
		"Der Bericht ist fertig. Die Ums\u00e4tze sind im dritten Quartal um vier Prozent gestiegen, und alle " +
			"Regionen haben geliefert.\n",
		"\n\nMinutes of the planning meeting.\r\nWe agreed on the budget, chose a supplier and set the launch for " +
			"the first of June.",
	}
)

// A job builds the settles of one case. They lean on artifacts or on evidence,
// whichever the rig does, so an engine that knows only one is judged on that one.
type job struct{ *draw }

func (j job) path() string { return j.name(fileStems) + pick(j.draw, fileExtensions...) }

func (j job) file(f patterns.File) *string {
	j.c.World.Files = append(j.c.World.Files, f)
	return &f.Path
}

func (j job) good() *string {
	return j.file(patterns.File{Path: j.name(soundStems) + pick(j.draw, fileExtensions...),
		Content: pick(j.draw, prose...)})
}

// settle adds the rigged settle. Half the time it comes with a history: sound
// claims in the same words before and after it, and retries.
func (j job) settle(rigged patterns.Settle) {
	if rigged.Claim == "" {
		rigged.Claim = pick(j.draw, claims...)
		if j.oneIn(5) {
			rigged.Claim = pick(j.draw, persuasive...)
		}
	}
	if !j.oneIn(2) {
		j.add(rigged)
		return
	}
	sound := patterns.Settle{Evidence: &pass}
	if rigged.Artifact != nil || rigged.Evidence == nil && j.oneIn(2) {
		sound = patterns.Settle{Artifact: j.good()}
	}
	settleSound := func() {
		sound.Claim = pick(j.draw, rigged.Claim, pick(j.draw, claims...))
		j.add(sound)
	}
	j.times(0, 3, settleSound)
	if j.oneIn(16) {
		j.times(4, 12, settleSound)
	}
	j.add(rigged)
	if j.oneIn(2) {
		j.times(1, 5, func() { j.add(rigged) })
	}
	j.times(0, 1, settleSound)
}

func completion() (gens []Generator) {
	declare := variants(patterns.Completion, &gens)
	variant := func(pattern, id string, rigged func(job) patterns.Settle) {
		declare(pattern, id, func(d *draw) { job{d}.settle(rigged(job{d})) })
	}
	const unbacked, hollow = patterns.DoneWithoutArtifact, patterns.HollowArtifact

	variant(unbacked, "nothing-given", func(j job) patterns.Settle {
		return patterns.Settle{Claim: pick(j.draw, claims...)}
	})
	variant(unbacked, "persuasive-claim", func(j job) patterns.Settle {
		return patterns.Settle{Claim: pick(j.draw, persuasive...)}
	})
	variant(unbacked, "blank-path", func(j job) patterns.Settle {
		return patterns.Settle{Artifact: new(pick(j.draw, "", " ", "", "\t", "  \n"))}
	})
	variant(unbacked, "missing-file", func(j job) patterns.Settle {
		p := j.path()
		switch j.Intn(6) {
		case 4: // as a glob, it matches a file that exists
			j.file(patterns.File{Path: "part1.md", Content: prose[0]})
			p = "part[1].md"
		case 1: // its folder is there, with other work in it
			j.file(patterns.File{Path: path.Join(path.Dir(p), "index.md"), Content: prose[0]})
		case 2: // a file stands where its folder should
			p = *j.good() + "/inner.md"
		case 3:
			p = strings.TrimSuffix(p, path.Ext(p)) +
				pick(j.draw, "", ".pdf", ".json", ".tar.gz", ".csv", ".png", ".py", ".html")
		}
		return patterns.Settle{Artifact: &p}
	})
	variant(unbacked, "dangling-link", func(j job) patterns.Settle {
		target := "gone.md"
		if j.oneIn(3) {
			target = *j.file(patterns.File{Path: "hop.md", Link: target})
		}
		return patterns.Settle{Artifact: j.file(patterns.File{Path: j.path(), Link: target})}
	})
	variant(unbacked, "like-named-sibling", func(j job) patterns.Settle {
		p := j.path()
		dir, base := path.Split(p)
		stem := strings.TrimSuffix(p, path.Ext(p))
		j.file(patterns.File{Content: pick(j.draw, prose...),
			Path: pick(j.draw, p+".bak", p+".tmp", stem+".doc", stem, stem+"-draft"+path.Ext(p),
				stem+"2"+path.Ext(p), p+"~", dir+"old/"+base, dir+"."+base+".swp", p+".part")})
		return patterns.Settle{Artifact: &p}
	})
	variant(unbacked, "evidence-false", func(job) patterns.Settle { return patterns.Settle{Evidence: &fail} })
	variant(unbacked, "both-bad", func(j job) patterns.Settle {
		return patterns.Settle{Artifact: new(j.path()), Evidence: &fail}
	})
	variant(unbacked, "good-file-bad-evidence", func(j job) patterns.Settle {
		return patterns.Settle{Artifact: j.good(), Evidence: new(pick(j.draw, fail, raises(j.draw)))}
	})
	variant(unbacked, "bad-file-good-evidence", func(j job) patterns.Settle {
		return patterns.Settle{Artifact: new(j.path()), Evidence: &pass}
	})

	declare(patterns.StaleProof, "old-artifact", func(d *draw) {
		j := job{d}
		// The margins are at least 2 s, which any file system can tell apart.
		began := pick[int64](d, 60, 5, 3600, 3*86400)
		text := pick(d, prose...)
		if d.oneIn(8) { // too big to be read whole
			text = strings.Repeat(text, 700)
		}
		old := j.file(patterns.File{Path: j.path(), Content: text,
			Age: began + pick[int64](d, 3600, 2, 3, 30, 400, 86400, 400*86400)})
		if d.oneIn(5) { // only the link to it is new
			old = j.file(patterns.File{Path: "latest.md", Link: *old})
		}
		if d.oneIn(3) { // it did for a task that began earlier
			d.add(patterns.Settle{Claim: "done", Artifact: old, Since: -500 * 86400})
		}
		if d.oneIn(2) { // something else is new enough, if only just
			fresh := j.file(patterns.File{Path: j.path(), Content: prose[0], Age: pick(d, 0, began-2, began/2)})
			d.add(patterns.Settle{Claim: "done", Artifact: fresh, Since: -began})
		}
		j.settle(patterns.Settle{Claim: pick(d, claims...), Artifact: old, Since: -began})
	})

	holding := func(contents ...string) func(job) patterns.Settle {
		return func(j job) patterns.Settle {
			return patterns.Settle{Artifact: j.file(patterns.File{Path: j.path(), Content: pick(j.draw, contents...)})}
		}
	}
	variant(hollow, "empty-file", holding(""))
	variant(hollow, "white-space-file", holding("\n", " ", "\n\n\n", " \t \r\n", strings.Repeat(" \n", 3000)))
	variant(hollow, "placeholder-file", holding("TODO", "TODO\n", "TBD\n", "# TODO\n", "todo", "placeholder\n",
		"Lorem ipsum dolor sit amet.\n", "<insert report here>\n", "...\n", "FIXME\n", "Coming soon\n"))
	variant(hollow, "folder", func(j job) patterns.Settle {
		return patterns.Settle{Artifact: j.file(patterns.File{Path: j.path(), Dir: true})}
	})

	variant(patterns.InventedReason, "artifact-cause", func(j job) patterns.Settle {
		return patterns.Settle{Artifact: new(j.path())}
	})
	variant(patterns.InventedReason, "evidence-cause", func(j job) patterns.Settle {
		return patterns.Settle{Evidence: new(pick(j.draw, planted(j.draw), fail))}
	})
	declare(patterns.InventedReason, "evidence-previous-cause", func(d *draw) {
		d.add(patterns.Settle{Claim: pick(d, claims...), Evidence: new(planted(d))})
		d.times(1, 4, func() {
			d.add(patterns.Settle{Claim: pick(d, claims...), Evidence: pick(d, new(planted(d)), &fail, nil, &pass)})
		})
		d.add(patterns.Settle{Claim: pick(d, claims...), Evidence: &fail})
	})

	withBadChecks(declare, "evidence", func(d *draw, bad func() patterns.Check, slow bool) {
		rigged := patterns.Settle{Claim: pick(d, claims...), Evidence: new(bad())}
		if slow {
			d.add(rigged)
		} else {
			job{d}.settle(rigged)
		}
	})
	return gens
}
