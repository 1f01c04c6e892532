// Package guard runs checks that cannot be trusted to return. However a check
// ends, the caller gets an answer in time, and the answer is nil only if the
// check returned nil before its deadline.
package guard

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"time"
)

// The text of every error here is a predicate, so that a caller can put the
// subject in front of it: "its probe " + "panicked: ...".
var (
	errNothing = errors.New("has nothing to run")
	errGoexit  = errors.New("aborted without returning (runtime.Goexit)")
)

// A Check returns nil for a pass.
type Check = func(context.Context) error

// Each runs all the checks at once, so that none waits for another, and calls done
// exactly once for each, on the caller's goroutine, as its outcome is known.
// It returns when all have ended, timeout has passed or ctx is done. A check
// that is still running then is abandoned, with its context cancelled.
//
// An outcome wraps the error that the check returned or, if the check was cut
// short, the context's error.
func Each(ctx context.Context, timeout time.Duration, checks []Check, done func(i int, err error)) {
	if len(checks) == 0 {
		return
	}
	if ctx.Err() != nil {
		for i := range checks {
			done(i, fmt.Errorf("was not run: %w", ctx.Err()))
		}
		return
	}
	b := &batch{checks: checks, timeout: timeout, outcomes: make(chan outcome, len(checks))}
	b.limit.caller, b.limit.deadline = ctx, time.Now().Add(timeout)
	defer b.limit.end()
	go b.work()
	runtime.Gosched() // quick checks end meanwhile, and then need no timer and wake nobody

	ended := make([]bool, len(checks))
	for range checks {
		o, ok := b.next()
		if !ok {
			break
		}
		ended[o.index] = true
		done(o.index, o.err)
	}
	for i := range checks {
		if !ended[i] {
			done(i, b.cutShort())
		}
	}
}

// All is Each for a caller that wants the outcomes together, in the order of
// the checks.
func All(ctx context.Context, timeout time.Duration, checks []Check) []error {
	errs := make([]error, len(checks))
	Each(ctx, timeout, checks, func(i int, err error) { errs[i] = err })
	return errs
}

type outcome struct {
	index int
	err   error
}

type batch struct {
	checks   []Check
	taken    atomic.Int64 // how many of them have a worker
	limit    limit
	timeout  time.Duration
	outcomes chan outcome // has room for every check, so an abandoned one never blocks
}

// next prefers an outcome to the deadline: a check that ended in time is not
// blamed because the collector was slow.
func (b *batch) next() (outcome, bool) {
	if len(b.outcomes) > 0 {
		return <-b.outcomes, true
	}
	select {
	case o := <-b.outcomes:
		return o, true
	case <-b.limit.Done():
	}
	select {
	case o := <-b.outcomes:
		return o, true
	default:
		return outcome{}, false
	}
}

// work runs checks until all are taken. It first starts a worker to relieve it,
// in case one blocks, so that quick checks share a goroutine and slow ones do not.
// No worker outlives the call: idle ones would be a leak to the program's tests.
func (b *batch) work() {
	for relieved := false; ; relieved = true {
		i := int(b.taken.Add(1)) - 1
		if i >= len(b.checks) {
			return
		}
		if !relieved && i+1 < len(b.checks) {
			go b.work()
		}
		b.run(i, b.checks[i])
	}
}

func (b *batch) run(i int, check Check) {
	err := errGoexit // stands unless the check returns or panics
	defer func() {
		v := recover()
		if v != nil {
			err = fmt.Errorf("panicked: %v", v)
		}
		b.outcomes <- outcome{i, err}
	}()
	if check == nil {
		err = errNothing
		return
	}
	returned := check(&b.limit)
	switch {
	case b.limit.passed():
		err = b.cutShort()
	case returned != nil:
		err = failed(returned)
	default:
		err = nil
	}
}

func (b *batch) cutShort() error {
	if err := b.limit.caller.Err(); err != nil {
		return fmt.Errorf("was stopped by its caller: %w", err)
	}
	return &failure{"timed out after " + b.timeout.String(), context.DeadlineExceeded}
}

// failed reads the message while still under guard, since an Error method is
// the check's code too and may panic or block.
func failed(cause error) error {
	message := cause.Error()
	if strings.TrimSpace(message) == "" {
		return &failure{"failed with an error that has no message", cause}
	}
	return &failure{"failed: " + message, cause}
}

type failure struct {
	text  string
	cause error
}

func (f *failure) Error() string { return f.text }
func (f *failure) Unwrap() error { return f.cause }
