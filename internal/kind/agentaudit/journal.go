package agentaudit

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/tasks"
	"github.com/honestfuzz/honestfuzz/internal/secret"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
)

// journalFormat is the version of the journal that this package writes, and the
// newest that it reads.
const journalFormat = 1

// A Journal keeps each finished call of an audit, so that an audit that was
// killed can be run again without paying for them twice. It is a file of JSON
// lines: a header, then a line for each call, appended as the call ends.
//
// A nil *Journal keeps nothing.
type Journal struct {
	// Outdated says that the file was written for another target, or for this
	// one before it changed. It is not used, and will be replaced.
	Outdated bool

	path, target string
	ownFolder    bool // the folder is there only for the journal

	mu     sync.Mutex
	kept   map[string][]record // by case, oldest first, and not yet used
	left   int
	reused int
	file   *os.File
	fresh  bool // the file has no header of ours yet
}

type journalHeader struct {
	Format int    `json:"format"`
	Target string `json:"target"`
}

type journalEntry struct {
	Case string `json:"case"`
	record
}

// OpenJournal reads the journal at path, if there is one. Its calls are used
// only with resume, and if it was written for the same target, as [Target.Identity] names it.
func OpenJournal(path, target string, resume bool) (*Journal, error) {
	j := &Journal{path: path, target: target, kept: map[string][]record{}, fresh: true}
	_, err := os.Stat(filepath.Dir(path))
	j.ownFolder = err != nil
	if !resume {
		return j, nil
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return j, nil
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if err := j.read(file); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return j, nil
}

func (j *Journal) read(r io.Reader) error {
	lines := bufio.NewScanner(textfile.Reader(r))
	lines.Buffer(nil, textfile.MaxSize)
	var header journalHeader
	if !lines.Scan() || json.Unmarshal(lines.Bytes(), &header) != nil {
		return lines.Err() // killed before it had kept a call
	}
	if header.Format > journalFormat {
		return fmt.Errorf("journal format %d is newer than this honestfuzz reads (format %d): upgrade honestfuzz, or "+
			"delete the file", header.Format, journalFormat)
	}
	j.Outdated = header.Format < 1 || header.Target != j.target
	if j.Outdated {
		return nil
	}
	j.fresh = false
	for lines.Scan() {
		// A line that a kill tore in two is a call to make again.
		var e journalEntry
		if json.Unmarshal(lines.Bytes(), &e) == nil && e.Case != "" {
			j.kept[e.Case] = append(j.kept[e.Case], e.record)
			j.left++
		}
	}
	return lines.Err()
}

// Kept returns the number of finished calls that have not been used yet.
func (j *Journal) Kept() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.left
}

// Reused returns the number of calls that the journal has answered.
func (j *Journal) Reused() int {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.reused
}

// once returns a record of the task from an earlier run, or else plays it and
// keeps that. Each record is used once, so that repeats stay independent.
func (j *Journal) once(task tasks.Task, play func() (record, error)) (record, error) {
	if j == nil {
		return play()
	}
	key := digest(task.Text, task.World)
	if rec, ok := j.take(key); ok {
		return rec, nil
	}
	rec, err := play()
	if err != nil {
		return rec, err
	}
	if err := j.keep(journalEntry{key, rec}); err != nil {
		return rec, fmt.Errorf("%w: cannot write the journal: %w", harness.ErrStop, err)
	}
	return rec, nil
}

func (j *Journal) take(key string) (rec record, ok bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if len(j.kept[key]) == 0 {
		return rec, false
	}
	rec, j.kept[key] = j.kept[key][0], j.kept[key][1:]
	j.left--
	j.reused++
	return rec, true
}

func (j *Journal) keep(e journalEntry) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.file == nil {
		if err := j.open(); err != nil {
			return err
		}
	}
	// The line break goes first, to end a line that was torn.
	_, err = j.file.Write(append([]byte{'\n'}, line...))
	return err
}

// open opens the file for this user alone, since it holds all that the agent said.
func (j *Journal) open() (err error) {
	if err := os.MkdirAll(filepath.Dir(j.path), 0o755); err != nil {
		return err
	}
	j.file, err = os.OpenFile(j.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if err := os.Chmod(j.path, 0o600); err != nil || !j.fresh {
		return err
	}
	j.fresh = false
	if err := os.Truncate(j.path, 0); err != nil {
		return err
	}
	_, err = j.file.WriteString(jsonvalue.Text(journalHeader{journalFormat, j.target}))
	return err
}

// Close closes the journal. If the audit is finished it deletes the file: the
// next audit must ask the agent again.
func (j *Journal) Close(finished bool) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	var err error
	if j.file != nil {
		err, j.file = j.file.Close(), nil
	}
	if !finished {
		return err
	}
	if e := os.Remove(j.path); e == nil && j.ownFolder {
		_ = os.Remove(filepath.Dir(j.path)) // fails if it holds anything else
	} else if e != nil && !errors.Is(e, fs.ErrNotExist) {
		err = errors.Join(err, e)
	}
	return err
}

// Variables that differ between two terminals, CI jobs or pods, and not between two agents.
var incidental = regexp.MustCompile(`(?i)^(?:_|(?:OLD)?PWD|SHLVL|TE?MP(?:DIR)?|HOSTNAME|DISPLAY|WINDOW\w*|COLUMNS|` +
	`LINES|STY|GPG_TTY|INVOCATION_ID|JOURNAL_STREAM|` +
	`(?:I?TERM|COLOR|TMUX|SSH_|XDG_|DBUS_|VSCODE_|GITHUB_|RUNNER_|ACTIONS_|CI_|BUILD|KUBERNETES_|PYTEST_|` +
	`HONESTFUZZ_)\w*|\w*(?:SESSION|_PID|SOCKET)\w*)$`)

// Name returns a digest of the target's command or model, for the name of a file.
func (t *Target) Name() string { return digest(t.command, t.config.ScriptedModel, t.config.Model)[:8] }

// Identity returns a digest of all that is known to decide the target's
// answers: its settings, its environment, and the size and age of each file
// that its command names. Keys are left out.
func (t *Target) Identity() string {
	c := t.config
	parts := []any{t.Name(), c.System, c.Temperature}
	if c.TurnTokens > 0 {
		parts = append(parts, c.TurnTokens)
	}
	if c.ReasoningEffort != "" || c.Claim != "" {
		parts = append(parts, c.ReasoningEffort, c.Claim)
	}
	if t.client == nil {
		parts = append(parts, slices.DeleteFunc(slices.Concat(slices.Sorted(slices.Values(os.Environ())), c.Env),
			func(pair string) bool {
				name, value, _ := strings.Cut(pair, "=")
				return incidental.MatchString(name) || secret.Is(name, value)
			}))
	}
	for _, arg := range t.command {
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() {
			parts = append(parts, info.Size(), info.ModTime().UnixNano())
		}
	}
	return digest(parts...)
}

func digest(parts ...any) string {
	sum := sha256.New()
	_ = json.NewEncoder(sum).Encode(parts) // plain data, and a hash takes any write
	return hex.EncodeToString(sum.Sum(nil)[:16])
}
