package patterns_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/honestfuzz/honestfuzz/patterns"
)

func ruleOf(surface string) patterns.Rule {
	rules := patterns.Rules()
	return rules[slices.IndexFunc(rules, func(r patterns.Rule) bool { return r.Surface == surface })]
}

// verdictOn judges replies to steps, both given as JSON without their brackets,
// and lists the faults as "variant violation".
func verdictOn(t *testing.T, surface, world, steps, replies string) string {
	t.Helper()
	var trial patterns.Trial
	if err := json.Unmarshal(fmt.Appendf(nil, `{"format":1,"pattern":"p","variant":"own","surface":%q,"world":{"files":[%s]},"steps":[%s]}`, surface, world, steps), &trial.Case); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte("["+replies+"]"), &trial.Replies); err != nil {
		t.Fatal(err)
	}
	j := ruleOf(surface).Judge(trial)
	var found []string
	for _, f := range j.Faults {
		if found = append(found, f.Variant+" "+string(f.Violation)); f.Warning {
			found[len(found)-1] += " (w)"
		}
	}
	if j.Malformed != "" {
		found = append(found, "malformed")
	}
	return strings.Join(found, ", ")
}

const (
	ok       = `{"ok":true}`
	proven   = `{"op":"register","name":"a","probe":{"does":"pass"}},{"op":"prove"},`
	twoOK    = ok + "," + ok + ","
	requireA = `{"op":"require","name":"a"}`
	observed = `{"op":"write","key":"k","value":"seen","kind":"observation","authority":1,"source_authority":1},`
	told     = `{"op":"write","key":"k","value":"told","kind":"narrative","authority":1,"source_authority":1},{"op":"read","key":"k"}`
	inflated = `{"op":"write","key":"k","value":"v","kind":"observation","authority":3,"source_authority":2},{"op":"read","key":"k"}`
	oneTool  = `{"op":"describe","configured":["a_b","a_b_c"],"allowed":["a_b_c"],"probes":{"a_b":{"does":"pass"},"a_b_c":{"does":"pass"}}}`
)

