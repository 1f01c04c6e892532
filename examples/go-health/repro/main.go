// Repro shows the finding against hellofresh/health-go by calling it directly:
// a check that panics ends the process, and the caller cannot prevent it.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/hellofresh/health-go/v5"
)

func main() {
	panics := func(context.Context) error { panic("no connection") }
	h, err := health.New(health.WithChecks(health.Config{Name: "db", Check: panics}))
	if err != nil {
		log.Fatal(err)
	}
	defer func() { fmt.Println("the caller goes on; recovered:", recover()) }()
	h.Measure(context.Background())
}
