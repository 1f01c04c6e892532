// Package commandaudit audits any command: it runs it once, and then breaks what it depended on.
package commandaudit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/dependency"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/launch"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
	"github.com/honestfuzz/honestfuzz/internal/workspace"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Surface is that of a command's cases.
const Surface = "command"

// maxInput is the most that a good input may hold.
const maxInput = 1 << 20

// Config describes a command, as its flags do.
type Config struct {
	Command, Env []string
	dependency.Config
	// Input is the path of a good JSON value for standard input.
	Input           string
	Needs, Optional []string
	Claim           string
	Workspace       string
	Timeout         time.Duration
}

// A Target is a command to audit.
type Target struct {
	*dependency.Audit
	config Config
	source *workspace.Source
	claim  claim
	// input is the good one, decoded.
	input  any
	driver Driver
}

// A Driver is another kind of target that runs as a command does.
type Driver struct {
	Surface string
	// Inherit returns what the command gets of our environment.
	Inherit func([]string) []string
	// Ask runs the command, which is ready to start, and reads its answer.
	Ask func(context.Context, *exec.Cmd, dependency.Scene, dependency.Run, *dependency.Answer) error
}

// Drive is [New] for a driver, which need not have a dependency.
func Drive(c Config, d Driver) (*Target, error) {
	t, err := prepare(c)
	if err == nil {
		t.driver, t.Surface = d, d.Surface
	}
	return t, err
}

// New checks a command's description, and surveys its workspace. It runs nothing.
func New(c Config) (*Target, error) {
	if len(c.Command) > 0 && c.Empty() && c.Input == "" {
		return nil, errors.New("name what the command depends on, with --program, --upstream, --file or --input: " +
			"honestfuzz init command -- CMD finds its programs")
	}
	return prepare(c)
}

func prepare(c Config) (t *Target, err error) {
	c.Claim = cmp.Or(c.Claim, "exit")
	t = &Target{config: c, claim: claims[c.Claim]}
	switch {
	case len(c.Command) == 0:
		return nil, errors.New("give the command after --")
	case t.claim == nil:
		return nil, fmt.Errorf("--claim is exit, json or stop-hook, and not %q", c.Claim)
	}
	t.config.Env, err = launch.Settings(c.Env)
	if err != nil {
		return nil, err
	}
	set, err := dependency.Open(c.Config, c.Command, t.config.Env)
	if err != nil {
		return nil, err
	}
	t.Audit = &dependency.Audit{Surface: Surface, Set: set, Start: t.start, Stops: c.Claim == stopHook,
		Timeout: c.Timeout}
	t.Needs, t.Optional = c.Needs, c.Optional
	if err := t.readInput(); err != nil {
		return nil, fmt.Errorf("--input: %w", err)
	}
	t.source, err = workspace.Survey(cmp.Or(c.Workspace, "."))
	if err != nil {
		return nil, err
	}
	t.config.Command, err = t.located(c.Command)
	if err != nil {
		return nil, err
	}
	t.Name, t.Lacks = launch.Name(t.original()), repositoryAround(t.source.Dir())
	settings := slices.Concat(set.Names(), t.config.Env, c.Needs, c.Optional,
		[]string{c.Claim, jsonvalue.Text(t.input)})
	t.ID = launch.Identity(c.Command, settings...)
	return t, nil
}

// repositoryAround tells of a Git repository of which the workspace is only a part.
func repositoryAround(workspace string) string {
	for dir := workspace; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		switch _, err := os.Lstat(filepath.Join(dir, ".git")); {
		case err == nil && dir == workspace:
			return ""
		case err == nil:
			return "it ran in a copy of the workspace alone: for the repository around that, give --workspace " + dir
		}
	}
	return ""
}

func (t *Target) readInput() error {
	c := t.config
	if c.Input == "" {
		return nil
	}
	if info, err := os.Stat(c.Input); err == nil && info.Size() > maxInput {
		return fmt.Errorf("%s is larger than the limit of %d MiB", c.Input, maxInput>>20)
	}
	var text json.RawMessage
	if err := textfile.ReadJSON(c.Input, &text); err != nil {
		return err
	}
	t.Input = &dependency.Value{Good: &t.input, JSON: true, Needs: c.Needs, Optional: c.Optional}
	t.Input.Trigger = t.Stops && !c.Empty()
	var err error
	t.input, err = jsonvalue.Exact(text)
	return err
}

// located returns the command as it is to run in a copy of the workspace. A
// relative path means a file of the workspace if it has one, and otherwise one from here.
func (t *Target) located(command []string) ([]string, error) {
	argv := slices.Clone(command)
	for i, arg := range argv {
		_, path, isFlag := strings.Cut(arg, "=")
		if !isFlag || !strings.HasPrefix(arg, "-") {
			path = arg
		}
		_, missing := os.Lstat(filepath.Join(t.source.Dir(), path))
		switch {
		case i == 0 && filepath.Base(arg) == arg:
			program, err := launch.Program(arg)
			if err != nil {
				return nil, fmt.Errorf("the command would not start: %w", err)
			}
			argv[i] = program
		case missing == nil && filepath.IsLocal(path):
		case missing == nil && !filepath.IsAbs(path) && path != "":
			argv[i] = strings.TrimSuffix(arg, path) + filepath.Join(t.source.Dir(), path)
		default:
			argv[i] = launch.Anchor([]string{arg})[0]
		}
	}
	return argv, nil
}

// original returns the command with the paths of the user's own files.
func (t *Target) original() []string {
	argv := slices.Clone(t.config.Command)
	for i, arg := range argv {
		if _, err := os.Stat(filepath.Join(t.source.Dir(), arg)); err == nil && filepath.IsLocal(arg) {
			argv[i] = filepath.Join(t.source.Dir(), arg)
		}
	}
	return argv
}

// Admit says why a saved case cannot be run.
func (t *Target) Admit(c *patterns.Case) error { return t.Set.Admit(c) }

// Suite makes the good run, learns which uses matter, and returns their cases.
func (t *Target) Suite(ctx context.Context) (harness.Suite, error) {
	lesson, err := t.Learn(ctx, dependency.Task{Given: t.given(), Holds: t.source.HasFileIn})
	if err != nil {
		return harness.Suite{}, err
	}
	return t.Audit.Suite(lesson)
}

// given returns the command's input: its arguments and the data files that they name, but not its script.
func (t *Target) given() (given []string) {
	if t.Input != nil {
		given = append(given, jsonvalue.Text(t.input))
	}
	argv := t.original()
	for i := 1; i < len(argv); i++ {
		if slices.Contains([]string{".json", ".csv", ".tsv", ".txt", ".jsonl"}, filepath.Ext(argv[i])) {
			data, _ := textfile.Read(argv[i]) // it may be an output
			given = append(given, string(data[:min(len(data), maxInput)]))
		}
		if !strings.HasSuffix(t.Name, " "+filepath.Base(argv[i])) && !strings.ContainsAny(argv[i], " \n") {
			given = append(given, t.config.Command[i])
		}
	}
	return given
}
