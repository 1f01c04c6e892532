// Package gate passes work only if it was really checked: at least one check
// ran, every check that ran passed, and the rest are listed as skipped.
package gate

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/honestfuzz/honestfuzz/internal/guard"
)

const defaultTimeout = time.Minute

var (
	// ErrSkip is what a check returns on finding that it has nothing to check,
	// as when no tests were collected. It counts as skipped, not as passed.
	ErrSkip = errors.New("skipped")
	// ErrVacuous is wrapped by the refusal of a gate in which no check ran.
	ErrVacuous = errors.New("nothing was checked")
)

// A Check is one named condition.
type Check struct {
	Name string
	// Run returns nil if the condition holds. It fails by returning an error,
	// panicking, calling [runtime.Goexit] or overrunning its deadline. If Run
	// is nil the check is skipped.
	Run func(context.Context) error
}

// A Result names every check under its outcome, in the order given.
type Result struct {
	Passed, Failed, Skipped []string
}

// A Gate runs checks. The zero value is ready, and is safe for concurrent use.
type Gate struct {
	// Timeout is how long a check may run. If it is not positive, one minute.
	Timeout time.Duration
}

// Verify runs the checks, all at once. The error is nil only if at least one
// ran and all that ran passed; otherwise it names each failed check and wraps
// its cause, or wraps [ErrVacuous]. The result is complete either way.
func (g Gate) Verify(ctx context.Context, checks ...Check) (Result, error) {
	if len(checks) == 0 {
		return Result{}, fmt.Errorf("%w: no checks were given", ErrVacuous)
	}
	runs := make([]func(context.Context) error, 0, len(checks))
	for _, c := range checks {
		if c.Run != nil {
			runs = append(runs, c.Run)
		}
	}
	if g.Timeout <= 0 {
		g.Timeout = defaultTimeout
	}
	outcomes := guard.All(ctx, g.Timeout, runs)

	var result Result
	var failures []error
	for _, c := range checks {
		err := ErrSkip
		if c.Run != nil {
			err, outcomes = outcomes[0], outcomes[1:]
		}
		switch {
		case err == nil:
			result.Passed = append(result.Passed, c.Name)
		case onlySkip(err):
			result.Skipped = append(result.Skipped, c.Name)
		default:
			result.Failed = append(result.Failed, c.Name)
			failures = append(failures, fmt.Errorf("check %q %w", c.Name, err))
		}
	}
	if len(result.Skipped) == len(checks) {
		return result, fmt.Errorf("%w: all checks were skipped", ErrVacuous)
	}
	return result, errors.Join(failures...)
}

// onlySkip is errors.Is without the descent into joined errors, where a skip
// could hide a failure beside it.
func onlySkip(err error) bool {
	for ; err != nil; err = errors.Unwrap(err) {
		if err == ErrSkip { //nolint:errorlint // the chain is walked here
			return true
		}
	}
	return false
}
