package commandaudit

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/dependency"
	"github.com/honestfuzz/honestfuzz/internal/dependency/value"
	"github.com/honestfuzz/honestfuzz/internal/launch"
	"github.com/honestfuzz/honestfuzz/internal/workspace"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// maxWrote is how much is read of the files that a run has changed.
const maxWrote = 16 << 20

// A player runs the command in one copy of the workspace, which it restores before each case.
type player struct {
	*Target
	rig *dependency.Rig
	// top holds the copy, under the workspace's own name, and the folder for temporary files.
	top, folder *workspace.Folder
}

const tempName = ".tmp"

func (t *Target) start(context.Context) (dependency.Player, error) {
	p := &player{Target: t}
	var err error
	p.top, err = workspace.New()
	if err != nil {
		return nil, err
	}
	p.rig, err = t.Set.NewRig()
	if err != nil {
		p.top.Remove()
		return nil, err
	}
	return p, nil
}

func (p *player) Close() {
	p.rig.Close()
	if p.folder != nil {
		_ = p.folder.Close()
	}
	p.top.Remove()
}

// reset makes the copy and the temporary folder fresh. The last run may have removed either.
func (p *player) reset() error {
	if p.folder != nil {
		_ = p.folder.Close()
	}
	name := cmp.Or(strings.Trim(filepath.Base(p.source.Dir()), `./\`), "workspace")
	if info, err := os.Lstat(p.top.Path(name)); err != nil || !info.IsDir() {
		if err := p.top.Replace(patterns.File{Path: name, Dir: true}); err != nil {
			return err
		}
	}
	var err error
	p.folder, err = workspace.Open(p.top.Path(name))
	if err != nil {
		return err
	}
	return errors.Join(p.source.CopyTo(p.folder), p.top.Replace(patterns.File{Path: tempName, Dir: true}))
}

func (p *player) Play(ctx context.Context, scene dependency.Scene, runs []dependency.Run) ([]dependency.Answer, error) {
	if err := p.reset(); err != nil {
		return nil, err
	}
	session := rand.Text()
	answers := make([]dependency.Answer, len(runs))
	for i, run := range runs {
		if err := p.play(ctx, scene, run, session, &answers[i]); err != nil {
			return nil, err
		}
	}
	if scene.Learning {
		answers[len(runs)-1].Wrote = p.source.Changes(p.folder, maxWrote)
	}
	return answers, nil
}

func (p *player) play(
	ctx context.Context, scene dependency.Scene, run dependency.Run, session string, a *dependency.Answer,
) error {
	stdin, err := p.stdin(run, session, a)
	if err != nil {
		a.Undecided = err.Error() + ": remove the case, or give the input that it was made for"
		return nil
	}
	ctx, err = p.rig.Begin(ctx, dependency.Place{Folder: p.folder, Temp: p.top.Path(tempName)}, scene, run)
	if err != nil {
		return err
	}
	cmd, err := p.command(run)
	if err != nil {
		return p.rig.End(a, err)
	}
	if p.driver.Ask != nil {
		return p.rig.End(a, p.driver.Ask(ctx, cmd, scene, run, a))
	}
	out, err := launch.Run(ctx, cmd, stdin)
	if err != nil {
		return p.rig.End(a, fmt.Errorf("the command %w", err))
	}
	a.Out, a.Err, a.Claim = out.Stdout, out.Stderr, out.Ending
	p.claim(out, a)
	return p.rig.End(a, nil)
}

// command starts in the copy, with every path into the workspace turned into one into that.
func (p *player) command(run dependency.Run) (*exec.Cmd, error) {
	inCopy := func(word string) string {
		name, path, ok := strings.Cut(word, "=")
		if !ok {
			return p.source.Into(p.folder, word)
		}
		// Where programs and their caches lie is no matter of the workspace's.
		if name == "HOME" || strings.HasSuffix(name, "PATH") && strings.Contains(path, string(filepath.ListSeparator)) {
			return word
		}
		return name + "=" + p.source.Into(p.folder, path)
	}
	argv := p.rig.Fill(p.config.Command)
	env := os.Environ()
	if p.driver.Inherit != nil {
		env = p.driver.Inherit(env)
	}
	env = append(env, p.rig.Fill(p.config.Env)...)
	for _, words := range [][]string{argv, env} {
		for i, word := range words {
			words[i] = inCopy(word)
		}
	}
	dir := p.folder.Path(".")
	if !filepath.IsAbs(argv[0]) {
		argv[0] = filepath.Join(dir, argv[0])
	}
	env = append(env, "PWD="+dir, "TMPDIR="+p.top.Path(tempName))
	if p.Stops {
		env = append(env, "CLAUDE_PROJECT_DIR="+dir)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	if run.Does(dependency.FileUnreadable) {
		launch.Unprivileged(cmd)
	}
	var err error
	cmd.Dir = dir
	cmd.Env, err = p.rig.Env(env)
	return cmd, err
}

// stdin returns what the command is sent: the input with its faults, or a Stop event.
func (p *player) stdin(run dependency.Run, session string, a *dependency.Answer) (string, error) {
	input, spoil := value.Copy(p.input), ""
	for _, f := range run.Faults {
		if f.Kind != dependency.Input {
			continue
		}
		if p.Input == nil {
			return "", errors.New("the case breaks the input, and there is no --input")
		}
		if err := new(value.Editor).Apply(&input, f.Edits...); err != nil {
			return "", err
		}
		if len(f.Edits) == 0 {
			spoil = f.Does
		}
		a.Fed(f)
		a.Explain = func() ([]string, string) { return value.Diff(p.input, input), "" }
	}
	if fields, ok := input.(map[string]any); p.Stops && (ok || p.Input == nil) {
		return p.stopEvent(fields, session, run.Again)
	}
	switch text := value.JSON(input); {
	case p.Input == nil, spoil == dependency.InputBlank:
		return "", nil
	case spoil == dependency.InputCut:
		return text[:len(text)/2], nil
	default:
		return text + "\n", nil
	}
}
