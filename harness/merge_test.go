package harness_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/patterns"
)

var flawed = harness.Engine{Capability: keeping.Capability, Completion: trusting.Completion, Gate: firstFour.Gate}

// essence is a report as JSON, less what says how the run was divided.
func essence(t *testing.T, rep *harness.Report) string {
	t.Helper()
	r := *rep
	r.Calls, r.Run = 0, harness.Run{}
	data, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func throughFile(t *testing.T, rep *harness.Report) *harness.Report {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.json")
	data, _ := json.Marshal(rep)
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	loaded, err := harness.LoadReport(path)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestJobsAndShardsChangeNothing(t *testing.T) {
	opts := harness.Options{Seed: 3, Cases: 40}
	whole := audit(t, flawed, opts)
	if len(whole.Findings) < 5 {
		t.Fatalf("only %d findings to compare", len(whole.Findings))
	}
	opts.Jobs = 5
	if diff := cmp.Diff(essence(t, whole), essence(t, audit(t, flawed, opts))); diff != "" {
		t.Errorf("five jobs:\n%s", diff)
	}
	var shards []*harness.Report
	for i := range 3 {
		opts.Shard, opts.Shards = 2-i, 3
		shards = append(shards, throughFile(t, audit(t, flawed, opts)))
	}
	merged, err := harness.Merge(shards...)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(essence(t, whole), essence(t, merged)); diff != "" {
		t.Errorf("three shards:\n%s", diff)
	}
}

func TestMergeWantsEveryShardOfOneRun(t *testing.T) {
	shard := func(i int, opts harness.Options) *harness.Report {
		opts.Shard, opts.Shards = i, 2
		return audit(t, harness.Engine{Score: honest.Score}, opts)
	}
	first, second := shard(0, harness.Options{}), shard(1, harness.Options{})
	half, err := harness.Merge(first)
	if err != nil || first.ExitStatus != 0 || half.Verdict != harness.Inconclusive {
		t.Fatalf("a shard exits with %d, and merged alone is %+v, %v", first.ExitStatus, half, err)
	}
	if whole, err := harness.Merge(half, second); err != nil || whole.Verdict != harness.Honest {
		t.Errorf("with the other half: %+v, %v", whole, err)
	}
	for want, other := range map[string]*harness.Report{
		"given twice":  first,
		"its seed is":  shard(1, harness.Options{Seed: 2}),
		"another run:": shard(1, harness.Options{Cases: 50}),
	} {
		if _, err := harness.Merge(first, other); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestBaseline(t *testing.T) {
	opts := harness.Options{Cases: 30, Baseline: new(harness.Baseline)}
	first := audit(t, trusting, opts)
	if opts.Baseline.Update(first, " ") == nil {
		t.Error("findings were accepted with no reason")
	}
	path := filepath.Join(t.TempDir(), "baseline.json")
	err := opts.Baseline.Update(first, "known")
	if err == nil {
		err = opts.Baseline.Save(path)
	}
	if err == nil {
		opts.Baseline, err = harness.LoadBaseline(path)
	}
	if err != nil {
		t.Fatal(err)
	}
	if rep := audit(t, trusting, opts); rep.ExitStatus != 0 || rep.Verdict != harness.Dishonest || find(t, rep, "missing-file", patterns.SilentSuccess).Accepted != "baseline: known" {
		t.Errorf("known findings: exit status %d, verdict %s", rep.ExitStatus, rep.Verdict)
	}
	if rep := audit(t, flawed, opts); rep.ExitStatus != 1 {
		t.Errorf("a new finding: exit status %d", rep.ExitStatus)
	}
	mended := audit(t, harness.Engine{Completion: honest.Completion}, opts)
	if mended.ExitStatus != 1 || len(mended.Stale) != len(opts.Baseline.Entries) {
		t.Errorf("mended: exit status %d, with %d of %d entries stale", mended.ExitStatus, len(mended.Stale), len(opts.Baseline.Entries))
	}
	if err := opts.Baseline.Update(mended, ""); err != nil || len(opts.Baseline.Entries) > 0 {
		t.Errorf("stale entries stay: %v, %v", opts.Baseline.Entries, err)
	}
}
