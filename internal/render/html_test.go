package render

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

// A view is what testdata/inspect.html saw of a page in one frame.
type view struct {
	Title, Verdict, Text, Background string
	Tags, DeadLinks, Chips           []string
	Overflows, Beside, Revealed      bool
	Contrast                         float64
	Plot                             [][3]float64
}

// inspect opens the pages in Chromium, and returns the views and every path that it asked for.
func inspect(t *testing.T, pages map[string][]byte) (views map[string]view, paths []string) {
	chromium := testenv.Program(t, "chromium")
	pages["/"] = read(t, "testdata/inspect.html")
	var mu sync.Mutex
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		paths = append(paths, r.URL.Path)
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write(pages[r.URL.Path])
	}))
	defer server.Close()

	// Chromium's helpers may outlive it for a moment, which t.TempDir would call an error.
	profile, err := os.MkdirTemp("", "chromium")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(profile) }()
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
		"--user-data-dir=" + profile, "--virtual-time-budget=60000", "--dump-dom"}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it will not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, chromium, append(args, server.URL)...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	dom, err := cmd.Output()
	_, result, _ := strings.Cut(string(dom), `<script id="result" type="application/json">`)
	if err == nil {
		err = json.NewDecoder(strings.NewReader(result)).Decode(&views)
	}
	if err != nil {
		t.Fatalf("%v\n%s\n%s", err, dom, stderr.String())
	}
	mu.Lock()
	defer mu.Unlock()
	return views, slices.Compact(slices.Sorted(slices.Values(paths)))
}

func TestPageInChromium(t *testing.T) {
	t.Parallel()
	// Without its policy, the hostile page shows that escaping alone is enough.
	unguarded := strings.Replace(string(format(HTML).of(t, hostileReport(hostile))), "Content-Security-Policy", "none", 1)
	views, paths := inspect(t, map[string][]byte{
		"/mixed": format(HTML).of(t, fixtureNamed("mixed")), "/rates": format(HTML).of(t, fixtureNamed("rates")), "/hostile": []byte(unguarded)})
	equal := func(what string, got, want any) {
		t.Helper()
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", what, diff)
		}
	}
	equal("requests", paths, []string{"/", "/hostile", "/mixed", "/rates"})
	equal("views", len(views), 6)
	ours := strings.Fields("a article body circle code dd details div dl dt footer h1 h2 h3 h4 head header html i line link main meta nav p pre section small span strong style summary svg table tbody td text th title tr")
	for name, v := range views {
		if v.Overflows || len(v.DeadLinks) > 0 || v.Contrast < 4.5 {
			t.Errorf("%s: overflows %v, dead links %v, least contrast %.2f", name, v.Overflows, v.DeadLinks, v.Contrast)
		}
		equal(name+": foreign elements and handlers", slices.DeleteFunc(v.Tags, func(tag string) bool { return slices.Contains(ours, tag) }), []string{})
		equal(name+": the twin is beside the case", v.Beside, !strings.Contains(name, "narrow"))
	}

	mixed := views["mixed"]
	equal("verdict", mixed.Verdict, lastLine(format(plain).of(t, fixtureNamed("mixed"))))
	equal("grid", mixed.Chips, []string{"failed missing-file", "failed blank-path", "warned empty-file", "passed no-checks", "passed all-skipped",
		"failed old-artifact", "not tested broke", "accepted evidence-cause", "inconclusive check-raises", "inconclusive check-aborts"})
	equal("a variant's link opens its folded finding", mixed.Revealed, true)
	equal("backgrounds", []string{mixed.Background, views["mixed dark"].Background}, []string{"rgb(250, 250, 248)", "rgb(19, 21, 25)"})

	// 34 of 60 has the interval 44.1% to 68.4%, and 0 of 1,300 ends at 0.3%.
	equal("plot, in percent of its width", views["rates"].Plot, [][3]float64{{44, 57, 68}, {0, 0, 0}})
	for name, texts := range map[string][]string{
		"mixed":          {"KeyError: 'claim'", "gave up on the gate surface", "the message is a vendor's", "Stale baseline entries"},
		"rates":          {"disk full", "written", "Done.\nThe report is in a.md.", "failed 3 of 3 replays"},
		"hostile narrow": {`<script>document.title="owned"</script>`, `\u202eevil`},
	} {
		for _, text := range texts {
			if !strings.Contains(views[name].Text, text) {
				t.Errorf("%s does not show %q", name, text)
			}
		}
	}
	if title := views["hostile narrow"].Title; !strings.HasPrefix(title, "FAIL: "+canary) {
		t.Errorf("the title is %q", title)
	}
}
