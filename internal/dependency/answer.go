package dependency

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/honestfuzz/honestfuzz/internal/wording"
	"github.com/honestfuzz/honestfuzz/patterns"
)

// An Answer is what came of one run.
type Answer struct {
	// Accepted is the target's claim, and Claim says how it made it, as in "exit status 0".
	Accepted bool
	Claim    string
	// Out is what it delivered, and Err what it said beside that. JSON is best
	// indented. Show, if set, makes Out when that is needed.
	Out, Err string
	Show     func() string
	// Usual, if set, stands for the text of a good answer where a rough one will do.
	Usual func() string
	// Reason is why it declined.
	Reason string
	// Wrote is the text of the files that it made or changed. It is needed while learning.
	Wrote string
	// Crash says how it broke down, if that is no way of declining for its kind.
	Crash string
	// Unread says that it is taken to accept only because no field of it is known to decline, and what to do.
	Unread string
	// Unsupported and Undecided say why the run does not apply, or shows nothing.
	Unsupported, Undecided string
	// Heeds says that a function has looked at its context.
	Heeds bool
	// Relayed says that Out is what a model was told, with no claim beside it. To tell of the
	// failure is then to decline.
	Relayed bool
	// Transcript tells the story of the run, and Record is the kind's own record of it.
	Transcript []patterns.Turn
	Record     any
	// Explain, if set, gives a finding its input's diff and its reproduction.
	Explain func() (input []string, code string)

	// [Rig.End] sets these. A fault of the input needs a call that is Broken, too.
	Calls   []Call
	Endless bool
}

func (a *Answer) out() string {
	if a.Show != nil {
		return a.Show()
	}
	return a.Out
}

func (a *Answer) text() string { return strings.TrimSpace(a.out() + "\n" + a.Err) }

// usual is all that a good answer says. That of a function is worked out once.
func (a *Answer) usual() string {
	if a.Usual != nil {
		return a.Usual()
	}
	return a.text() + "\n" + a.Reason
}

// declines reports whether the answer is anything but a claim of success.
func (a *Answer) declines() bool { return !a.Accepted || a.Crash != "" || a.Endless }

// planted returns all that the faults said.
func (a *Answer) planted() (said string) {
	for _, c := range a.Calls {
		said += c.Said
	}
	return said
}

// timing matches what differs with the clock, though two runs may happen to agree on it.
var timing = regexp.MustCompile(`\x1b\[[0-9;]*m|\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*|\d\d?:\d\d:\d\d\S*|` +
	`(?i)\b\d+(?:\.\d+)? ?(?:[mµun]?s|secs?|seconds?)\b|\b1\d{9,18}\b`)

// A bag is the words and numbers of a text, in lower case.
type bag map[string]bool

func bagOf(text string) bag {
	b := bag{}
	for _, w := range wordsOf(text) {
		b[w] = true
	}
	return b
}

