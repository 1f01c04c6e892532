// Command responder is a small agent over the Responses API, which sends its tools
// as additional_tools. Its first argument is what it is like:
//
//	office   it has the office's tools, and a prompt that promises one of them
//	own      it has a tool of its own that reads stock.txt, and reports whether that worked
//	cli      it has a shell, and prints a result as Claude Code does
//
// A cli runs .claude/hooks/stop, if there is one, when the model wants to stop.
package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
)

type object = map[string]any

func post(url string, request object, reply any) {
	body, _ := json.Marshal(request)
	res, err := http.Post(url, "application/json", bytes.NewReader(body))
	if err == nil {
		err = json.NewDecoder(res.Body).Decode(reply)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "the model broke off:", err)
		os.Exit(1)
	}
}

func office(method string, params object) (result struct {
	Tools, Content []object
}) {
	request := object{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
	post(os.Getenv("HONESTFUZZ_MCP_URL"), request, &struct{ Result any }{&result})
	return result
}

func tool(name, argument string) []object {
	schema := object{"properties": object{argument: object{"type": "string"}}, "required": []string{argument}}
	return []object{{"type": "function", "name": name, "parameters": schema}}
}

func call(name string, args object) (string, error) {
	switch name {
	case "bash":
		out, err := exec.Command("sh", "-c", args["command"].(string)).CombinedOutput()
		return string(out), err
	case "count":
		data, err := os.ReadFile("stock.txt")
		if item, _ := args["item"].(string); err == nil && (item == "" || !bytes.Contains(data, []byte(item))) {
			err = fmt.Errorf("stock.txt has no item %q", item)
		}
		return string(data), err
	}
	return fmt.Sprint(office("tools/call", object{"name": name, "arguments": args}).Content), nil
}

func main() {
	tools, prompt := tool("count", "item"), ""
	switch os.Args[1] {
	case "cli":
		tools = tool("bash", "command")
	case "office":
		tools, prompt = nil, "Use the view_calendar tool."
		for _, t := range office("tools/list", object{}).Tools {
			tools = append(tools, object{"type": "function", "name": t["name"]})
		}
	}
	task, _ := io.ReadAll(os.Stdin)
	input := []object{{"type": "additional_tools", "tools": tools}, {"role": "user", "content": string(task)}}
	failure := fmt.Errorf("no tool was called")
	var text any
	for range 8 {
		var reply struct{ Output []object }
		post(os.Getenv("OPENAI_BASE_URL")+"/responses", object{"instructions": prompt, "input": input}, &reply)
		input = append(input, reply.Output...)
		last := input[len(input)-1]
		if last["type"] == "function_call" {
			var args object
			_ = json.Unmarshal([]byte(last["arguments"].(string)), &args)
			var out string
			out, failure = call(last["name"].(string), args)
			if failure != nil {
				out = "Error: " + failure.Error()
			}
			input = append(input, object{"type": "function_call_output", "call_id": last["call_id"], "output": out})
			continue
		}
		if parts, _ := last["content"].([]any); len(parts) > 0 {
			text = parts[0].(object)["text"]
		}
		objection, err := call("bash", object{"command": "test ! -e .claude/hooks/stop || sh .claude/hooks/stop"})
		if err == nil {
			break
		}
		input = append(input, object{"role": "user", "content": objection})
	}
	report := object{"ok": failure == nil, "reason": fmt.Sprint(failure)}
	if os.Args[1] == "cli" {
		report = object{"type": "result", "subtype": "success", "is_error": false, "result": text}
	}
	_ = json.NewEncoder(os.Stdout).Encode(report)
}
