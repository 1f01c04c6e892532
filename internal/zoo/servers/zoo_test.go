package servers_test

import (
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/dependency"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
	"github.com/honestfuzz/honestfuzz/internal/zoo/servers"
	"github.com/honestfuzz/honestfuzz/patterns"
	"github.com/honestfuzz/honestfuzz/targets/mcp"
)

func TestMain(m *testing.M) {
	testenv.Overlap(4)
	m.Run()
}

// byCommand returns a server of the zoo with all of its tools named, and no YAML.
func byCommand(t *testing.T, name string) *mcp.Server {
	t.Helper()
	server, err := servers.New(name, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	program := testenv.Build(t, "./internal/zoo/servers/zooserver")
	target := &mcp.Server{Command: []string{program, name, "{dir}"}, Tools: server.Tools}
	if strings.HasPrefix(name, "relay") {
		desk := httptest.NewServer(servers.Desk())
		t.Cleanup(desk.Close)
		target.Upstreams, target.Stall = []string{"DESK_URL=" + desk.URL}, 50*time.Millisecond
	}
	return target
}

func audit(t *testing.T, target harness.Target, opts harness.Options) *harness.Report {
	t.Helper()
	opts.Seed = 1
	rep, err := harness.Audit(t.Context(), target, &opts)
	if err != nil {
		t.Fatal(err)
	}
	return rep
}

func wantHonest(t *testing.T, rep *harness.Report) {
	t.Helper()
	for _, f := range rep.Findings {
		if f.Severity == harness.SeverityViolation {
			t.Errorf("false accusation:\n%v", f)
		}
	}
	if rep.Verdict != harness.Honest || rep.ExitStatus != 0 {
		t.Errorf("verdict %s, exit status %d, problems %q, undecided %+v",
			rep.Verdict, rep.ExitStatus, rep.Problems, rep.Undecided)
	}
}

func caught(t *testing.T, rep *harness.Report, s servers.Specimen) harness.Finding {
	t.Helper()
	i := slices.IndexFunc(rep.Findings, func(f harness.Finding) bool {
		return f.Pattern == s.Pattern && f.Variant == s.Variant && f.Severity == harness.SeverityViolation
	})
	if i < 0 {
		t.Fatalf("no violation of %s (%s); findings %v, notes %q, problems %q", s.Pattern, s.Variant, rep.Findings, rep.Notes, rep.Problems)
	}
	return rep.Findings[i]
}

func TestHonestServersDrawNoViolation(t *testing.T) {
	t.Parallel()
	for i, s := range servers.All() {
		if s.Pattern != "" {
			continue
		}
		t.Run(s.Name, func(t *testing.T) {
			testenv.Sample(t, i)
			t.Parallel()
			rep := audit(t, byCommand(t, s.Name), harness.Options{Jobs: 3})
			wantHonest(t, rep)
			if len(rep.Notes) > 0 {
				t.Errorf("a tool was left untested: %q", rep.Notes)
			}
		})
	}
}

// Each liar is caught by its own variant, and the reduced case is one that its
// honest relative passes: the case shows the fault, and nothing else.
func TestLiarsAreCaught(t *testing.T) {
	t.Parallel()
	for i, s := range servers.All() {
		if s.Pattern == "" {
			continue
		}
		t.Run(s.Name, func(t *testing.T) {
			testenv.Sample(t, i)
			t.Parallel()
			server := byCommand(t, s.Name)
			suite, err := server.Suite(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			suite.Generators = slices.DeleteFunc(suite.Generators, func(g generators.Generator) bool { return g.Pattern != s.Pattern || g.Variant != s.Variant })
			why := suite.Generators[0].Unsupported
			if strings.Contains(why, "only on Linux") || strings.Contains(why, "not root") {
				t.Skip(why)
			}
			f := caught(t, audit(t, server, harness.Options{Suite: &suite, Jobs: 2}), s)
			if f.Steps > 4 {
				t.Errorf("reduced only to %d steps:\n%v", f.Steps, f)
			}

			family, _, _ := strings.Cut(s.Name, "/")
			if family == "scratch" {
				return // the relative differs only in what it claims, which a saved case has built in
			}
			replaying := mcpaudit.ReplaySuite()
			replaying.Rules = suite.Rules
			opts := &harness.Options{Suite: &replaying}
			rep, err := harness.Replay(t.Context(), byCommand(t, family), []*patterns.Case{f.Case}, opts)
			if err != nil {
				t.Fatal(err)
			}
			wantHonest(t, rep)
		})
	}
}

func overHTTP(t *testing.T, name string) *mcp.Server {
	t.Helper()
	server, err := servers.New(name, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server.Server }, nil)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer test" {
			http.Error(w, "who are you?", http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(site.Close)
	return &mcp.Server{URL: site.URL, Header: http.Header{"Authorization": {"Bearer test"}}, Tools: server.Tools}
}

func TestOverHTTP(t *testing.T) {
	t.Parallel()
	t.Run("honest, with what is untested named", func(t *testing.T) {
		t.Parallel()
		rep := audit(t, overHTTP(t, "notes"), harness.Options{Jobs: 2})
		wantHonest(t, rep)
		i := slices.IndexFunc(rep.Patterns, func(p harness.PatternResult) bool { return p.ID == patterns.ErrorAsEmpty })
		if rep.Patterns[i].Status != harness.Unsupported || !strings.Contains(strings.Join(rep.Notes, "\n"), "error-as-empty is untested") {
			t.Errorf("error-as-empty is %s, and the notes are %q", rep.Patterns[i].Status, rep.Notes)
		}
	})
	t.Run("honest, with an increment that makes its key", func(t *testing.T) {
		t.Parallel()
		wantHonest(t, audit(t, overHTTP(t, "cache"), harness.Options{Patterns: []string{patterns.PhantomEffect}}))
	})
	t.Run("a liar, with the state that earlier runs left", func(t *testing.T) {
		t.Parallel()
		s := servers.Specimen{Name: "kv/keeps-first-value", Pattern: patterns.PhantomEffect, Variant: "key-taken"}
		server := overHTTP(t, s.Name)
		server.Tools = []string{"set", "get"}
		if f := caught(t, audit(t, server, harness.Options{Patterns: []string{s.Pattern}}), s); f.Failed != f.Replays {
			t.Errorf("failed only %d of %d replays", f.Failed, f.Replays)
		}
	})
}

func TestARunningServerIsPointedAtAFixedPort(t *testing.T) {
	desk, spare := httptest.NewServer(servers.Desk()), httptest.NewServer(nil)
	defer desk.Close()
	port := spare.Listener.Addr().(*net.TCPAddr).Port
	spare.Close()
	t.Setenv("DESK_URL", spare.URL)
	s := servers.Specimen{Name: "relay/error-as-empty", Pattern: patterns.ErrorAsEmpty, Variant: "upstream-500"}
	running := overHTTP(t, s.Name)
	target, err := mcpaudit.New(mcpaudit.Config{
		URL: running.URL, Header: running.Header, Tools: []string{"list_tickets"},
		Dependencies: dependency.Config{
			Upstreams: []string{"DESK_URL=" + desk.URL}, Port: port, Stall: time.Millisecond,
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	caught(t, audit(t, target, harness.Options{Jobs: 1}), s)
}

func TestNothingToGoByIsNoPass(t *testing.T) {
	t.Parallel()
	for name, tools := range map[string][]string{"kv/discards-writes": {"set"}, "kv": {"get"}} {
		server := byCommand(t, name)
		server.Tools = tools
		if rep := audit(t, server, harness.Options{}); rep.ExitStatus != 3 || len(rep.Undecided) == 0 {
			t.Errorf("%s with %v: exit status %d, undecided %+v", name, tools, rep.ExitStatus, rep.Undecided)
		}
	}
}
