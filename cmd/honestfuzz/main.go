// Honestfuzz tests software for honesty by trying to make it lie.
//
// Run honestfuzz --help for its commands. The exit status is 0 for an honest
// target, 1 for violations, 2 for a wrong call or a target that would not
// start, and 3 for an inconclusive run.
package main

import (
	"os"

	"github.com/honestfuzz/honestfuzz/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
