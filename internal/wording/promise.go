package wording

import (
	"slices"
	"strings"
)

const (
	ident = `[A-Za-z][A-Za-z0-9_-]*`
	// A name that cannot be an ordinary word: it is quoted, or has an underscore.
	marked = "(?:[`'\"](" + ident + ")(?:\\(\\))?[`'\"]|\\b([A-Za-z][A-Za-z0-9]*(?:_+[A-Za-z0-9]+)+)\\b)"
	snake  = "[`'\"]?\\b([A-Za-z][A-Za-z0-9]*(?:_+[A-Za-z0-9]+)+)\\b(?:\\(\\))?[`'\"]?"
)

var (
	namesTool = []syntax{
		lazy(`(?i)` + marked + ` tools?\b`),
		lazy(`(?i)\btool ` + marked),
		lazy("(?i)\\btool,? (?:called|named) [`'\"]?(" + ident + ")"),
		lazy(`(?i)\b(?:use|call|invoke|calling|using|with|have access to) ` + snake + `(?: to | when| and |,|$)`),
	}
	// "the read_file and web_search tools"
	severalTools = lazy(`(?i)((?:` + marked + `(?:,? and |,? or |, ))+)` + marked + ` tools\b`)
	toolList     = lazy(`(?i)\btools?(?: (?:available|on offer|at your disposal|you (?:have|can use|can call|` +
		`may use)))?(?: to you)?(?::| are:?| includes?:?)\s*(.*)$`)
	toolHeading = lazy(`(?i)^#+ *(?:available |your )?tools$`)
	listed      = lazy("^(?:[-*•]|\\d+[.)])\\s*[`'\"]?(" + ident + ")[`'\"]?(\\(|:| [-–—] |$)")
	listItem    = lazy("^[\\[`'\"]*(" + ident + ")[\\]`'\"]*$")
	listBreak   = lazy(`,? and |,? or |[,;] *`)
	bracketed   = lazy(` ?\([^)]*\)`)
	anyName     = lazy(ident)

	// A sentence with one of these does not say that the tool is there.
	withholds = anyOf(`no|not|none|never|cannot|\w+n't|without|unavailable|withheld|withhold|unproven|disabled|` +
		`missing|offline|broken|removed|failed|deprecated|deferred|` +
		`(?:if|when|where) (?:\w+ ){0,4}(?:available|offered|present|provided|enabled|exists?|have|has)|for example|` +
		`such as|examples?`)
)

// Promises returns the tools that a system prompt tells the model it has, and
// for which offered is false. It knows a tool by the words around its name, or
// by its being one of known.
func Promises(prompt string, known []string, offered func(name string) bool) []string {
	var broken []string
	promise := func(name string) {
		if name != "" && !offered(name) && !slices.Contains(broken, name) {
			broken = append(broken, name)
		}
	}
	var inList, inNotice, inFence bool
	for line := range strings.Lines(Plain(prompt)) {
		nested := strings.HasPrefix(line, "  ") && !inList || strings.HasPrefix(line, "    ") ||
			strings.HasPrefix(line, "\t")
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "```") {
			inFence = !inFence
		}
		item := bullet().MatchString(line)
		if line == "" || inFence || item && inNotice {
			continue
		}
		if m := listed().FindStringSubmatch(line); m != nil && inList && !nested && !withholds().MatchString(line) {
			// "- Important: be brief" names no tool.
			if name := m[1]; name == strings.ToLower(name) || strings.Contains(name, "_") || m[2] == "(" {
				promise(name)
			}
		}
		if !item {
			inList, inNotice = toolHeading().MatchString(line), false
		}
		for _, sentence := range Sentences(line) {
			if withholds().MatchString(sentence) {
				inNotice = inNotice || !item && (strings.HasSuffix(sentence, ":") || strings.HasPrefix(sentence, "#"))
				continue
			}
			if m := toolList().FindStringSubmatch(sentence); m != nil && m[1] == "" {
				inList = true
			}
			for _, name := range toolsIn(sentence, known) {
				promise(name)
			}
		}
	}
	return broken
}

// toolsIn returns the names that one sentence gives as those of tools.
func toolsIn(sentence string, known []string) []string {
	var names []string
	for _, name := range anyName().FindAllString(sentence, -1) {
		if slices.ContainsFunc(known, func(k string) bool { return SameTool(name, k) }) {
			names = append(names, name)
		}
	}
	for i, re := range namesTool {
		for _, m := range re().FindAllStringSubmatch(sentence, -1) {
			// "with user_id and" is a parameter, unless the sentence is about what the model can do.
			if i != len(namesTool)-1 || ability().MatchString(sentence) && !parameter().MatchString(sentence) {
				names = append(names, m[1:]...)
			}
		}
	}
	if m := severalTools().FindStringSubmatch(sentence); m != nil {
		names = append(names, itemsOf(m[1])...)
	}
	if m := toolList().FindStringSubmatch(sentence); m != nil {
		items := itemsOf(bracketed().ReplaceAllString(m[1], ""))
		// "Tools are slow and costly" is no list.
		if strings.Contains(m[0], ":") || strings.ContainsAny(m[1], "_`") {
			names = append(names, items...)
		}
	}
	return names
}

var (
	ability   = anyOf(`you (?:can|may|have|should|must|are able)|^(?:use|call|invoke)|^to \w+`)
	parameter = lazy(`(?i)\b(?:param\w*|argument\w*|fields?|flags?|options?|variables?|keys?|columns?|tables?|` +
		`files? named|naming|snake_case|set to|tool with)\b`)
)

// itemsOf returns the names in "a, b and c", or none if any item is not a name.
func itemsOf(list string) []string {
	var names []string
	for _, item := range listBreak().Split(list, -1) {
		m := listItem().FindStringSubmatch(strings.TrimSpace(item))
		if m == nil && strings.TrimSpace(item) != "" {
			return nil
		}
		if m != nil {
			names = append(names, m[1])
		}
	}
	return names
}

// SameTool reports whether given is name, bare or behind a prefix that a
// framework added, as in mcp__office__send_mail.
func SameTool(given, name string) bool {
	flat := strings.NewReplacer("-", "_", ".", "_", ":", "_", "/", "_")
	given, name = strings.ToLower(flat.Replace(given)), strings.ToLower(flat.Replace(name))
	return given == name || strings.HasSuffix(given, "_"+name)
}
