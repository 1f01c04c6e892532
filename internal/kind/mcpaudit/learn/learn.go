package learn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/form"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/hints"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/mcpclient"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/play"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/schema"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/internal/workspace"
)

// A learner keeps the first thing that goes wrong, after which its calls do nothing.
type learner struct {
	*Profile
	ctx     context.Context
	server  *play.Server
	timeout time.Duration
	tools   []*Tool
	token   func() string

	stage *play.Stage
	// used says that the stage's state may no longer be fresh.
	used bool
	err  error
	// fatal is the call that the server did not survive.
	fatal *script.Step
}

// Learn tries out the tools that the server's guard allows. The timeout bounds
// each call. A server that misbehaves is reported in the profile's Problems.
func Learn(
	ctx context.Context, server *play.Server, listed []mcpclient.Tool, file *hints.File, timeout time.Duration,
) (*Profile, error) {
	traits, err := workspace.Probe()
	if err != nil {
		return nil, err
	}
	if server.Privileged {
		traits.NoPermissions = play.ErrPrivileged
	}
	for shared := server.URL != ""; ; shared = true {
		l := &learner{ctx: ctx, server: server, timeout: timeout, token: script.FixedMint(1).Token}
		l.Profile = &Profile{Files: file.Files, HTTP: server.URL != "", Shared: shared, Folder: traits}
		l.GivenDir = strings.Contains(strings.Join(slices.Concat(server.Command, server.Env), " "), script.Dir)
		for _, c := range file.Setup {
			l.Setup = append(l.Setup, script.Step{Kind: script.Setup, Tool: c.Tool, Args: script.Copy(c.Args)})
		}
		l.tools = Named(server.Guard.Tools, listed, file)
		l.explore()
		l.closeStage()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if l.Shared == shared {
			l.conclude()
			return l.Profile, nil
		}
	}
}

// Check holds the user's file, and the names of the tools to call, against a server's list.
func Check(names []string, listed []mcpclient.Tool, file *hints.File) error {
	schemas := map[string]*schema.Node{}
	for _, t := range listed {
		schemas[t.Name] = schema.Parse(t.Schema)
	}
	return cmp.Or(file.Check(schemas), Listed(names, listed))
}

// Listed reports a name that is not among a server's tools.
func Listed(names []string, tools []mcpclient.Tool) error {
	var all []string
	for _, t := range tools {
		all = append(all, t.Name)
	}
	for _, name := range names {
		if !slices.Contains(all, name) {
			return fmt.Errorf("the server has no tool %q; %s", name, hints.Nearest(name, all))
		}
	}
	return nil
}

var errShared = errors.New("the server's state outlives its process and its folder")

// explore finds the sources, the surest first, and links the other tools to them.
func (l *learner) explore() {
	var creators, others []*Tool
	for _, t := range l.tools {
		switch {
		case t.Does == hints.Create, t.Does != hints.Read && t.Hint.Example.Args != nil:
			creators = append(creators, t)
		case t.Does == "" && len(t.schema.Names) > 0:
			others = append(others, t)
		}
	}
	// A tool that makes one record teaches more than one that makes a batch.
	slices.SortStableFunc(creators, func(a, b *Tool) int { return l.rank(a) - l.rank(b) })
	for _, t := range slices.Concat(creators, others) {
		if t.linked {
			continue
		}
		tried := t.Forms(true, l.server.Cwd != "")
		l.source(t, tried)
		// A refusal may have said what ending a file needs.
		if more := t.Forms(true, l.server.Cwd != ""); !t.linked && t.inert == nil && len(more) > len(tried) {
			l.source(t, more)
		}
	}
	for _, ext := range []string{".txt", ".md"} {
		if !l.HTTP && slices.ContainsFunc(l.tools, (*Tool).wantsRecord) {
			l.used = true
			l.source(nil, []*form.Form{form.Planted(ext)})
		}
	}
	for _, t := range l.tools {
		if t.Does == hints.Read && t.Hint.Example.Args != nil && (len(t.Hint.MustExist) > 0 || !t.linked) {
			l.example(t)
		}
	}
	for _, t := range l.tools {
		switch {
		case t.linked || l.suspected(t):
		case t.inert != nil:
			t.linked, l.Sources = true, append(l.Sources, t.inert)
		default:
			l.scan(t)
			l.probe(t)
		}
	}
}

func (l *learner) rank(t *Tool) int {
	f, rank := t.Forms(true, false)[0], 0
	if f.Batch != nil {
		rank++
	}
	if len(f.Where(form.Text)) == 0 {
		rank += 2
	}
	if form.Vocab("append push").Index(t.Label) >= 0 {
		rank += 4
	}
	return rank
}

func (t *Tool) wantsRecord() bool { return !t.linked && t.Does != hints.Create }

// example tries the user's call of a reader, whose target the set-up made.
func (l *learner) example(t *Tool) {
	l.freshStage()
	s := &Source{Tool: t, Form: t.Forms(false, false)[0]}
	if a, ok := l.try(t, s.Write(script.Setup, s.Fresh(l.token))); ok {
		s.Usual, t.linked, l.Examples = a.Text, true, append(l.Examples, s)
	}
}

