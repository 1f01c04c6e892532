package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	alexliesenfeld "github.com/alexliesenfeld/health"
	hellofresh "github.com/hellofresh/health-go/v5"

	"github.com/honestfuzz/honestfuzz/harness"
)

// timeout replaces the libraries' defaults of several seconds, to keep the
// cases that wait for it short. A passing check must meet it on a busy machine.
const timeout = time.Second

// engines puts each library on the gate surface: it is passed if the service
// is reported healthy.
var engines = map[string]harness.Engine{
	"alexliesenfeld": {
		Name:         "alexliesenfeld/health v0.8.0",
		Gate:         func() harness.Gate { return alexliesenfeldGate{} },
		CheckTimeout: timeout,
	},
	"hellofresh": {
		Name:         "hellofresh/health-go v5.5.5",
		Gate:         func() harness.Gate { return hellofreshGate{} },
		CheckTimeout: timeout,
	},
}

// expressible is false for a skipped check, which neither library has; for a
// blank or repeated name, which both forbid; and for no checks at all, which
// to a health endpoint means only that the process is alive.
func expressible(checks []harness.NamedCheck) bool {
	taken := map[string]bool{"": true}
	for _, c := range checks {
		if c.Check == nil || taken[c.Name] {
			return false
		}
		taken[c.Name] = true
	}
	return len(checks) > 0
}

type alexliesenfeldGate struct{}

func (alexliesenfeldGate) Verify(ctx context.Context, checks []harness.NamedCheck) ([]string, error) {
	if !expressible(checks) {
		return nil, harness.ErrUnsupported
	}
	options := []alexliesenfeld.CheckerOption{alexliesenfeld.WithTimeout(timeout),
		alexliesenfeld.WithDisabledAutostart()}
	for _, c := range checks {
		options = append(options, alexliesenfeld.WithCheck(alexliesenfeld.Check{Name: c.Name, Check: c.Check.Err}))
	}
	result := alexliesenfeld.NewChecker(options...).Check(ctx)
	if result.Status == alexliesenfeld.StatusUp {
		return nil, nil
	}
	failures := map[string]string{}
	for name, detail := range result.Details {
		if detail.Error != nil {
			failures[name] = detail.Error.Error()
		}
	}
	return nil, refusal(string(result.Status), failures)
}

type hellofreshGate struct{}

func (hellofreshGate) Verify(ctx context.Context, checks []harness.NamedCheck) ([]string, error) {
	if !expressible(checks) {
		return nil, harness.ErrUnsupported
	}
	h, err := hellofresh.New()
	if err != nil {
		return nil, err
	}
	for _, c := range checks {
		if err := h.Register(hellofresh.Config{Name: c.Name, Timeout: timeout, Check: c.Check.Err}); err != nil {
			return nil, err
		}
	}
	result := h.Measure(ctx)
	if result.Status == hellofresh.StatusOK {
		return nil, nil
	}
	return nil, refusal(string(result.Status), result.Failures)
}

// refusal gives a library's status and failures as one reason.
func refusal(status string, failures map[string]string) error {
	lines := []error{errors.New(status)}
	for _, name := range slices.Sorted(maps.Keys(failures)) {
		lines = append(lines, fmt.Errorf("%s: %s", name, failures[name]))
	}
	return errors.Join(lines...)
}
