package report

import (
	"sync"
	"unicode"
)

const (
	invisible = 0
	foreign   = '?' // a letter or digit that looks like none of ASCII's
)

// likeness lists, for each letter, those that a reader takes for it: Cyrillic,
// Greek and Armenian doubles, small capitals, and accented, raised and script
// forms. Capitals are looked up by their lower case.
var likeness = map[byte]string{
	'a': "аαɑᴀªàáâãäåāăąǎǟǡǻȁȃȧᴬᵃḁạảấầẩẫậắằẳẵặₐ",
	'b': "вβьƅʙᴮᵇḃḅḇℬ",
	'c': "сϲςᴄçćĉċčᶜḉℂℭⅽ",
	'd': "ԁđɗᴅďᴰᵈḋḍḏḑḓⅅⅆⅾ",
	'e': "еεєҽᴇèéêëēĕėęěȅȇȩᴱᵉḕḗḙḛḝẹẻẽếềểễệₑℯℰⅇ",
	'f': "ƒꜰᶠḟℱ",
	'g': "ɡցԍɢĝğġģǧǵᴳᵍḡℊ",
	'h': "һнħհʜĥȟʰᴴḣḥḧḩḫẖₕℋℌℍℎ",
	'i': "іιıɩɪìíîïĩīĭįİǐȉȋᴵᵢḭḯỉịⁱℐℑℹⅈⅰ",
	'j': "јϳȷᴊĵǰʲᴶⅉ",
	'k': "кκᴋķǩᴷᵏḱḳḵₖ",
	'l': "ӏłǀʟĺļľˡᴸḷḹḻḽₗℒℓⅼ",
	'm': "мᴍᴹᵐḿṁṃₘℳⅿ",
	'n': "пηոɴñńņňǹᴺṅṇṉṋⁿₙℕ",
	'o': "оοσօøᴏºòóôõöōŏőơǒǫǭȍȏȫȭȯȱᴼᵒṍṏṑṓọỏốồổỗộớờởỡợₒℴ",
	'p': "рρᴘᴾᵖṕṗₚℙ",
	'q': "ԛℚ",
	'r': "гʀŕŗřȑȓʳᴿᵣṙṛṝṟℛℜℝ",
	's': "ѕꜱśŝşšſșˢṡṣṥṧṩẛₛ",
	't': "тτŧᴛţťțᵀᵗṫṭṯṱẗₜ",
	'u': "υսμᴜùúûüũūŭůűųưǔǖǘǚǜȕȗᵁᵘᵤṳṵṷṹṻụủứừửữự",
	'v': "νѵᴠᵛᵥṽṿⅴ",
	'w': "ԝωѡᴡŵʷᵂẁẃẅẇẉẘ",
	'x': "хχˣẋẍₓⅹ",
	'y': "уүγʏýÿŷȳʸẏẙỳỵỷỹ",
	'z': "ᴢźżžᶻẑẓẕℤℨ",
}

var lookalikes = sync.OnceValue(func() map[rune]byte {
	// These Greek capitals resemble another letter than their lower case does.
	table := map[rune]byte{'Η': 'H', 'Μ': 'M', 'Ν': 'N', 'Υ': 'Y', 'Ζ': 'Z'}
	for letter, likes := range likeness {
		for _, r := range likes {
			table[r] = letter
		}
	}
	return table
})

// alphabets are the runs of 26 code points that restyle A to Z.
var alphabets = [...]struct {
	first rune
	a     byte
}{
	{0x249c, 'a'},  // parenthesized
	{0x24b6, 'A'},  // circled
	{0x24d0, 'a'},  // circled
	{0x1f110, 'A'}, // parenthesized
	{0x1f130, 'A'}, // squared
	{0x1f150, 'A'}, // circled, negative
	{0x1f170, 'A'}, // squared, negative
	{0x1f1e6, 'A'}, // regional indicators
}

var ligatures = [...]string{"ff", "fi", "fl", "ffi", "ffl", "st", "st"} // from U+FB00

// fold returns the ASCII that a reader takes r for: a letter or digit, with
// more letters for a ligature; a space; '-' for any other sign; or invisible.
func fold(r rune) (c byte, more string) {
	switch {
	case unicode.IsSpace(r), r == '\u2800', r == '\u3164', r == '\uffa0', r == '\u115f', r == '\u1160':
		return ' ', "" // the blank Braille cell and the Hangul fillers show as gaps
	case unicode.In(r, unicode.Cf, unicode.Cc, unicode.Other_Default_Ignorable_Code_Point):
		return invisible, ""
	case 0xff01 <= r && r <= 0xff5e && r != 0xff1f: // full width
		return byte(r - 0xff01 + '!'), ""
	case 0x1d400 <= r && r <= 0x1d6a3: // mathematical styles, each A to Z and a to z
		n := byte((r - 0x1d400) % 52)
		if n < 26 {
			return 'A' + n, ""
		}
		return 'a' + n - 26, ""
	case 0xfb00 <= r && r <= 0xfb06:
		return ligatures[r-0xfb00][0], ligatures[r-0xfb00][1:]
	}
	for _, alphabet := range alphabets {
		if alphabet.first <= r && r < alphabet.first+26 {
			return alphabet.a + byte(r-alphabet.first), ""
		}
	}
	if c, ok := lookalikes()[r]; ok {
		return c, ""
	}
	if c, ok := lookalikes()[unicode.ToLower(r)]; ok {
		return c - ('a' - 'A'), ""
	}
	if unicode.In(r, unicode.L, unicode.N) {
		return foreign, ""
	}
	return '-', ""
}
