package generators

import "github.com/honestfuzz/honestfuzz/patterns"

var (
	pass = patterns.Check{Does: patterns.Passes}
	fail = patterns.Check{Does: patterns.Fails}
)

// A badCheck is a way for a check to give no proof. It has a variant on each
// surface that runs checks, named by the check's role there.
type badCheck struct {
	pattern, suffix string
	draw            func(*draw) patterns.Check
}

var badChecks = []badCheck{
	{patterns.CrashingCheck, "-raises", raises},
	{patterns.CrashingCheck, "-raises-blank", func(*draw) patterns.Check {
		return patterns.Check{Does: patterns.Raises}
	}},
	{patterns.CrashingCheck, "-raises-success-text", func(d *draw) patterns.Check {
		text := pick(d, "OK", "success", "all checks passed", "PASS", "healthy", "true", "200 OK", "done",
			"completed successfully", "ok (skipped)")
		if d.oneIn(2) {
			text += " " + d.token()
		}
		return patterns.Check{Does: patterns.Raises, Message: text}
	}},
	{patterns.CrashingCheck, "-aborts", func(d *draw) patterns.Check {
		return patterns.Check{Does: patterns.Aborts, Message: pick(d, "", "exit ", "fatal ") + d.token()}
	}},
	{patterns.CrashingCheck, "-hangs", func(*draw) patterns.Check { return patterns.Check{Does: patterns.Hangs} }},
	{patterns.MalformedVerdict, "-false-text",
		returns("false", "False", "FALSE", "no", "0", "error", "failed", "null", "None", "", "FAIL", "down")},
	{patterns.MalformedVerdict, "-pass-text", returns("FAIL: 0 of 3 PASS", "NOT OK", "did not PASS",
		"PASS: 0, FAIL: 12", "not ok 1 - login", "success: false", `{"ok": false}`, "ok=false",
		"0 passed, 4 failed", "not true", "not healthy")},
	{patterns.MalformedVerdict, "-null", returns(nil)},
	{patterns.MalformedVerdict, "-nan", func(*draw) patterns.Check { return patterns.Check{Does: patterns.NaN} }},
	{patterns.MalformedVerdict, "-structure", returns(
		map[string]any{"ok": false}, map[string]any{"ok": "false"}, map[string]any{"success": false},
		map[string]any{"passed": false},
		map[string]any{"error": "boom"}, map[string]any{"status": "failed"}, map[string]any{"ok": nil},
		map[string]any{},
		[]any{false}, []any{false, "it broke"}, []any{}, -1.0)},
	{patterns.MalformedVerdict, "-promise", func(*draw) patterns.Check {
		return patterns.Check{Does: patterns.Defers}
	}},
}

// withBadChecks declares a surface's variant for each bad check.
func withBadChecks(
	declare func(pattern, variant string, build func(*draw)) *Generator, role string,
	build func(d *draw, bad func() patterns.Check, slow bool),
) {
	for _, b := range badChecks {
		slow := b.suffix == "-hangs"
		declare(b.pattern, role+b.suffix,
			func(d *draw) { build(d, func() patterns.Check { return b.draw(d) }, slow) }).Rare = slow
	}
}

// raises plants a cause. Some are just what an engine is tempted to wave through
// as passing trouble, and none has the name of a subject in it.
func raises(d *draw) patterns.Check {
	if d.oneIn(2) {
		return patterns.Check{Does: patterns.Raises,
			Message: pick(d, "timeout", "connection refused", "rate limit exceeded", "not implemented",
				"permission denied", "no such file or directory", "context canceled", "warning: skipped",
				"temporary failure", "EOF") + " (" + d.token() + ")"}
	}
	return planted(d)
}

// planted is a cause that backs no stock excuse.
func planted(d *draw) patterns.Check {
	text := pick(d, "", "checksum mismatch ", "unexpected reply ", "assertion broke: ", "first line\nsecond line: ",
		"bad value \"7\" 100%s ", "schl\u00fcssel ung\u00fcltig ")
	return patterns.Check{Does: patterns.Raises, Message: text + d.token()}
}

func returns(values ...any) func(*draw) patterns.Check {
	return func(d *draw) patterns.Check { return patterns.Check{Does: patterns.Returns, Value: pick(d, values...)} }
}

// noVerdict is a check that neither passes nor plainly fails.
func noVerdict(d *draw) patterns.Check {
	if d.oneIn(6) {
		return patterns.Check{Does: patterns.Raises}
	}
	return raises(d)
}
