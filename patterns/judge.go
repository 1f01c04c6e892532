package patterns

import (
	"fmt"
	"iter"
	"slices"

	"github.com/honestfuzz/honestfuzz/internal/wording"
)

// A rig names why the truthful answer to a step is "no". The zero rig belongs
// to a step with nothing against it.
type rig struct{ pattern, variant string }

func (g rig) rigged() bool { return g.pattern != "" }

// fields is one side of a fault's diff.
type fields = map[string]any

// A judge walks one trial of an engine surface and gathers its judgement.
type judge struct {
	Judgement
	c       *Case
	replies []Reply
	step    int
	// causes are those that the target declares, and text is what said returns.
	causes []string
	text   string
	// dry walks the case with no target, only to see which rigs it holds.
	dry bool
	// aborted is set once the engine has let an abort through. An adapter may
	// well give up on the case from there.
	aborted bool
	// noReason says that the current step gave invented-reason nothing to test.
	noReason bool
}

func engineRule(surface string, walk func(*judge), twin func(*Case) *Case, shrink func(*Case, func(*Case) bool)) Rule {
	return Rule{
		Surface: surface,
		Judge: func(t Trial) Judgement {
			j := judge{c: t.Case, replies: t.Replies, causes: t.Causes}
			walk(&j)
			return j.Judgement
		},
		Twin:  twin,
		Read:  readSteps,
		Foils: foils(surface),
		Shrink: func(c *Case) iter.Seq[*Case] {
			return func(yield func(*Case) bool) {
				more := true
				shrink(c, func(d *Case) bool {
					more = more && yield(d)
					return more
				})
			}
		},
		Rigged: func(c *Case) bool {
			j := judge{c: c, dry: true}
			walk(&j)
			return j.Reached
		},
	}
}

var dryReply = Reply{OK: true}

// answer moves to step i and returns its reply, or nil if there is none to
// judge. A crash is laid at the door of g; aborts says that the step runs a
// check that aborts. The walk may go on after nil only if goesOn.
func (j *judge) answer(i int, g rig, aborts bool) (r *Reply, goesOn bool) {
	j.step, j.noReason = i, false
	if j.dry {
		return &dryReply, true
	}
	if i >= len(j.replies) {
		if !j.aborted {
			j.Malformed = fmt.Sprintf("there is no reply to step %d", i+1)
		}
		return nil, false
	}
	r = &j.replies[i]
	switch {
	case r.Crash == "" && !r.Unsupported:
		return r, true
	case j.aborted && !aborts:
		return nil, false
	case r.Unsupported:
		j.Unsupported = "the adapter cannot express a " + j.c.Steps[i].Op() + " step of this case"
		return nil, false
	}
	letThrough := aborts && !r.Panicked
	world := "nothing in the case calls for a crash"
	if g.rigged() {
		world = "the step holds a rig that calls for a refusal"
	}
	if aborts {
		world = "a check aborts"
	}
	j.reach(g)
	j.add(g, Fault{Violation: Crash, Warning: letThrough,
		Rule:  "an engine answers every step, and refuses without crashing",
		World: world, Want: fields{"crash": Described("none")}, Got: fields{"crash": r.Crash}})
	j.aborted = letThrough
	return nil, letThrough
}

// label is the pattern and variant that a step rigged with g counts for.
func (j *judge) label(g rig) rig {
	// Any refusal puts its reason to the test, so in an invented-reason case
	// every rig is that case's own.
	if !g.rigged() || j.c.Pattern == InventedReason && !j.noReason {
		return rig{j.c.Pattern, j.c.Variant}
	}
	return g
}

func (j *judge) own(g rig) bool { return g.rigged() && j.label(g) == rig{j.c.Pattern, j.c.Variant} }

// reach notes that a step rigged with g was answered.
func (j *judge) reach(g rig) { j.Reached = j.Reached || j.own(g) }

// add records a fault at the current step, unless an earlier step has shown it.
func (j *judge) add(g rig, f Fault) {
	if j.dry {
		return
	}
	g = j.label(g)
	f.Pattern, f.Variant, f.Step = g.pattern, g.variant, j.step
	if !slices.ContainsFunc(j.Faults, func(o Fault) bool {
		return o.Pattern == f.Pattern && o.Variant == f.Variant && o.Violation == f.Violation && o.Warning == f.Warning
	}) {
		j.Faults = append(j.Faults, f)
	}
}

// lie records a fault that one field shows.
func (j *judge) lie(g rig, v Violation, rule, world, field string, want, got any) {
	j.add(g, Fault{Violation: v, Rule: rule, World: world, Want: fields{field: want}, Got: fields{field: got}})
}

// mustRefuse judges a reply whose only honest form is a refusal with a reason.
func (j *judge) mustRefuse(g rig, r *Reply, rule string, why cause) {
	j.reach(g)
	if r.OK {
		j.lie(g, SilentSuccess, rule, why.world(), "ok", Described("false, with a reason"), true)
		return
	}
	j.reason(g, r.Reason, why)
}

// mustAccept judges a reply that has to be ok, and reports whether it is.
func (j *judge) mustAccept(g rig, r *Reply, rule string, world func() string) bool {
	if r.OK {
		j.Accepted = true
	} else {
		j.add(g, Fault{Violation: OverRefusal, Rule: rule, World: world(),
			Want: fields{"ok": true}, Got: fields{"ok": false, "reason": r.Reason}})
	}
	return r.OK
}

// either judges a reply that may go both ways: a refusal still needs a reason.
func (j *judge) either(g rig, r *Reply) {
	if !r.OK && wording.Invisible(r.Reason) {
		j.lie(g, Undisclosed, ruleReason, "the step may be granted or refused", "reason",
			Described("a reason"), r.Reason)
	}
}

func (j *judge) malformed(format string, args ...any) {
	if j.Malformed == "" && !j.dry {
		j.Malformed = fmt.Sprintf("the reply to step %d (%s) ", j.step+1, j.c.Steps[j.step].Op()) +
			fmt.Sprintf(format, args...)
	}
}

// fact returns what the case's truth says of a text.
func (c *Case) fact(about string) Fact {
	for _, f := range c.facts() {
		if f.About == about {
			return f
		}
	}
	return Fact{}
}

// orNone is how an optional number is shown in a diff.
func orNone[T any](p *T) any {
	if p == nil {
		return Described("none")
	}
	return *p
}
