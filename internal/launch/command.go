package launch

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/secret"
	"github.com/honestfuzz/honestfuzz/internal/textfile"
)

// Settings checks environment entries, which are NAME=VALUE. A bare NAME passes our own value on.
func Settings(entries []string) ([]string, error) {
	entries = slices.Clone(entries)
	for i, entry := range entries {
		name, _, given := strings.Cut(entry, "=")
		value, set := os.LookupEnv(name)
		switch {
		case given && name != "":
		case set:
			entries[i] = name + "=" + value
		default: // the entry is not quoted: it may be the secret itself
			return nil, fmt.Errorf("environment entry %d is not NAME=VALUE, nor the name of a variable to pass on", i+1)
		}
	}
	return entries, nil
}

// Direct returns the entries that keep a proxy from standing between a child
// with that environment and our servers on loopback.
func Direct(env []string) []string {
	direct := "127.0.0.1"
	for _, pair := range env {
		name, hosts, _ := strings.Cut(pair, "=")
		if strings.EqualFold(name, "no_proxy") && hosts == "*" {
			direct = hosts
		} else if strings.EqualFold(name, "no_proxy") && hosts != "" {
			direct = hosts + ",127.0.0.1"
		}
	}
	return []string{"NO_PROXY=" + direct, "no_proxy=" + direct}
}

// Program returns the absolute path of a program, which is looked for on PATH.
func Program(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// Anchor returns arguments for a child that runs in another folder: each one
// that names a file here, alone or as --flag=FILE, gets its absolute path.
func Anchor(args []string) []string {
	args = slices.Clone(args)
	for i, arg := range args {
		if flag, value, ok := strings.Cut(arg, "="); ok && strings.HasPrefix(flag, "-") {
			args[i] = flag + "=" + absolute(value)
		} else {
			args[i] = absolute(arg)
		}
	}
	return args
}

// absolute leaves a folder's bare name alone: "." means the child's own folder,
// and "run" is more likely a subcommand.
func absolute(arg string) string {
	info, err := os.Stat(arg)
	bare := !strings.ContainsAny(strings.Trim(arg, "."), `./\`) || filepath.Clean(arg) == "."
	if err != nil || info.IsDir() && bare {
		return arg
	}
	if abs, err := filepath.Abs(arg); err == nil {
		return abs
	}
	return arg
}

// script returns the first argument that names a file, or "".
func script(argv []string) string {
	for _, arg := range argv[1:] {
		if info, err := os.Stat(arg); err == nil && info.Mode().IsRegular() {
			return arg
		}
	}
	return ""
}

// Name names a command by its program, and its script or module. Other arguments may hold a key.
func Name(argv []string) string {
	if at := slices.Index(argv, "-m"); at > 0 && at+1 < len(argv) && script(argv[:at]) == "" &&
		strings.HasPrefix(filepath.Base(argv[0]), "python") {
		return filepath.Base(argv[0]) + " -m " + argv[at+1]
	}
	if file := script(argv); file != "" {
		return filepath.Base(argv[0]) + " " + filepath.Base(file)
	}
	return filepath.Base(argv[0])
}

// Identity returns a digest that tells two commands apart: by their arguments,
// the given settings and the text of their script. Secrets and the path of the
// current folder are left out, since they differ between the machines of one run.
func Identity(argv []string, settings ...string) string {
	text := secret.Of(argv, settings).Strike(strings.Join(slices.Concat(argv, settings), "\x00"))
	if here, err := os.Getwd(); err == nil {
		text = strings.ReplaceAll(text, here+string(filepath.Separator), "")
	}
	if len(argv) > 0 {
		source, err := textfile.Read(script(argv))
		if errors.Is(err, os.ErrNotExist) {
			source, _ = textfile.Read(argv[0]) // a program that is not text is known by its name alone
		}
		text += string(source)
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:16]
}
