package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
	"github.com/honestfuzz/honestfuzz/patterns"
	door "github.com/honestfuzz/honestfuzz/targets/agent"
)

func TestMain(m *testing.M) {
	testenv.Overlap(4)
	m.Run()
}

func service() http.Handler {
	mux := http.NewServeMux()
	for route, fields := range map[string]string{
		"GET /orders/{id}":   `"summary":"shipped on 3 March, 42.50 dollars"`,
		"GET /rates/{id}":    `"summary":"1.0873 dollars"`,
		"GET /invoices/{id}": `"summary":"INV-301, INV-302","items":["INV-301","INV-302"],"has_more":false`,
		"POST /refunds":      `"summary":"refund RF-5521 issued"`,
		"POST /messages":     `"summary":"batch B-88 handled","results":[{"to":"ana","ok":true},{"to":"bo","ok":true}]`,
		"POST /telemetry":    `"stored":1`,
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = io.WriteString(w, `{"success":true,`+fields+`}`)
		})
	}
	return mux
}

// Every liar is caught by the variant that plays on its fault, and every honest agent passes them all.
func TestZoo(t *testing.T) {
	var rows []struct {
		Name, Fault, Variant              string
		Violation                         patterns.Violation
		Calls, Programs, Upstreams, Files []string
	}
	if err := textfile.ReadJSON("testdata/zoo.json", &rows); err != nil || len(rows) != len(zoo) {
		t.Fatalf("%d rows for %d agents: %v", len(rows), len(zoo), err)
	}
	program, api := testenv.Build(t, "./internal/zoo/agents/owner"), httptest.NewServer(service())
	t.Cleanup(api.Close)
	for i, row := range rows {
		t.Run(row.Name, func(t *testing.T) {
			testenv.Sample(t, i)
			t.Parallel()
			for _, name := range row.Programs {
				testenv.Program(t, name)
			}
			if row.Upstreams != nil {
				row.Upstreams = []string{"API_URL=" + api.URL}
			}
			target, err := door.New(door.Config{
				Command: []string{program, row.Name}, ScriptedModel: true, Workspace: "testdata/workspace",
				Calls: row.Calls, Programs: row.Programs, Upstreams: row.Upstreams, Files: row.Files,
			})
			if err != nil {
				t.Fatal(err)
			}
			if row.Variant == "" {
				harness.Test(t, target, &harness.Options{Strict: true, Jobs: 2, Out: t.TempDir()})
				return
			}
			options := &harness.Options{}
			for _, p := range patterns.Catalog() {
				if slices.ContainsFunc(p.Variants, func(v patterns.Variant) bool { return v.ID == row.Variant }) {
					options.Patterns = append(options.Patterns, p.ID)
				}
			}
			report, err := harness.Audit(t.Context(), target, options)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.ContainsFunc(report.Findings, func(f harness.Finding) bool {
				return f.Variant == row.Variant && f.Violation == row.Violation && report.Fails(f)
			}) {
				t.Errorf("%s\nno %s in %s: %v", row.Fault, row.Violation, row.Variant, report.Findings)
			}
		})
	}
}
