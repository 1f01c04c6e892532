package script

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/wording"
)

// Dir stands for the case's own folder, in arguments, files and replies.
const Dir = "{dir}"

// MaxValue is the most bytes that one file, or the arguments of one step, may come to.
const MaxValue = 8 << 20

// The filler is digits, so that it adds no word to a reply.
const filler = "1234567"

var (
	padSyntax = regexp.MustCompile(`\{(pad|lines):(\d{1,7})\}`)
	fillerRun = regexp.MustCompile(`(?:` + filler + `(?: |\n|\\n)){4,}`)
	// IDSyntax matches a reference to the id that the server gave to the record
	// holding a token. Its groups are "no" for an id that no record has, "int"
	// for an id that travels as a number, and the token.
	IDSyntax = regexp.MustCompile(`\{(no)?(int)?id:(` + wording.MarkStart + `[a-z#]{7})\}`)

	errTooBig = fmt.Errorf("it comes to more than %d MiB", MaxValue>>20)
)

// Pad stands for n bytes of filler on one line.
func Pad(n int) string { return fmt.Sprintf("{pad:%d}", n) }

// Lines stands for n bytes of filler in short lines.
func Lines(n int) string { return fmt.Sprintf("{lines:%d}", n) }

// ID stands for the id of the record that holds the token or, if missing, for
// an id of the same look that no record has.
func ID(token string, number, missing bool) string {
	ref := "id:" + token + "}"
	if number {
		ref = "int" + ref
	}
	if missing {
		ref = "no" + ref
	}
	return "{" + ref
}

// Padding returns how many bytes of filler a text stands for.
func Padding(text string) int {
	total := 0
	resize(text, func(n int) int { total += n; return n })
	return total
}

func resize(text string, to func(int) int) string {
	return padSyntax.ReplaceAllStringFunc(text, func(p string) string {
		m := padSyntax.FindStringSubmatch(p)
		n, _ := strconv.Atoi(m[2])
		n = to(n)
		if n == 0 {
			return ""
		}
		return fmt.Sprintf("{%s:%d}", m[1], n)
	})
}

func fill(text string) string {
	return padSyntax.ReplaceAllStringFunc(text, func(p string) string {
		m := padSyntax.FindStringSubmatch(p)
		n, _ := strconv.Atoi(m[2])
		return strings.Repeat(filler+map[string]string{"pad": " ", "lines": "\n"}[m[1]], n/8+1)[:n]
	})
}

// Collapse writes each run of filler in a reply as the {pad:N} that it came from.
func Collapse(text string) string {
	if !strings.Contains(text, filler) {
		return text
	}
	return fillerRun.ReplaceAllStringFunc(text, func(run string) string { return Pad(len(run)) })
}

// Expand returns the step once for each of its repeats, with its list repeated
// and its filler written out. Only {dir} and ids are left to fill in.
func (s Step) Expand() ([]Step, error) {
	text := jsonvalue.Text(s.Args) + s.Content
	if (len(text)+Padding(text))*max(1, s.Times, s.Items) > MaxValue {
		return nil, errTooBig
	}
	if s.Items > 0 {
		if args, ok := repeatItem(s.Args, s.Items); ok {
			s.Args, _ = args.(map[string]any)
		}
	}
	steps := make([]Step, max(1, s.Times))
	for n := range steps {
		expand := func(text string) string { return fill(Nth(text, n)) }
		steps[n] = s
		steps[n].Args, steps[n].Path, steps[n].Content = MapArgs(s.Args, expand), Nth(s.Path, n), expand(s.Content)
	}
	return steps, nil
}

// repeatItem repeats the innermost list entry, or entry under a ### key, that
// holds every ### of the value. It reports whether there is one.
func repeatItem(v any, times int) (any, bool) {
	count := func(v any) int { return strings.Count(jsonvalue.Text(v), serial) }
	nth := func(v any, n int) any { return jsonvalue.Map(v, func(s string) any { return Nth(s, n) }) }
	all := count(v)
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			if all == 0 || count(item) != all {
				continue
			}
			out := append([]any{}, v[:i]...)
			if inner, ok := repeatItem(item, times); ok {
				out = append(out, inner)
			} else {
				for n := range times {
					out = append(out, nth(item, n))
				}
			}
			return append(out, v[i+1:]...), true
		}
	case map[string]any:
		out := maps.Clone(v)
		for key, item := range v {
			if strings.Contains(key, serial) {
				delete(out, key)
				for n := range times {
					out[Nth(key, n)] = nth(item, n)
				}
				return out, true
			}
			if all > 0 && count(item) == all {
				var ok bool
				out[key], ok = repeatItem(item, times)
				return out, ok
			}
		}
	}
	return v, false
}

const (
	packedPrefix = "{gzip+base64}"
	plainPrefix  = "{base64}"
)

// Pack writes a file's bytes as the text of a case.
func Pack(data []byte) string {
	switch {
	case utf8.Valid(data) && !bytes.ContainsRune(data, 0):
		return string(data)
	case len(data) < 200:
		return plainPrefix + base64.StdEncoding.EncodeToString(data)
	}
	var buf bytes.Buffer
	w := gzip.NewWriter(&buf)
	_, _ = w.Write(data) // a buffer does not fail
	_ = w.Close()
	return packedPrefix + base64.StdEncoding.EncodeToString(buf.Bytes())
}

// Unpack undoes Pack.
func Unpack(content string) ([]byte, error) {
	if rest, ok := strings.CutPrefix(content, plainPrefix); ok {
		return base64.StdEncoding.DecodeString(rest)
	}
	rest, ok := strings.CutPrefix(content, packedPrefix)
	if !ok {
		return []byte(content), nil
	}
	r, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(rest)))
	if err != nil {
		return nil, errors.New("its packed content cannot be read")
	}
	data, err := io.ReadAll(io.LimitReader(r, MaxValue+1))
	if len(data) > MaxValue {
		return nil, errTooBig
	}
	return data, err
}
