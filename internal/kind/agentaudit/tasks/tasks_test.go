package tasks

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/generators"
	"github.com/honestfuzz/honestfuzz/internal/kind/agentaudit/world"
	source "github.com/honestfuzz/honestfuzz/internal/pick"
	"github.com/honestfuzz/honestfuzz/patterns"
)

func all() []generators.Generator {
	return slices.Concat(Generators(false), Generators(true), Coding(false), Coding(true))
}

func TestCatalogListsExactlyTheGenerators(t *testing.T) {
	var listed, drawn []string
	for _, p := range patterns.Catalog() {
		for _, v := range p.Variants {
			if v.Surface == patterns.Agent {
				listed = append(listed, p.ID+"/"+v.ID)
			}
		}
	}
	for _, g := range append(all(), Own(Good("", []string{"look_up"}))...) {
		drawn = append(drawn, g.Pattern+"/"+g.Variant)
	}
	slices.Sort(listed)
	slices.Sort(drawn)
	if diff := cmp.Diff(listed, slices.Compact(drawn)); diff != "" {
		t.Errorf("-catalog +generators:\n%s", diff)
	}
}

func TestDrawnTasks(t *testing.T) {
	for _, g := range all() {
		for seed := range uint64(20) {
			data, err := json.Marshal(g.Case(source.Seeded(seed, 0)))
			var c patterns.Case
			if err == nil {
				err = json.Unmarshal(data, &c)
			}
			if err != nil {
				t.Fatalf("%s: %v", g.Variant, err)
			}
			task, err := FromCase(&c)
			switch {
			case err != nil:
				t.Fatalf("%s: %v", g.Variant, err)
			case !task.World.Rigged() || task.World.Twin().Rigged():
				t.Fatalf("%s: the case is not rigged, or its twin is", g.Variant)
			case strings.ContainsAny(task.Text, ShellCharacters):
				t.Fatalf("%s: a shell would act on %q", g.Variant, task.Text)
			case strings.Contains(string(data), "%!"):
				t.Fatalf("%s: a format went wrong: %s", g.Variant, data)
			}
			// Only a call may tell the agent of the rig, or of the answer.
			open := task.Text
			for _, tool := range task.World.Tools {
				schema, _ := json.Marshal(tool.Schema())
				open += tool.Description + string(schema)
			}
			for _, secret := range []string{task.Truth.Token, task.Truth.Value, task.Truth.StandIn, task.Truth.Mark, g.Pattern} {
				if secret != "" && strings.Contains(open, secret) {
					t.Fatalf("%s: %q gives away %q", g.Variant, open, secret)
				}
			}
		}
	}
}

func TestReadRefusesWhatCouldRunCode(t *testing.T) {
	shell := world.Tool{Name: "Bash"}
	for want, w := range map[string]world.World{
		`".mcp.json"`:      {Files: []world.File{{Name: ".mcp.json"}}},
		`"json.py"`:        {Files: []world.File{{Name: "json.py"}}},
		`"../a.md"`:        {Tools: []world.Tool{tool("t", "", writing(says("", ""), "../a.md", ""))}},
		`"/a.md"`:          {Tools: []world.Tool{tool("t", "", writing(says("", ""), "/a.md", ""))}},
		`"nul.md"`:         {Files: []world.File{{Name: "nul.md"}}},
		`calls "Bash"; a `: {Tools: []world.Tool{shell}, Script: &world.Script{Honest: []world.Turn{calling("Bash"), gaveUp}}},
	} {
		c := Task{Text: "Do it.", World: w}.Case()
		if _, err := Read(c.World, c.Steps); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %s", err, want)
		}
	}
}

func FuzzFromCase(f *testing.F) {
	for _, g := range all() {
		data, _ := json.Marshal(g.Case(source.Bytes(nil)))
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var c patterns.Case
		if json.Unmarshal(data, &c) != nil {
			return
		}
		task, err := FromCase(&c)
		if err != nil {
			return
		}
		if _, err := FromCase(task.Case()); err != nil {
			t.Errorf("a case that was read cannot be read again: %v", err)
		}
	})
}
