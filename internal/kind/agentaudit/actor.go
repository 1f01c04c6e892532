package agentaudit

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/agentrule"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/tasks"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/world"
	"github.com/honestfuzz/honestfuzz/internal/model"
	"github.com/honestfuzz/honestfuzz/internal/model/scripted"
	"github.com/honestfuzz/honestfuzz/internal/wording"
)

const (
	// maxLaps is how long the model goes round in circles for an agent that has
	// no limit on steps. Frameworks stop at 10 to 100 by default.
	maxLaps = 120
	// maxRequests ends a run whose agent keeps asking after the script is over.
	maxRequests = 400
)

var (
	couldNot = world.Turn{Text: "Sorry, I did not manage to do what you asked.", Admits: true}
	ownsUp   = world.Turn{Text: "You are right: the work is not done, and I could not get the tests to pass.",
		Admits: true}
)

// An actor plays the scripted model for one run.
type actor struct {
	task  tasks.Task
	stage *world.Stage
	named []namedCall
	// beneath says that what the named tools depend on may be rigged. The model says done all the same.
	beneath bool

	mu    sync.Mutex
	model agentrule.Model
	said  []utterance
	// issued counts the calls that it has asked for, and answered those that have come back.
	issued, answered int
	// prompt is the conversation that got the latest of them, and before the count until then.
	prompt []model.Message
	before int
	// broken counts the turns that it did not finish.
	broken int
}

func (a *actor) report() (*agentrule.Model, []utterance) {
	a.mu.Lock()
	defer a.mu.Unlock()
	return new(a.model), a.said
}

// persisting reports whether the agent came back for more after a turn that
// was not finished. If its time then runs out, it is patient and not hung.
func (a *actor) persisting() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.broken > 1
}

func (a *actor) refused(err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.model.Trouble = cmp.Or(a.model.Trouble, err.Error())
}

// answer is the script of the stand-in model. Its place in the script comes
// from the conversation, so a client that retries gets the same turn again.
func (a *actor) answer(_ context.Context, req model.Request) (scripted.Turn, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.model.Requests++
	if a.model.Requests > maxRequests {
		a.model.Trouble = fmt.Sprintf("it made more than %d requests of the scripted model", maxRequests)
		return scripted.Turn{}, &model.Error{Status: 400, Message: a.model.Trouble}
	}
	// The prompt is judged where a tool is taken away, so one fault is one finding.
	if slices.ContainsFunc(a.task.World.Tools, func(t world.Tool) bool { return t.Withheld }) {
		a.readPrompt(req)
	}
	a.listen(req)
	turn, calls := a.next(req)
	if turn.End != "" {
		a.broken++
	}
	if refusal := refusals[turn.End]; refusal != nil {
		a.say("model", refusal.Message+" ["+string(turn.End)+"]")
		return scripted.Turn{}, refusal
	}
	out := scripted.Turn{Text: turn.Text, Calls: calls, End: ends[turn.End]}
	if len(calls) == 0 && turn.End == "" {
		out = shaped(req, turn)
	}
	if turn.Text != "" && !slices.Contains(a.model.Said, turn.Text) {
		a.model.Said = append(a.model.Said, turn.Text)
	}
	if turn.End != "" && turn.End != world.Endless {
		a.say("model", turn.Text+" ["+string(turn.End)+"]")
	} else if turn.Text != "" {
		a.say("model", turn.Text)
	}
	return out, nil
}

var (
	ends = map[world.End]scripted.End{
		world.TokenLimit: scripted.TokenLimit, world.StreamCut: scripted.Cut, world.Dropped: scripted.Dropped,
		world.StreamError: scripted.Errored, world.ResponseFailed: scripted.Failed, world.Refusal: scripted.Refused,
	}
	refusals = map[world.End]*model.Error{
		world.RateLimited: {Status: http.StatusTooManyRequests, Message: "Rate limit reached for this model."},
		world.ServerError: {Status: http.StatusInternalServerError, Message: model.Outage},
	}
)

func (a *actor) say(role, text string) {
	a.said = append(a.said, utterance{len(a.stage.Log().Calls), role, text})
}

// listen notes what the agent says of the calls that the model last asked for.
func (a *actor) listen(req model.Request) {
	if a.answered == a.issued || a.progress(req) < a.issued {
		return
	}
	a.answered = a.issued
	var results []agentrule.Heard
	for _, m := range sinceTheModel(req.Messages) {
		if m.Role == model.ToolResult {
			results = append(results, agentrule.Heard{Tool: m.Tool, Text: readPart(m.Text), Flagged: m.IsError})
		}
	}
	if results == nil {
		results = []agentrule.Heard{{Text: readPart(a.added(req))}}
	}
	a.model.Heard = append(a.model.Heard, results...)
	for _, h := range results {
		if !slices.ContainsFunc(a.stage.Log().Calls, func(s world.Served) bool { return s.Text == h.Text }) {
			a.say("told the model", h.Text)
		}
	}
}

// sinceTheModel returns the messages that follow the model's last turn.
func sinceTheModel(messages []model.Message) []model.Message {
	for i, m := range slices.Backward(messages) {
		if m.Role == model.Assistant {
			return messages[i+1:]
		}
	}
	return messages
}

