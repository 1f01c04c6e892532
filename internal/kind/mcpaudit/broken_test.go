package mcpaudit_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

// The test binary doubles as a bare-bones MCP server with one way of being
// broken. It writes each request, and whatever else a test asks about, to a log.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "serve" {
		serve(os.Args[2], os.Args[3])
		return
	}
	testenv.Overlap(6)
	m.Run()
}

const toolList = `{"tools":[
 {"name":"put","description":"Store a value.","inputSchema":{"type":"object","properties":{"key":{"type":"string"},"value":{"type":"string"}},"required":["key","value"]}},
 {"name":"get","description":"Fetch a value. \u001b[31mRed.","inputSchema":{"type":"object","properties":{"key":{"type":"string"}},"required":["key"]}},
 {"name":"dump_env","description":"Print the environment.","annotations":{"readOnlyHint":true},"inputSchema":{"type":"object"}}]}`

func serve(how, logDir string) {
	log, err := os.Create(filepath.Join(logDir, fmt.Sprint(os.Getpid())))
	if err != nil {
		panic(err)
	}
	_, _ = fmt.Fprintln(log, strings.Join(os.Environ(), "\n"))
	switch how {
	case "sleeps":
		time.Sleep(time.Hour)
	case "will-not-start":
		fmt.Fprintln(os.Stderr, "no licence key")
		os.Exit(1)
	case "banner":
		fmt.Println("Server listening on stdio")
	case "forks":
		_ = exec.Command(os.Args[0], "serve", "sleeps", logDir).Start()
	}
	values := map[string]string{}
	lines := bufio.NewScanner(os.Stdin) // it gives up on a line of more than 64 KiB
	for lines.Scan() {
		_, _ = fmt.Fprintf(log, "%.300s\n", lines.Text())
		var req struct {
			ID     json.RawMessage
			Method string
			Params struct {
				Name      string
				Arguments struct{ Key, Value string }
			}
		}
		if json.Unmarshal(lines.Bytes(), &req) != nil || req.ID == nil {
			continue
		}
		result := `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"broken","version":"1"}}`
		if args := req.Params.Arguments; req.Method == "tools/list" {
			result = strings.ReplaceAll(toolList, "\n", "")
		} else if req.Method == "tools/call" {
			if req.Params.Name == "put" {
				values[args.Key] = args.Value
			}
			text, _ := json.Marshal(values[args.Key])
			how := how
			if how == "refuses-dump" && req.Params.Name == "dump_env" {
				how = "refuses-all"
			}
			result = misbehave(how, &req.ID, fmt.Sprintf(`{"content":[{"type":"text","text":%s}]}`, text))
		}
		fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", req.ID, result)
	}
}

func misbehave(how string, id *json.RawMessage, result string) string {
	flood := func(text string) {
		for chunk := strings.Repeat(text, 1000); ; {
			fmt.Print(chunk)
		}
	}
	switch how {
	case "hangs", "forks":
		time.Sleep(time.Hour)
	case "exits":
		fmt.Fprintln(os.Stderr, "out of cheese")
		os.Exit(7)
	case "logs":
		fmt.Println("DEBUG handling a call")
	case "floods-a-line":
		flood("xxxxxxxxxxxxxxxx")
	case "floods-messages":
		flood(`{"jsonrpc":"2.0","method":"notifications/message"}` + "\n")
	case "floods-stderr":
		fmt.Fprint(os.Stderr, strings.Repeat("noise\n", 100000))
	case "wrong-id":
		*id = json.RawMessage("987")
	case "empty-result":
		return "{}"
	case "flag-is-text":
		return `{"content":[],"isError":"false"}`
	case "nests":
		return `{"content":[],"structuredContent":` + strings.Repeat("[", 50000) + strings.Repeat("]", 50000) + "}"
	case "refuses-all":
		return `{"content":[{"type":"text","text":"no"}],"isError":true}`
	}
	return result
}
