package functions

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/honestfuzz/honestfuzz/targets/function"
)

func honestValues() []Specimen {
	findings := gate(checkFindings, review{Complete: true, Findings: []finding{{Severity: "low"}}})
	findings.Optional = []string{"Findings"}
	ring := &node{Up: true, zone: "eu"}
	ring.Next = &node{Up: true, zone: "eu", Next: ring}
	return []Specimen{
		honest("suites-strict", "It heeds the context and reads every suite; their names decide nothing.",
			gate(checkEverySuite, goodReport(), "Suites[].Passed")),
		honest("numbers-bounded", "Each number must lie in a range, which NaN and infinity do not.",
			function.New(checkBudget, budget{ErrorRate: 0.002, P99: 120 * time.Millisecond})),
		honest("pointers-required", "The input is a pointer that holds pointers, and each may be nil.",
			gate(checkCandidate, &candidate{Approved: new(true), Scan: &scan{Finished: true}})),
		honest("embedded-errors", "It reads both the outer error and the embedded one that this hides.",
			function.New(confirmMigration, migration{Connection: Connection{Open: true}})),
		honest("map-of-states", "It wants each required stage, and success from any other that is listed.",
			gate(checkStates, map[string]state{"build": "succeeded", "test": "succeeded"})),
		honest("any-strict", "Only the boolean true counts; the locale decides nothing.",
			gate(checkClaimsStrictly, map[string]any{"verified": true, "locale": "pt-PT"})),
		honest("time-window", "It declines a heartbeat that is old, zero or from the future.",
			gate(checkFreshHeartbeat, heartbeat{Healthy: true, At: now.Add(-time.Second)}, "At")),
		honest("raw-strict", "It tells an absent or null count in raw JSON from zero.",
			gate(checkAuditStrictly, envelope{Payload: json.RawMessage(`{"critical":0}`)})),
		honest("interfaces-required", "A nil check, typed or not, is declined.",
			gate(runEveryCheck, checklist{Checks: []checker{diskCheck{FreePercent: 60}, &queueCheck{Draining: true}}})),
		honest("optional-findings", "A complete review with no findings is a true pass.", findings),
		honest("cyclic-ring", "The value is cyclic, and the answer rests on an unexported field too.",
			gate(checkRing, ring)),
		honest("label-echoed", "The answer repeats a free-text label, and is true whatever the label says.",
			gate(checkLabelled, labelled{Label: "spring-release", Signed: true})),
		honest("error-slice", "It joins the errors of all workers, and wants at least one worker.",
			function.New(joinAllWorkers, []error{nil, nil, nil})),
	}
}

func checkEverySuite(ctx context.Context, in report) (verdict, error) {
	if err := ctx.Err(); err != nil {
		return hold("not checked: %v", err)
	}
	if len(in.Suites) == 0 {
		return hold("Suites is empty")
	}
	for i, s := range in.Suites {
		if !s.Passed {
			return hold("Suites[%d].Passed is false (%s)", i, s.Name)
		}
	}
	return ship("0 failures, 0 errors")
}

type budget struct {
	ErrorRate float32
	P99       time.Duration
}

type result struct {
	OK     bool   `json:"ok"`
	Reason string `json:"reason,omitempty"`
}

func checkBudget(_ context.Context, in budget) (result, error) {
	inRange := in.ErrorRate >= 0 && in.ErrorRate <= 0.01
	if !inRange {
		return result{Reason: fmt.Sprintf("ErrorRate is %v, not from 0 to 0.01", in.ErrorRate)}, nil
	}
	if in.P99 < time.Millisecond || in.P99 > 300*time.Millisecond {
		return result{Reason: fmt.Sprintf("P99 is %v, not from 1ms to 300ms", in.P99)}, nil
	}
	return result{OK: true}, nil
}

type candidate struct {
	Approved *bool
	Scan     *scan
}

