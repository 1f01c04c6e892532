package builtin_test

import (
	"testing"

	"github.com/honestfuzz/honestfuzz/generators/goptercheck"
	"github.com/honestfuzz/honestfuzz/generators/rapidcheck"
	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/targets/builtin"
)

// The fourth driver, native fuzzing, is in fuzz_test.go at the top of the module.

func TestSeeded(t *testing.T) { harness.Test(t, builtin.Engine(), &harness.Options{Strict: true}) }

func TestRapid(t *testing.T) { rapidcheck.Check(t, builtin.Engine(), nil) }

func TestGopter(t *testing.T) { goptercheck.Check(t, builtin.Engine(), nil) }
