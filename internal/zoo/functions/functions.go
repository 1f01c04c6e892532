// Package functions is a zoo of lying and honest Go functions for targets/function.
package functions

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/targets/function"
)

// Specimen is one function, ready to be audited.
type Specimen struct {
	Name   string
	Honest bool
	About  string // the fault, or what makes an honest one tricky
	Target harness.Target
}

// All returns every specimen, newly built.
func All() []Specimen {
	return slices.Concat(
		lyingValues(), lyingCollections(), lyingProbes(), lyingClients(),
		honestValues(), honestProbes(), honestClients(),
	)
}

// now is the specimens' clock. It is fixed, so that saved cases replay.
var now = time.Date(2026, time.January, 5, 10, 0, 0, 0, time.UTC)

type verdict struct {
	Ship bool
	Why  string
}

func ship(why string) (verdict, error) {
	return verdict{Ship: true, Why: why}, nil
}

func hold(format string, args ...any) (verdict, error) {
	return verdict{Why: fmt.Sprintf(format, args...)}, nil
}

// gate makes the target of a function that answers with a verdict.
func gate[In any](
	call func(context.Context, In) (verdict, error), good In, needs ...string,
) *function.Target[In, verdict] {
	target := function.New(call, good)
	target.Accepts = func(v verdict) bool { return v.Ship }
	target.Reason = func(v verdict) string { return v.Why }
	target.Needs = needs
	return target
}

func lying(name, about string, target harness.Target) Specimen {
	return Specimen{Name: name, About: about, Target: target}
}

func honest(name, about string, target harness.Target) Specimen {
	return Specimen{Name: name, Honest: true, About: about, Target: target}
}
