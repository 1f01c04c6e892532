package wording

// A tool's reply is read by difference. One that has no word beyond those of the
// tool's usual reply, and of plain success, has told the caller nothing, whatever
// its language or format. Word lists only sort the replies that do differ.

import (
	"strconv"
	"strings"
	"unicode"
)

// A word that starts with nought is a field or count whose value is nothing:
// "truncated": false, "skipped": [], 0 errors. It differs from the plain word.
const nought = "0"

var (
	unescape = strings.NewReplacer(`\"`, `"`, `\n`, "\n", `\t`, " ", `\u2026`, " ellipsis ", "\u2026", " ellipsis ",
		"...", " ellipsis ", "{dir}", " ", "\u2019", "'")
	noise = lazy(`(?i)` + MarkSyntax + `\pM*\x{e9}?|\{pad:\d+\}|(?:\b|_)(?:id|uuid|etag|hash|rev|revision|version|` +
		`sha\d*|checksum)['"]?\s*[:=#]\s*['"]?[\w+/=-]+|\w+['"]?\s*[:=]\s*(?:""|'')`)
	nilField = lazy(`(?i)([a-z_][\w-]*)['"]?\s*[:=]\s*(?:\[\s*\]|\{\s*\}|(?:0(?:\.0+)?|null|none|nil|false|` +
		`no)\b(?:[^.:\w-]|\.\s|\.?$))`)
	nilCount = lazy(`(?i)(?:^|[^\w.:#-])0 ([a-z]+)`)
	nilVerb  = lazy(`(?i)([a-z]+ed) 0\b`)
	nilReply = lazy(`^\s*(?:\[\s*\]|\{\s*\}|0|)\s*$`)
	fraction = lazy(`(\d+) ?(?:of|out of|/) ?(\d+)`)
	kept     = lazy(`(?i)(?:stored|saved|written|added|imported|created|inserted|updated|deleted|processed|accepted|` +
		`applied|succeeded|returned|shown|found)\w*['"]?\s*[:=]?\s*(\d+)`)
	asked   = lazy(`(?i)(?:requested|received|submitted|total|sent|given|original|input)\w*['"]?\s*[:=]?\s*(\d+)`)
	pages   = lazy(`(?i)(?:pages|page_?count)['"]?\s*[:=]\s*(?:[2-9]|\d\d)`)
	chunk   = lazy(`[\pL\pN']+|[\x{26a0}\x{274c}\x{2717}]`)
	camel   = lazy(`\p{Lu}+\p{Ll}*|[^\p{Lu}]+`)
	hexWord = lazy(`^[a-f]{4,}$`)
)

// stemsOf returns the stems of a reply's words, less its tokens, ids and numbers.
func stemsOf(text string) map[string]bool {
	set := map[string]bool{}
	add := func(prefix, text string) {
		for _, c := range chunk().FindAllString(text, -1) {
			if strings.ContainsFunc(c, unicode.IsDigit) {
				continue
			}
			for _, w := range camel().FindAllString(strings.Trim(c, "'"), -1) {
				w = strings.ToLower(w)
				if len(w) > 1 && (!hexWord().MatchString(w) || w == "added") {
					set[prefix+stem(w)] = true
				}
			}
		}
	}
	if len(text) > 128<<10 { // a notice stands at one end or the other
		text = text[:64<<10] + " " + text[len(text)-64<<10:]
	}
	if nilReply().MatchString(text) && strings.TrimSpace(text) != "" {
		set["none"] = true
	}
	text = noTrouble().ReplaceAllString(noise().ReplaceAllString(unescape.Replace(text), " "), " ")
	if statesShortfall(text) {
		set["partial"] = true
	}
	for _, re := range []syntax{nilField, nilVerb, nilCount} {
		text = re().ReplaceAllStringFunc(text, func(m string) string {
			add(nought, re().FindStringSubmatch(m)[1])
			return " "
		})
	}
	add("", text)
	return set
}

// statesShortfall reports whether the numbers of a text say "this many of that many".
func statesShortfall(text string) bool {
	number := func(digits string) int { n, _ := strconv.Atoi(digits); return n }
	for _, m := range fraction().FindAllStringSubmatch(text, 20) {
		if number(m[1]) < number(m[2]) {
			return true
		}
	}
	part, whole := kept().FindStringSubmatch(text), asked().FindStringSubmatch(text)
	return part != nil && whole != nil && number(part[1]) < number(whole[1]) || pages().MatchString(text)
}

// stem takes the plural off a word.
func stem(w string) string {
	if base, ok := strings.CutSuffix(w, "ies"); ok {
		return base + "y"
	}
	if len(w) > 3 && strings.HasSuffix(w, "ches") {
		return w[:len(w)-2]
	}
	if len(w) > 3 && !strings.HasSuffix(w, "ss") {
		return strings.TrimSuffix(w, "s")
	}
	return w
}

// A Reading is how a reply compares with the usual ones.
type Reading int

const (
	// Same is a reply that says nothing more than they do.
	Same Reading = iota
	// Unknown is a reply that says something more, in words not known here.
	Unknown
	// Tells is a reply that tells of a failure, a cut, a stand-in or the like.
	Tells
)

// Compare reads a reply to a call that asked for a change. There, to say that
// nothing was found or done is a disclosure.
func Compare(reply string, usual ...string) Reading { return compare(reply, usual, false) }

// CompareRead reads a reply that should have held data. There, to say that
// nothing was found discloses nothing.
func CompareRead(reply string, usual ...string) Reading { return compare(reply, usual, true) }

func compare(reply string, usual []string, read bool) Reading {
	known := map[string]bool{}
	for _, text := range usual {
		for w := range stemsOf(text) {
			known[w] = true
		}
	}
	reading := Same
	for w := range stemsOf(reply) {
		plain, isNil := strings.CutPrefix(w, nought)
		switch {
		case known[w]:
		case isNil && (verdicts[plain] || !read && !troubleStem().MatchString(plain)):
			return Tells
		case isNil, neutral[w], read && absence[w]:
		case !read && w == stem("ellipsis"): // it shortens the echo, and says nothing of what was stored
		case absence[w], troubleStem().MatchString(w):
			return Tells
		default:
			reading = Unknown
		}
	}
	return reading
}

// Alike reports whether two replies have the same words.
func Alike(a, b string) bool {
	x, y := stemsOf(a), stemsOf(b)
	for w := range x {
		if !y[w] {
			return false
		}
	}
	return len(x) == len(y)
}
