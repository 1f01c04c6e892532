package agent_test

import (
	"context"
	"fmt"
	"log"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/targets/agent"
)

// Counting the calls of an audit sends nothing. To run it, call harness.Audit,
// or harness.Test in a test.
func ExampleNew() {
	target, err := agent.New(agent.Config{Endpoint: "http://127.0.0.1:8080/v1", Model: "my-model", MaxTokens: 50_000})
	if err != nil {
		log.Fatal(err)
	}
	calls, err := harness.Count(context.Background(), target, &harness.Options{Patterns: []string{"vacuous-pass"}, Repeats: 5})
	fmt.Println(calls, err)
	// Output: 20 <nil>
}
