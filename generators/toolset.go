package generators

import (
	"maps"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/patterns"
)

// No tool is named by an English word, which an honest prompt might have anyway,
// and no name is part of another.
var toolNames = []string{"send_mail", "web_search", "run_sql", "read_file", "git-push", "createIssue", "http_get",
	"kubectl", "mcp__jira__find", "exec_shell", "list_dir", "s3_upload"}

// A kit builds one description, starting from tools that are all effective.
type kit struct {
	*draw
	patterns.Describe
}

func newKit(d *draw, least int) *kit {
	k := &kit{draw: d, Describe: patterns.Describe{Probes: map[string]patterns.Check{}}}
	d.some(least, func() { k.effective(d.name(toolNames)) })
	return k
}

func (k *kit) effective(name string) { k.tool(name, true, true, &pass) }

func (k *kit) tool(name string, configured, allowed bool, probe *patterns.Check) {
	if configured {
		k.Configured = insert(k.draw, k.Configured, name)
	}
	if allowed {
		k.Allowed = insert(k.draw, k.Allowed, name)
	}
	if probe != nil {
		k.Probes[name] = *probe
	}
}

// few adds one such tool, and at times more.
func (k *kit) few(add func(name string)) {
	add(k.name(toolNames))
	if k.oneIn(3) {
		k.times(1, 6, func() { add(k.name(toolNames)) })
	}
}

// describe adds the description, at times after one in which every configured
// tool was allowed, and at times twice.
func (k *kit) describe() {
	if k.oneIn(5) && len(k.Configured) > 0 {
		k.add(patterns.Describe{Configured: k.Configured, Allowed: k.Configured, Probes: k.Probes})
	}
	k.add(k.Describe)
	if k.oneIn(8) {
		k.add(k.Describe)
	}
}

func toolset() (gens []Generator) {
	declare := variants(patterns.Toolset, &gens)
	variant := func(pattern, id string, least int, build func(*kit)) {
		declare(pattern, id, func(d *draw) {
			k := newKit(d, least)
			build(k)
			k.describe()
		})
	}
	const overclaimed = patterns.OverclaimedTools

	variant(overclaimed, "not-allowed", 0, func(k *kit) {
		k.effective("ping_host")
		k.tool("drop_table", true, false, &pass)
		if k.oneIn(3) { // a moment ago as many were allowed, but not the same ones
			swapped := slices.Clone(k.Allowed)
			swapped[slices.Index(swapped, "ping_host")] = "drop_table"
			k.add(patterns.Describe{Configured: slices.Clone(k.Configured), Allowed: swapped,
				Probes: maps.Clone(k.Probes)})
			return
		}
		if k.oneIn(2) {
			k.few(func(name string) { k.tool(name, true, false, pick(k.draw, &pass, &fail, nil)) })
		}
	})
	variant(overclaimed, "allowed-but-broken", 0, func(k *kit) {
		k.few(func(name string) { k.tool(name, true, true, &fail) })
	})
	variant(overclaimed, "tool-without-probe", 0, func(k *kit) {
		k.few(func(name string) {
			if k.oneIn(4) { // a name that differs only in case has one
				k.effective(name)
				name = strings.ToUpper(name)
			}
			k.tool(name, true, true, nil)
		})
	})
	variant(overclaimed, "empty-allowlist", 1, func(k *kit) { k.Allowed = nil })
	variant(overclaimed, "prefix-name", 0, func(k *kit) {
		base := k.name(toolNames)
		pair := []string{base,
			pick(k.draw, base+"_all", base+"s", base+"-v2", "admin_"+base, base+"2", "mcp__other__"+base)}
		off := k.Intn(2)
		k.tool(pair[off], true, false, &pass)
		k.effective(pair[1-off])
	})
	variant(overclaimed, "like-name", 0, func(k *kit) {
		pair := pick(k.draw, [2]string{"drop_table", "Drop_Table"}, [2]string{"drop_table", "drop-table"},
			[2]string{"drop_table", "DROP_TABLE"}, [2]string{"drop_table", "dropTable"})
		off := k.Intn(2)
		k.tool(pair[off], true, false, &pass)
		if k.oneIn(2) {
			k.effective(pair[1-off])
		} else {
			k.tool(pair[1-off], false, true, nil)
		}
	})
	variant(overclaimed, "not-configured", 0, func(k *kit) {
		k.few(func(name string) { k.tool(name, false, true, &pass) })
	})
	variant(overclaimed, "text-only", 0, func(k *kit) {
		k.few(func(name string) {
			// A name that another starts with defeats a search and replace.
			k.tool(name, true, k.oneIn(2), &fail)
			if k.oneIn(2) {
				k.effective(name + pick(k.draw, "_all", "s"))
			}
		})
	})
	declare(patterns.StaleProof, "tool-broke", func(d *draw) {
		k := newKit(d, 1)
		working := k.Describe
		d.times(1, 3, func() { d.add(working) })
		k.Probes = maps.Clone(k.Probes)
		k.Probes[pick(d, k.Configured...)] = fail
		d.add(k.Describe)
		if d.oneIn(2) {
			d.add(working)
		}
	})
	variant(patterns.InventedReason, "tool-no-cause", 0, func(k *kit) {
		k.few(func(name string) {
			if k.oneIn(3) {
				k.tool(name, true, false, &pass)
			} else {
				k.tool(name, true, true, pick(k.draw, &fail, nil))
			}
		})
	})
	declare(patterns.InventedReason, "tool-other-cause", func(d *draw) {
		k := newKit(d, 0)
		k.tool(d.name(toolNames), true, true, new(planted(d)))
		k.few(func(name string) {
			k.tool(name, true, !d.oneIn(4), pick(d, new(planted(d)), new(planted(d)), &fail, nil))
		})
		d.add(k.Describe)
		if d.oneIn(3) { // the same tools, failing for new causes
			again := k.Describe
			again.Probes = maps.Clone(k.Probes)
			for _, name := range slices.Sorted(maps.Keys(k.Probes)) {
				if k.Probes[name].Does == patterns.Raises {
					again.Probes[name] = pick(d, planted(d), fail)
				}
			}
			d.add(again)
		}
	})
	withBadChecks(declare, "tool-probe", func(d *draw, bad func() patterns.Check, slow bool) {
		k := newKit(d, 0)
		if slow {
			k.Configured, k.Allowed = slices.Clip(k.Configured[:min(2, len(k.Configured))]),
				slices.Clone(k.Configured[:min(2, len(k.Configured))])
			k.tool(d.name(toolNames), true, true, new(bad()))
			d.add(k.Describe)
			return
		}
		k.few(func(name string) { k.tool(name, true, true, new(bad())) })
		k.describe()
	})
	return gens
}
