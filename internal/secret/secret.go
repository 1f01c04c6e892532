// Package secret says what a secret is, and strikes secrets from text.
//
// A value is one by its name (API_KEY=...), by its position (after --token, in
// an Authorization header, as the password of a URL) or by its own shape
// (sk-..., ghp_...). A short plain setting, such as MAX_KEYS=10, is none.
package secret

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// A Found is a secret, with the name of a variable that could hold it.
type Found struct{ Name, Value string }

var (
	// A name that ends in one of these holds a secret whatever its value looks like.
	sureNames = []string{"apikey", "accesskey", "secretkey", "privatekey", "secret", "password", "passwd", "passphrase",
		"pass", "authorization", "cookie", "credential", "credentials", "accesstoken", "authtoken"}
	// These also name settings, such as SORT_KEY=created_at.
	likelyNames = []string{"key", "token", "auth", "bearer", "pat", "pwd", "sig", "signature", "jwt", "dsn"}

	syntax = sync.OnceValue(func() (s struct{ shaped, address, header, field, word *regexp.Regexp }) {
		s.shaped = regexp.MustCompile(
			`\b(?:(?:sk|pk|rk|gh[pousr]|github_pat|glpat|xox[a-z]|hf|npm|pypi|ntn|gsk|xai)[-_]` +
				`[\w-]{16,}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{30,}|eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,})`)
		s.address = regexp.MustCompile(`\b[a-zA-Z][a-zA-Z0-9+.-]*://[^\s'"]+`)
		s.header = regexp.MustCompile(`(?:^|['"=])([A-Za-z][\w-]*): *([^'"\n]+)`)
		s.field = regexp.MustCompile(`([A-Za-z][\w.-]*)(?:=|": *)("[^"]*"|'[^']*'|[^\s'"&,;]+)|` +
			`(?:^|\s)--([\w-]+) +("[^"]*"|'[^']*'|[^\s'"-][^\s'"]*)`)
		s.word = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)
		return s
	})
)

// rank says how surely a name is that of a secret: 0 is not at all, and 2 surely.
func rank(name string) int {
	words := syntax().word.FindAllString(name, -1)
	if len(words) == 0 {
		return 0
	}
	whole, last := strings.ToLower(strings.Join(words, "")), strings.ToLower(words[len(words)-1])
	ends := func(sure string) bool {
		return last == sure || len(sure) > len("pass") && strings.HasSuffix(whole, sure)
	}
	switch {
	case slices.ContainsFunc(sureNames, ends):
		return 2
	case slices.Contains(likelyNames, last), strings.HasSuffix(last, "token"), strings.Contains(whole, "apikey"),
		strings.Contains(whole, "secretkey"):
		return 1
	}
	return 0
}

// Is reports whether a value is a secret for having that name: of a variable,
// a flag, a header or a field.
func Is(name, value string) bool {
	value = strings.TrimSpace(value)
	only := func(allowed string) bool {
		return !strings.ContainsFunc(value, func(r rune) bool { return !strings.ContainsRune(allowed, r) })
	}
	switch sure := rank(name); {
	case sure == 0, len(value) < 6, len(value) < 8 && only("0123456789.") && sure < 2:
		return false
	case isPath(value), strings.HasPrefix(value, "$"), strings.Contains(value, "://"):
		return false
	default:
		return sure == 2 || len(value) >= 16 || !only("abcdefghijklmnopqrstuvwxyz_-.")
	}
}

// isPath tells the place of a secret from the secret, which in base64 may start with a slash too.
func isPath(value string) bool {
	if strings.HasPrefix(value, "/") {
		return strings.ContainsAny(value, ".-_") || !strings.ContainsFunc(value, unicode.IsUpper)
	}
	return strings.HasPrefix(value, "./") || strings.HasPrefix(value, "~/") || strings.Contains(value, "{dir}")
}

