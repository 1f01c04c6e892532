// Package mcpaudit audits an unmodified MCP server. It joins the parts under it
// into a target and a suite for the harness:
//
//	hints      the user's optional YAML file
//	mcpclient  the connection to one server
//	script     the typed form of a case, its twin, and the guard against a stranger's
//	play       runs a script on a fresh folder and server
//	form       builds valid calls from schemas and examples
//	learn      tries the tools out, to see how they fit together
//	plan       turns what was learnt into generators
//	mcprule    the rule that judges a run
//	wrapper    in place of the last three, breaks what the server depends on
package mcpaudit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/dependency"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/hints"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/mcpclient"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/mcprule"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/plan"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/play"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/wrapper"
	"github.com/honestfuzz/honestfuzz/internal/launch"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/secret"
	"github.com/honestfuzz/honestfuzz/internal/workspace"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// The default limits. A case starts its server at least once, and may make hundreds of calls.
const (
	caseTimeout  = 30 * time.Second
	startTimeout = 20 * time.Second
	callTimeout  = 10 * time.Second
	reduceCalls  = 40
)

// Config says which server to audit. Package targets/mcp documents its fields.
type Config struct {
	Command   []string
	Env       []string
	Dir       string
	Workspace string
	URL       string
	Header    http.Header
	Tools     []string
	Config    string
	Timeout   time.Duration

	Dependencies dependency.Config
}

// A Target is a server under audit. It is safe for concurrent use.
type Target struct {
	config Config
	hints  *hints.File
	server *play.Server
	// Wrapper is set if dependencies are named. They are then broken, and not the store.
	Wrapper *wrapper.Audit

	mu     sync.Mutex
	name   string
	listed []mcpclient.Tool

	// turn is held during a case on a server whose state the cases share.
	turn chan struct{}
}

// New checks the configuration and reads its file. It starts nothing.
func New(c Config) (*Target, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	t := &Target{config: c, hints: &hints.File{}, turn: make(chan struct{}, 1)}
	var err error
	c.Env, err = launch.Settings(c.Env)
	if err != nil {
		return nil, err
	}
	if c.Config != "" {
		t.hints, err = hints.Load(c.Config)
		if err != nil {
			return nil, err
		}
	}
	if c.URL != "" && len(t.hints.Files)+len(t.hints.Prepare) > 0 {
		return nil, fmt.Errorf("%s has files or a prepare command, and over HTTP there is no folder for them", c.Config)
	}
	var source *workspace.Source
	if len(c.Dependencies.Files) > 0 && len(t.hints.Files)+len(t.hints.Prepare) == 0 {
		c.Workspace = cmp.Or(c.Workspace, ".")
	}
	if c.Workspace != "" {
		source, err = workspace.Survey(c.Workspace)
		if err != nil {
			return nil, err
		}
	}
	if c.Dir != "" {
		c.Dir, err = filepath.Abs(c.Dir)
		if err != nil {
			return nil, err
		}
	}
	named, err := t.hints.Named(c.Tools)
	t.server = &play.Server{Command: c.Command, Env: c.Env, Cwd: c.Dir, URL: c.URL, Headers: c.Header,
		Workspace: source, Files: t.hints.Files, Prepare: t.hints.Prepare,
		Secrets: secret.Of(c.Command, append(c.Env, c.URL), slices.Concat(slices.Collect(maps.Values(c.Header))...)...),
		Guard:   script.Guard{Tools: named, Trusted: t.hints.Text(), Cwd: c.Dir}}
	if err != nil {
		return nil, err
	}
	set, err := dependency.Open(c.Dependencies, c.Command, c.Env)
	if err == nil && !c.Dependencies.Empty() {
		t.Wrapper = wrapper.New(t.server, t.hints, set, c.Timeout)
	}
	return t, err
}

func (c Config) check() error {
	address, err := url.Parse(c.URL)
	on := c.Dependencies
	switch {
	case len(c.Command) > 0 == (c.URL != ""):
		return errors.New("give either the server's command, after --, or its --url")
	case c.URL == "" && len(c.Header) > 0:
		return errors.New("headers are for a server that is reached by --url")
	case c.URL == "" && on.Port != 0:
		return errors.New("--proxy-port is for a server that is reached by --url")
	case c.URL == "":
		return nil
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return errors.New("the server's URL is not an http or https address")
	case len(c.Env) > 0 || c.Dir != "" || c.Workspace != "":
		return errors.New("a server that is reached by --url is already running, so it cannot be given " +
			"--env, --cwd or --workspace")
	case on.Empty() && on.Port == 0:
	case len(on.Upstreams) != 1 || len(on.Programs)+len(on.Files) > 0 || on.Port < 1 || on.Port > 65535:
		return errors.New("of a server that is reached by --url, one --upstream can be broken: " +
			"give --proxy-port N, and point the server at http://127.0.0.1:N")
	}
	return nil
}

