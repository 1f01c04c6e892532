package dependency

import (
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/dependency/runner"
	"github.com/honestfuzz/honestfuzz/internal/dependency/shim"
	"github.com/honestfuzz/honestfuzz/internal/workspace"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// The faults of a file. FileUnreadable binds only a child that is started unprivileged.
const (
	fileMissing    = "file-missing"
	fileEmpty      = "file-empty"
	fileBlank      = "file-blank"
	fileCut        = "file-cut"
	fileGarbage    = "file-garbage"
	FileUnreadable = "file-unreadable"
	fileIsFolder   = "file-is-folder"
	fileNoTests    = "file-no-tests"
	fileTestFailed = "file-test-failed"
	fileTestBroke  = "file-test-errored"
)

// maxFile is how much of a file is read. A longer one is rigged, but not from its content.
const maxFile = 8 << 20

// rigFiles breaks the files that have a fault, and watches the others.
func (t *take) rigFiles(s *Set) error {
	for _, named := range s.named {
		if named.Kind != File {
			continue
		}
		if t.Folder == nil {
			return errors.New("--file needs a target that runs in a folder of ours")
		}
		good, ok := t.Folder.Read(named.Of, maxFile)
		if !ok && t.scene.Live {
			return fmt.Errorf("--file %s is no plain file inside the workspace, where it has to be before the run",
				named.Of)
		}
		c := &Call{Use: Use{File, named.Of, named.Of}, Output: shim.Output{Stdout: string(good)}}
		f, _ := t.meet(c, "")
		if f == nil {
			t.reads[named.Of] = t.Folder.Watch(named.Of)
			continue
		}
		var err error
		c.Said, err = breakFile(t.Folder, *f, string(good))
		if err != nil {
			t.unsupported = err.Error()
		}
		c.Broken = err == nil
	}
	return nil
}

func (t *take) inspectFiles() {
	for _, c := range t.calls {
		if c.Kind != File {
			continue
		}
		if read := t.reads[c.Of]; read != nil {
			c.Unread = !read()
		}
		if after, _ := t.Folder.Read(c.Of, maxFile); !c.Broken || c.Said != string(after) {
			c.After = string(after)
		}
	}
}

// breakFile returns what the file holds afterwards.
func breakFile(in *workspace.Folder, f Fault, good string) (string, error) {
	content, ok := brokenContent(f, good)
	switch {
	case f.Does == fileMissing:
		return "", in.Delete(f.Of)
	case !ok:
		return "", errors.New("the file no longer has the format that the case needs")
	}
	// It is replaced, since it may be a link to a file of the user's.
	err := in.Replace(patterns.File{Path: f.Of, Content: content, Dir: f.Does == fileIsFolder})
	if err == nil && f.Does == FileUnreadable {
		err = in.Forbid(f.Of)
	}
	return content, err
}

func brokenContent(f Fault, good string) (string, bool) {
	switch f.Does {
	case fileBlank:
		return " \n\t\n", true
	case fileCut:
		return good[:middle(good)], true
	case fileGarbage:
		return "\x00\xff\xfe\x01 {[<\" " + f.cause() + " \x80\x00\n", true
	case FileUnreadable:
		return good, true
	case fileNoTests:
		return runner.EmptyReport([]byte(good))
	case fileTestFailed:
		return runner.FailedReport([]byte(good), f.Token)
	case fileTestBroke: // JUnit counts those apart
		report, ok := runner.FailedReport([]byte(good), f.Token)
		swap := strings.NewReplacer(" failures=", " errors=", " errors=", " failures=", "<failure", "<error",
			"</failure", "</error")
		return swap.Replace(report), ok && strings.Contains(good, " errors=") && strings.Contains(good, " failures=")
	case altered:
		return alter(good, f.Token), true
	}
	return "", true
}

// hasFormat reports whether a file is of a kind that shows when it is cut or spoilt.
func hasFormat(content string) bool {
	if isJSON(content) || isJSONLines(content) || strings.HasPrefix(content, "\x1f\x8b") ||
		strings.HasPrefix(content, "PK\x03\x04") {
		return true
	}
	var root struct{}
	return strings.HasPrefix(strings.TrimSpace(content), "<") && xml.Unmarshal([]byte(content), &root) == nil
}

func isJSONLines(content string) bool {
	lines := strings.Split(strings.TrimSpace(content), "\n")
	return !slices.ContainsFunc(lines, func(line string) bool { return !isJSON(line) })
}

// middle is where a text is cut: halfway, but inside a line, since to lose whole lines leaves no trace.
func middle(text string) int {
	start := strings.LastIndexByte(text[:len(text)/2], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	if len(line) < 4 {
		return len(text) / 2
	}
	return start + len(line)/2
}

// planFile plans the disguises of a file.
func (l *learner) planFile(u *learnt) {
	good := u.calls[0].Output.Stdout
	l.disguise(u, fileIsFolder, Truth{Warning: u.calls[0].Unread})
	if strings.TrimSpace(good) == "" {
		return
	}
	l.disguise(u, fileEmpty, Truth{})
	if u.calls[0].Unread { // it only has to be there
		return
	}
	l.disguise(u, fileBlank, Truth{})
	l.disguise(u, fileGarbage, Truth{Warning: !hasFormat(good) && !u.judges})
	if traits, err := workspace.Probe(); err == nil && traits.NoPermissions == nil {
		l.disguise(u, FileUnreadable, Truth{})
	}
	if hasFormat(good) && len(good) < maxFile {
		l.disguise(u, fileCut, Truth{})
	}
	if _, isReport := runner.EmptyReport([]byte(good)); isReport {
		l.disguise(u, fileNoTests, Truth{})
		l.disguise(u, fileTestFailed, Truth{Leeway: ifItTells})
	}
	if _, ok := brokenContent(Fault{Does: fileTestBroke}, good); ok {
		l.disguise(u, fileTestBroke, Truth{Leeway: ifItTells})
	}
}