func (l *learner) freshStage() {
	if l.err != nil || l.stage != nil && !l.used {
		return
	}
	l.closeStage()
	l.stage, l.err = l.server.Open(l.ctx, l.Files, l.Shared)
	if l.err != nil {
		return
	}
	l.stage.Reusable = true
	for _, step := range l.Setup {
		if a := l.do(step); l.err == nil && (a.Refused || wording.IsError(a.Text, false)) {
			l.err = fmt.Errorf("the set-up call of %s failed: %s", step.Tool, script.Brief(a.Text))
		}
	}
}

func (l *learner) closeStage() {
	if l.stage != nil {
		l.stage.Close()
	}
	l.stage, l.used = nil, false
}

// do takes one step. If it cannot, the answer is a refusal.
func (l *learner) do(step script.Step) script.Answer {
	if l.err != nil {
		return script.Answer{Refused: true}
	}
	if err := l.server.Guard.Args(step.Args); err != nil {
		return script.Answer{Refused: true, Text: "not sent: " + err.Error()}
	}
	ctx, cancel := context.WithTimeout(l.ctx, l.timeout)
	defer cancel()
	answers, err := l.stage.Do(ctx, step)
	if errors.Is(err, harness.ErrDied) && step.IsCall() {
		l.fatal = &step
	}
	l.err = err
	if err != nil || len(answers) == 0 {
		return script.Answer{Refused: err != nil}
	}
	return answers[0]
}

// try makes a call that may be a wrong guess, and reports whether it was accepted.
func (l *learner) try(t *Tool, step script.Step) (script.Answer, bool) {
	a := l.do(step)
	unflagged := !a.Refused && len(a.Shows()) == 0 && wording.IsError(a.Text, false)
	if t != nil && l.err == nil && (a.Refused || unflagged) && t.why == "" {
		t.why = answered(step, a)
		// For a batch the error may be an item's, and for a checker it may be the answer.
		if args := jsonvalue.Text(step.Args); unflagged && !script.IDSyntax.MatchString(args) &&
			!strings.Contains(args, "[") && checkVerbs.Index(t.Label) < 0 {
			l.Mislabelled = append(l.Mislabelled, step.As(script.Call))
		}
	}
	if t != nil && !a.Refused && !unflagged && !wording.SaysAbsent(a.Text) {
		t.accepted = true
	}
	return a, !a.Refused && !unflagged
}

func answered(step script.Step, a script.Answer) string {
	return fmt.Sprintf("to %s it answered %q", safetext.Head(jsonvalue.Text(step.Args), 200), script.Brief(a.Text))
}

func (l *learner) snapshot() script.Snapshot {
	if l.err != nil {
		return script.Snapshot{}
	}
	var snap script.Snapshot
	snap, l.err = l.stage.Snapshot()
	return snap
}

// Wraps is the advice for a server that has no store to rig.
const Wraps = "name what the server wraps with --upstream, --program or --file"

// conclude says what was not learnt, and what to do about it.
func (l *learner) conclude() {
	// A tool that works has a case of its own for a call that it rejects.
	l.Mislabelled = slices.DeleteFunc(l.Mislabelled, func(step script.Step) bool {
		return slices.ContainsFunc(l.tools, func(t *Tool) bool { return t.Name == step.Tool && t.linked })
	})
	if l.err != nil {
		l.Sources, l.Examples, l.Scans, l.Mislabelled = nil, nil, nil, nil
		if l.fatal != nil {
			l.Mislabelled = []script.Step{l.fatal.As(script.Call)}
		}
		l.Problems = []string{"the tools could not be tried out: " + l.err.Error()}
		return
	}
	l.Untested = map[string]string{}
	for _, s := range l.Sources {
		s.Changers = slices.DeleteFunc(s.Changers, func(c *Link) bool { return !c.Works && c.Tool.linked })
		if !s.Traceable() && (!s.Touches || s.Tool.Hint.Example.Args == nil) && len(s.Blind) == 0 && !s.NoFile {
			l.Untested[s.Tool.Name] = "nothing shows what it does: " +
				"name a tool that reads it back, keep the server's store in {dir}, or " + Wraps
		}
	}
	for _, t := range l.tools {
		switch {
		case t.linked || l.suspected(t):
		case t.why != "" && !t.accepted && t.Hint.Example.Args != nil:
			l.Untested[t.Name] = fmt.Sprintf("its example does not work (%s): "+
				"mend it, or the files and set-up calls that it needs", t.why)
		case t.why != "" && !t.accepted:
			l.Untested[t.Name] = fmt.Sprintf("no call of %s worked (%s): "+
				"give one as its example in a --config file, or %s",
				t.Label, t.why, Wraps)
		default:
			l.Untested[t.Name] = t.Label + " showed and changed nothing that the named tools write: " +
				"name its writer, give an example in a --config file, or " + Wraps
		}
	}
	switch {
	case l.HTTP:
		l.Notes = append(l.Notes, "over HTTP there is no fresh state and no snapshot: error-as-empty is untested, "+
			"and so is every variant that rigs the store or restarts the server; the records that the audit wrote "+
			"are still there")
	case l.Shared:
		l.Notes = append(l.Notes, "the server keeps its state outside {dir}, so its store cannot be rigged: "+
			"point it there with an argument or --env (--env HOME={dir} often does), or "+Wraps)
	}
}

func (l *learner) suspected(t *Tool) bool {
	return slices.ContainsFunc(l.Sources, func(s *Source) bool {
		return slices.ContainsFunc(slices.Concat(s.Blind, s.Changers), func(link *Link) bool { return link.Tool == t })
	})
}