// Named returns the tools that may be called.
func (t *Target) Named() []string { return t.server.Guard.Tools }

// Tools returns the server's name and tool list. It calls no tool.
func (t *Target) Tools(ctx context.Context) (string, []mcpclient.Tool, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.name != "" {
		return t.name, t.listed, nil
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(t.config.Timeout, startTimeout))
	defer cancel()
	st, err := t.server.Open(ctx, t.hints.Files, false)
	if err != nil {
		return "", nil, err
	}
	defer st.Close()
	if t.Wrapper != nil {
		release, err := t.Wrapper.Attend(ctx, st)
		if err != nil {
			return "", nil, err
		}
		defer release()
	}
	client, err := st.Client(ctx)
	if os.Geteuid() == 0 && (errors.Is(err, harness.ErrDied) || errors.Is(err, fs.ErrPermission)) {
		t.server.Privileged = true // its own files may be another user's
		client, err = st.Client(ctx)
	}
	if errors.Is(err, harness.ErrDied) && t.config.Dir == "" {
		return "", nil, fmt.Errorf("the server would not start: %s\nIt runs in an empty folder, with a home of its "+
			"own and few variables: see --cwd and --env", err.Error())
	} else if err != nil {
		return "", nil, fmt.Errorf("the server would not start: %w", err)
	}
	t.listed, err = client.Tools(ctx)
	if err != nil {
		return "", nil, t.server.Secrets.Error(err)
	}
	t.server.Outputs = map[string]*mcpclient.Output{}
	for i := range t.listed {
		t.server.Outputs[t.listed[i].Name] = t.listed[i].Output
		t.listed[i].Description = t.server.Secrets.Strike(t.listed[i].Description)
	}
	t.name = t.server.Secrets.Strike(client.Name())
	if t.Wrapper != nil {
		t.Wrapper.Name, t.Wrapper.ID = t.name, t.id(t.Wrapper.Set.Names()...)
	}
	return t.name, t.listed, nil
}

// Suite tries the named tools out, and returns the cases that apply to them.
func (t *Target) Suite(ctx context.Context) (harness.Suite, error) {
	_, listed, err := t.Tools(ctx)
	if err != nil {
		return harness.Suite{}, err
	}
	if len(t.Named()) == 0 {
		return harness.Suite{}, fmt.Errorf("no tool was named, and only named tools are called. The server has:\n%s",
			Listing(listed))
	}
	if err := learn.Check(t.Named(), listed, t.hints); err != nil {
		return harness.Suite{}, err
	}
	suite, untested, err := t.plan(ctx, listed)
	if err != nil {
		return harness.Suite{}, err
	}
	for _, name := range t.Named() {
		setsUp := slices.ContainsFunc(t.hints.Setup, func(c hints.Call) bool { return c.Tool == name })
		if setsUp && untested[name] != "" && t.hints.Tool(name).Example.Args == nil {
			continue // it had to be named for that
		}
		why := "no case could make its work fail"
		if t.Wrapper == nil {
			why += ": keep the server's store in {dir}, or " + learn.Wraps
		}
		why = cmp.Or(untested[name], why)
		suite.Named = append(suite.Named, harness.Named{Kind: "tool", Name: name, Note: why})
	}
	return suite, nil
}

// plan returns the suite, and says by tool why it has no cases.
func (t *Target) plan(ctx context.Context, listed []mcpclient.Tool) (harness.Suite, map[string]string, error) {
	if t.Wrapper != nil {
		return t.Wrapper.Plan(ctx, learn.Named(t.Named(), listed, t.hints))
	}
	profile, err := learn.Learn(ctx, t.server, listed, t.hints, cmp.Or(t.config.Timeout, callTimeout))
	if err != nil {
		return harness.Suite{}, nil, err
	}
	t.server.Stateless.Store(profile.Stateless())
	suite := ReplaySuite()
	suite.Generators, suite.Notes, suite.Problems = plan.Generators(profile), profile.Notes, profile.Problems
	return suite, profile.Untested, nil
}

