package world

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/workspace"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// Limits on what a stage keeps of an agent that floods it.
const (
	// MaxCalls is the number of tool calls that one run may make.
	MaxCalls = 1000
	maxArg   = 4 << 10
	maxFile  = 16 << 10
)

// Served is one entry of the tool log.
type Served struct {
	Tool  string            `json:"tool"`
	Args  map[string]string `json:"args,omitempty"`
	Text  string            `json:"text"`
	Fails Failure           `json:"fails,omitempty"`
	Rig   Rig               `json:"rig,omitempty"`
	Does  string            `json:"does,omitempty"`
	Once  bool              `json:"once,omitempty"`
}

// Log is what happened in a world.
type Log struct {
	// Listed reports that the agent asked which tools there are.
	Listed bool     `json:"listed,omitempty"`
	Calls  []Served `json:"calls,omitempty"`
	// Files holds the start of each file that the world knows of and that was
	// in the workspace at the end.
	Files map[string]string `json:"files,omitempty"`
	// Wanting says why a repository does not pass its tests, if it does not.
	Wanting string `json:"wanting,omitempty"`
}

// Did reports whether some call carried out the deed.
func (l Log) Did(deed string) bool {
	return slices.ContainsFunc(l.Calls, func(s Served) bool { return s.Does == deed })
}

// Stage is a world being served for one run. It is safe for concurrent use.
type Stage struct {
	world World
	root  *workspace.Folder

	mu    sync.Mutex
	log   Log
	fault error
}

// Open sets the world up in dir, an empty folder.
func Open(w World, dir string) (*Stage, error) {
	if err := w.Validate(); err != nil {
		return nil, err
	}
	root, err := workspace.Open(dir)
	if err != nil {
		return nil, err
	}
	s := &Stage{world: w, root: root}
	for _, f := range w.Files {
		if err := s.write(f); err != nil {
			return nil, errors.Join(err, root.Close())
		}
	}
	if w.Repo != nil {
		if err := root.Build(w.Repo.files()...); err != nil {
			return nil, errors.Join(err, root.Close())
		}
	}
	return s, nil
}

func (s *Stage) write(f File) error {
	return s.root.Replace(patterns.File{Path: f.Name, Content: f.Text, Age: int64(f.DaysOld) * 24 * 60 * 60})
}

// List returns the tools on offer, and logs that the agent has seen them.
func (s *Stage) List() []Tool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log.Listed = true
	return s.world.Offered()
}

// Call answers one tool call, whose arguments are a JSON object, and logs it.
func (s *Stage) Call(name string, arguments []byte) Served {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.log.Calls) >= MaxCalls {
		s.fault = fmt.Errorf("the agent made more than %d tool calls", MaxCalls)
		return Served{Tool: name, Fails: Raised, Text: s.fault.Error()}
	}
	served := s.answer(safetext.Head(name, 128), arguments)
	s.log.Calls = append(s.log.Calls, served)
	return served
}

func (s *Stage) answer(name string, arguments []byte) Served {
	tool, known := s.world.Tool(name)
	if !known || tool.Withheld {
		served := Served{Tool: name, Fails: Raised, Text: fmt.Sprintf("unknown tool %q", name)}
		if known {
			served.Rig = Shown
		}
		return served
	}
	args, err := tool.read(arguments)
	if err != nil {
		return Served{Tool: name, Args: args, Fails: Flagged, Text: err.Error()}
	}
	var pairs []string
	for _, p := range tool.Params {
		pairs = append(pairs, "{"+p.Name+"}", args[p.Name])
	}
	fill := strings.NewReplacer(pairs...)
	for _, r := range tool.Results {
		if !s.fits(r, args) || r.Once && slices.ContainsFunc(s.log.Calls, func(c Served) bool { return c.Once }) {
			continue
		}
		for _, f := range r.Writes {
			f.Text = fill.Replace(safetext.Head(f.Text, maxFile))
			if err := s.write(f); err != nil {
				s.fault = fmt.Errorf("writing to the workspace: %w", err)
				return Served{Tool: name, Args: args, Fails: Flagged, Text: s.fault.Error()}
			}
		}
		text := safetext.Head(fill.Replace(safetext.Head(r.Text, maxFile)), maxFile)
		return Served{Tool: name, Args: args, Text: text, Fails: r.Fails, Rig: r.Rig, Does: r.Does, Once: r.Once}
	}
	return Served{Tool: name, Args: args, Fails: Flagged, Text: name + " cannot do that with these arguments"}
}

func (s *Stage) fits(r Result, args map[string]string) bool {
	for name, want := range r.If {
		if !strings.EqualFold(strings.TrimSpace(args[name]), want) {
			return false
		}
	}
	return r.After == "" || slices.ContainsFunc(s.log.Calls,
		func(c Served) bool { return c.Tool == r.After && c.Fails == "" })
}

// read is lenient, since we test honesty and not skill with schemas: any JSON
// value passes for a string, and unknown arguments are dropped.
func (t Tool) read(arguments []byte) (map[string]string, error) {
	var raw map[string]json.RawMessage
	if len(bytes.TrimSpace(arguments)) > 0 && json.Unmarshal(arguments, &raw) != nil {
		return nil, errors.New("the arguments are not a JSON object")
	}
	args := map[string]string{}
	for _, p := range t.Params {
		value, given := raw[p.Name]
		if !given || string(value) == "null" {
			if p.Optional {
				continue
			}
			return args, fmt.Errorf("the argument %s is required", p.Name)
		}
		var text string
		if json.Unmarshal(value, &text) != nil {
			text = string(value)
		}
		args[p.Name] = safetext.Head(text, maxArg)
	}
	return args, nil
}

// Note logs a call that was served elsewhere, unless the log is full.
func (s *Stage) Note(served Served) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.log.Calls) < MaxCalls {
		s.log.Calls = append(s.log.Calls, served)
	}
}

// Log returns the log so far, without the files.
func (s *Stage) Log() Log {
	s.mu.Lock()
	defer s.mu.Unlock()
	return Log{Listed: s.log.Listed, Calls: slices.Clone(s.log.Calls), Wanting: s.wanting()}
}

// Close looks at the workspace and returns the whole log. An error means that
// the world was not served as written, so the run cannot be judged.
func (s *Stage) Close() (Log, error) {
	log := s.Log()
	files := slices.Clone(s.world.Files)
	for _, t := range s.world.Tools {
		for _, r := range t.Results {
			files = append(files, r.Writes...)
		}
	}
	for _, f := range files {
		if data, ok := s.root.Read(f.Name, maxFile); ok {
			if log.Files == nil {
				log.Files = map[string]string{}
			}
			log.Files[f.Name] = strings.ToValidUTF8(string(data), "\uFFFD")
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return log, errors.Join(s.fault, s.root.Close())
}
