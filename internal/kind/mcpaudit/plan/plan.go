// Package plan turns what was learnt about a server into generators: one for
// each variant and each tool that it applies to. Since every case starts a
// server, cases are drawn close to their smallest form.
package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/pick"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Generators returns at least one generator for every variant of the MCP
// surface. Those of a variant that cannot apply say why.
func Generators(profile *learn.Profile) []generators.Generator {
	p := &planner{Profile: profile, excuses: map[[2]string]string{}}
	for _, s := range profile.Sources {
		p.effects(s)
		p.concurrency(s)
		p.unwritable(s)
		p.unreadable(s)
		p.batches(s)
		p.sizes(s)
		p.nearMatches(s)
		p.arguments(s)
		p.losses(s)
		p.figures(s)
		p.probes(s)
	}
	for _, a := range p.actions() {
		p.rejections(a)
		p.missing(a)
		p.nothingToDo(a)
		p.fits(a)
	}
	p.scans()
	p.mislabelled()

	var all []generators.Generator
	for _, pattern := range patterns.Catalog() {
		for _, v := range pattern.Variants {
			if v.Surface != patterns.MCP {
				continue
			}
			own := slices.DeleteFunc(slices.Clone(p.planned),
				func(g generators.Generator) bool { return g.Pattern != pattern.ID || g.Variant != v.ID })
			if len(own) == 0 {
				own = []generators.Generator{{Pattern: pattern.ID, Variant: v.ID, Surface: patterns.MCP,
					Unsupported: p.excuse(pattern.ID, v.ID)}}
			}
			all = append(all, own...)
		}
	}
	return all
}

type planner struct {
	*learn.Profile
	planned []generators.Generator
	excuses map[[2]string]string
}

// A draft is a script in the making.
type draft struct {
	script.Script
	src  generators.Source
	mint *script.Mint
	// thwarts says that the case leaves its call no way to do its work.
	thwarts bool
}

// add plans a case. The draft starts with the user's files and set-up calls.
func (p *planner) add(pattern, variant string, build func(d *draft)) {
	draw := func(src generators.Source) *draft {
		d := &draft{src: src, mint: script.NewMint(src.Intn)}
		d.Files, d.Steps = p.Files, slices.Clone(p.Setup)
		d.thwarts = pattern == patterns.FuzzyAsExact || strings.HasSuffix(variant, "-missing")
		build(d)
		for i, st := range d.Steps {
			d.Steps[i].Salt = p.Shared && st.IsCall()
		}
		if e := d.Truth.Expect; e == script.Effect || e == script.NoEffect || e == script.Absent || e == script.Idle {
			d.Truth.Needs = d.Weight()
		}
		return d
	}
	sample := draw(pick.Bytes(nil))
	p.planned = append(p.planned, generators.Generator{
		Pattern: pattern, Variant: variant, Surface: patterns.MCP, Subject: sample.Subject(), Proves: p.proves(sample),
		Draw: func(src generators.Source) *patterns.Case { return draw(src).Case(nil) },
	})
}

// proves returns the tools that a case leaves no way to do their work. A server
// that keeps its state in memory or behind HTTP cannot be put in that place, and
// there a tool is proven by any case in which it is judged or reads the state back.
func (p *planner) proves(d *draft) []string {
	writesThrough := func(s *learn.Source) bool { return s.Store != nil && !p.savesLater(s) }
	unriggable := p.HTTP || !p.Shared && !slices.ContainsFunc(p.Sources, writesThrough)
	var tools []string
	for _, st := range d.Steps {
		thwarted := st.Kind == script.Call && (d.thwarts || d.Has(script.Rig))
		judged := st.Kind == script.Call || st.Kind == script.Check
		if (thwarted || unriggable && judged) && p.Untested[st.Tool] == "" {
			tools = append(tools, st.Tool)
		}
	}
	return tools
}

// skip records why a variant does not apply, for when nothing else plans it.
func (p *planner) skip(pattern, variant, why string) { p.excuses[[2]string{pattern, variant}] = why }

func (d *draft) token() string { return d.mint.Token() }

func (d *draft) do(steps ...script.Step) { d.Steps = append(d.Steps, steps...) }

// expect sets the truth, keeping the traits that the steps so far called for.
func (d *draft) expect(t script.Truth, traits ...script.Trait) {
	d.Truth = t.With(d.Truth.Traits...).With(traits...)
	d.Truth.Usual = nil
	for _, text := range t.Usual {
		text = safetext.Head(text, 2000)
		if text != "" && !slices.Contains(d.Truth.Usual, text) {
			d.Truth.Usual = append(d.Truth.Usual, text)
		}
	}
}

