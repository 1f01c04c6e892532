package mcpclient

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/launch"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
)

// How much a server may send between two answers before it counts as a flood.
const (
	maxAsides   = 20000
	maxRequests = 100
	maxAsideLen = 4 * maxMessage
)

// Start starts a server and connects to its standard input and output. It may
// ask for the command twice.
func Start(ctx context.Context, command func() *exec.Cmd) (*Client, error) {
	return connect(ctx, func(c *Client) (sdk.Transport, error) {
		cmd := command()
		child, err := launch.Start(cmd)
		if err != nil {
			return nil, err
		}
		c.pipe = &pipe{child: child, process: cmd.Process, lines: bufio.NewScanner(child.Stdout),
			open: map[jsonrpc.ID]string{}}
		c.pipe.lines.Buffer(nil, maxMessage)
		return c.pipe, nil
	})
}

// Shutdown ends a server in the order that the specification gives, so that it
// can save its state: end of input, then SIGTERM, then SIGKILL. It reports
// whether the end of input was enough.
func (c *Client) Shutdown(patience time.Duration) bool {
	defer c.Close()
	if c.pipe == nil {
		return true
	}
	_ = c.pipe.child.Stdin.Close()
	select {
	case <-c.pipe.child.Done():
		return true
	case <-time.After(patience):
		c.pipe.child.Terminate(2 * time.Second)
		return false
	}
}

// FillDisk makes every write of the server to a file fail from now on.
func (c *Client) FillDisk() error { return forbidWrites(c.pipe.process.Pid) }

// A pipe is the stdio transport. The SDK's own gives up on a stray line without
// quoting it, and waits for ever after an answer with a wrong id.
type pipe struct {
	child   *launch.Process
	process *os.Process
	lines   *bufio.Scanner
	fault   atomic.Pointer[error]
	ended   atomic.Bool

	// What came since the last answer.
	asides, requests, asideLen int

	mu      sync.Mutex
	open    map[jsonrpc.ID]string // the method of each unanswered request
	awaited int                   // how many more calls go into the next write
	burst   []byte
}

func (p *pipe) Connect(context.Context) (sdk.Connection, error) { return p, nil }

func (p *pipe) SessionID() string { return "" }

func (p *pipe) Close() error {
	p.child.Stop(0)
	return nil
}

// gather makes the next n calls leave in one write, so that they truly overlap.
func (p *pipe) gather(n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.awaited = n
}

func (p *pipe) Write(_ context.Context, msg jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	data = append(data, '\n')
	p.mu.Lock()
	if req, ok := msg.(*jsonrpc.Request); ok && req.ID.IsValid() {
		p.open[req.ID] = req.Method
		if p.awaited > 0 {
			p.burst, data = append(p.burst, data...), nil
			p.awaited--
			if p.awaited == 0 {
				data, p.burst = p.burst, nil
			}
		}
	}
	p.mu.Unlock()
	if len(data) == 0 {
		return nil
	}
	_, err = p.child.Stdin.Write(data)
	if err != nil {
		p.ended.Store(true)
		p.child.Stop(time.Second)
	}
	return err
}

func (p *pipe) Read(context.Context) (jsonrpc.Message, error) {
	for p.lines.Scan() {
		msg, err := p.parse(bytes.TrimSpace(p.lines.Bytes()))
		if err != nil {
			p.fault.Store(&err)
		}
		if err != nil || msg != nil {
			return msg, err
		}
	}
	if errors.Is(p.lines.Err(), bufio.ErrTooLong) {
		err := fmt.Errorf("the server wrote a line of more than %d MiB to its standard output", maxMessage>>20)
		p.fault.Store(&err)
		return nil, err
	}
	p.ended.Store(true)
	p.child.Stop(time.Second) // time enough to exit with a status of its own
	return nil, io.EOF
}

// parse returns the message on a line, or nil for one that the SDK need not see.
func (p *pipe) parse(line []byte) (jsonrpc.Message, error) {
	p.asides, p.asideLen = p.asides+1, p.asideLen+len(line)
	if p.asides > maxAsides || p.asideLen > maxAsideLen ||
		p.requests > maxRequests {
		return nil, errors.New("the server floods its standard output with messages that answer nothing")
	}
	quoted := safetext.Head(string(line[:min(len(line), 200)]), 160)
	switch {
	case len(line) == 0:
		return nil, nil
	case jsonvalue.DeeperThan(line, maxDepth):
		return nil, errTooDeep
	case !json.Valid(line):
		return nil, fmt.Errorf("the server wrote a line that is not JSON to its standard output: %q; over stdio that "+
			"is for MCP messages only, so send logs to standard error", quoted)
	}
	msg, err := jsonrpc.DecodeMessage(bytes.Clone(line))
	if err != nil {
		return nil, fmt.Errorf("the server wrote a line that is not a JSON-RPC message to its standard output: %q; "+
			"send logs to standard error", quoted)
	}
	res, isAnswer := msg.(*jsonrpc.Response)
	if !isAnswer {
		if req, _ := msg.(*jsonrpc.Request); req == nil || !req.ID.IsValid() {
			return nil, nil
		}
		p.requests++
		return msg, nil
	}
	p.asides, p.requests, p.asideLen = 0, 0, 0
	p.mu.Lock()
	method, asked := p.open[res.ID]
	delete(p.open, res.ID)
	p.mu.Unlock()
	if !asked {
		return nil, fmt.Errorf("the server answered with id %v, which no open request has: %q", res.ID.Raw(), quoted)
	}
	if method == "tools/call" && res.Error == nil && !isToolResult(res.Result) {
		return nil, fmt.Errorf(`the server answered a call with a result that has no "content": %q`, quoted)
	}
	return msg, nil
}

func isToolResult(result []byte) bool {
	var fields struct{ Content, StructuredContent, IsError, ResultType json.RawMessage }
	return json.Unmarshal(result, &fields) == nil &&
		len(fields.Content)+len(fields.StructuredContent)+len(fields.IsError)+len(fields.ResultType) > 0
}

// lastWords says how the server ended.
func (p *pipe) lastWords() string {
	p.child.Stop(time.Second)
	words := "exit status 0"
	if err := p.child.Wait(); err != nil {
		words = err.Error()
	}
	if stderr := p.child.Stderr(); stderr != "" {
		words += "; it said: " + stderr
	}
	return words
}
