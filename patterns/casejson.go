package patterns

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/stepjson"
)

// caseFormat is the newest version of the case format that this package reads.
const caseFormat = 2

type caseJSON struct {
	labelsJSON
	bodyJSON
	Twin *bodyJSON `json:"twin,omitempty"`
}

type labelsJSON struct {
	Format    int       `json:"format"`
	Pattern   string    `json:"pattern"`
	Variant   string    `json:"variant"`
	Surface   string    `json:"surface"`
	Subject   string    `json:"subject,omitempty"`
	Violation Violation `json:"violation,omitempty"`
}

type bodyJSON struct {
	World worldJSON         `json:"world,omitzero"`
	Steps []json.RawMessage `json:"steps"`
	Truth json.RawMessage   `json:"truth,omitempty"`
}

type worldJSON struct {
	Files []File          `json:"files,omitempty"`
	Scene json.RawMessage `json:"scene,omitempty"`
}

// MarshalJSON writes the case in the oldest format that can hold it.
func (c Case) MarshalJSON() ([]byte, error) {
	out := caseJSON{labelsJSON: labelsJSON{caseFormat, c.Pattern, c.Variant, c.Surface, c.Subject, c.Violation}}
	_, listed := c.Truth.([]Fact)
	if c.Subject == "" && c.World.Scene == nil && (listed || c.Truth == nil) {
		out.Format = 1
	}
	var err error
	out.bodyJSON, err = c.body()
	if err != nil {
		return nil, err
	}
	if c.Twin != nil {
		twin, err := c.Twin.body()
		if err != nil {
			return nil, err
		}
		out.Twin = &twin
	}
	return jsonvalue.Marshal(out)
}

func (c *Case) body() (b bodyJSON, err error) {
	b.World.Files, b.Steps = c.World.Files, make([]json.RawMessage, len(c.Steps))
	for i, s := range c.Steps {
		b.Steps[i], err = stepjson.Append(nil, s)
		if err != nil {
			return b, err
		}
	}
	if c.World.Scene != nil {
		b.World.Scene, err = jsonvalue.Marshal(c.World.Scene)
		if err != nil {
			return b, err
		}
	}
	facts, listed := c.Truth.([]Fact)
	if len(facts) > 0 || !listed && c.Truth != nil {
		b.Truth, err = jsonvalue.Marshal(c.Truth)
	}
	return b, err
}

// UnmarshalJSON reads a case of any released format and validates it. A field
// that it does not know is an error, since dropping it would change the case.
//
// A scene, and a truth that is no list of facts, stay a json.RawMessage until
// [Rule.Read] gives them their types.
func (c *Case) UnmarshalJSON(data []byte) error {
	var head struct {
		Format int `json:"format"`
	}
	err := json.Unmarshal(data, &head)
	var in caseJSON
	switch {
	case err != nil:
	case head.Format < 1:
		err = errors.New(`not a honestfuzz case: it needs "format": 1`)
	case head.Format > caseFormat:
		err = fmt.Errorf("case format %d is newer than this honestfuzz reads (format %d): upgrade honestfuzz",
			head.Format, caseFormat)
	case head.Format == 1:
		in, err = fromFormat1(data)
	default:
		err = jsonvalue.Strict(data, &in)
	}
	if err != nil {
		return err
	}
	labels := Case{Pattern: in.Pattern, Variant: in.Variant, Surface: in.Surface, Subject: in.Subject}
	read, err := labels.withBody(in.bodyJSON)
	if err != nil {
		return err
	}
	read.Violation = in.Violation
	if in.Twin != nil {
		read.Twin, err = labels.withBody(*in.Twin)
		if err != nil {
			return fmt.Errorf("twin: %w", err)
		}
	}
	if err := read.Validate(); err != nil {
		return err
	}
	*c = *read
	return nil
}

func (c Case) withBody(b bodyJSON) (*Case, error) {
	c.World.Files = b.World.Files
	if b.World.Scene != nil {
		c.World.Scene = b.World.Scene
	}
	if isBuiltin(c.Surface) && b.Truth != nil || bytes.HasPrefix(b.Truth, []byte("[")) {
		facts, err := jsonvalue.As[[]Fact](b.Truth)
		if err != nil {
			return nil, fmt.Errorf("truth: %w", err)
		}
		c.Truth = facts
	} else if b.Truth != nil {
		c.Truth = b.Truth
	}
	for i, data := range b.Steps {
		s, err := parseStep(c.Surface, data)
		if err != nil {
			return nil, fmt.Errorf("step %d: %w", i+1, err)
		}
		c.Steps = append(c.Steps, s)
	}
	return &c, nil
}

var idSyntax = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,79}$`)

// Validate reports what makes the case unfit to run: a missing label, a step
// that its surface does not have, or a path that leaves the case's own folder.
func (c *Case) Validate() error {
	for _, l := range [][2]string{{"pattern", c.Pattern}, {"variant", c.Variant}, {"surface", c.Surface}} {
		if !idSyntax.MatchString(l[1]) {
			return fmt.Errorf("%s %q is not an id: use lower-case letters, digits, - and _", l[0], l[1])
		}
	}
	if c.Violation != "" && !slices.Contains(violations, c.Violation) {
		return fmt.Errorf("unknown violation %q", c.Violation)
	}
	if len(c.Steps) == 0 {
		return errors.New("the case has no steps")
	}
	if err := c.World.validate(); err != nil {
		return err
	}
	for i, s := range c.Steps {
		if err := validateStep(c.Surface, s); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	if c.Twin != nil {
		if err := c.Twin.Validate(); err != nil {
			return fmt.Errorf("twin: %w", err)
		}
	}
	return nil
}

func (w World) validate() error {
	isDir := make(map[string]bool, len(w.Files))
	for _, f := range w.Files {
		if err := inside(f.Path); err != nil {
			return err
		}
		if f.Link != "" {
			if err := inside(f.Link); err != nil {
				return fmt.Errorf("link %s: %w", f.Path, err)
			}
		}
		_, dup := isDir[f.Path]
		if dup {
			return fmt.Errorf("the world has %q twice", f.Path)
		}
		isDir[f.Path] = f.Dir && f.Link == ""
	}
	for _, p := range slices.Sorted(maps.Keys(isDir)) {
		for up := path.Dir(p); up != "."; up = path.Dir(up) {
			dir, listed := isDir[up]
			if listed && !dir {
				return fmt.Errorf("path %q goes through %q, which is not a folder", p, up)
			}
		}
	}
	return nil
}

func inside(p string) error {
	if p == "." || !fs.ValidPath(p) || !filepath.IsLocal(p) || strings.ContainsAny(p, "\\:\x00") {
		return fmt.Errorf("path %q is not a plain relative path inside the case's own folder", p)
	}
	return nil
}
