package launch

import "testing"

func TestANameHoldsNoArgumentButTheScriptOrModule(t *testing.T) {
	for want, argv := range map[string][]string{
		"python3 -m server":  {"/usr/bin/python3", "-u", "-m", "server", "--key", "s3cret"},
		"python3 command.go": {"python3", "command.go", "-m", "s3cret"},
		"git":                {"git", "commit", "-m", "s3cret"},
	} {
		if got := Name(argv); got != want {
			t.Errorf("%q is named %q, want %q", argv, got, want)
		}
	}
}
