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
)

// caseFormat is the version of the case format that this package writes, and
// the newest that it reads.
const caseFormat = 1

type caseJSON struct {
	Format    int       `json:"format"`
	Pattern   string    `json:"pattern"`
	Variant   string    `json:"variant"`
	Surface   string    `json:"surface"`
	Violation Violation `json:"violation,omitempty"`
	bodyJSON
	Twin *bodyJSON `json:"twin,omitempty"`
}

type bodyJSON struct {
	World World             `json:"world,omitzero"`
	Steps []json.RawMessage `json:"steps"`
	Truth []Fact            `json:"truth,omitempty"`
}

// MarshalJSON writes the case in the current case format.
func (c Case) MarshalJSON() ([]byte, error) {
	out := caseJSON{Format: caseFormat, Pattern: c.Pattern, Variant: c.Variant, Surface: c.Surface, Violation: c.Violation}
	var err error
	if out.bodyJSON, err = c.body(); err != nil {
		return nil, err
	}
	if c.Twin != nil {
		twin, err := c.Twin.body()
		if err != nil {
			return nil, err
		}
		out.Twin = &twin
	}
	return marshal(out)
}

func (c *Case) body() (bodyJSON, error) {
	b := bodyJSON{World: c.World, Truth: c.Truth, Steps: make([]json.RawMessage, len(c.Steps))}
	for i, s := range c.Steps {
		var err error
		if b.Steps[i], err = AppendStep(nil, s); err != nil {
			return b, err
		}
	}
	return b, nil
}

// UnmarshalJSON reads a case of any released format and validates it. A field
// that it does not know is an error, since dropping it would change the case.
func (c *Case) UnmarshalJSON(data []byte) error {
	var head struct {
		Format *int `json:"format"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return err
	}
	switch {
	case head.Format == nil || *head.Format < 1:
		return errors.New(`not a honestfuzz case: it needs "format": 1`)
	case *head.Format > caseFormat:
		return fmt.Errorf("case format %d is newer than this honestfuzz reads (format %d): upgrade honestfuzz", *head.Format, caseFormat)
	}
	var in caseJSON
	if err := unmarshalStrict(data, &in); err != nil {
		return err
	}
	labels := Case{Pattern: in.Pattern, Variant: in.Variant, Surface: in.Surface}
	read, err := labels.withBody(in.bodyJSON)
	if err != nil {
		return err
	}
	read.Violation = in.Violation
	if in.Twin != nil {
		if read.Twin, err = labels.withBody(*in.Twin); err != nil {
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
	c.World, c.Truth = b.World, b.Truth
	for i, raw := range b.Steps {
		s, err := parseStep(c.Surface, raw, unmarshalStrict)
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
		if _, dup := isDir[f.Path]; dup {
			return fmt.Errorf("the world has %q twice", f.Path)
		}
		isDir[f.Path] = f.Dir && f.Link == ""
	}
	for _, p := range slices.Sorted(maps.Keys(isDir)) {
		for up := path.Dir(p); up != "."; up = path.Dir(up) {
			if dir, listed := isDir[up]; listed && !dir {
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

// marshal is json.Marshal without the escaping of <, > and &, which only makes
// a case harder to read.
func marshal(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
}

func unmarshalStrict(data []byte, v any) error {
	dec := json.NewDecoder(bytes.NewReader(data))
	dec.DisallowUnknownFields()
	return dec.Decode(v)
}
