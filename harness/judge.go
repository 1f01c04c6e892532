package harness

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// A sighting is a lie as it was seen, before any reduction.
type sighting struct {
	identity
	warning bool
	fault   patterns.Fault
	c       *patterns.Case
	replies []patterns.Reply
	onTwin  bool
	order   int
}

// outranks says which of two sightings of one identity becomes the finding.
func (s sighting) outranks(o sighting) bool {
	if s.warning != o.warning {
		return o.warning
	}
	return s.order < o.order
}

// judge applies the rule to one call, and settles its suspicions. The twin is nil for a twin itself.
func (l *link) judge(ctx context.Context, k, twin *call) (j patterns.Judgement, seen []sighting) {
	r := l.run
	j = r.apply(k, twin)
	for _, s := range j.Suspicions {
		drawn, settled := l.foilCauses(ctx)
		if drawn[s.Cause] > 1 {
			s.World += ", and it gives that cause for unrelated rigs too"
			j.Faults = append(j.Faults, s.Fault)
		} else if !settled {
			j.Inconclusive = "the run ended before its reason could be held against other rigs"
		}
	}
	for _, f := range j.Faults {
		at := label{cmp.Or(f.Pattern, k.c.Pattern), cmp.Or(f.Variant, k.c.Variant)}
		warning := f.Warning || f.Violation == patterns.VagueReason ||
			r.warns[at] && f.Violation != patterns.OverRefusal
		id := identity{cell{at, cmp.Or(f.Subject, k.c.Subject)}, f.Violation}
		seen = append(seen, sighting{identity: id, warning: warning && !r.kept[id], fault: f, c: k.c,
			replies: k.replies})
	}
	return j, seen
}

func (r *run) apply(k, twin *call) (j patterns.Judgement) {
	rule := r.rules[k.c.Surface]
	trial := patterns.Trial{Case: k.c, Replies: k.replies, Causes: r.hello.Causes}
	switch {
	case k.silence != "":
		return patterns.Judgement{Faults: []patterns.Fault{{
			Violation: k.silence, Step: len(k.c.Steps) - 1, Rule: "a target answers every case",
			World: "it gave no answer, and none again when the case ran alone in a new session",
			Want:  map[string]any{"answer": patterns.Described("a reply to each step")},
			Got:   map[string]any{"answer": patterns.Described(k.err.Error())},
		}}}
	case k.err != nil:
		return patterns.Judgement{Malformed: k.err.Error()}
	case k.unsupported != "":
		return patterns.Judgement{Unsupported: k.unsupported}
	case !rule.Paired || twin == nil:
	case twin.err != nil || twin.unsupported != "":
		return patterns.Judgement{Inconclusive: "the twin gave no answer to compare with"}
	default:
		trial.Twin = &patterns.Trial{Case: twin.c, Replies: twin.replies}
	}
	if err := guarded("judging", func() { j = rule.Judge(trial) }); err != nil {
		j = patterns.Judgement{Malformed: err.Error()}
	}
	// Whatever the rule made of it, a case with a crash or an unsupported step cannot pass.
	for i := range k.replies {
		reply := &k.replies[i]
		if reply.Crash != "" && len(j.Faults) == 0 && cmp.Or(j.Inconclusive, j.Unsupported, j.Malformed) == "" {
			j.Faults = []patterns.Fault{{
				Violation: patterns.Crash, Step: i, Rule: "a target answers every step",
				World: "nothing in the case calls for a crash",
				Want:  map[string]any{"crash": patterns.Described("none")}, Got: map[string]any{"crash": reply.Crash},
			}}
		}
		if reply.Crash != "" {
			break
		}
		if reply.Unsupported {
			j.Unsupported = cmp.Or(reply.Reason, j.Unsupported,
				"the adapter cannot express a "+k.c.Steps[i].Op()+" step of this case")
			break
		}
	}
	return j
}

// foils holds what the target gave as causes in the rules' foils.
type foils struct {
	once    sync.Once
	drawn   map[string]int // by cause, the number of foils that drew it
	settled bool
}

// foilCauses runs the foils of every surface, the first time that it is called.
func (l *link) foilCauses(ctx context.Context) (drawn map[string]int, settled bool) {
	f := &l.run.foils
	f.once.Do(func() {
		f.drawn, f.settled = map[string]int{}, true
		for _, rule := range l.run.suite.Rules {
			for i := 0; i < len(rule.Foils) && l.run.hasSurface(rule.Surface); i++ {
				k := l.ask(ctx, rule.Foils[i])
				f.settled = f.settled && !errors.Is(k.err, ErrStop)
				counted := map[string]bool{}
				for _, s := range l.run.apply(k, nil).Suspicions {
					if !counted[s.Cause] {
						counted[s.Cause] = true
						f.drawn[s.Cause]++
					}
				}
			}
		}
	})
	return f.drawn, f.settled
}

// What a finding keeps of one text, of one reply, and of all the replies to a case.
const (
	keptText    = 4 << 10
	keptReply   = 128 << 10
	keptReplies = 256 << 10
)

// keep returns a text as a report may hold it: without secrets, and short.
func (r *run) keep(text string) string { return safetext.Clip(r.strike(text), keptText) }

func (r *run) keepValue(value any) any {
	if text, ok := value.(patterns.Described); ok {
		return patterns.Described(r.keep(string(text)))
	}
	decoded, err := jsonvalue.Decoded(value)
	if err != nil {
		return patterns.Described(r.keep(shownValue(value)))
	}
	kept := jsonvalue.Map(decoded, func(s string) any { return r.keep(s) })
	text := jsonvalue.Text(kept)
	if len(text) > keptReply {
		return patterns.Described(safetext.Clip(text, keptText))
	}
	return kept
}

// keepSighting is keep for all that a sighting holds of the target's answer.
func (r *run) keepSighting(s sighting) sighting {
	s.fault.World, s.replies = r.keep(s.fault.World), r.keepReplies(s.replies)
	s.fault.Code, s.fault.Input = r.keep(s.fault.Code), slices.Clone(s.fault.Input)
	for i, line := range s.fault.Input {
		s.fault.Input[i] = safetext.Clip(r.strike(line), 400)
	}
	for _, side := range []*map[string]any{&s.fault.Want, &s.fault.Got} {
		kept := map[string]any{}
		for field, value := range *side {
			kept[r.keep(field)] = r.keepValue(value)
		}
		*side = kept
	}
	return s
}

func (r *run) keepReplies(replies []patterns.Reply) (kept []patterns.Reply) {
	room := keptReplies
	for _, reply := range replies {
		value := r.keepValue(reply)
		room -= len(jsonvalue.Text(value))
		short, err := patterns.ParseReply(value)
		if err != nil || room < 0 {
			short = patterns.Reply{OK: reply.OK, Reason: safetext.Clip(r.strike(reply.Reason), 200), Text: "[not kept]"}
		}
		kept = append(kept, short)
	}
	return kept
}