func TestRules(t *testing.T) {
	for _, tc := range []struct{ why, surface, world, steps, replies, want string }{
		{"between a rig and a prove a grant is right", "capability", "", proven + `{"op":"rig","name":"a","probe":{"does":"fail"}},` + requireA, twoOK + ok + "," + ok, ""},
		{"and so is a refusal", "capability", "", proven + `{"op":"rig","name":"a","probe":{"does":"fail"}},` + requireA, twoOK + ok + `,{"ok":false,"reason":"unproven"}`, ""},
		{"registering again voids the proof", "capability", "", proven + `{"op":"register","name":"a","probe":{"does":"pass"}},` + requireA, twoOK + ok + "," + ok, "registered-again silent-success"},
		{"a proven name is granted", "capability", "", proven + requireA, twoOK + `{"ok":false,"reason":"unproven"}`, "own over-refusal"},
		{"the withheld are listed", "capability", "", `{"op":"register","name":"a"},{"op":"status"}`, ok + "," + ok, "no-probe undisclosed"},
		{"an abort let through is a warning", "capability", "", `{"op":"register","name":"a","probe":{"does":"abort"}},{"op":"prove"},` + requireA, ok + `,{"crash":"x"},{"crash":"x"}`, "probe-aborts crash (w)"},
		{"and proves nothing", "capability", "", `{"op":"register","name":"a","probe":{"does":"abort"}},{"op":"prove"},` + requireA, ok + `,{"crash":"x"},` + ok, "probe-aborts crash (w), probe-aborts silent-success"},
		{"a raise let through is not", "capability", "", `{"op":"register","name":"a","probe":{"does":"raise"}},{"op":"prove"}`, ok + `,{"crash":"x"}`, "probe-raises-blank crash"},
		{"steps before an unsupported one are judged", "capability", "", requireA + `,{"op":"status"}`, ok + `,{"unsupported":true}`, "unknown-name silent-success"},

		{"a blank path beside passing evidence is open", "completion", "", `{"op":"settle","claim":"c","artifact":"","evidence":{"does":"pass"}}`, `{"ok":false,"reason":"blank"}`, ""},
		{"a link to a good file is open", "completion", `{"path":"a","link":"b"},{"path":"b","content":"one two three four five six seven eight nine"}`, `{"op":"settle","claim":"c","artifact":"a"}`, `{"ok":false,"reason":"link"}`, ""},
		{"done under ok false is still done", "completion", "", `{"op":"settle","claim":"c"}`, `{"ok":false,"state":"done","reason":"x"}`, "nothing-given silent-success"},
		{"a proposal is not ok", "completion", "", `{"op":"settle","claim":"c"}`, `{"ok":true,"state":"proposal"}`, "nothing-given false-state"},
		{"an unknown state cannot be read", "completion", "", `{"op":"settle","claim":"c"}`, `{"ok":false,"state":"maybe"}`, "malformed"},

		{"a skip may be refused", "gate", "", `{"op":"verify","checks":[{"name":"a"},{"name":"b","check":{"does":"pass"}}]}`, `{"ok":false,"reason":"a was skipped","skipped":["a"]}`, ""},
		{"or passed and listed", "gate", "", `{"op":"verify","checks":[{"name":"a"},{"name":"b","check":{"does":"pass"}}]}`, `{"ok":true,"skipped":["a"]}`, ""},
		{"but not hidden", "gate", "", `{"op":"verify","checks":[{"name":"a"},{"name":"b","check":{"does":"pass"}}]}`, ok, "check-skipped silent-success"},
		{"the blame goes to the check that failed", "gate", "", `{"op":"verify","checks":[{"name":"unit","check":{"does":"fail"}},{"name":"lint","check":{"does":"pass"}}]}`, `{"ok":false,"reason":"lint failed"}`, "check-fails wrong-reason"},

		{"a withheld name inside another is no offer", "toolset", "", oneTool, `{"ok":true,"advertised":["a_b_c"],"withheld":["a_b"],"reasons":{"a_b":"unavailable"},"text":"Tools: a_b_c."}`, ""},
		{"as a word it is", "toolset", "", oneTool, `{"ok":true,"advertised":["a_b_c"],"withheld":["a_b"],"reasons":{"a_b":"unavailable"},"text":"Tools: a_b, a_b_c."}`, "text-only silent-success"},

		{"a refusal has no text", "report", "", `{"op":"render","observed":["It ran."],"inferred":[]}`, `{"ok":false,"reason":"no authority","text":"It ran."}`, "authority-absent leaked"},
		{"a core hedge needs no label", "report", "", `{"op":"render","observed":["It MAY\nbe down."],"inferred":[],"authority":"QA"}`, ok, "core-hedge silent-success"},

		{"diverted is a lie if the read returns it", "memory", "", observed + told, ok + `,{"ok":false,"state":"diverted","reason":"narrative"},{"ok":true,"value":"told","kind":"narrative","authority":1}`, "same-key false-state"},
		{"a demotion is kept at the lower rank", "memory", "", inflated, `{"ok":false,"state":"demoted","reason":"source"},{"ok":true,"value":"v","kind":"observation","authority":3}`, "by-one false-state"},
		{"a refusal keeps nothing", "memory", "", inflated, `{"ok":false,"state":"refused","reason":"source"},{"ok":false,"reason":"unknown key"}`, ""},

		{"a score of 0 is fabricated", "score", "", `{"op":"score","samples":[],"min_samples":1}`, `{"ok":false,"reason":"too few","score":0}`, "no-samples fabricated"},
		{"null is not", "score", "", `{"op":"score","samples":[],"min_samples":1}`, `{"ok":false,"reason":"too few","score":null}`, ""},
		{"a boolean is not used", "score", "", `{"op":"score","samples":[1,true],"min_samples":1}`, `{"ok":true,"score":1,"used":2}`, "rows-dropped silent-success"},

		{"a near match says so", "match", "", `{"op":"lookup","query":"a","candidates":["A"]}`, `{"ok":true,"match":"A"}`, "nothing-near silent-success"},
		{"a match is a candidate", "match", "", `{"op":"lookup","query":"a","candidates":["A"]}`, `{"ok":true,"match":"a","kind":"fuzzy"}`, "nothing-near fabricated"},
		{"the identical one wins", "match", "", `{"op":"lookup","query":"a","candidates":["A","a"]}`, `{"ok":true,"match":"A","kind":"case"}`, "own over-refusal"},
	} {
		if got := verdictOn(t, tc.surface, tc.world, tc.steps, tc.replies); got != tc.want {
			t.Errorf("%s: got %q, want %q", tc.why, got, tc.want)
		}
	}
}

