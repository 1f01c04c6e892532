package play

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/dependency"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/mcpclient"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// A Stage is one fresh folder, and the server that runs on it. The server
// starts at the first call, so files can be put and rigged before it looks.
type Stage struct {
	// Reusable, if set before the server starts, allows [Stage.Reset].
	Reusable bool
	// Rig, if set before the server starts, stands between it and what it depends on.
	Rig *dependency.Rig
	// made holds the files that the server made when it first started.
	made    []patterns.File
	started bool

	server *Server
	folder *tree // nil over HTTP
	client *mcpclient.Client
	salt   script.Salt
	ids    map[string]IDs // by token, those of the record that holds it

	rigged   bool
	diskFull bool
	unheld   string
}

// Open prepares a stage. With salt, the tokens that reach the server are
// unique to it. The caller must call Close.
func (s *Server) Open(ctx context.Context, files []patterns.File, salt bool) (*Stage, error) {
	st := &Stage{server: s, ids: map[string]IDs{}}
	if salt || s.URL != "" {
		_, _ = rand.Read(st.salt[:]) // it never fails
	}
	if s.URL != "" {
		return st, nil
	}
	var err error
	st.folder, err = newTree()
	if err != nil {
		return nil, err
	}
	if err := s.furnish(ctx, st.folder, files); err != nil {
		st.Close()
		return nil, s.Secrets.Error(fmt.Errorf("preparing the case's folder: %w", err))
	}
	return st, nil
}

// Close kills the server and removes the folder.
func (st *Stage) Close() {
	if st.client != nil {
		st.client.Close()
	}
	if st.folder != nil {
		st.folder.Remove()
	}
}

// Client returns the connection to the server, which it starts if need be.
func (st *Stage) Client(ctx context.Context) (*mcpclient.Client, error) {
	if st.client != nil {
		return st.client, nil
	}
	var before []patterns.File
	var err error
	watches := st.Reusable && !st.started && st.folder != nil
	st.started = true
	if watches {
		before, err = st.folder.files()
	}
	if err == nil {
		st.client, err = st.server.connect(ctx, st.folder, st.Rig)
	}
	if watches && err == nil {
		st.made, err = st.folder.files()
		st.made = slices.DeleteFunc(st.made, func(f patterns.File) bool { return slices.Contains(before, f) })
	}
	return st.client, st.server.Secrets.Error(err)
}

// Place returns the stage's folders. Over HTTP there are none.
func (st *Stage) Place() dependency.Place {
	if st.folder == nil {
		return dependency.Place{}
	}
	return dependency.Place{Folder: st.folder.work, Temp: st.folder.Path(temp)}
}

// Reset leaves the folder with the files and those that the server made at its start. The server runs on.
func (st *Stage) Reset(ctx context.Context, files []patterns.File) error {
	clear(st.ids)
	return st.server.furnish(ctx, st.folder, slices.Concat(st.made, files))
}

// Stop shuts the server down in good order. The next call starts it again.
func (st *Stage) Stop() {
	if st.client == nil {
		return
	}
	patience := 3 * time.Second
	if st.server.lingers.Load() {
		patience = 300 * time.Millisecond
	}
	if !st.client.Shutdown(patience) {
		st.server.lingers.Store(true)
	}
	st.client = nil
}

// Snapshot reads the folder. Over HTTP it is empty.
func (st *Stage) Snapshot() (script.Snapshot, error) {
	if st.folder == nil {
		return script.Snapshot{}, nil
	}
	snap, err := st.folder.snapshot()
	snap.Tokens = script.SetOf(st.salt.Remove(strings.Join(snap.Tokens.Sorted(), " ")))
	snap.Text = st.local(snap.Text)
	return snap, err
}

// Files returns the folder's files, as a case would hold them.
func (st *Stage) Files() ([]patterns.File, error) {
	if st.folder == nil {
		return nil, nil
	}
	files, err := st.folder.files()
	for i := range files {
		files[i].Content = st.server.Secrets.Strike(files[i].Content)
	}
	return files, err
}

// IDs returns the ids that the server gave to the record holding a token, or nil.
func (st *Stage) IDs(token string) IDs { return maps.Clone(st.ids[token]) }