// ReplaySuite returns the suite without its generators, which is enough for saved cases.
func ReplaySuite() harness.Suite {
	own := slices.DeleteFunc(patterns.Catalog(), func(p patterns.Pattern) bool {
		return !slices.ContainsFunc(p.Variants, func(v patterns.Variant) bool { return v.Surface == patterns.MCP })
	})
	return harness.Suite{Patterns: own, Rules: []patterns.Rule{mcprule.Rule()}, Cases: 1, Timeout: caseTimeout,
		ReduceCalls: reduceCalls}
}

// Listing puts each tool on a line, with the start of its description.
func Listing(tools []mcpclient.Tool) string {
	if len(tools) == 0 {
		return "  no tools"
	}
	width := 0
	for _, t := range tools {
		width = min(40, max(width, len(t.Name)))
	}
	lines := make([]string, len(tools))
	for i, t := range tools {
		about, _, _ := strings.Cut(script.Brief(t.Description), ". ")
		lines[i] = strings.TrimRight(fmt.Sprintf("  %-*s  %s", width, script.Brief(t.Name), safetext.Head(about, 90)),
			" ")
	}
	return strings.Join(lines, "\n")
}

// Admit reports why a saved case, or its twin, may not be run on this target.
func (t *Target) Admit(c *patterns.Case) error {
	switch wraps := c.Surface == wrapper.Surface; {
	case wraps && t.Wrapper == nil:
		return errors.New("it breaks what the server depends on: give the same --upstream, --program or --file")
	case wraps:
		return t.Wrapper.Admit(c)
	case t.Wrapper != nil:
		return errors.New("it is a case of the server's store: replay it with no dependency named")
	}
	s, err := script.Read(c)
	if err == nil {
		err = t.server.Guard.Script(s)
	}
	if err == nil && c.Twin != nil {
		err = t.Admit(c.Twin)
		if err != nil {
			return fmt.Errorf("twin: %w", err)
		}
	}
	return err
}

// Open implements [harness.Target].
func (t *Target) Open(ctx context.Context) (harness.Session, error) {
	name, _, err := t.Tools(ctx)
	if err != nil {
		return nil, err
	}
	if t.Wrapper != nil {
		return t.Wrapper.Open(ctx)
	}
	return session{t, name, &play.Player{Server: t.server}}, nil
}

type session struct {
	*Target
	name   string
	player *play.Player
}

func (t *Target) id(more ...string) string {
	settings := slices.Concat(t.config.Env, t.Named(), t.hints.Prepare, []string{t.hints.Text()}, more)
	return launch.Identity(t.config.Command, settings...)
}

func (s session) Hello() harness.Hello {
	return harness.Hello{Name: s.name, ID: s.id(), Surfaces: []string{patterns.MCP}, SharedFiles: s.config.URL == ""}
}

func (s session) Close() error {
	s.player.Close()
	return nil
}

// Run makes a folder of its own rather than use the request's, since a rig may
// replace the folder itself.
func (s session) Run(ctx context.Context, req harness.Request) ([]patterns.Reply, error) {
	sc, err := script.Read(&patterns.Case{World: req.World, Steps: req.Steps})
	if err == nil {
		err = s.server.Guard.Script(sc)
	}
	if err != nil {
		return nil, fmt.Errorf("the case was not run: %w", err)
	}
	if !sc.Has(script.Call) {
		return []patterns.Reply{{Unsupported: true, Reason: "the case has no call to judge"}}, nil
	}
	if why := play.NeedsFolder(sc); why != "" && s.config.URL != "" {
		return []patterns.Reply{{Unsupported: true, Reason: why}}, nil
	}
	if s.config.URL != "" || sc.Salted() {
		var done func()
		ctx, done, err = s.awaitTurn(ctx)
		if err != nil {
			return nil, err
		}
		defer done()
	}
	trace, err := s.player.Run(ctx, sc)
	if err != nil {
		return nil, err
	}
	return trace.Replies(), nil
}

// awaitTurn waits until no other case is running, and returns a context whose
// clock starts then: time spent waiting is no hang of the server.
func (t *Target) awaitTurn(ctx context.Context) (context.Context, func(), error) {
	allowed := caseTimeout
	if deadline, ok := ctx.Deadline(); ok {
		allowed = time.Until(deadline)
	}
	base, interrupt := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() {
		if !errors.Is(ctx.Err(), context.DeadlineExceeded) {
			interrupt()
		}
	})
	select {
	case t.turn <- struct{}{}:
	case <-base.Done():
		interrupt()
		return nil, nil, ctx.Err()
	}
	own, cancel := context.WithTimeout(base, allowed)
	return own, func() { stop(); cancel(); interrupt(); <-t.turn }, nil
}
