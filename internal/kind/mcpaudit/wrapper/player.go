package wrapper

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/dependency"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/play"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
)

// A player calls the tools of one server at a time.
//
// It keeps the server running for a task that a running server was seen to
// repeat. Only a refusal is taken from there, and only once: any other answer,
// and so each finding, comes from a fresh server.
type player struct {
	*Audit
	rig   *dependency.Rig
	stage *play.Stage
	// uses are those of the last run on a fresh server.
	uses []dependency.Use
}

func (p *player) Close() {
	p.retire()
	p.rig.Close()
}

func (p *player) retire() {
	if p.stage != nil {
		p.stage.Close()
	}
	p.stage = nil
}

func usesOf(a dependency.Answer) (uses []dependency.Use) {
	for _, c := range a.Calls {
		uses = append(uses, c.Use)
	}
	return uses
}

// Play implements [dependency.Player].
func (p *player) Play(ctx context.Context, scene dependency.Scene, runs []dependency.Run) ([]dependency.Answer, error) {
	call, err := p.callOf(scene)
	if err != nil {
		return nil, fmt.Errorf("the case was not run: %w", err)
	}
	if len(runs) == 1 && p.stage != nil {
		if a, ok := p.again(ctx, scene, runs[0], call); ok {
			return []dependency.Answer{a}, nil
		}
	}
	p.retire()
	p.stage, err = p.server.Open(ctx, p.hints.Files, false)
	if err != nil {
		return nil, err
	}
	p.stage.Rig = p.rig
	steps := []script.Step{call}
	for _, c := range slices.Backward(p.hints.Setup) {
		steps = slices.Insert(steps, 0, script.Step{Kind: script.Setup, Tool: c.Tool, Args: script.Copy(c.Args)})
	}
	answers := make([]dependency.Answer, len(runs))
	for i, run := range runs {
		answers[i], err = p.play(ctx, scene, run, steps)
		if err != nil {
			return nil, err
		}
		p.uses, steps = usesOf(answers[i]), []script.Step{call}
	}
	return answers, nil
}

// again tries a run on the server that is running, and reports whether its answer stands.
func (p *player) again(
	ctx context.Context, scene dependency.Scene, run dependency.Run, call script.Step,
) (dependency.Answer, bool) {
	// A program or a file leaves its mark on the folder, and may be looked for only at the start.
	local := slices.ContainsFunc(p.uses, func(u dependency.Use) bool { return u.Kind != dependency.Upstream })
	if scene.Live && scene.Replies != nil && !local { // the second good run
		a, err := p.play(ctx, scene, run, []script.Step{call})
		same := err == nil && a.Accepted && slices.Equal(usesOf(a), p.uses)
		if same {
			p.repeats.Store(run.Task, true)
		}
		return a, same
	}
	if _, repeats := p.repeats.Load(run.Task); !repeats || len(run.Faults) == 0 {
		return dependency.Answer{}, false
	}
	if _, seen := p.played.LoadOrStore(jsonvalue.Text(run), true); seen {
		return dependency.Answer{}, false
	}
	a, err := p.play(ctx, scene, run, []script.Step{call})
	met := slices.ContainsFunc(a.Calls, func(c dependency.Call) bool { return c.Broken })
	return a, err == nil && met && !a.Accepted && p.stage != nil
}

// play makes one run, whose answer is the reply to its last step or to the first that is refused.
func (p *player) play(
	ctx context.Context, scene dependency.Scene, run dependency.Run, steps []script.Step,
) (a dependency.Answer, err error) {
	st := p.stage
	if st == nil { // it ended in the run before
		return dependency.Answer{Undecided: "the server did not outlast the first run"}, nil
	}
	before, err := st.Files()
	if err != nil {
		return a, err
	}
	ctx, err = p.rig.Begin(ctx, st.Place(), scene, run)
	if err != nil {
		return a, err
	}
	_, err = st.Client(ctx)
	started := err == nil
	var replies []script.Answer
	for i := 0; i < len(steps) && err == nil && (i == 0 || !replies[0].Refused); i++ {
		replies, err = st.Do(ctx, steps[i])
	}
	ended := err != nil
	switch died := errors.Is(err, harness.ErrDied) && len(run.Faults) > 0 && ctx.Err() == nil; {
	case died && !started: // not to start is a way to report it
		a.Claim, a.Reason, err = "the server would not start", err.Error(), nil
	case died:
		a.Crash, err = err.Error(), nil
	case err != nil:
	case replies[0].Refused:
		a.Claim, a.Reason = "an error", replies[0].Text
	default:
		a.Accepted, a.Claim, a.Out = true, "no isError", jsonvalue.Indented(replies[0].Text)
	}
	after, _ := st.Files() // what cannot be read was not written
	for _, f := range after {
		if !slices.Contains(before, f) {
			a.Wrote += f.Content + "\n"
		}
	}
	err = p.rig.End(&a, err)
	if ended {
		p.retire()
	}
	return a, err
}