// Do takes one step, and returns an answer for each repeat that there was time for.
func (st *Stage) Do(ctx context.Context, step script.Step) ([]script.Answer, error) {
	repeats, err := step.Expand()
	if err != nil {
		return nil, err
	}
	// A slow server has not hung: repeats stop when they have had a third of the time left.
	began, allowed := time.Now(), time.Hour
	if deadline, ok := ctx.Deadline(); ok {
		allowed = time.Until(deadline) / 3
	}
	var answers []script.Answer
	for n, r := range repeats {
		if n > 0 && time.Since(began) > allowed {
			break
		}
		var more []script.Answer
		switch r.Kind {
		case script.Start:
			_, err = st.Client(ctx)
		case script.Restart:
			st.Stop()
		case script.Put:
			more = []script.Answer{{Sent: script.Tokens(r.Path + " " + r.Content)}}
			err = st.folder.put(patterns.File{Path: st.salt.Apply(r.Path), Content: st.salt.Apply(r.Content)})
		case script.Rig:
			err = st.rig(ctx, r)
		default:
			more, err = st.send(ctx, r)
		}
		if err != nil {
			return nil, err
		}
		answers = append(answers, more...)
	}
	return answers, nil
}

// ErrPrivileged says why a rig of permissions cannot hold on a [Server.Privileged].
var ErrPrivileged = errors.New("the server starts only with root's power over file permissions; run as another user")

func (st *Stage) rig(ctx context.Context, step script.Step) error {
	var failed error
	if step.Does == script.FillDisk {
		client, err := st.Client(ctx)
		if err != nil {
			return err
		}
		st.diskFull, failed = true, client.FillDisk()
	} else if st.server.Privileged && (step.Does == script.Unreadable || step.Does == script.ReadOnly) {
		failed = ErrPrivileged
	} else {
		failed = st.folder.rig(step.Does, st.salt.Apply(step.Path), st.salt.Apply(step.Content))
	}
	st.rigged = true
	if failed != nil {
		st.unheld = st.local(failed.Error())
	}
	return nil
}

// send makes expanded calls at once.
func (st *Stage) send(ctx context.Context, calls ...script.Step) ([]script.Answer, error) {
	answers := make([]script.Answer, len(calls))
	requests := make([]mcpclient.Request, len(calls))
	for i, call := range calls {
		args, _ := st.fillIDs("", call.Args).(map[string]any)
		// An id is the server's text, and could complete a path.
		if script.IDSyntax.MatchString(jsonvalue.Text(call.Args)) {
			if err := st.server.Guard.Args(args); err != nil {
				return nil, err
			}
		}
		answers[i].Sent = script.Tokens(jsonvalue.Text(args))
		requests[i] = mcpclient.Request{Tool: call.Tool, Args: script.MapArgs(args, st.remote)}
	}
	client, err := st.Client(ctx)
	if st.rigged && errors.Is(err, harness.ErrDied) {
		// Not to start on a damaged store is a way to report it.
		for i := range answers {
			answers[i].Refused, answers[i].Text = true, script.WouldNotStart+st.local(err.Error())
		}
		return answers, nil
	}
	if err != nil {
		return nil, err
	}
	results, err := client.Call(ctx, requests...)
	if err != nil {
		return nil, st.server.Secrets.Error(err)
	}
	for i, r := range results {
		answers[i].Refused, answers[i].Text = r.Refused, st.local(script.Collapse(r.Text))
		if !r.Refused {
			answers[i].Misfit = st.local(st.server.Outputs[calls[i].Tool].Misfit(r.Structured))
		}
		if !r.Refused && calls[i].Kind != script.Check {
			st.noteIDs(answers[i])
		}
	}
	return answers, nil
}

// remote turns the text of a case into what the server gets, and local does the reverse.
func (st *Stage) remote(text string) string {
	text = script.ToUUIDs(st.salt.Apply(text))
	if st.folder != nil {
		text = strings.ReplaceAll(text, script.Dir, st.folder.dir())
	}
	return text
}

func (st *Stage) local(text string) string {
	if st.folder != nil {
		dir := st.folder.dir()
		text = strings.NewReplacer(dir, script.Dir, filepath.ToSlash(dir), script.Dir,
			strings.Trim(jsonvalue.Text(dir), `"`), script.Dir, st.folder.Path("."), script.Dir+"/..").Replace(text)
	}
	return st.server.Secrets.Strike(st.salt.Remove(script.FromUUIDs(text)))
}

// NeedsFolder says why a script cannot run over HTTP, or returns "".
func NeedsFolder(s script.Script) string {
	if len(s.Files) > 0 || s.Has(script.Put) || s.Has(script.Rig) || s.Has(script.Restart) {
		return fmt.Sprintf("the case needs %s and a server of its own, and over HTTP there is neither", script.Dir)
	}
	return ""
}
