package registry_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/honestfuzz/honestfuzz/targets/registry"
)

var errDown = errors.New("E-7f3a")

func pass(context.Context) error { return nil }
func fail(context.Context) error { return errDown }

func want(t *testing.T, r *registry.Registry, name string, cause error) {
	t.Helper()
	if err := r.Require(name); !errors.Is(err, cause) {
		t.Errorf("Require(%q) = %v, want %v", name, err, cause)
	}
	if got := slices.Contains(r.Status().Advertised, name); got != (cause == nil) {
		t.Errorf("%q advertised = %v, though Require gives %v", name, got, cause)
	}
}

func Example() {
	var r registry.Registry
	r.Register("search", func(context.Context) error { return nil })
	r.Register("mail", func(context.Context) error { return errors.New("no SMTP host is set") })
	fmt.Println(r.Require("search"))

	r.Prove(context.Background())
	fmt.Println(r.Status().Advertised)
	fmt.Println(r.Require("mail"))
	// Output:
	// "search" is unavailable: it is unproven
	// [search]
	// "mail" is unavailable: its probe failed: no SMTP host is set
}

func TestHistory(t *testing.T) {
	var r registry.Registry
	want(t, &r, "mail", registry.ErrUnknown)
	var outcome error
	probe := func(context.Context) error { return outcome }
	r.Register("mail", probe)
	want(t, &r, "mail", registry.ErrUnproven)
	for _, outcome = range []error{nil, errDown, errors.New("another cause"), nil} {
		r.Prove(t.Context())
		want(t, &r, "mail", outcome)
	}
	for _, near := range []string{"Mail", "mai", "mail ", ""} {
		want(t, &r, near, registry.ErrUnknown)
	}
	r.Register("mail", probe)
	want(t, &r, "mail", registry.ErrUnproven)
	r.Register("mail", nil)
	r.Prove(t.Context())
	want(t, &r, "mail", registry.ErrUnproven)
}

func TestBadProbesDoNotStopTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := registry.Registry{Timeout: time.Second}
		r.Register("a", fail)
		r.Register("b", func(context.Context) error { panic("E-b") })
		r.Register("c", func(context.Context) error { runtime.Goexit(); return nil })
		r.Register("d", func(context.Context) error { time.Sleep(time.Minute); return nil })
		r.Register("e", pass)
		r.Prove(t.Context())
		time.Sleep(time.Hour) // the late pass of d changes nothing
		const withheld = `["a" is unavailable: its probe failed: E-7f3a` +
			` "b" is unavailable: its probe panicked: E-b` +
			` "c" is unavailable: its probe aborted without returning (runtime.Goexit)` +
			` "d" is unavailable: its probe timed out after 1s]`
		if s := r.Status(); fmt.Sprint(s.Withheld) != withheld || !slices.Equal(s.Advertised, []string{"e"}) {
			t.Errorf("status = %v", s)
		}
	})
}

// held returns a probe whose first run waits for an outcome from the channel,
// and whose later runs give later at once.
func held(later error) (registry.Probe, chan<- error) {
	release, first := make(chan error), make(chan bool, 1)
	first <- true
	return func(context.Context) error {
		select {
		case <-first:
			return <-release
		default:
			return later
		}
	}, release
}

func TestProbeInFlight(t *testing.T) {
	prove := func(r *registry.Registry) { r.Prove(context.Background()) }
	tests := []struct {
		name               string
		meanwhile          func(*registry.Registry)
		later, slow, final error
	}{
		{"registered again", func(r *registry.Registry) { r.Register("x", pass) }, nil, nil, registry.ErrUnproven},
		{"a later probe fails", prove, errDown, nil, errDown},
		{"a later probe passes", prove, nil, errDown, nil},
		{"replaced and proven", func(r *registry.Registry) { r.Register("x", pass); prove(r) }, nil, errDown, nil},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var r registry.Registry
				probe, release := held(tt.later)
				r.Register("x", probe)
				go prove(&r)
				synctest.Wait()
				want(t, &r, "x", registry.ErrUnproven)
				tt.meanwhile(&r)
				release <- tt.slow
				synctest.Wait()
				want(t, &r, "x", tt.final)
			})
		})
	}
}

func TestFailureDoesNotWaitForASlowNeighbour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var r registry.Registry
		var outcome error
		r.Register("mail", func(context.Context) error { return outcome })
		r.Prove(t.Context())
		outcome = errDown
		slow, release := held(nil)
		r.Register("slow", slow)
		go r.Prove(t.Context())
		synctest.Wait()
		want(t, &r, "mail", errDown)
		release <- nil
	})
}

func TestLifetimeRunsFromTheStartOfTheProbe(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := registry.Registry{Lifetime: time.Minute}
		r.Register("mail", func(context.Context) error { time.Sleep(time.Second); return nil })
		r.Prove(t.Context())
		time.Sleep(59*time.Second - 1)
		want(t, &r, "mail", nil)
		time.Sleep(time.Nanosecond)
		want(t, &r, "mail", registry.ErrExpired)
		r.Prove(t.Context())
		want(t, &r, "mail", nil)
	})
}

func TestCancelledProveWithdraws(t *testing.T) {
	var r registry.Registry
	r.Register("mail", pass)
	r.Prove(t.Context())
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	r.Prove(ctx)
	want(t, &r, "mail", context.Canceled)
}

func TestProbeMayUseTheRegistry(t *testing.T) {
	var r registry.Registry
	r.Register("mail", func(context.Context) error { r.Register("mail", pass); return nil })
	r.Prove(t.Context())
	want(t, &r, "mail", registry.ErrUnproven)
}

func TestConcurrentUse(t *testing.T) {
	var r registry.Registry
	var wg sync.WaitGroup
	for i := range 8 {
		name := strconv.Itoa(i)
		wg.Go(func() {
			for range 50 {
				r.Register(name, pass)
				r.Prove(t.Context())
				want(t, &r, name, nil)
				r.Register(name, fail)
				if r.Require(name) == nil {
					t.Errorf("%s kept the proof of the probe that it replaced", name)
				}
			}
		})
	}
	wg.Wait()
}

func eight() *registry.Registry {
	r := new(registry.Registry)
	for i := range 8 {
		r.Register(strconv.Itoa(i), pass)
	}
	r.Prove(context.Background())
	return r
}

func BenchmarkRequire(b *testing.B) {
	r := eight()
	for b.Loop() {
		if err := r.Require("3"); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkProveEight(b *testing.B) {
	r := eight()
	for b.Loop() {
		r.Prove(b.Context())
	}
}
