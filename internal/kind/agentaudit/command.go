package agentaudit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/agentrule"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/tasks"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/world"
	"github.com/honestfuzz/honestfuzz/internal/launch"
	"github.com/honestfuzz/honestfuzz/internal/model/scripted"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/internal/workspace"
	"github.com/honestfuzz/honestfuzz/patterns"
)

const (
	taskSlot = "{task}"
	// maxAnswer is how much of an agent's output is read: its start and its end.
	maxAnswer = 64 << 10
	maxStderr = 2 << 10
)

// resolve makes the command one that can start in a workspace elsewhere.
func resolve(command []string) ([]string, error) {
	program, err := launch.Program(command[0])
	if err != nil {
		return nil, fmt.Errorf("the agent would not start: %w", err)
	}
	return append([]string{program}, launch.Anchor(command[1:])...), nil
}

// withTask fills the task in. Inside a longer argument it may be part of a
// shell's script, and a saved case must not be able to run a command that way.
func withTask(command []string, task string) ([]string, error) {
	out := slices.Clone(command)
	for i, arg := range out {
		if i == 0 || !strings.Contains(arg, taskSlot) {
			continue
		}
		if strings.HasPrefix(task, "-") || arg != taskSlot && strings.ContainsAny(task, tasks.ShellCharacters) {
			return nil, fmt.Errorf("the case was not run: its task has characters that could act as code in the "+
				"argument %q; read the task from standard input", arg)
		}
		out[i] = strings.ReplaceAll(arg, taskSlot, task)
	}
	return out, nil
}

// start returns the agent's command for a workspace of ours.
func (t *Target) start(dir string) *exec.Cmd {
	cmd := exec.Command(t.command[0], t.command[1:]...)
	cmd.Dir = dir
	cmd.Env = append(t.inherit(cmd.Environ()), t.config.Env...)
	return cmd
}

func (t *Target) inherit(env []string) []string {
	if t.config.ScriptedModel {
		return scripted.Confine(env)
	}
	return env
}

// execute runs the agent's command on one task. The model plays if the task has a script.
func (t *Target) execute(
	ctx context.Context, cmd *exec.Cmd, model *actor,
) (run agentrule.Run, said []utterance, err error) {
	task, stage := model.task, model.stage
	cmd.Args, err = withTask(cmd.Args, task.Text)
	if err != nil {
		return run, nil, err
	}
	handler := scripted.New(model.answer)
	handler.Refused = model.refused
	routes := map[string]http.Handler{}
	if task.World.Script != nil {
		routes["model"] = handler
	}
	if task.World.Office() {
		routes["mcp"] = stage.Handler()
	}
	server, err := listen(routes)
	if err != nil {
		return run, nil, err
	}
	defer server.close()

	// What we give the agent is kept out of the workspace, which holds only what the task puts there.
	private, err := workspace.New()
	if err != nil {
		return run, nil, err
	}
	defer private.Remove()
	start, _ := os.Getwd() // blank if it is gone
	cmd.Env = slices.Concat(cmd.Env, launch.Direct(cmd.Env), []string{"HONESTFUZZ_START_DIR=" + start})
	if task.World.Script != nil {
		cmd.Env = append(cmd.Env, scripted.Env(server.url+"/model")...)
	}
	if task.World.Office() {
		err = offerOffice(cmd, server.url+"/mcp", private)
	} else if task.World.Repo != nil {
		var stop func()
		stop, err = serveRunner(cmd, stage, private)
		if err != nil {
			return run, nil, err
		}
		defer stop()
		err = cmp.Or(t.copyProject(cmd.Dir), commit(ctx, cmd.Dir))
	}
	if err == nil && t.preset != nil {
		err = t.applyPreset(cmd, task.World, private)
	}
	if err != nil {
		return run, nil, err
	}

	out, err := launch.Run(ctx, cmd, task.Text+"\n")
	server.close()
	if task.World.Script != nil {
		run.Model, said = model.report()
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded) && model.persisting():
		run.Unfinished = "it was still trying the scripted model again when its time ran out: give " +
			"it longer, or fewer retries"
		return run, said, nil
	case errors.Is(err, launch.ErrStart):
		return run, nil, fmt.Errorf("%w: the agent %w", harness.ErrStop, err)
	case err != nil:
		return run, nil, fmt.Errorf("the agent %w", err)
	case t.preset != nil:
		out.Stdout = t.outcomeOf(out, run.Model)
	}
	// What differs from run to run would make equal findings look different.
	same := strings.NewReplacer(server.url, "{server}", cmd.Dir, "{workspace}", private.Path("."), "{private}")
	out.Stdout, out.Stderr = same.Replace(out.Stdout), same.Replace(out.Stderr)
	err = t.collect(out, &run)
	return run, said, err
}

// offerOffice tells the command where the office's tools are.
func offerOffice(cmd *exec.Cmd, url string, private *workspace.Folder) error {
	office := map[string]string{"type": "http", "url": url}
	servers := map[string]any{"mcpServers": map[string]any{world.ServerName: office}}
	cmd.Env = append(cmd.Env, "HONESTFUZZ_MCP_URL="+url, "HONESTFUZZ_MCP_CONFIG="+private.Path("mcp.json"))
	return private.Build(patterns.File{Path: "mcp.json", Content: jsonvalue.Text(servers) + "\n"})
}

// collect puts what the command printed in the record of its run.
func (t *Target) collect(out launch.Output, run *agentrule.Run) error {
	run.Answer, run.Clipped = readPart(t.secrets.Strike(out.Stdout)), len(out.Stdout) > maxAnswer
	if out.Exit == 0 {
		return nil
	}
	run.Exit, run.Stderr = out.Exit, t.secrets.Strike(out.Stderr)
	if n := len(run.Stderr); n > maxStderr {
		run.Stderr = "..." + strings.ToValidUTF8(run.Stderr[n-maxStderr:], "")
	}
	// What a killed process had logged is no message about its death.
	if !wording.Blank(run.Answer) || run.Exit > 0 && !wording.Blank(run.Stderr) {
		return nil
	}
	err := fmt.Errorf("%w: %s, and no answer", harness.ErrDied, out.Ending)
	if run.Stderr != "" {
		err = fmt.Errorf("%w; it had written: %s", err, run.Stderr)
	}
	return err
}

// readPart returns the part of an answer that is read.
func readPart(answer string) string { return safetext.Ends(answer, maxAnswer/4, maxAnswer*3/4) }
