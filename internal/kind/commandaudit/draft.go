package commandaudit

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/dependency"
)

// plumbing are programs that scripts use as parts of their language. They are
// not watched: to break one says little.
var plumbing = strings.Fields(`sh bash dash zsh env cat echo printf test [ true false tee head tail grep egrep sed
	awk cut tr sort uniq wc xargs find ls cp mv rm mkdir rmdir ln chmod touch mktemp dirname basename readlink
	realpath pwd date sleep seq expr uname id which timeout jq kill tput`)

// Programs runs a command once, with a shim for everything on PATH, and returns
// the command lines that it ran itself, by program.
func Programs(ctx context.Context, c Config) (map[string][]string, error) {
	found := map[string]bool{}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		entries, _ := os.ReadDir(dir) // PATH may name folders that are not there
		for _, e := range entries {
			name := strings.TrimSuffix(e.Name(), ".exe")
			found[name] = !e.IsDir() && !slices.Contains(plumbing, name)
		}
	}
	maps.DeleteFunc(found, func(_ string, watched bool) bool { return !watched })
	c.Programs, c.Watch = slices.Sorted(maps.Keys(found)), true
	t, err := prepare(c)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	calls, err := t.Observe(ctx)
	if err != nil {
		return nil, err
	}
	ran := map[string][]string{}
	for _, call := range calls {
		if call.Kind == dependency.Program && !slices.Contains(ran[call.Of], call.Key) {
			ran[call.Of] = append(ran[call.Of], call.Key)
		}
	}
	return ran, nil
}
