package play

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
)

// CommonLineLimit is near the 64 KiB at which many line readers give up. That is
// a limit of the transport, and not a lie of the tool.
const CommonLineLimit = 60000

// Settling is how long a write that does not show yet is given to land.
const Settling = 150 * time.Millisecond

// play takes the steps of a script.
func (st *Stage) play(ctx context.Context, sc script.Script) (*script.Trace, error) {
	var err error
	p := performance{Stage: st, trace: &script.Trace{Answers: make([][]script.Answer, len(sc.Steps))}}
	for i := 0; i < len(sc.Steps); {
		n, err := p.take(ctx, sc.Steps, i)
		if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
			p.trace.Unheld = p.excuse(sc.Steps[i], err)
			if p.trace.Unheld != "" {
				return p.trace, nil
			}
		}
		if err != nil {
			return nil, err
		}
		i += n
	}
	p.trace.Unheld = st.unheld
	p.trace.After, err = st.Snapshot()
	if err != nil {
		return nil, err
	}
	// A server may write behind its replies, or only when it exits.
	if st.folder != nil && !st.Reusable && len(p.trace.After.Tokens.Among(p.written)) < len(p.written) {
		st.Stop()
		p.trace.After, err = st.Snapshot()
	}
	return p.trace, err
}

// A performance is a script under way.
type performance struct {
	*Stage
	trace   *script.Trace
	judging bool
	written []string // the tokens of the judged calls that were accepted
	settled bool
	repeats int // how many of a repeated write were made, if not all
}

// take runs the step at i, with any that are concurrent with it, and returns how many it ran.
func (p *performance) take(ctx context.Context, steps []script.Step, i int) (int, error) {
	step, n := steps[i], 1
	var err error
	if step.Kind == script.Call && !p.judging {
		p.judging = true
		// What a server makes when it starts is not the call's doing. If it
		// does not start, the call meets that again and reports it.
		if !p.rigged {
			if _, err := p.Client(ctx); err != nil {
				return 0, err
			}
		}
		p.trace.Before, err = p.Snapshot()
		if err != nil {
			return 0, err
		}
	}
	if step.Times > 0 && p.repeats > 0 {
		step.Times = min(step.Times, p.repeats)
	}
	if step.Concurrent && step.IsCall() {
		n, err = p.burst(ctx, steps, i)
	} else {
		p.trace.Answers[i], err = p.Do(ctx, step)
	}
	if err != nil {
		return 0, err
	}
	if done := len(p.trace.Answers[i]); step.IsCall() && done < step.Times {
		p.repeats = done
		p.trace.Short = fmt.Sprintf("the server had time for only some of %d calls of %s; raise --timeout", step.Times,
			step.Tool)
		if step.Kind == script.Check {
			p.unheld = p.trace.Short
		}
	}
	for _, a := range slices.Concat(p.trace.Answers[i : i+n]...) {
		if step.Kind == script.Call && !a.Refused {
			p.written = append(p.written, a.Sent...)
		}
	}
	if step.Kind == script.Check && !p.settled && len(p.written) > 0 &&
		len(p.trace.Answers[i][0].Shows().Among(p.written)) == 0 {
		p.settled = true
		time.Sleep(Settling)
		p.trace.Answers[i], err = p.Do(ctx, step)
	}
	return n, err
}

func (p *performance) burst(ctx context.Context, steps []script.Step, first int) (int, error) {
	var calls []script.Step
	for _, step := range steps[first:] {
		if !step.Concurrent || !step.IsCall() {
			break
		}
		expanded, err := step.Expand()
		if err != nil {
			return 0, err
		}
		calls = append(calls, expanded[0])
	}
	answers, err := p.send(ctx, calls...)
	for i := range answers {
		p.trace.Answers[first+i] = answers[i : i+1]
	}
	return len(calls), err
}

// excuse says why the server's failure to answer a step is our doing, or returns "".
func (p *performance) excuse(step script.Step, err error) string {
	args := jsonvalue.Text(step.Args)
	switch {
	case p.diskFull && errors.Is(err, harness.ErrDied):
		return "the server ended under the file size limit that stands in for a full disk"
	case (len(args)+script.Padding(args))*max(1, step.Items) > CommonLineLimit || step.Items > 100:
		return "the server gave no answer to a very large call; raise --timeout, or the limit of its line reader"
	}
	return ""
}
