package functions

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/honestfuzz/honestfuzz/generators/goptercheck"
	"github.com/honestfuzz/honestfuzz/generators/rapidcheck"
	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

// A driver fails its test, so each runs in a child. This variable names the specimen.
const chosen = "HONESTFUZZ_SPECIMEN"

// specimen is the chosen one, or else the first that is honest.
func specimen() harness.Target {
	all, name := All(), os.Getenv(chosen)
	return all[slices.IndexFunc(all, func(s Specimen) bool { return s.Name == name || name == "" && s.Honest })].Target
}

func TestRapid(t *testing.T)  { rapidcheck.Check(t, specimen(), nil) }
func TestGopter(t *testing.T) { goptercheck.Check(t, specimen(), &harness.Options{Cases: 20}) }
func FuzzNative(f *testing.F) { harness.Fuzz(f, specimen(), nil) }

func TestEveryDriver(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range All() {
		t.Run(s.Name, func(t *testing.T) {
			t.Parallel()
			for _, driver := range []string{"TestRapid", "TestGopter", "FuzzNative"} {
				cmd := exec.Command(self, "-test.run=^"+driver+"$", "-test.failfast", "-rapid.seed=1", "-rapid.checks=5", "-rapid.shrinktime=0")
				cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), chosen+"="+s.Name)
				out, err := cmd.CombinedOutput()
				if found := strings.Contains(string(out), "  rule   "); found == s.Honest || (err == nil) != s.Honest {
					t.Errorf("%s: %v\n%s", driver, err, out)
				}
			}
		})
	}
}
