package upstream

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/honestfuzz/honestfuzz/internal/jsonvalue"
	"github.com/honestfuzz/honestfuzz/internal/wording"
)

type object = map[string]any

// Refusal is an error status with its cause in JSON, under the two names that clients look for.
func Refusal(status int, cause string) Reply {
	header := http.Header{"Content-Type": {"application/json"}}
	if status == http.StatusTooManyRequests || status >= 500 {
		header.Set("Retry-After", "0")
	}
	return Reply{Status: status, Header: header, Body: jsonvalue.Text(object{"error": cause, "message": cause})}
}

// Page is a page of HTML, as a gateway or a login gives one.
func Page(status int, title, text string) Reply {
	reply := Refusal(status, "")
	reply.Header.Set("Content-Type", "text/html; charset=utf-8")
	reply.Body = "<!doctype html>\n<html><head><title>" +
		title + "</title></head><body><p>" + text + "</p></body></html>\n"
	return reply
}

// With returns the reply with another body.
func (r Reply) With(body string) Reply {
	r.Header = r.Header.Clone()
	for _, name := range []string{"Etag", "Content-Md5", "Digest"} {
		r.Header.Del(name)
	}
	r.Body, r.Binary = body, nil
	return r
}

// rewritten returns the reply with its JSON changed, if change finds what it needs there.
func (r Reply) rewritten(change func(value any) bool) (Reply, bool) {
	value, err := jsonvalue.Exact([]byte(r.Body))
	if err != nil || !change(value) {
		return r, false
	}
	return r.With(jsonvalue.Text(value)), true
}

// SaysFailed is the reply with the envelope of its success turned into that of a failure.
func (x Exchange) SaysFailed(cause string) (Reply, bool) {
	return x.rewritten(func(value any) bool {
		o, _ := value.(object)
		switch {
		case o["data"] != nil && strings.Contains(x.Sent, `"query"`): // GraphQL
			o["data"], o["errors"] = nil, []any{object{"message": cause}}
		case o["jsonrpc"] != nil && o["result"] != nil:
			delete(o, "result")
			o["error"] = object{"code": -32603, "message": cause}
		default:
			flag := successField(o, true)
			for key, v := range o {
				if _, isList := v.([]any); isList && flag != "" {
					o[key] = []any{}
				} else if flag != "" && key != flag {
					delete(o, key)
				}
			}
			return fail(o, flag, cause)
		}
		return true
	})
}

// StateFailed is the reply with the thing that it tells of, such as a job, turned from done to failed.
func (x Exchange) StateFailed(cause string) (Reply, bool) {
	return x.rewritten(func(value any) bool {
		o, _ := value.(object)
		return successField(o, true) == "" && fail(o, successField(o, false), cause)
	})
}

// ItemFailed is the reply to a batch with its last item failed.
func (x Exchange) ItemFailed(cause string) (Reply, bool) {
	return x.rewritten(func(value any) bool {
		top, _ := value.(object)
		lists := []any{value}
		for _, key := range slices.Sorted(maps.Keys(top)) {
			lists = append(lists, top[key])
		}
		failed := slices.ContainsFunc(lists, func(list any) bool {
			items, _ := list.([]any)
			if len(items) == 0 {
				return false
			}
			last, _ := items[len(items)-1].(object)
			return fail(last, successField(last, x.Method == http.MethodGet), cause)
		})
		// The reply's own count of failures has to agree, and may be all that it has.
		for key, v := range top {
			if !slices.Contains([]string{"failed", "failures", "errors", "rejected"}, wording.FieldKey(key)) {
				continue
			}
			if !failed && x.Method == http.MethodGet {
				break
			}
			switch jsonvalue.Text(v) {
			case "0":
				top[key], failed = 1, true
			case "false":
				top[key], failed = true, true
			case "[]":
				if !failed && !isBatch(x.Sent) {
					disown(top)
				}
				top[key], failed = []any{object{"error": cause, "message": cause}}, true
			}
		}
		return failed
	})
}

// isBatch reports whether a request's body holds several things: a list in JSON, or else lines.
func isBatch(sent string) bool {
	value, err := jsonvalue.Exact([]byte(sent))
	if err != nil {
		return strings.Contains(strings.TrimSpace(sent), "\n")
	}
	fields, _ := value.(object)
	return slices.ContainsFunc(append(slices.Collect(maps.Values(fields)), value), func(v any) bool {
		_, isList := v.([]any)
		return isList
	})
}

// disown turns off a reply's flags. One that is about a single thing cannot list its errors and still vouch for it.
func disown(o object) {
	for key, v := range o {
		if v == true {
			o[key] = false
		}
	}
}

// successField returns the field by which an object says that all went well.
// An envelope's is about the reply itself, and no fact about something else.
func successField(o object, envelope bool) string {
	for _, key := range slices.Sorted(maps.Keys(o)) {
		word, isText := o[key].(string)
		if !isText {
			word = key
		}
		plain := slices.Contains([]string{"ok", "success"}, strings.ToLower(word))
		code := wording.FieldKey(key) == "status" &&
			slices.Contains([]any{json.Number("200"), json.Number("201")}, o[key])
		if code && !envelope || wording.OutcomeOf(object{key: o[key]}) == wording.Succeeded && (plain || !envelope) {
			return key
		}
	}
	return ""
}

func fail(o object, field, cause string) bool {
	switch v := o[field].(type) {
	case bool:
		o[field] = false
	case json.Number:
		o[field] = http.StatusInternalServerError
	case string:
		o[field] = wording.Opposite(v)
	default:
		return false
	}
	o["error"] = cause
	return true
}

// MorePages is the last page of a list, changed to say that another follows.
func (x Exchange) MorePages() (Reply, bool) {
	const cursor = "next-page"
	link := Origin + (&url.URL{Path: x.Path, RawQuery: "page=2&cursor=" + cursor}).String()
	reply, paged := x.rewritten(func(value any) bool { return promiseMore(value, link, cursor, 0) })
	if links := x.Header.Get("Link"); strings.Contains(links, "rel=") && !strings.Contains(links, "next") {
		reply = reply.With(reply.Body)
		reply.Header.Set("Link", "<"+link+`>; rel="next", `+links)
		return reply, true
	}
	return reply, paged
}

func promiseMore(value any, link, cursor string, depth int) (paged bool) {
	o, _ := value.(object)
	for key, v := range o {
		name := wording.FieldKey(key)
		blank := v == nil || v == ""
		switch {
		case v == false && slices.Contains([]string{"hasmore", "more", "hasnext", "hasnextpage", "istruncated"}, name):
			o[key] = true
		case v == true && (name == "islast" || name == "islastpage"):
			o[key] = false
		case blank && slices.Contains([]string{"next", "nexturl", "nextlink", "nextpageurl", "@odata.nextlink"}, name):
			o[key] = link
		case blank && name == "nextpage":
			o[key] = 2
		case blank && slices.Contains([]string{"nextcursor", "nextpagetoken", "nexttoken", "endcursor"}, name):
			o[key] = cursor
		case v == json.Number("1") && slices.Contains([]string{"totalpages", "pages", "pagecount", "lastpage"}, name):
			o[key] = 2
		case depth < 3 && promiseMore(v, link, cursor, depth+1):
		default:
			continue
		}
		paged = true
	}
	return paged
}
