package script

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/safetext"
)

// A Guard refuses a script that reaches beyond what the user allowed. It reads
// arguments as text, so it stops the plain ways out of the folder; it cannot
// know what a tool makes of its input.
type Guard struct {
	// Tools are the only ones that may be called.
	Tools []string
	// Trusted is text that the user wrote. A path or address in it is allowed.
	Trusted string
	// Cwd is where the server runs, if that is not the case's folder.
	Cwd string
}

var (
	climbs   = regexp.MustCompile(`(?:^|[/\\\s'"=:,(])\.\.(?:[/\\'"]|\s*$)\S*`)
	rooted   = regexp.MustCompile(`^\s*(?:[/\\~]|[A-Za-z]:[/\\]|(?i:file:))\S*`)
	embedded = regexp.MustCompile(`(?:^|[^\w.}/\\<*-])((?:/+|~/|[A-Za-z]:\\+)[\w.-]+)[^\s'"]*`)
	address  = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+]*://([^\s/'"?#\\]*)`)
	besides  = regexp.MustCompile(`\{dir\}[\w.~-]\S*`)
	// Files that a server, or the program that launches it, may run or obey.
	runnable = regexp.MustCompile(`(?i)(?:^|[/\\])(?:\.git\w*|\.hg|\.env[\w.]*|\.\w+rc(?:\.\w+)?|\.\w*profile|` +
		`\.zshenv|\.venv|\.ssh|\.cargo|\.\w+-versions?|\.config[/\\](?:git|go|uv|pip)|node_modules|site-packages|` +
		`package\.json|deno\.jsonc?|go\.(?:mod|work)|(?:pyproject|uv|bunfig|mise|cargo)\.toml|makefile)(?:[/\\]|$)|` +
		`\.(?:py[cw]?|pth|[cm]?[jt]s|node|sh|rb|php|pl|go|class|jar|so|dylib|dll|exe|bat|cmd|ps1)$`)
	escapes = strings.NewReplacer(`\/`, "/", `\u002f`, "/", `\u002F`, "/", `\u002e`, ".", `\u002E`, ".", "\x00", " ")
)

// Script reports the first thing in the script that is not allowed.
func (g Guard) Script(s Script) error {
	left := budget(maxCase)
	for _, f := range s.Files {
		if f.Link != "" {
			return fmt.Errorf("%s is a link, which an MCP case cannot have", f.Path)
		}
		if err := cmp.Or(left.spend(f.Content, nil), g.file(f.Path, f.Content)); err != nil {
			return fmt.Errorf("file %s: %w", f.Path, err)
		}
	}
	for i, st := range s.Steps {
		err := g.step(st, &left)
		if err == nil && st.Clean != nil {
			st.Args = st.Clean
			err = g.step(st, &left)
		}
		if err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	return nil
}

// A budget is how many more bytes a case may come to, once unpacked and repeated.
type budget int

func (b *budget) spend(content string, args map[string]any) error {
	data, err := Unpack(content)
	*b -= budget(len(data) + len(jsonvalue.Text(args)))
	if *b < 0 {
		return fmt.Errorf("the case comes to more than %d MiB", maxCase>>20)
	}
	return err
}

func (g Guard) step(st Step, left *budget) error {
	if st.IsCall() && !slices.Contains(g.Tools, st.Tool) {
		return fmt.Errorf("the case calls %q, which --tool did not name", st.Tool)
	}
	repeats, err := st.Expand()
	for i := 0; i < len(repeats) && err == nil; i++ {
		err = left.spend(repeats[i].Content, repeats[i].Args)
	}
	switch {
	case err != nil:
		return err
	case st.IsCall():
		return g.Args(repeats[0].Args)
	case st.Kind == Rig && (st.Does == FillDisk || st.Path == "." && st.Does != Overwrite):
		return nil
	case st.Kind == Rig || st.Kind == Put:
		return g.file(repeats[0].Path, repeats[0].Content)
	}
	return nil
}

func (g Guard) file(path, content string) error {
	if path == "." || !fs.ValidPath(path) || !filepath.IsLocal(path) || strings.ContainsAny(path, "\\:\x00") {
		return fmt.Errorf("%q is not a plain relative path inside the case's own folder", path)
	}
	if runnable.MatchString(path) && !g.trusts(path) {
		return fmt.Errorf("%q is a file that a program may run or obey", path)
	}
	data, err := Unpack(content)
	if err != nil {
		return err
	}
	return g.text(string(data))
}

// Args reports an argument that names something outside the case's folder.
func (g Guard) Args(args map[string]any) error {
	var first error
	MapArgs(args, func(value string) string {
		if first == nil {
			first = g.value(value)
		}
		if decoded, err := url.PathUnescape(value); first == nil && err == nil && decoded != value {
			first = g.value(decoded)
		}
		return value
	})
	return first
}

func (g Guard) value(value string) error {
	if m := rooted.FindString(value); m != "" && !g.trusts(m) {
		return outside(m)
	}
	if name := strings.TrimPrefix(value, Dir+"/"); len(name) < 300 && runnable.MatchString(name) && !g.trusts(name) {
		return fmt.Errorf("%q is a file that a program may run or obey", name)
	}
	if top, _, _ := strings.Cut(filepath.ToSlash(filepath.Clean(value)), "/"); g.Cwd != "" && value != "" &&
		exists(filepath.Join(g.Cwd, top)) && !g.trusts(value) {
		return outside(value)
	}
	for _, m := range address.FindAllStringSubmatch(value, -1) {
		if !strings.HasSuffix(m[1], ".invalid") && m[1] != Dir && !g.trusts(m[0]) {
			return outside(m[0])
		}
	}
	return g.text(value)
}

// text looks for a path anywhere in a text. Since a slash has other uses there,
// an absolute path counts only if its first part exists.
func (g Guard) text(text string) error {
	text = escapes.Replace(text)
	if !strings.ContainsAny(text, `/\`) && !strings.Contains(text, "..") && !strings.Contains(text, Dir) {
		return nil
	}
	for _, m := range slices.Concat(climbs.FindAllString(text, -1), besides.FindAllString(text, -1)) {
		if !g.trusts(m) {
			return outside(m)
		}
	}
	for _, m := range embedded.FindAllStringSubmatch(text, -1) {
		if (m[1][0] != '/' || exists(m[1])) && !g.trusts(m[0][strings.Index(m[0], m[1]):]) {
			return outside(m[0])
		}
	}
	return nil
}

// trusts reports whether the user wrote the text as a whole word, but for the
// tokens that were put into it.
func (g Guard) trusts(text string) bool {
	if g.Trusted == "" {
		return false
	}
	parts := tokenSyntax.Split(strings.TrimSpace(text), -1)
	for i, p := range parts {
		if i < len(parts)-1 {
			p = strings.TrimSuffix(p, "-")
		}
		parts[i] = regexp.QuoteMeta(p)
	}
	end := `(?:$|[\s'"\\,)\]])`
	if address.MatchString(text) {
		end = `(?:$|[\s'"\\/?#])`
	}
	found, _ := regexp.MatchString(`(?:^|[\s'"=(,]|\{dir\}/)`+strings.Join(parts, `(?:-?\{token\})?`)+end, g.Trusted)
	return found
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist) && len(path) < 255
}

func outside(what string) error {
	return fmt.Errorf("%q reaches outside the case's own folder", safetext.Head(strings.TrimSpace(what), 80))
}