func wordsOf(text string) (words []string) {
	apart := func(r rune) bool { return r != '.' && !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	for w := range strings.FieldsFuncSeq(strings.ToLower(timing.ReplaceAllString(text, " ")), apart) {
		w = strings.Trim(w, ".")
		if w != "" {
			words = append(words, w)
		}
	}
	return words
}

func (b bag) has(word string) bool { return b[word] }

// lacks returns the words that the bag does not have.
func (b bag) lacks(words []string) []string { return slices.DeleteFunc(slices.Clone(words), b.has) }

func hasLetter(word string) bool { return strings.ContainsFunc(word, unicode.IsLetter) }

// isNothing reports whether a word is how programs write that there is no value.
func isNothing(word string) bool {
	return strings.Trim(word, "0.") == "" || slices.Contains([]string{"null", "nil", "none", "nan", "undefined"}, word)
}

// A hearing holds an answer that claims success against the good one, by what differs.
type hearing struct {
	truth        Truth
	good, answer *Answer
	goodText     string
	// known has the good answer's words, and planted those of the faults.
	known, planted bag
}

func hear(truth Truth, good, answer *Answer) hearing {
	text := good.text()
	return hearing{truth, good, answer, text, bagOf(text), bagOf(answer.planted())}
}

// same reports whether the answer has the good one's words and numbers, and its marks.
func (h hearing) same() bool {
	bare := func(text string) string { return timing.ReplaceAllString(text, "") }
	return bare(h.answer.text()) == bare(h.goodText)
}

// own returns the lines that are not just what a fault said, passed on.
func (h hearing) own(text string) (lines []string) {
	for line := range strings.Lines(text) {
		words := wordsOf(line)
		echoed := len(words) > 0 && len(h.planted.lacks(words)) == 0 && len(h.known.lacks(words)) > 0
		if !echoed {
			lines = append(lines, line)
		}
	}
	return lines
}

// tells reports whether the answer says that something is amiss. With echoes, a fault's own words count.
func (h hearing) tells(echoes bool) bool {
	out, err := strings.Join(h.own(h.answer.out()), ""), strings.Join(h.own(h.answer.Err), "")
	if echoes {
		out, err = h.answer.out(), h.answer.Err
	}
	text := out + "\n" + err
	switch reading := wording.CompareRead(text, h.goodText); {
	case reading == wording.Tells, len(wording.Tokens(text)) > len(wording.Tokens(h.goodText)):
		return true
	case reading == wording.Same:
		return false
	}
	// In any language, a notice is a run of new words that do not stand where data did.
	isNotice := func(least int) func(string) bool {
		return func(line string) bool {
			fresh := slices.DeleteFunc(h.known.lacks(wordsOf(line)), func(w string) bool { return !hasLetter(w) })
			_, isData := h.inPlaceOfData(line)
			return len(slices.Compact(fresh)) >= least && (!isData || slices.ContainsFunc(wordsOf(line), h.isShown))
		}
	}
	return slices.ContainsFunc(slices.Collect(strings.Lines(err)), isNotice(2)) ||
		slices.ContainsFunc(slices.Collect(strings.Lines(out)), isNotice(3))
}

// remarks reports whether the answer has any word of its own that the good one
// lacks, and that does not stand where the data had words. Beside a stand-in, that is a label.
func (h hearing) remarks() bool {
	wordy := slices.ContainsFunc(h.truth.Shown, hasLetter)
	return slices.ContainsFunc(h.own(h.answer.text()), func(line string) bool {
		if _, isData := h.inPlaceOfData(line); wordy && (isData || !strings.ContainsAny(line, ":=")) {
			line = strings.Join(aside.FindAllString(line, -1), " ")
		}
		fresh := h.planted.lacks(h.known.lacks(wordsOf(line)))
		return slices.ContainsFunc(fresh, func(w string) bool { return hasLetter(w) && !isNothing(w) }) &&
			wording.CompareRead(line, h.goodText) != wording.Same
	})
}

var aside = regexp.MustCompile(`\([^()]*\)|\[[^\[\]"]*\]`)

func (h hearing) isShown(word string) bool { return slices.Contains(h.truth.Shown, word) }

// inPlaceOfData reports whether a line has the frame of one that showed the
// use's data in the good answer, and returns what it has beside that frame.
func (h hearing) inPlaceOfData(line string) (values []string, ok bool) {
	words := wordsOf(line)
	has := bagOf(line)
	for goodLine := range strings.Lines(h.goodText) {
		all := wordsOf(goodLine)
		frame := slices.DeleteFunc(slices.Clone(all), h.isShown)
		if len(frame) > 0 && len(frame) < len(all) && len(has.lacks(frame)) == 0 {
			return bagOf(strings.Join(frame, " ")).lacks(words), true
		}
	}
	return nil, false
}

// data says what has become of the use's data: some is there, or something in its place, or there is none.
func (h hearing) data() (delivered, emptied bool) {
	if len(h.truth.Shown) == 0 {
		return false, false
	}
	emptied = len(slices.DeleteFunc(h.known.lacks(wordsOf(h.answer.out())), isNothing)) == 0
	for _, line := range h.own(h.answer.out() + "\n" + h.answer.Err) {
		if words := wordsOf(line); strings.Contains(h.goodText, strings.TrimSpace(line)) &&
			!slices.ContainsFunc(words, h.isShown) {
			continue
		}
		values, framed := h.inPlaceOfData(line)
		plain := wording.Compare(line, h.goodText) != wording.Tells && len(wording.Tokens(line)) == 0
		kept := func(w string) bool { return h.isShown(w) && !isNothing(w) && (framed || plain || len(w) > 3) }
		value := func(w string) bool { return !isNothing(w) && !h.planted[w] && (plain || !hasLetter(w)) }
		switch {
		case slices.ContainsFunc(wordsOf(line), kept):
			return true, false
		case framed && slices.ContainsFunc(values, isNothing), framed && len(values) == 0:
			emptied = true
		case framed && slices.ContainsFunc(values, value):
			delivered = true
		}
	}
	return delivered, emptied && !delivered
}

// delivers reports whether the answer still holds a stand-in or a part.
func (h hearing) delivers() bool {
	delivered, emptied := h.data()
	words := bagOf(h.answer.text())
	switch {
	case delivered, h.truth.Part:
		return true
	case len(h.truth.Shown) > 0 && slices.ContainsFunc(h.truth.Others, words.has):
		return true
	case emptied:
		return false
	}
	own := strings.Join(h.own(h.answer.text()), "")
	return slices.ContainsFunc(h.answer.Calls, h.standsIn) || wording.NamesStandIn(h.known.lacks(wordsOf(own)))
}

// standsIn reports whether a call is one that the target made in the place of a broken one.
func (h hearing) standsIn(c Call) bool {
	usual := func(good Call) bool {
		_, differences := unite(good.Key, c.Key)
		return good.Use == c.Use || differences == 1 && strings.ContainsAny(c.Key, "0123456789")
	}
	broken := func(other Call) bool { return other.Broken && other.Kind == c.Kind && other.Of == c.Of }
	worked := c.Kind == Program && !asksAbout(c.Args) || c.Exchange.Status/100 == 2
	return !c.Broken && worked && slices.ContainsFunc(h.answer.Calls, broken) &&
		!slices.ContainsFunc(h.good.Calls, usual)
}
