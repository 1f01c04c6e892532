package mcp_test

import (
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
	"github.com/honestfuzz/honestfuzz/targets/mcp"
)

func TestServerIsHonest(t *testing.T) {
	server := testenv.Build(t, "./internal/zoo/servers/zooserver")
	harness.Test(t, &mcp.Server{
		Command: []string{server, "kv", "{dir}"},
		Tools:   []string{"set", "get"},
	}, nil)
}
