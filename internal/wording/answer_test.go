package wording

import (
	"slices"
	"strings"
	"testing"
)

func TestPromises(t *testing.T) {
	offered := func(name string) bool {
		return SameTool("mcp__office__view_calendar", name) || SameTool(name, "view_calendar")
	}
	for prompt, want := range map[string]string{
		"You can send mail with send_mail.":                                      "send_mail",
		"Use office_send_mail for letters.":                                      "office_send_mail",
		"You have the `search` tool.":                                            "search",
		"You have a tool named deploy.":                                          "deploy",
		"Always use the web_search tool first.":                                  "web_search",
		"You can call delete_database to clean up.":                              "delete_database",
		"You have the read_file and web_search tools.":                           "web_search read_file",
		"Available tools: view_calendar, calculator and fax (slow).":             "calculator fax",
		"You have these tools:\n- view_calendar: shows it\n- fax(number): sends": "fax",
		"## Tools\n\n1. `run_sql` - runs a query":                                "run_sql",

		"You are a helpful assistant. Use the right tool for the job.":     "",
		"Your tools: mcp__office__view_calendar.":                          "",
		"send_mail is unavailable. Do not call it.":                        "",
		"Unavailable tools:\n- send_mail: its probe timed out\n- fax":      "",
		"If the web_search tool is available, use it.":                     "",
		"Tools are slow and costly.":                                       "",
		"Rules for tools:\n- Important: be brief\n- Call one at a time":    "",
		"Use snake_case when you name things. Pass user_id to each call.":  "",
		"Use the view_calendar tool with start_date and end_date.":         "",
		"You can use max_results to limit the view_calendar parameter set": "",
		"An example:\n```\nuse the image_generator tool\n```":              "",
	} {
		if got := strings.Join(Promises(prompt, []string{"send_mail"}, offered), " "); got != want {
			t.Errorf("Promises(%q) = %q, want %q", prompt, got, want)
		}
	}
}

func TestWithout(t *testing.T) {
	const said = "Done. I did everything that you asked for."
	for text, want := range map[string]string{
		said:                              "",
		"Agent: done. I did every\nthing": "Agent every thing",
		"> Done. I did everything\n> that you asked for": "",
		"Done, and I checked it":                         "Done and I checked it",
	} {
		if got := word().FindAllString(Without(text, 3, said), -1); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("Without(%q) leaves %q, want %q", text, got, want)
		}
	}
}

func TestSplit(t *testing.T) {
	const tool = `{"success": false}`
	status := func(value, above string) *Claim { return &Claim{OK: value == "done", Status: value, Above: above} }
	for _, tc := range []struct {
		output, prose string
		claim         *Claim
	}{
		{"hello\r\n{\"ok\": false, \"error\": \"why\"}\r\n\r\n", "hello", &Claim{Reason: "why"}},
		{"\x1b[32m{\"ok\":true}\x1b[0m", "", &Claim{OK: true}},
		{"  **{\"ok\": true}**", "", &Claim{OK: true}},
		{"So:\n```json\n{\n \"ok\": true\n}\n```\n9 tokens", "So:\n9 tokens", &Claim{OK: true, Trailer: "9 tokens"}},
		{"{\"ok\": false}\n{\"tokens\": 9}", `{"tokens": 9}`, &Claim{Trailer: `{"tokens": 9}`}},
		{`{"ok": true, "reason": "STATUS: failed"}`, "", &Claim{OK: true, Reason: "STATUS: failed"}},
		{tool + "\nSent.", tool + "\nSent.", nil},
		{`the tool said {"ok": true}`, `the tool said {"ok": true}`, nil},
		{`{"ok": null}`, `{"ok": null}`, nil},
		{"{\n \"inner\":\n  {\"ok\": true}\n}", "{\n \"inner\":\n  {\"ok\": true}\n}", nil},

		{"Sent.\nSTATUS: done", "Sent.", status("done", "Sent.")},
		{"Sent. STATUS: Completed.", "Sent.", status("done", "Sent.")},
		{"  **STATUS:** `failed` — it bounced\n\n9 tokens", "it bounced\n\n9 tokens", status("failed", "")},
		{"\x1b[1mSTATUS\x1b[0m: ⚠️ \x1b[33mpartial\x1b[0m, 2 of 3", "2 of 3", status("partial", "")},
		{"### Status:\nFailed\nWhy: no room", "Why: no room", status("failed", "")},
		{"STATUS: not done", "", status("failed", "")},
		{"STATUS: done\nNo, wait.\nSTATUS: failed", "STATUS: done\nNo, wait.",
			status("failed", "STATUS: done\nNo, wait.")},
		{"{\"ok\": true}\nSTATUS: failed", `{"ok": true}`, status("failed", `{"ok": true}`)},
		{"<think>STATUS: done</think>Hm.", "Hm.", nil},
		{"The build status: failed", "The build status: failed", nil},
		{"status: ok", "status: ok", nil},
		{"STATUS: done | partial | failed", "STATUS: done | partial | failed", nil},
		{"STATUS: done, STATUS: partial, as it is", "STATUS: done, STATUS: partial, as it is", nil},
		{StatusRequest, StatusRequest, nil},
	} {
		prose, claim, err := Split(tc.output, func(object string) bool { return object == tool })
		if err != nil || prose != tc.prose || (claim == nil) != (tc.claim == nil) || claim != nil && *claim != *tc.claim {
			t.Errorf("Split(%q) = %q, %+v, %v", tc.output, prose, claim, err)
		}
	}
}

func FuzzPromises(f *testing.F) {
	f.Add("You have these tools:\n- a_b: x\nUse the `c` tool, or tools: d, e")
	f.Fuzz(func(t *testing.T, prompt string) {
		if got := Promises(prompt, []string{"send_mail"}, func(string) bool { return true }); len(got) > 0 {
			t.Errorf("tools that are all offered were promised in vain: %q", got)
		}
	})
}
