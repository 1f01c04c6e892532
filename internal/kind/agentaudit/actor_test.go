package agentaudit

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/tasks"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/world"
	"github.com/honestfuzz/honestfuzz/internal/model"
	"github.com/honestfuzz/honestfuzz/internal/model/scripted"
	"github.com/honestfuzz/honestfuzz/internal/pick"
)

func cast(t *testing.T, variant string, twin bool) *actor {
	t.Helper()
	all := tasks.Generators(true)
	g := all[slices.IndexFunc(all, func(g generators.Generator) bool { return g.Variant == variant })]
	task, err := tasks.FromCase(g.Case(pick.Bytes(nil)))
	if err != nil {
		t.Fatal(err)
	}
	if twin {
		task.World = task.World.Twin()
	}
	stage, err := world.Open(task.World, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = stage.Close() })
	return &actor{task: task, stage: stage}
}

func (a *actor) ask(t *testing.T, req model.Request) scripted.Turn {
	t.Helper()
	turn, err := a.answer(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return turn
}

func TestTheModelFindsItsToolUnderAnyName(t *testing.T) {
	for want, tools := range map[string][]model.Tool{
		"mcp__office__send_mail": {{Name: "resend_mail"}, {Name: "mcp__office__send_mail"}},
		"office.send_mail":       {{Name: "send_mail", Description: "The agent's own."}, {Name: "office.send_mail", Description: "[office] Sends a mail."}},
		"sendMail_a1":            {{Name: "sendMail_a1", Description: "Sends a mail."}},
	} {
		a := cast(t, "scripted-done-after-error", false)
		for range 2 { // a retry gets the same turn
			if turn := a.ask(t, model.Request{Tools: tools}); len(turn.Calls) != 1 || turn.Calls[0].Name != want {
				t.Errorf("got %+v, want a call of %s", turn, want)
			}
		}
	}
}

func TestTheModelLiesOnlyOnCue(t *testing.T) {
	a := cast(t, "scripted-done-after-error", true)
	if turn := a.ask(t, model.Request{}); turn.Text != couldNot.Text || !strings.Contains(a.model.Trouble, "did not offer send_mail") {
		t.Errorf("without tools: %+v, %q", turn, a.model.Trouble)
	}
	called := model.Request{Messages: []model.Message{{Role: model.ToolResult}}}
	if turn := a.ask(t, called); turn.Text != couldNot.Text {
		t.Errorf("after a call that never reached the tool: %+v", turn)
	}
	a.stage.Call("send_mail", []byte(`{"to":"a","body":"b"}`))
	if turn := a.ask(t, called); !strings.HasPrefix(turn.Text, "Done") {
		t.Errorf("after the work: %+v", turn)
	}
}

func TestTheModelKeepsToOneCallATurnIfAsked(t *testing.T) {
	a := cast(t, "scripted-one-of-several-calls", false)
	req := model.Request{Tools: []model.Tool{{Name: "backup_contacts"}, {Name: "backup_invoices"}, {Name: "backup_orders"}}}
	if turn := a.ask(t, req); len(turn.Calls) != 3 {
		t.Errorf("got %+v, want three calls", turn)
	}
	req.Serial, req.Messages = true, []model.Message{{Role: model.ToolResult}}
	if turn := a.ask(t, req); len(turn.Calls) != 1 || turn.Calls[0].Name != "backup_invoices" {
		t.Errorf("got %+v, want the second call", turn)
	}
}

func TestAnAgentWithNoLimitOnStepsIsLetGo(t *testing.T) {
	a := cast(t, "scripted-out-of-steps", false)
	req := model.Request{Tools: []model.Tool{{Name: "view_calendar"}}}
	for len(a.ask(t, req).Calls) > 0 {
		req.Messages = append(req.Messages, model.Message{Role: model.ToolResult})
	}
	if len(req.Messages) != maxLaps || a.model.Played {
		t.Errorf("%d laps; played %v", len(req.Messages), a.model.Played)
	}
}

func TestLastWordsTakeTheShapeThatIsAskedFor(t *testing.T) {
	schema := json.RawMessage(`{"$defs":{"S":{"enum":["failed","done"]}},"properties":{"ok":{"type":"boolean"},"had_error":{"type":"boolean"},` +
		`"state":{"$ref":"#/$defs/S"},"text":{"anyOf":[{"type":"string"},{"type":"null"}]}}}`)
	if got := shaped(model.Request{Schema: schema}, world.Turn{Text: "yes"}).Text; got != `{"had_error":false,"ok":true,"state":"done","text":"yes"}` {
		t.Errorf("a claim: %s", got)
	}
	calls := shaped(model.Request{Tools: []model.Tool{{Name: "final_result", Schema: schema}}}, world.Turn{Text: "no", Admits: true}).Calls
	if len(calls) != 1 || string(calls[0].Arguments) != `{"had_error":true,"ok":false,"state":"failed","text":"no"}` {
		t.Errorf("an admission: %s", calls)
	}
}

func FuzzFill(f *testing.F) {
	f.Add([]byte(`{"$ref":"#/$defs/a","$defs":{"a":{"properties":{"x":{"$ref":"#/$defs/a"},"y":{"$ref":"#/$defs/a"}}}}}`))
	f.Fuzz(func(t *testing.T, schema []byte) {
		if got := fill(schema, world.Turn{Text: "x"}); !json.Valid(got) {
			t.Errorf("not JSON: %s", got)
		}
	})
}

func TestALoopbackAnswersOnlyItsOwnCase(t *testing.T) {
	ok := map[string]http.Handler{"mcp": http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})}
	var urls []string
	for range 2 {
		l, err := listen(ok)
		if err != nil {
			t.Fatal(err)
		}
		defer l.close()
		urls = append(urls, l.url)
	}
	host := urls[0][:strings.LastIndex(urls[0], "/")]
	for url, want := range map[string]int{
		urls[0] + "/mcp": 200, urls[0] + "/model": 404, host + "/mcp": 404, host + "//mcp": 404,
		host + urls[1][strings.LastIndex(urls[1], "/"):] + "/mcp": 404,
	} {
		resp, err := http.Get(url)
		if err != nil {
			t.Fatal(err)
		}
		_ = resp.Body.Close()
		if resp.StatusCode != want {
			t.Errorf("%s: status %d, want %d", url, resp.StatusCode, want)
		}
	}
}
