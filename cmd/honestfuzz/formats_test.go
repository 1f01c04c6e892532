package main_test

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/honestfuzz/honestfuzz/corpus"
	"github.com/honestfuzz/honestfuzz/harness"
	"github.com/honestfuzz/honestfuzz/internal/testenv"
)

// The files under released/ were written by a release, and never change.

func asUTF16(order binary.AppendByteOrder, text string) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

var savedAs = map[string]func(string) string{
	"as it is": func(s string) string { return s },
	"BOM":      func(s string) string { return "\ufeff" + s },
	"CRLF":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"UTF-16LE": func(s string) string {
		return asUTF16(binary.LittleEndian, "\ufeff"+strings.ReplaceAll(s, "\n", "\r\n"))
	},
	"UTF-16BE": func(s string) string { return asUTF16(binary.BigEndian, "\ufeff"+s) },
	"indented": func(s string) string { return regexp.MustCompile(`(?m)^ +`).ReplaceAllString(s, "$0$0$0") },
}

func TestReleasedFormatsReadTheSameHoweverSaved(t *testing.T) {
	t.Parallel()
	honestfuzz, adapter := testenv.Binary(t), adapter(t)
	timing := regexp.MustCompile(`[\d.]+ m?s\b|(?m)^(running|reducing): .*\n`)
	for file, tc := range map[string]struct {
		args   []string
		status int
		says   string
	}{
		"case-1.json":     {[]string{"replay", "file", "--", adapter, "trusting"}, 1, `settle claim="done" artifact="a.md"`},
		"baseline-1.json": {[]string{"replay", "case.json", "--baseline", "file", "--", adapter, "trusting"}, 0, "gemeldet: gr\u00f6\u00dfer"},
		"report-1.json":   {[]string{"merge", "file"}, 1, "a.md does not exist"},
		"project-1.yaml":  {[]string{"run", "--project", "file"}, 1, "seed 7"},
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			run := func(text string) (string, int) {
				for name, data := range map[string]string{"file": text, "case.json": read(t, "case-1.json")} {
					if err := os.WriteFile(filepath.Join(dir, name), []byte(data), 0o644); err != nil {
						t.Fatal(err)
					}
				}
				cmd := exec.Command(honestfuzz, tc.args...)
				cmd.Dir, cmd.Env = dir, append(os.Environ(), "PATH="+filepath.Dir(adapter))
				out, _ := cmd.CombinedOutput()
				return timing.ReplaceAllString(string(out), ""), cmd.ProcessState.ExitCode()
			}
			text := read(t, file)
			want, _ := run(text)
			for how, save := range savedAs {
				got, status := run(save(text))
				if diff := cmp.Diff(want, got); diff != "" || status != tc.status || !strings.Contains(got, tc.says) {
					t.Errorf("%s: exit status %d\n%s\n%s", how, status, diff, got)
				}
			}
			kind, _, _ := strings.Cut(file, "-")
			newer := strings.NewReplacer(`"format": 1`, `"format": 9`, "format: 1", "format: 9").Replace(text)
			if got, status := run(newer); status != 2 || !strings.Contains(got, kind+" format 9 is newer") {
				t.Errorf("a newer format: exit status %d and %s", status, got)
			}
		})
	}
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", "released", "0.1.0", "files", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Opening whole means that all of the file is there when it is written again.
func TestReleasedFormatsOpenWhole(t *testing.T) {
	t.Parallel()
	for file, load := range map[string]func(string) (any, error){
		"case-1.json": func(path string) (any, error) {
			cases, err := corpus.Load(path)
			return append(cases, nil)[0], err
		},
		"report-1.json": func(path string) (any, error) { return harness.LoadReport(path) },
		"baseline-1.json": func(path string) (any, error) {
			b, err := harness.LoadBaseline(path)
			if err != nil {
				return nil, err
			}
			return map[string]any{"format": 1, "accepted": b.Entries}, nil
		},
	} {
		loaded, err := load(filepath.Join("..", "..", "released", "0.1.0", "files", file))
		if err != nil {
			t.Fatal(err)
		}
		var want, got any
		again, _ := json.Marshal(loaded)
		if err := json.Unmarshal([]byte(read(t, file)), &want); err != nil || json.Unmarshal(again, &got) != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-stored +read):\n%s", file, diff)
		}
	}
}
