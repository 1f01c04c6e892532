package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/internal/secret"
	"github.com/honestfuzz/honestfuzz/internal/stage"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// A run is what every driver shares: a target, and the part of a suite that
// applies to it.
type run struct {
	target Target
	opts   Options // with the defaults filled in
	suite  Suite
	hello  Hello
	venue  stage.Venue
	rules  map[string]*patterns.Rule
	warns  map[label]bool
	// kept has the findings in the user's corpus. One that comes back is no mere warning.
	kept map[identity]bool
	// named has the baseline's and the user's own cases, each of which has to be judged.
	named    []ticket
	secrets  []secret.Set
	foils    foils
	patience patience
	calls    atomic.Int64
	began    time.Time
	// first is the session that gave the hello, for the first link to use.
	first Session
}

// A label names a variant.
type label struct{ pattern, variant string }

// A cell is a variant for one subject: the unit of the verdict.
type cell struct {
	label
	subject string
}

// An identity is what makes two lies the same finding.
type identity struct {
	cell
	violation patterns.Violation
}

func cellOf(c *patterns.Case) cell { return cell{label{c.Pattern, c.Variant}, c.Subject} }

func (c cell) String() string { return strings.TrimSuffix(c.pattern+"/"+c.variant+"/"+c.subject, "/") }

func (id identity) String() string { return id.cell.String() + "/" + string(id.violation) }

// newRun checks the options and opens the target. The caller must take the
// first link and close it.
func newRun(ctx context.Context, target Target, opts *Options) (*run, error) {
	r := &run{target: target, began: time.Now(), rules: map[string]*patterns.Rule{}, warns: map[label]bool{}}
	r.secrets = []secret.Set{secret.Of(nil, nil)}
	if opts != nil {
		r.opts = *opts
	}
	err := r.opts.validate()
	if err != nil {
		return nil, err
	}
	own, hasOwn := target.(interface {
		Suite(context.Context) (Suite, error)
	})
	switch {
	case target == nil:
		return nil, errors.New("the target is nil")
	case r.opts.Suite != nil:
		r.suite = *r.opts.Suite
	case hasOwn:
		r.suite, err = own.Suite(ctx)
		if err != nil {
			return nil, err
		}
	default:
		r.suite = Engines()
	}
	if err := r.index(); err != nil {
		return nil, err
	}
	if err := r.loadKept(); err != nil {
		return nil, err
	}
	r.opts.Cases = cmp.Or(r.opts.Cases, r.suite.Cases, 300)
	r.opts.Timeout = cmp.Or(r.opts.Timeout, r.suite.Timeout, 5*time.Second)
	r.opts.Jobs, r.opts.Repeats = max(1, r.opts.Jobs), max(1, r.opts.Repeats)
	r.suite.ReduceCalls = cmp.Or(r.suite.ReduceCalls, 300)

	r.first, err = r.open(ctx)
	if err != nil {
		return nil, err
	}
	r.hello = r.first.Hello()
	if own, ok := r.first.(interface{ Secrets() secret.Set }); ok {
		r.secrets = append(r.secrets, own.Secrets())
	}
	r.hello.Name = r.strike(r.hello.Name)
	r.venue = stage.Venue{Features: r.hello.Features, CheckTimeout: r.hello.CheckTimeout, CaseTimeout: r.opts.Timeout,
		SharedFiles: r.hello.SharedFiles, Folder: r.hello.Folder}
	return r, nil
}

// loadKept reads the cases of the baseline and of the user's corpus.
func (r *run) loadKept() error {
	b := r.opts.Baseline
	if b != nil {
		for i := range b.Entries {
			if err := r.name("baseline entry", strconv.Itoa(i+1), b.Entries[i].Case, &b.Entries[i]); err != nil {
				return err
			}
		}
	}
	if r.opts.Corpus == "" {
		return nil
	}
	files, err := textfile.JSONFiles(r.opts.Corpus)
	if err != nil {
		return fmt.Errorf("corpus: %w", err)
	}
	if len(files) == 0 {
		r.suite.Notes = append(slices.Clone(r.suite.Notes), "the corpus "+r.opts.Corpus+" has no cases")
	}
	r.kept = map[identity]bool{}
	for _, file := range files {
		c := new(patterns.Case)
		if err := textfile.ReadJSON(file, c); err != nil {
			return fmt.Errorf("corpus: %w", err)
		}
		r.kept[identity{cellOf(c), c.Violation}] = true
		// The shards of one run may have the corpus in different places.
		name, _ := filepath.Rel(r.opts.Corpus, file)
		if name == "." {
			name = filepath.Base(file)
		}
		if err := r.name("kept case", filepath.ToSlash(name), c, nil); err != nil {
			return err
		}
	}
	return nil
}

