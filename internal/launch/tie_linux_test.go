package launch

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestADescendantInASessionOfItsOwnDiesWithTheChild(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs setsid on PATH")
	}
	// The chain of env keeps the descendant loading one program after another while it is looked for.
	script := "setsid " + strings.Repeat("env ", 30) + "sleep 60 >/dev/null 2>&1 & echo $!; sleep 0.003"
	for range 40 {
		out, err := Run(t.Context(), exec.Command("sh", "-c", script), "")
		if err != nil {
			t.Fatal(err)
		}
		if program, err := os.Readlink("/proc/" + strings.TrimSpace(out.Stdout) + "/exe"); err == nil {
			t.Fatalf("%s outlives the child", program)
		}
	}
}
