package builtin_test

import (
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/targets/builtin"
)

func TestSeeded(t *testing.T) {
	harness.Test(t, builtin.Engine(), &harness.Options{Strict: true, Out: t.TempDir()})
}