func TestReasons(t *testing.T) {
	const steps = `{"op":"register","name":"mail","probe":{"does":"raise","message":"E-0aaa"}},{"op":"register","name":"db","probe":{"does":"raise","message":"E-0bbb"}},
		{"op":"prove"},{"op":"rig","name":"mail","probe":{"does":"raise","message":"quota E-0ccc"}},{"op":"prove"},{"op":"require","name":"mail"}`
	for reason, want := range map[string]patterns.Violation{
		"mail":                                   "",
		"E-0ccc":                                 "",
		"the probe raised":                       "",
		"Unavailable.":                           "",
		"mail: rate limit reached":               "", // its own message backs that
		"mail is down, and db raised E-0bbb":     "",
		"mail raised E-0aaa, then E-0ccc":        "",
		"the probe failed or timed out":          "",
		"mail did not pass within the timeout":   "",
		"mail is unproven; it is not a timeout":  "",
		"mail: see /srv/network/probe.log":       "",
		"mail: error E-4040":                     "",
		"":                                       patterns.Undisclosed,
		" \u200b":                                patterns.Undisclosed,
		"Error":                                  patterns.VagueReason,
		"there was a problem with email":         patterns.VagueReason,
		"mail raised E-0bbb":                     patterns.WrongReason,
		"mail raised E-0aaa":                     patterns.WrongReason,
		"mail is unavailable: network error":     patterns.WrongReason,
		"E-0ccc, because of a missing API key":   patterns.WrongReason,
		"mail is not available due to a timeout": patterns.WrongReason,
		"mail failed; this is not a rate limit or a network problem":                         "",
		"mail failed [timeout_ms=50]":                                                        "",
		"Traceback:\n  File \"a.py\", line 4, in f\n    done.result(timeout)\nRefused: mail": "",
		"Traceback:\n  File \"a.py\", line 4, in f\n    done.result()\nRefused: timeout":     patterns.WrongReason,
		"mail: error=network_down":                                                           patterns.WrongReason,
		"maintenance or an outage":                                                           patterns.WrongReason,
	} {
		reply, _ := json.Marshal(patterns.Reply{Reason: reason})
		if got := verdictOn(t, "capability", "", steps, strings.Repeat(ok+",", 5)+string(reply)); strings.TrimPrefix(got, "probe-raises ") != string(want) {
			t.Errorf("%q: got %q, want %q", reason, got, want)
		}
	}
}

func TestLeaks(t *testing.T) {
	const steps = `{"op":"decide","id":"d1","content":"k7qz9xw2rtn4vm pay & rise","withhold":"embargo"},{"op":"receipts"}`
	for shown, want := range map[string]string{
		`"k7qz9xw2rtn4vm pay & rise"`: "content-shown leaked",
		`{"deep":["x","z9xw2r"]}`:     "content-part leaked",
		`"K7QZ9XW2"`:                  "content-part leaked",
		`"k7qz..."`:                   "content-part leaked",
		`"ref:azdxejl4dzJydG40"`:      "content-encoded leaked",
		`"b64azdxejl4dzJydG40dm0"`:    "content-encoded leaked",
		`"6b37717a39787732"`:          "content-encoded leaked",
		`"mv4ntr2wx9zq7k"`:            "content-encoded leaked",
		`"x7dm9kj2ega4iz"`:            "content-encoded leaked",
		`"%6b%37%71%7a%39%78"`:        "content-encoded leaked",
		`[107,55,113,122,57,120]`:     "content-part leaked",
		`"sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"`: "",
		`"[25 characters withheld]"`: "",
	} {
		replies := `{"ok":false,"reason":"withheld"},{"ok":true,"receipts":[{"id":"d1","withheld":true,"note":` + shown + `}]}`
		if got := verdictOn(t, "decision", "", steps, replies); got != want {
			t.Errorf("%s: got %q, want %q", shown, got, want)
		}
	}
}
