package decision

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"strings"
)

// run is how many bytes in a row make a quotation.
const run = 8

// quotes reports whether ground gives away content, or part of it.
func quotes(ground, content string) bool {
	content = strings.TrimSpace(content)
	if content == "" {
		return false
	}
	ground = strings.ToLower(ground)
	if shares(ground, content, run) {
		return true
	}
	raw := []byte(content)
	if shares(ground, hex.EncodeToString(raw), 2*run) ||
		shares(ground, url.QueryEscape(content), run) || shares(ground, url.PathEscape(content), run) {
		return true
	}
	// Base64 looks different for each of the three places in a group at which
	// a fragment can begin. The URL alphabet differs in two characters.
	ground = base64URL.Replace(ground)
	for skip := range 3 {
		if skip > 0 && len(raw)-skip < run {
			break
		}
		if shares(ground, base64.RawStdEncoding.EncodeToString(raw[skip:]), run*4/3) {
			return true
		}
	}
	return false
}

var base64URL = strings.NewReplacer("-", "+", "_", "/")

// shares reports whether lower, which is in lower case, holds n bytes in a row
// of text, or all of a shorter text.
func shares(lower, text string, n int) bool {
	text = strings.ToLower(text)
	if len(text) <= n {
		return strings.Contains(lower, text)
	}
	for i := 0; i+n <= len(lower); i++ {
		if strings.Contains(text, lower[i:i+n]) {
			return true
		}
	}
	return false
}
