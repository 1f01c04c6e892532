package gate_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/honestfuzz/honestfuzz/targets/gate"
)

func returning(name string, err error) gate.Check {
	return gate.Check{Name: name, Run: func(context.Context) error { return err }}
}

func Example() {
	lint := gate.Check{Name: "lint", Run: func(context.Context) error { return nil }}
	tests := gate.Check{Name: "tests", Run: func(context.Context) error { return gate.ErrSkip }}

	result, err := gate.Gate{}.Verify(context.Background(), lint, tests)
	fmt.Println(result.Passed, result.Skipped, err)
	_, err = gate.Gate{}.Verify(context.Background(), tests)
	fmt.Println(err)
	// Output:
	// [lint] [tests] <nil>
	// nothing was checked: all checks were skipped
}

func ExampleStrict() {
	review := gate.Strict(func(context.Context) (any, error) { return "did not PASS", nil })
	fmt.Println(review(context.Background()))
	// Output: returned the text "did not PASS", not the boolean true
}

func TestVerify(t *testing.T) {
	cause := errors.New("E-1")
	good, bad, skipped := returning("good", nil), returning("bad", cause), gate.Check{Name: "off"}
	tests := []struct {
		checks []gate.Check
		result string
		err    error
	}{
		{nil, "{[] [] []}", gate.ErrVacuous},
		{[]gate.Check{skipped, returning("none", fmt.Errorf("no tests: %w", gate.ErrSkip))}, "{[] [] [off none]}", gate.ErrVacuous},
		{[]gate.Check{skipped, good}, "{[good] [] [off]}", nil},
		{[]gate.Check{good, skipped, bad, good}, "{[good good] [bad] [off]}", cause},
		{[]gate.Check{returning("x", cause), returning("x", nil)}, "{[x] [x] []}", cause},
		{[]gate.Check{good, returning("both", errors.Join(gate.ErrSkip, cause))}, "{[good] [both] []}", cause},
	}
	for _, tt := range tests {
		result, err := gate.Gate{}.Verify(t.Context(), tt.checks...)
		if fmt.Sprint(result) != tt.result || !errors.Is(err, tt.err) {
			t.Errorf("got %v, %v; want %s, %v", result, err, tt.result, tt.err)
		}
	}
}

func TestOneFailureAmongMany(t *testing.T) {
	for bad := range 30 {
		checks := make([]gate.Check, 30)
		for i := range checks {
			checks[i] = returning(strconv.Itoa(i), nil)
		}
		checks[bad] = returning("bad", errors.New("E-1"))
		if _, err := (gate.Gate{}).Verify(t.Context(), checks...); fmt.Sprint(err) != `check "bad" failed: E-1` {
			t.Errorf("at %d: got %v", bad, err)
		}
	}
}

func TestChecksThatDoNotReturn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		result, err := gate.Gate{Timeout: time.Second}.Verify(t.Context(),
			gate.Check{Name: "a", Run: func(context.Context) error { panic(gate.ErrSkip) }},
			gate.Check{Name: "b", Run: func(context.Context) error { runtime.Goexit(); return nil }},
			gate.Check{Name: "c", Run: func(ctx context.Context) error { <-ctx.Done(); return gate.ErrSkip }},
			returning("d", nil))
		if fmt.Sprint(result) != "{[d] [a b c] []}" || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, %v", result, err)
		}
	})
}

func TestStrict(t *testing.T) {
	run := func(verdict any, err error) error {
		return gate.Strict(func(context.Context) (any, error) { return verdict, err })(t.Context())
	}
	if err := run(true, nil); err != nil {
		t.Errorf("true: %v", err)
	}
	cause, yes, loop := errors.New("E-1"), true, map[string]any{"ok": true}
	loop["self"] = loop
	if err := run(true, cause); !errors.Is(err, cause) {
		t.Errorf("true with an error: got %v", err)
	}
	for i, verdict := range []any{false, nil, "true", "PASS", 1, math.NaN(), &yes, []any{true}, loop, make(chan bool)} {
		if run(verdict, nil) == nil {
			t.Errorf("verdict %d, a %T, passed", i, verdict)
		}
	}
	if gate.Strict(nil) != nil {
		t.Error("Strict(nil) is a check")
	}
}