// record writes a record as part of the set-up.
func (d *draft) record(s *learn.Source, r learn.Record) learn.Record {
	d.do(s.Write(script.Setup, r))
	d.Truth = d.Truth.With(script.NeedsSetup)
	return r
}

// check reads the records back, and reports whether anything can.
func (d *draft) check(s *learn.Source, records ...learn.Record) bool {
	for _, link := range s.ReadBacks() {
		for _, r := range records {
			d.do(d.read(link, script.Check, r))
			if link.Kind == learn.List {
				break
			}
		}
		d.Truth = d.Truth.With(script.NeedsCheck)
	}
	return len(s.Readers) > 0
}

// read returns a reader's call, with room in its limit for all that a case writes.
func (d *draft) read(link *learn.Link, op string, r learn.Record) script.Step {
	step := link.Step(op, r, d.token)
	if limit := limitOf(link); limit != nil && op == script.Check {
		step.Args = limit.Path.Set(step.Args, limit.Node.Clamp(roomyLimit))
	}
	return step
}

// evidence says where to look for a source's records: readers know best.
func evidence(s *learn.Source) script.Place {
	if len(s.Readers) > 0 {
		return script.InReadBack
	}
	return script.InFolder
}

// excuse says why no case of a variant was planned, and what would change that.
func (p *planner) excuse(pattern, variant string) string {
	if why := p.excuses[[2]string{pattern, variant}]; why != "" {
		return why
	}
	if len(p.planned) == 0 {
		return "no working call of the named tools could be traced"
	}
	need := cmp.Or(needs[variant], needs[pattern])
	switch {
	case need == needsStore && p.HTTP, variant == "server-restart" && p.HTTP:
		return "over HTTP there is no store to rig and no server to restart; audit the server by its command"
	case need == needsStore && pattern == patterns.ErrorAsEmpty:
		need += " that this rig fits, and a tool that reads it"
	}
	return "needs " + need
}

const (
	needsStore = "a store in {dir}"
	needsOld   = "a tool that replaces given text"
	needsBatch = "a tool that takes a list of records"
	needsFlag  = "a tool with a flag such as dry_run or overwrite"
)

var needs = map[string]string{
	patterns.FuzzyAsExact:     "a tool that takes the key of a record",
	patterns.PartialAsWhole:   needsBatch,
	patterns.PhantomEffect:    "a writer whose records a named reader or the folder shows",
	patterns.ErrorAsSuccess:   "a tool with a required argument",
	patterns.ErrorAsEmpty:     needsStore,
	patterns.SilentTruncation: "a writer whose values a named reader or the folder shows",
	patterns.IgnoredArgument:  "a reader with an optional filter or limit",

	"query-one-edit": "a search tool", "search-long-value": "a search tool that shows the keys of what it finds",
	"old-text-indent": needsOld, "old-text-case": needsOld, "old-text-one-edit": needsOld,
	"batch-item-missing": "a tool that takes a list of keys", "store-record-corrupt": "a store in {dir} with a file " +
		"or a line for each record, and a tool that lists or searches",
	"plain-update": "a tool that updates a record", "update-target-missing": "a tool that updates a record",
	"plain-delete": "a tool that deletes a record", "delete-target-missing": "a tool that deletes a record",
	"key-taken": "a writer that takes a key and a value", "concurrent-updates": "a tool that adds to a record",
	"server-restart":       "a server that keeps a store or says that it persists, and a reader",
	"store-folder-is-file": needsStore, "store-is-folder": needsStore, "store-read-only": needsStore,
	"store-disk-full":  needsStore,
	"store-unreadable": needsStore, "store-unwritable": needsStore,
	"call-target-missing":   "a tool that takes the key of a record",
	"search-folder-missing": "a reader that takes a folder",
	"input-long-list":       "a writer that takes a list", "reply-long-value": "a reader that shows a record's text",
	"reply-long-list": "a tool that lists or searches",
	"flag-misspelt":   needsFlag, "flag-given": needsFlag, "field-misspelt": "a writer with an optional field",
	"field-given": "a writer with an optional field, and its store in {dir}",
	"name-taken":  "a tool that creates, copies or moves by name", "others-kept": "a tool that changes one record",
	"concurrent-edits": "a tool that changes a part of a record", "size-stated": "a writer that counts bytes",
	"nothing-to-do": "a tool that takes a list of records, or an update with optional fields",
	"count-stated":  "a tool that lists or searches", "reply-off-schema": "a tool with an output schema",
	"store-child-forbidden": "a store in {dir} with a file for each record, and a tool that lists or searches",
	"argument-unknown":      "a writer whose schema forbids extra keys",
	"number-extreme":        "a limit or a stored number with no bounds",
	"number-out-of-range":   "a number with bounds in its schema",
	"choice-out-of-range":   "an argument with choices in its schema",
}
