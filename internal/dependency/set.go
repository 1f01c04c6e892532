package dependency

import (
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/honestfuzz/honestfuzz/internal/dependency/upstream"
	"github.com/honestfuzz/honestfuzz/internal/secret"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// The default and the most for [Config.Stall].
const (
	DefaultStall = 6 * time.Second
	maxStall     = 10 * time.Minute
)

// Config names a target's dependencies, as the flags do.
type Config struct {
	Programs, Upstreams, Files []string
	// Record is a HAR file to save the upstreams' replies in.
	Record string
	// Stall is how long a hang waits for the target to give up. Zero means DefaultStall.
	Stall time.Duration
	// Port, if set, is that of the first upstream, for a target that is running already.
	Port int
	// Watch only lists the programs that the target itself runs. There may be thousands.
	Watch bool
}

// Empty reports whether no dependency is named.
func (c Config) Empty() bool { return len(c.Programs)+len(c.Upstreams)+len(c.Files) == 0 }

// A Set is the dependencies of one target.
type Set struct {
	config   Config
	services []*upstream.Service
	// named has a use without a key for each.
	named []Use
	// argv and env are the target's, and may hold secrets.
	argv, env []string
	secrets   secret.Set
}

// Open checks the dependencies of a target with that command line and those
// settings. Services in this process may be given beside them.
func Open(c Config, argv, env []string, own ...*upstream.Service) (*Set, error) {
	s := &Set{config: c, services: own, argv: slices.Concat(argv, c.Upstreams), env: env}
	s.config.Stall, s.secrets = cmp.Or(c.Stall, DefaultStall), secret.Of(s.argv, env)
	if c.Stall < 0 || c.Stall > maxStall {
		return nil, fmt.Errorf("--stall runs from 0 to %v", maxStall)
	}
	for _, name := range c.Programs {
		if name == "" || strings.ContainsAny(name, `/\`) {
			return nil, fmt.Errorf("--program takes a name that is found on PATH, and %q is a path or blank", name)
		}
		s.named = append(s.named, Use{Kind: Program, Of: name})
	}
	for _, spec := range c.Upstreams {
		service, err := upstream.Parse(spec)
		if err != nil {
			return nil, fmt.Errorf("--upstream: %w", s.secrets.Error(err))
		}
		if file := service.File(); file != "" && c.Record != "" && textfile.Within(c.Record, file) {
			return nil, fmt.Errorf("--record %s is an input of this command: write to another file", c.Record)
		}
		s.services = append(s.services, service)
	}
	for _, service := range s.services {
		s.named = append(s.named, Use{Kind: Upstream, Of: service.Name})
	}
	for _, name := range c.Files {
		if !filepath.IsLocal(name) {
			return nil, fmt.Errorf("--file takes a path inside the workspace, relative to it, and %q is not one", name)
		}
		s.named = append(s.named, Use{Kind: File, Of: filepath.ToSlash(filepath.Clean(name))})
	}
	seen := map[Use]bool{}
	for _, u := range s.named {
		if seen[u] {
			return nil, fmt.Errorf("--%s names %s twice", u.Kind, u.Of)
		}
		seen[u] = true
	}
	if c.Record == "" {
		return s, nil
	}
	if len(s.services) == 0 {
		return nil, errors.New("--record needs an --upstream")
	}
	return s, textfile.Writable(filepath.Dir(c.Record))
}

// Inputs returns the files that the set reads.
func (s *Set) Inputs() (files []string) {
	for _, service := range s.services {
		if file := service.File(); file != "" {
			files = append(files, file)
		}
	}
	return files
}

// Names returns what tells this set from another, wherever its services listen.
func (s *Set) Names() (names []string) {
	for _, u := range s.named {
		names = append(names, string(u.Kind)+" "+u.Of)
	}
	return names
}

// Admit says why a saved case cannot be run. It may break only what the user has named.
func (s *Set) Admit(c *patterns.Case) error {
	c, err := Read(c)
	if err != nil {
		return err
	}
	for _, run := range Runs(c.Steps) {
		if err := s.admit(run); err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) admit(run Run) error {
	for _, f := range run.Faults {
		if f.Kind != Input && !slices.Contains(s.named, Use{Kind: f.Kind, Of: f.Of}) {
			return fmt.Errorf("it breaks the %s %.80q, which is not named: name it with --%[1]s", f.Kind, f.Of)
		}
	}
	return nil
}

// unused says why a dependency may never have been used.
func unused(u Use) string {
	switch _, err := exec.LookPath(u.Of); {
	case u.Kind == Program && err != nil:
		return "it is not on PATH, and the good run did not start it"
	case u.Kind == Program:
		return "the good run did not start it from PATH: " +
			"did the target skip that step, call it by its path, or put a folder of its own first?"
	case u.Kind == File:
		return "the good run did not read it, and does as well without: is it read by a path outside the workspace?"
	case strings.Contains(u.Of, "://"):
		return "no request of the good run came through the proxy: does the target heed HTTPS_PROXY and trust " +
			"SSL_CERT_FILE?"
	}
	return "no request of the good run came to it: does the target take its address from " + u.Of + "?"
}
