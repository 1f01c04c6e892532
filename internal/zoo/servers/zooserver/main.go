// Zooserver runs one MCP server of the zoo on its standard input and output:
//
//	honestfuzz mcp --tool set --tool get -- zooserver kv/no-lock {dir}
//
// With no arguments it lists them.
package main

import (
	"fmt"
	"os"

	"github.com/honestfuzz/honestfuzz/internal/zoo/servers"
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: zooserver NAME DIR, where NAME is one of")
		for _, s := range servers.All() {
			fmt.Fprintf(os.Stderr, "  %-28s %s\n", s.Name, s.Pattern)
		}
		os.Exit(2)
	}
	server, err := servers.New(os.Args[1], os.Args[2])
	if err == nil {
		err = server.ServeStdio()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "zooserver:", err)
		os.Exit(1)
	}
}