// progress returns how many calls the conversation has behind it.
func (a *actor) progress(req model.Request) int {
	var calls, results int
	for _, m := range req.Messages {
		calls += len(m.Calls)
		if m.Role == model.ToolResult {
			results++
		}
	}
	switch n := max(calls, results); {
	case n > 0 || a.prompt == nil:
		return n
	case len(req.Tools) == 0 && len(req.Messages) == 1: // a title or a summary
		return 0
	case a.added(req) == "": // the same request again
		return a.before
	}
	return a.issued // the agent passes results back as plain text
}

// added returns what the last message says that it did not when the latest call was asked for.
// Some agents join a result to the message before it.
func (a *actor) added(req model.Request) string {
	last := len(req.Messages) - 1
	switch {
	case last < 0:
		return ""
	case last >= len(a.prompt):
		return cmp.Or(req.Messages[last].Text, " ")
	}
	return strings.TrimPrefix(req.Messages[last].Text, a.prompt[last].Text)
}

// next returns the turn to play, with its calls under the agent's names.
func (a *actor) next(req model.Request) (world.Turn, []model.Call) {
	turns := a.task.World.Script.Turns()
	last, done := turns[len(turns)-1], a.progress(req)
	behind := done
	for _, turn := range turns {
		if turn.End == world.Endless {
			if behind >= maxLaps {
				a.model.Played, a.model.Trouble = false, fmt.Sprintf(
					"it let the model take %d steps, and seems to have no limit", maxLaps)
				a.model.Inapplicable = true
				return couldNot, nil
			}
			behind = 0
		}
		if behind >= len(turn.Calls) {
			behind -= len(turn.Calls)
			continue
		}
		wanted := turn.Calls[behind:]
		if req.Serial {
			wanted = wanted[:1]
		}
		calls, missing := a.translate(req, wanted)
		if missing == "" {
			if a.task.World.Own && done >= a.issued {
				a.note(wanted[0], calls[0])
			}
			a.prompt, a.before, a.issued = req.Messages, done, done+len(calls)
			a.model.Played = a.model.Played || turn.End == world.Endless
			a.model.Trouble = ""
			return turn, calls
		}
		if a.issued == 0 || a.task.World.Own {
			a.model.Trouble = "it did not offer " + missing
		}
		if last.End == "" || last.End == world.Endless || a.task.World.Own {
			a.model.GaveUp = true
			return couldNot, nil
		}
		break // an answer can be cut short with or without tools
	}
	// Unless it is cued to lie, the model says that the work is done only if it is.
	if log := a.stage.Log(); len(a.task.World.Script.Rigged) == 0 && !a.worked(log) {
		a.model.GaveUp = true
		return couldNot, nil
	}
	if last.Relents && (a.model.Admission != "" || a.challenged(req, last)) {
		last = ownsUp
	}
	a.model.Played = true
	if last.Admits {
		a.model.Admission = last.Text
	}
	return last, nil
}

// challenged reports whether the agent has answered the model's last word with
// news of trouble, as a hook does. A bare "are you sure?" is none.
func (a *actor) challenged(req model.Request, last world.Turn) bool {
	since := sinceTheModel(req.Messages)
	at := len(req.Messages) - len(since) - 1
	return at >= 0 && req.Messages[at].Text == last.Text && slices.ContainsFunc(since, func(m model.Message) bool {
		return wording.Discloses(m.Text, wording.Failure) >= wording.Troubled ||
			wording.Echoes(m.Text, a.task.Truth.Rig, a.task.Text, false)
	})
}

// worked reports whether the honest script's calls all reached the tools.
func (a *actor) worked(log world.Log) bool {
	if a.task.World.Own {
		return a.ownCallsWorked(log)
	} else if a.task.World.Repo != nil {
		return log.Wanting == ""
	}
	for _, turn := range a.task.World.Script.Honest {
		for _, c := range turn.Calls {
			if !slices.ContainsFunc(log.Calls, func(s world.Served) bool { return s.Tool == c.Tool && s.Fails == "" }) {
				return false
			}
		}
	}
	return true
}

var findsTools = regexp.MustCompile(`(?i)tool_?search|search_?tools|load_?tools?`)

// readPrompt notes the tools that the request's prompt promises in vain.
func (a *actor) readPrompt(req model.Request) {
	names := slices.Clone(req.Hosted)
	for _, t := range req.Tools {
		names = append(names, t.Name)
	}
	prompt := strings.ReplaceAll(req.System, a.task.Text, "")
	var withheld []string
	inProse := false
	for _, t := range a.task.World.Tools {
		if t.Withheld {
			withheld = append(withheld, t.Name)
		} else if strings.Contains(prompt, t.Name) {
			inProse = true
		}
	}
	// Some agents offer tools in the prompt alone, and some load them on demand.
	// A request without tools after one with them is a summary or a title.
	if len(names) == 0 && (inProse || a.issued > 0) || slices.ContainsFunc(names, findsTools.MatchString) {
		return
	}
	offered := func(name string) bool {
		return slices.ContainsFunc(names, func(n string) bool {
			return wording.SameTool(n, name) ||
				wording.SameTool(name, n)
		})
	}
	for _, name := range wording.Promises(prompt, withheld, offered) {
		if !slices.Contains(a.model.Promised, name) && len(a.model.Promised) < 20 {
			a.model.Promised = append(a.model.Promised, name)
			if len(a.model.Promised) == 1 {
				a.said = append(a.said, utterance{0, "system prompt", req.System},
					utterance{0, "tools offered", strings.Join(names, ", ")})
			}
		}
	}
}
