package form

import (
	"regexp"
	"slices"
	"strings"
)

var wordSyntax = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+`)

// Words splits an identifier, in any of the usual styles, into singular lower-case words.
func Words(name string) []string {
	words := wordSyntax.FindAllString(name, -1)
	for i, w := range words {
		w = strings.ToLower(w)
		if stem, ok := strings.CutSuffix(w, "ies"); ok {
			w = stem + "y"
		} else if len(w) > 2 && !strings.HasSuffix(w, "ss") && !strings.HasSuffix(w, "us") {
			w = strings.TrimSuffix(w, "s")
		}
		words[i] = w
	}
	return words
}

// A Vocabulary is a set of names, each written as its [Words] run together.
type Vocabulary []string

// Vocab makes a vocabulary of a text's fields.
func Vocab(text string) Vocabulary { return strings.Fields(text) }

// Is reports whether the whole name is in the vocabulary.
func (v Vocabulary) Is(name string) bool { return slices.Contains(v, strings.Join(Words(name), "")) }

// Ends reports whether the name, or its last word, is in the vocabulary.
func (v Vocabulary) Ends(name string) bool {
	words := Words(name)
	return v.Is(name) || len(words) > 0 && slices.Contains(v, words[len(words)-1])
}

// Index returns the place of the name's first word that is in the vocabulary, or -1.
func (v Vocabulary) Index(name string) int {
	return slices.IndexFunc(Words(name), func(w string) bool { return slices.Contains(v, w) })
}

// What the names of arguments say about them.
var (
	idNames  = Vocab("id uuid uid iid")
	keyNames = Vocab(`key k name title slug label topic subject identifier handle alias sku term word path
		filepath file filename source src destination dest dst target from to`)
	pathNames  = Vocab("path filepath file filename destination dest dst src")
	dirNames   = Vocab("dir directory folder root cwd dirpath directorypath folderpath basepath rootpath repopath")
	scopeNames = Vocab(`namespace ns bucket collection project projectname workspace user userid username table
		database db scope tenant session sessionid notebook`)
	queryNames = Vocab(`query q search pattern keyword needle prefix contain regex glob phrase substring searchterm
		searchtext`)
	oldNames    = Vocab("old oldtext oldstr oldstring oldcontent oldvalue find findtext searchstring match original")
	filterNames = Vocab("filter query q search prefix pattern contain keyword tag label category author " +
		"owner topic glob")
	newNames  = Vocab("new destination dest dst to target")
	yesNames  = Vocab("confirm confirmed force overwrite recursive create apply commit")
	pageNames = Vocab("offset skip start cursor")

	// Contents are the names of what a record is made to hold.
	Contents = Vocab(`content text body value val v data description note tag observation detail summary item line
		entry`)
	// Limits are the names of an argument that caps a list.
	Limits = Vocab(`limit max maxresult maxitem maxcount maxentry count n k topk top topn pagesize perpage size
		numresult`)
)

// NamesPath reports whether an argument is named for a file.
func NamesPath(name string) bool { return pathNames.Ends(name) }

// IsFilter reports whether a reader's argument is named for narrowing its results.
func IsFilter(name string) bool {
	return filterNames.Ends(name) && Vocab("exclude ignore not").Index(name) < 0
}

// A Role is the part that an argument plays.
type Role int

// The roles.
const (
	Text  Role = iota // content
	Key               // names a record
	ID                // names a record, and is usually the server's choice
	Query             // is searched for
	Old               // is text to be replaced
	Fixed             // a folder or namespace, the same in every call
)

func roleOf(name string, siblings []string) Role {
	replaces := slices.ContainsFunc(siblings,
		func(s string) bool { return Vocab("new replace replacement").Index(s) >= 0 })
	switch {
	case oldNames.Is(name), replaces && Vocab("search pattern searchtext").Is(name):
		return Old
	case len(siblings) > 1 && scopeNames.Is(name), dirNames.Ends(name):
		return Fixed
	case idNames.Ends(name):
		return ID
	case queryNames.Ends(name):
		return Query
	case keyNames.Ends(name), Vocab("url uri email").Is(name):
		return Key
	}
	return Text
}

// SameName reports whether two arguments are likely to mean one thing, as
// "names", "name" and "entityName" do.
func SameName(a, b string) bool {
	x, y := Words(a), Words(b)
	if len(x) > len(y) {
		x, y = y, x
	}
	return len(x) > 0 && slices.Equal(x, y[len(y)-len(x):]) || pathNames.Is(a) && pathNames.Is(b)
}

// Misspell returns a name as a caller might get it wrong: in the other style if
// it has several words, or else with a letter missing or doubled.
func Misspell(name string) string {
	words := wordSyntax.FindAllString(name, -1)
	switch {
	case len(words) > 1 && strings.ContainsAny(name, "_-"):
		for i, w := range words[1:] {
			words[i+1] = strings.ToUpper(w[:1]) + w[1:]
		}
		return strings.Join(words, "")
	case len(words) > 1:
		return strings.ToLower(strings.Join(words, "_"))
	case len(name) > 3:
		return name[:len(name)-2] + name[len(name)-1:]
	}
	return name + name[max(0, len(name)-1):]
}
