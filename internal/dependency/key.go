package dependency

import (
	"regexp"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/safetext"
	"github.com/honestfuzz/honestfuzz/internal/secret"
)

// A use has the same key in every run and on every machine, since findings,
// baselines and shards go by it.

// unique matches what is made anew for a run: a name in its temporary folder, a UUID, a moment.
// It matches a secret too, which differs from one machine to the next.
var unique = regexp.MustCompile(
	`\{tmp\}[^ ]*|[^ /=]*(?:\[redacted\]|[[:xdigit:]]{8}-(?:[[:xdigit:]]{4}-){3}[[:xdigit:]]{12}|` +
		`\b1\d{9,18}\b|20\d\d-?[01]\d-?[0-3]\d)[^ /]*`)

const maxKey = 300

func keyOf(text string) string {
	for _, run := range secret.Opaque(text) {
		text = strings.ReplaceAll(text, run, secret.Struck)
	}
	return safetext.Clip(unique.ReplaceAllString(strings.Join(strings.Fields(text), " "), "*"), maxKey)
}

// partsOf splits a key after each space, slash and equals sign.
func partsOf(key string) (parts []string) {
	for {
		i := strings.IndexAny(key, " /=")
		if i < 0 {
			return append(parts, key)
		}
		parts, key = append(parts, key[:i], key[i:i+1]), key[i+1:]
	}
}

func fits(pattern, key string) bool {
	return pattern == key || strings.Contains(pattern, "*") &&
		slices.EqualFunc(partsOf(pattern), partsOf(key), func(p, k string) bool { return p == "*" || p == k })
}

// unite returns a key that fits both, with the number of words in which they differ, or -1 if there is none.
func unite(a, b string) (key string, differences int) {
	parts, others := partsOf(a), partsOf(b)
	if len(parts) != len(others) || parts[0] != others[0] {
		return "", -1
	}
	for i, other := range others {
		if parts[i] != other && i%2 == 1 {
			return "", -1
		}
		if parts[i] != other {
			parts[i], differences = "*", differences+1
		}
	}
	return strings.Join(parts, ""), differences
}

// peers reports whether two uses do the same to different things.
func peers(a, b Use) bool {
	_, differences := unite(a.Key, b.Key)
	last := func(key string) string { return key[:strings.LastIndexAny(key, " /")+1] }
	return a.Kind == b.Kind && a.Of == b.Of && differences == 1 &&
		(a.Kind == Program && last(a.Key) != a.Of+" " || a.Kind == Upstream)
}
