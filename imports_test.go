package honestfuzz_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/honestfuzz/honestfuzz"

func TestCorePackagesLinkLittle(t *testing.T) {
	engines := "./targets/registry ./targets/settler ./targets/gate ./targets/toolset ./targets/report ./targets/memory ./targets/score ./targets/match ./targets/decision"
	for packages, allowed := range map[string][]string{
		"./patterns": {module + "/patterns", module + "/internal/jsonvalue", module + "/internal/stepjson", module + "/internal/wording"},
		engines:      {module + "/targets/", module + "/internal/guard"},
		"./harness ./generators ./corpus ./targets/function ./targets/command ./targets/builtin ./targets/exec ./targets/remote ./targets/serve": {module + "/", "github.com/google/go-cmp/", "golang.org/x/"},
	} {
		args := append([]string{"list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}"}, strings.Fields(packages)...)
		out, err := exec.Command("go", args...).Output()
		if err != nil || len(out) == 0 {
			t.Fatalf("go list %s: %v", packages, err)
		}
		for dep := range strings.FieldsSeq(string(out)) {
			if !slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(dep, prefix) }) {
				t.Errorf("%s links %s", packages, dep)
			}
		}
	}
}
