package textfile_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"unicode/utf8"

	"github.com/honestfuzz/honestfuzz/internal/textfile"
)

func FuzzDecode(f *testing.F) {
	f.Add([]byte("\xff\xfe{\x00\r\x00\n\x00}\x00"))
	f.Add([]byte("\xef\xbb\xbfa: caf\xc3\xa9\r\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text, err := textfile.Decode(data)
		if err != nil {
			return
		}
		if again, err := textfile.Decode(text); err != nil || !bytes.Equal(again, text) || !utf8.Valid(text) || bytes.ContainsAny(text, "\r\x00") {
			t.Fatalf("%q decodes to %q, and that to %q, %v", data, text, again, err)
		}
	})
}

func TestWriteGoesThroughALinkAndLeavesNothingElse(t *testing.T) {
	dir := t.TempDir()
	real, link := filepath.Join(dir, "real"), filepath.Join(dir, "link")
	if err := os.WriteFile(real, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(real, link); err != nil {
		t.Skip("needs symbolic links: ", err)
	}
	err := textfile.Write(link, []byte("new"))
	data, _ := os.ReadFile(real)
	if entries, _ := os.ReadDir(dir); err != nil || string(data) != "new" || len(entries) != 2 {
		t.Errorf("%v: the file holds %q, and the folder %v", err, data, entries)
	}
}
