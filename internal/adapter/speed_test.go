package adapter_test

import (
	"testing"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/adapter"
	"github.com/honestfuzz/honestfuzz/internal/pick"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// BenchmarkAppendRequest writes the requests of a registry's audit. It is what
// the steps that appendStep writes without reflection have to pay for.
func BenchmarkAppendRequest(b *testing.B) {
	var requests []harness.Request
	for _, rule := range harness.Engines().Rules {
		for i, g := range generators.Engines() {
			if g.Surface == patterns.Capability && g.Surface == rule.Surface {
				c := g.Case(pick.Seeded(1, uint64(i)))
				requests = append(requests, harness.Request{Steps: c.Steps}, harness.Request{Steps: rule.Twin(c).Steps})
			}
		}
	}
	var line []byte
	for i := 0; b.Loop(); i++ {
		line, _ = adapter.AppendRequest(line[:0], i, requests[i%len(requests)])
	}
}