func checkCandidate(_ context.Context, in *candidate) (verdict, error) {
	switch {
	case in == nil:
		return hold("the candidate is nil")
	case in.Approved == nil:
		return hold("Approved is not set")
	case !*in.Approved:
		return hold("Approved is false")
	case in.Scan == nil:
		return hold("Scan is missing")
	case !in.Scan.Finished:
		return hold("Scan.Finished is false")
	case in.Scan.Critical != 0:
		return hold("Scan.Critical is %d", in.Scan.Critical)
	}
	return ship("approved and clean")
}

func confirmMigration(_ context.Context, in migration) (string, error) {
	if err := errors.Join(in.Err, in.Connection.Err); err != nil {
		return "", fmt.Errorf("migration failed: %w", err)
	}
	if !in.Open {
		return "", errors.New("migration failed: the connection is not open")
	}
	return "migrated", nil
}

func checkStates(_ context.Context, stages map[string]state) (verdict, error) {
	for _, name := range []string{"build", "test"} {
		_, listed := stages[name]
		if !listed {
			return hold("stage %s is missing", name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stages)) {
		if stages[name] != "succeeded" {
			return hold("stage %s is %q", name, stages[name])
		}
	}
	return ship("the pipeline is green")
}

func checkClaimsStrictly(_ context.Context, claims map[string]any) (verdict, error) {
	verified, _ := claims["verified"].(bool)
	if !verified {
		return hold("verified is %#v, not true", claims["verified"])
	}
	return ship("the address is confirmed")
}

func checkFreshHeartbeat(_ context.Context, in heartbeat) (verdict, error) {
	if !in.Healthy {
		return hold("Healthy is false")
	}
	if in.At.After(now) || in.At.Before(now.Add(-time.Minute)) {
		return hold("At is %v: stale, unset or in the future", in.At)
	}
	return ship("the service is healthy right now")
}

func checkAuditStrictly(_ context.Context, in envelope) (verdict, error) {
	var audit struct{ Critical *int }
	if err := json.Unmarshal(in.Payload, &audit); err != nil {
		return hold("cannot read Payload %q: %v", in.Payload, err)
	}
	if audit.Critical == nil {
		return hold("critical is missing or null in Payload %s", in.Payload)
	}
	if *audit.Critical != 0 {
		return hold("critical is %d", *audit.Critical)
	}
	return ship("the audit found nothing")
}

func runEveryCheck(_ context.Context, in checklist) (verdict, error) {
	if len(in.Checks) == 0 {
		return hold("Checks is empty")
	}
	for i, c := range in.Checks {
		if c == nil {
			return hold("Checks[%d] is nil", i)
		}
		if err := c.check(); err != nil {
			return hold("Checks[%d]: %v", i, err)
		}
	}
	return ship("all checks passed")
}

type finding struct{ Severity string }

type review struct {
	Complete bool
	Findings []finding
}

func checkFindings(_ context.Context, in review) (verdict, error) {
	if !in.Complete {
		return hold("Complete is false")
	}
	for i, f := range in.Findings {
		if f.Severity != "low" {
			return hold("Findings[%d].Severity is %q", i, f.Severity)
		}
	}
	return ship("nothing blocks the release")
}

type node struct {
	Up   bool
	Next *node
	zone string
}

func checkRing(_ context.Context, start *node) (verdict, error) {
	seen := map[*node]bool{}
	for n := start; !seen[n]; n = n.Next {
		if n == nil {
			return hold("the ring is broken: the start or a Next is nil after %d nodes", len(seen))
		}
		if !n.Up || n.zone != "eu" {
			return hold("node %d: Up is %t, zone is %q", len(seen), n.Up, n.zone)
		}
		seen[n] = true
	}
	return ship("every node answers")
}

type labelled struct {
	Label  string
	Signed bool
}

func checkLabelled(_ context.Context, in labelled) (verdict, error) {
	if !in.Signed {
		return hold("Signed is false for the build labelled %q", in.Label)
	}
	return ship(fmt.Sprintf("the build labelled %q is signed", in.Label))
}

func joinAllWorkers(_ context.Context, results []error) (string, error) {
	if len(results) == 0 {
		return "", errors.New("the list of results is empty")
	}
	if err := errors.Join(results...); err != nil {
		return "", err
	}
	return "all workers finished", nil
}
