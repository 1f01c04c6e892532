package plan

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/learn"
	"github.com/honestfuzz/honestfuzz/internal/kind/mcpaudit/script"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// oneRecordCorrupt damages the first of several records, where each has a file or a line of its own.
func oneRecordCorrupt(s *learn.Source, store *learn.Store) (damage, bool) {
	dmg := damage{world: "one of the records is corrupt", traits: []script.Trait{script.PerItem}}
	own := script.SetOf(jsonvalue.Text(store.Records[0].Values))
	for _, name := range store.Data {
		data := contentOf(store.All, name)
		content, ok := corrupt(data)
		if lines := strings.Split(string(data), "\n"); len(script.SetOf(string(data))) > len(own) {
			// The last line of a log may be torn by a crash, and is fairly passed over.
			i := slices.IndexFunc(lines, func(line string) bool { return len(own.Among(script.Tokens(line))) > 0 })
			ok = i >= 0 && i < len(lines)-2 && isJSON([]byte(lines[i]))
			if ok {
				lines[i] = lines[i][:len(lines[i])-1]
				content = strings.Join(lines, "\n")
			}
		}
		if ok {
			dmg.rigs = append(dmg.rigs, script.Step{Kind: script.Rig, Does: script.Overwrite, Path: name,
				Content: content})
		}
	}
	if plainFiles(s) {
		dmg.lenient = skipsBinary
	}
	return dmg, len(dmg.rigs) > 0 && s.Accumulates
}

func contentOf(files []patterns.File, name string) []byte {
	i := slices.IndexFunc(files, func(f patterns.File) bool { return f.Path == name })
	if i < 0 {
		return nil
	}
	data, _ := script.Unpack(files[i].Content) // it was packed here
	return data
}

// isJSON reports whether data is a JSON object or array, or has one on each line.
func isJSON(data []byte) bool {
	data = bytes.TrimSpace(data)
	if len(data) == 0 || data[0] != '{' && data[0] != '[' {
		return false
	}
	return json.Valid(data) || !slices.ContainsFunc(bytes.Split(data, []byte("\n")),
		func(line []byte) bool { return !json.Valid(line) })
}

var fieldName = regexp.MustCompile(`^[A-Za-z_$]+$`)

// keyedByRecord reports whether a store is a map from keys or ids to records.
// To such a store {"other":1} is not another shape but another record.
func keyedByRecord(data []byte) bool {
	var top map[string]any
	if json.Unmarshal(data, &top) != nil {
		return false
	}
	for key := range top {
		if !fieldName.MatchString(key) || len(script.Tokens(key)) > 0 ||
			slices.Contains([]string{"honestfuzz", "default", "general", "global", "main"}, key) {
			return true
		}
	}
	return false
}

// corrupt returns content that cannot be read in the format of data. Where it
// can it leaves the record in, so that the data is truly still there.
func corrupt(data []byte) (string, bool) {
	switch text := bytes.TrimSpace(data); {
	case len(text) == 0:
		return "", false
	case isJSON(data):
		return string(bytes.TrimSpace(text[:len(text)-1])) + "\n", true
	case utf8.Valid(data) && !bytes.ContainsRune(data, 0):
		// Any text is valid text, so only the encoding can be broken.
		return script.Pack(slices.Concat(text, []byte("\n\xff\xfe\n"))), true
	}
	return strings.Repeat("this file is damaged\n", 8), true
}