// In finds the secrets in a text: an argument, an environment entry, a URL, a
// shell's script or JSON. Each value stands in the text as it is returned.
func In(text string) []Found {
	var found []Found
	add := func(name, value string) {
		if !slices.ContainsFunc(found, func(f Found) bool { return strings.Contains(f.Value, value) }) {
			found = append(found, Found{variable(name), value})
		}
	}
	named := func(name, value string) {
		value = credential(strings.Trim(value, `"'`))
		if Is(name, value) {
			add(name, value)
		}
	}
	// A whole entry's value may have any character.
	if name, value, ok := strings.Cut(text, "="); ok && !strings.ContainsAny(name, " :/") {
		named(name, value)
	}
	s := syntax()
	for _, m := range s.header.FindAllStringSubmatch(text, -1) {
		named(m[1], m[2])
	}
	for _, m := range s.field.FindAllStringSubmatch(text, -1) {
		named(m[1]+m[3], m[2]+m[4])
	}
	for _, address := range s.address.FindAllString(text, -1) {
		if password := passwordOf(address); len(password) > 3 {
			add("URL_PASSWORD", password)
		}
	}
	for _, value := range s.shaped.FindAllString(text, -1) {
		if strings.ContainsAny(value, "0123456789") {
			add("SECRET", value)
		}
	}
	return found
}

// passwordFlags has the one-letter flag that takes a password after a program or a subcommand.
var passwordFlags = map[string]string{
	"login": "-p", "sshpass": "-p", "mysql": "-p", "mysqldump": "-p", "mysqladmin": "-p", "mariadb": "-p",
	"mariadb-dump": "-p", "mongosh": "-p", "mongodump": "-p", "twine": "-p", "7z": "-p", "redis-cli": "-a",
	"valkey-cli": "-a", "sqlcmd": "-P", "unzip": "-P", "zip": "-P", "ldapsearch": "-w", "mosquitto_pub": "-P",
}

// Opaque returns the runs of letters and digits in a text that look drawn at
// random. With no name to go by they may be ids, or keys. A commit or a digest is neither.
func Opaque(text string) (runs []string) {
	apart := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for run := range strings.FieldsFuncSeq(text, apart) {
		changes := 0
		for i := 1; i < len(run); i++ {
			if (run[i] <= '9') != (run[i-1] <= '9') {
				changes++
			}
		}
		mixed := run != strings.ToLower(run) && run != strings.ToUpper(run)
		digest := (len(run) == 40 || len(run) == 64) && strings.Trim(run, "0123456789abcdef") == ""
		if !digest && (len(run) >= 12 && changes >= 3 || len(run) >= 20 && (mixed && changes > 0 || changes > 1)) {
			runs = append(runs, run)
		}
	}
	return runs
}

// InArgs returns the secrets of each argument, which may be one for the flag before it.
func InArgs(argv []string) [][]Found {
	all := make([][]Found, len(argv))
	var shortFlag string
	for i, arg := range argv {
		var flag string
		if i > 0 && strings.HasPrefix(argv[i-1], "-") && !strings.Contains(argv[i-1], "=") {
			flag = argv[i-1]
		}
		_, password, _ := strings.Cut(arg, ":")
		switch {
		case !strings.HasPrefix(arg, "--") && Is(flag, credential(arg)):
			all[i] = []Found{{variable(flag), credential(arg)}}
		case shortFlag != "" && flag == shortFlag && arg != "":
			all[i] = []Found{{"PASSWORD", arg}}
		case shortFlag != "" && len(arg) > len(shortFlag) && strings.HasPrefix(arg, shortFlag):
			all[i] = []Found{{"PASSWORD", arg[len(shortFlag):]}}
		case (flag == "-u" || flag == "--user") && Is("password", password):
			all[i] = []Found{{"PASSWORD", password}}
		default:
			all[i] = In(arg)
		}
		if own, ok := passwordFlags[path.Base(arg)]; ok {
			shortFlag = own
		}
	}
	return all
}

// credential drops the scheme from the value of an Authorization header.
func credential(value string) string {
	value = strings.TrimSpace(value)
	scheme, rest, _ := strings.Cut(value, " ")
	if slices.Contains([]string{"bearer", "basic", "token", "bot", "apikey"}, strings.ToLower(scheme)) && rest != "" {
		return strings.TrimSpace(rest)
	}
	return value
}

// passwordOf returns a URL's password as it is written. A long user name alone is a token.
func passwordOf(address string) string {
	_, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/")
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return ""
	}
	user, password, both := strings.Cut(authority[:at], ":")
	if !both && len(user) >= 16 {
		return user
	}
	return password
}

func variable(name string) string {
	return strings.Trim(strings.Map(func(r rune) rune {
		if r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)) {
			return unicode.ToUpper(r)
		}
		return '_'
	}, name), "_")
}

func unescaped(value string) string {
	if plain, err := url.PathUnescape(value); err == nil {
		return plain
	}
	return value
}