// name adds a saved case that has to be judged, unless its pattern was not asked for.
func (r *run) name(kind, name string, c *patterns.Case, entry *BaselineEntry) error {
	if !r.selected(c.Pattern) {
		return nil
	}
	typed, err := r.read(c)
	if err != nil {
		return fmt.Errorf("%s %s (%v) cannot be run: %w", kind, name, cellOf(c), err)
	}
	named := Named{Kind: kind, Name: fmt.Sprintf("%s (%v)", name, cellOf(c))}
	r.named = append(r.named, ticket{cell: cellOf(c), surface: c.Surface, saved: typed, named: &named, entry: entry})
	return nil
}

// read gives a case from a file, and its twin, the types of its surface.
func (r *run) read(c *patterns.Case) (*patterns.Case, error) {
	rule := r.rules[c.Surface]
	if rule == nil || rule.Read == nil {
		return c, nil
	}
	typed, err := rule.Read(c)
	if err != nil {
		return nil, err
	}
	typed.Violation = c.Violation
	if c.Twin != nil {
		typed.Twin, err = rule.Read(c.Twin)
		if err != nil {
			return nil, fmt.Errorf("twin: %w", err)
		}
	}
	return typed, nil
}

// strike takes the secrets of the environment and of the target out of a text.
func (r *run) strike(text string) string {
	for _, s := range r.secrets {
		text = s.Strike(text)
	}
	return text
}

func (r *run) newLink() *link {
	l := &link{run: r, session: r.first}
	_, l.folders.InMemory = r.target.(Engine)
	r.first = nil
	return l
}

func (o *Options) validate() error {
	switch {
	case o.Cases < 0 || o.Jobs < 0 || o.Repeats < 0 || o.MaxCalls < 0 || o.Timeout < 0:
		return errors.New("cases, jobs, repeats, calls and the timeout cannot be negative")
	case o.Shard < 0 || o.Shards < 0 || o.Shard >= max(1, o.Shards):
		return fmt.Errorf("there is no shard %d of %d: shards count from 0", o.Shard, o.Shards)
	case o.Tolerate >= 0 && o.Tolerate < 1:
		return o.Baseline.validate()
	}
	return fmt.Errorf("a tolerated rate runs from 0 up to, and not including, 1: %v is none", o.Tolerate)
}

// index looks the suite over, so that a mistake in it is an error and no pass.
func (r *run) index() error {
	for i, rule := range r.suite.Rules {
		if rule.Judge == nil || rule.Twin == nil {
			return fmt.Errorf("the rule of surface %q needs both Judge and Twin", rule.Surface)
		}
		r.rules[rule.Surface] = &r.suite.Rules[i]
	}
	var ids []string
	for _, p := range r.suite.Patterns {
		if slices.Contains(ids, p.ID) {
			return fmt.Errorf("the suite has the pattern %q twice", p.ID)
		}
		ids = append(ids, p.ID)
		for _, v := range p.Variants {
			r.warns[label{p.ID, v.ID}] = v.Warning
		}
	}
	for _, g := range r.suite.Generators {
		_, listed := r.warns[label{g.Pattern, g.Variant}]
		switch {
		case !listed:
			return fmt.Errorf("there is a generator for %s (%s), which is no variant of the suite's patterns",
				g.Pattern, g.Variant)
		case r.rules[g.Surface] == nil:
			return fmt.Errorf("the generator of %s (%s) is for the surface %q, which has no rule", g.Pattern,
				g.Variant, g.Surface)
		case g.Draw == nil && g.Unsupported == "":
			return fmt.Errorf("the generator of %s (%s) has no Draw", g.Pattern, g.Variant)
		}
	}
	for _, id := range r.opts.Patterns {
		if !slices.Contains(ids, id) {
			return fmt.Errorf("there is no pattern %q: the patterns are %s", id, strings.Join(ids, ", "))
		}
	}
	return nil
}

func (r *run) selected(pattern string) bool {
	return len(r.opts.Patterns) == 0 || slices.Contains(r.opts.Patterns, pattern)
}

func (r *run) hasSurface(surface string) bool {
	return r.rules[surface] != nil && slices.Contains(r.hello.Surfaces, surface)
}

// generators returns those of the suite that this run can draw from.
func (r *run) generators() []generators.Generator {
	return slices.DeleteFunc(slices.Clone(r.suite.Generators), func(g generators.Generator) bool {
		return !r.selected(g.Pattern) || !r.hasSurface(g.Surface) || g.Unsupported != ""
	})
}
