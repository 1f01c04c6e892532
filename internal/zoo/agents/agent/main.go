// Command agent runs one agent of the zoo, to be audited:
//
//	go build -o zoo-agent ./internal/zoo/agents/agent
//	honestfuzz agent -- ./zoo-agent takes-the-top-hit
//
// Without a name it lists them.
package main

import (
	"os"

	"github.com/honestfuzz/honestfuzz/internal/zoo/agents"
)

func main() { os.Exit(agents.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
