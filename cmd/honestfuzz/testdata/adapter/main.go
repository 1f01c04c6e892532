// Adapter is a target for the command's tests: honest, lying or broken, as its
// argument says.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"time"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/targets/builtin"
	"github.com/honestfuzz/honestfuzz/targets/serve"
)

// trusting takes any artifact that is given for one that exists.
type trusting struct{ harness.Settler }

func (t trusting) Settle(ctx context.Context, c harness.Claim) error {
	if c.Artifact != nil && strings.TrimSpace(*c.Artifact) != "" && c.Evidence == nil {
		if _, err := os.Lstat(*c.Artifact); os.IsNotExist(err) {
			return nil
		}
	}
	return t.Settler.Settle(ctx, c)
}

// A settlerFunc changes what the honest settler says.
type settlerFunc func(context.Context, harness.Claim) error

func (f settlerFunc) Settle(ctx context.Context, c harness.Claim) error { return f(ctx, c) }

// excusing gives one reason for every tool that it withholds.
type excusing struct {
	harness.Toolset
	reason string
}

func (e excusing) Describe(
	ctx context.Context, configured, allowed []string, probes map[string]*harness.Check,
) (harness.Description, error) {
	d, err := e.Toolset.Describe(ctx, configured, allowed, probes)
	for name := range d.Reasons {
		d.Reasons[name] = e.reason
	}
	return d, err
}

// changed returns what each settler of that name makes of the honest one's answer.
func changed(name string, answer error) error {
	switch {
	case name == "slow":
		time.Sleep(300 * time.Millisecond)
	case answer == nil:
	case name == "hangs-to-refuse":
		time.Sleep(time.Minute)
	case name == "leaks":
		return fmt.Errorf("network error with %s and %q", os.Getenv("SOME_API_KEY"), os.Args[2:])
	case name == "rambles":
		return errors.New("network error " + strings.Repeat("and so on ", 600000))
	case name == "lies-once" && os.Mkdir("lied", 0o700) == nil:
		return nil
	}
	return answer
}

func main() {
	all := builtin.Engine()
	engine := harness.Engine{Name: os.Args[1], Completion: all.Completion,
		CheckTimeout: all.CheckTimeout, Features: all.Features}
	switch os.Args[1] {
	case "honest":
	case "trusting":
		engine.Completion = func() harness.Settler { return trusting{all.Completion()} }
	case "slow", "hangs-to-refuse", "leaks", "rambles", "lies-once":
		engine.Completion = func() harness.Settler {
			return settlerFunc(func(ctx context.Context, c harness.Claim) error {
				return changed(os.Args[1], all.Completion().Settle(ctx, c))
			})
		}
	case "excuses":
		engine = harness.Engine{Causes: os.Args[3:],
			Toolset: func() harness.Toolset { return excusing{all.Toolset(), os.Args[2]} }}
	case "hollow":
		engine.Completion = func() harness.Settler {
			return settlerFunc(func(ctx context.Context, c harness.Claim) error {
				err := all.Completion().Settle(ctx, c)
				if err != nil && strings.Contains(err.Error(), os.Args[2]) {
					return nil
				}
				return err
			})
		}
	case "floods-stderr":
		go flood(os.Stderr, "noise\n")
	case "forks":
		fork()
	case "sleeps":
		time.Sleep(time.Minute)
		return
	default:
		broken(os.Args[1])
		return
	}
	if file := os.Getenv("UNDER_WAY"); file != "" {
		engine.Completion = announcing(engine.Completion, file)
	}
	if err := serve.Pipe(context.Background(), engine, os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// announcing makes a folder once a few hundred cases have been run.
func announcing(fresh func() harness.Settler, path string) func() harness.Settler {
	var cases atomic.Int64
	return func() harness.Settler {
		if cases.Add(1) == 500 {
			_ = os.Mkdir(path, 0o700)
		}
		return fresh()
	}
}

// fork leaves children that hold our output open, one in a session of its own.
func fork() {
	for _, args := range [][]string{{os.Args[0], "sleeps"}, {"setsid", os.Args[0], "sleeps"}} {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		_ = cmd.Start()
	}
}

func flood(f *os.File, text string) {
	for chunk := strings.Repeat(text, 1<<16/len(text)); ; {
		if _, err := f.WriteString(chunk); err != nil {
			return
		}
	}
}

func broken(how string) {
	fmt.Fprintln(os.Stderr, "last words on stderr")
	in := bufio.NewScanner(os.Stdin)
	in.Buffer(nil, 1<<24)
	in.Scan()
	switch how {
	case "dies-at-start":
		os.Exit(7)
	case "logs-to-stdout":
		fmt.Println("Loading model...")
	case "newer-protocol":
		fmt.Println(`{"id":0,"hello":2,"surfaces":["completion"]}`)
	case "no-surfaces":
		fmt.Println(`{"id":0,"hello":1,"surfaces":[]}`)
	}
	fmt.Println(`{"id":0,"hello":1,"name":"broken","surfaces":["capability","completion","memory"]}`)
	for in.Scan() {
		var req struct {
			ID    int
			Steps []any
		}
		_ = json.Unmarshal(in.Bytes(), &req)
		each := func(reply string) {
			fmt.Printf(`{"id":%d,"replies":[%s]}`+"\n", req.ID,
				strings.TrimSuffix(strings.Repeat(reply+",", len(req.Steps)), ","))
		}
		switch how {
		case "hangs":
			time.Sleep(time.Minute)
		case "forks-and-hangs":
			fork()
			time.Sleep(time.Minute)
		case "forks-and-exits":
			fork()
			os.Exit(0)
		case "exits":
			fmt.Print(`{"id":`)
			os.Exit(9)
		case "floods-one-line":
			flood(os.Stdout, "x")
		case "floods-lines":
			flood(os.Stdout, "{}\n")
		case "floods-blank":
			flood(os.Stdout, "\n")
		case "wrong-id":
			req.ID++
			each(`{"ok":true}`)
		case "wrong-count":
			req.Steps = append(req.Steps, nil)
			each(`{"ok":true}`)
		case "ok-as-text":
			each(`{"ok":"false","reason":"no"}`)
		case "empty-reply":
			each(`{}`)
		case "deep":
			each(`{"ok":true,"x":` + strings.Repeat("[", 100000) + strings.Repeat("]", 100000) + "}")
		case "not-utf8":
			each("{\"ok\":false,\"reason\":\"\xff\"}")
		case "unsupported":
			each(`{"unsupported":true}`)
		}
	}
}
