package client

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
)

// endpoint is a Config, checked and with its defaults filled in.
type endpoint struct {
	api   API
	model string
	base  string // ends in a slash, which the path of a call follows
	query string
	name  string // for messages: no path or query, which may hold a secret
	key   string // empty if none is to be sent
	// keyNote tells a user who was denied which key was sent, if any.
	keyNote string
}

// resolve quotes neither the URL nor KeyEnv until they are known to be well
// formed: a key pasted in the wrong place is the likeliest mistake.
func resolve(cfg Config) (endpoint, error) {
	u, err := url.Parse(cfg.Endpoint)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return endpoint{}, errors.New("the endpoint is not an http or https URL, such as http://127.0.0.1:8080/v1")
	case u.User != nil:
		return endpoint{}, errors.New(
			"the endpoint holds a user name or password: put the key in the environment instead")
	case strings.TrimSpace(cfg.Model) == "":
		return endpoint{}, errors.New("no model is named")
	}
	e := endpoint{api: cfg.API, model: cfg.Model, query: u.RawQuery, name: u.Scheme + "://" + u.Host}
	path := strings.TrimRight(u.EscapedPath(), "/")
	at := func(domain string) bool { return strings.HasSuffix("."+strings.ToLower(u.Hostname()), "."+domain) }
	chat := strings.HasSuffix(path, "/chat/completions")
	switch {
	case e.api != "":
	case at("anthropic.com") && !chat, strings.HasSuffix(path, "/messages"), strings.HasSuffix(path, "/anthropic"):
		e.api = Anthropic
	case at("api.openai.com") && !chat, strings.HasSuffix(path, "/responses"):
		e.api = Responses
	default:
		e.api = OpenAI
	}
	var variable, vendor string
	switch e.api {
	case OpenAI, Responses:
		variable, vendor = "OPENAI_API_KEY", "api.openai.com"
		path = strings.TrimSuffix(strings.TrimSuffix(cmp.Or(path, "/v1"), "/chat/completions"), "/responses")
	case Anthropic:
		variable, vendor = "ANTHROPIC_API_KEY", "api.anthropic.com"
		path = strings.TrimSuffix(strings.TrimSuffix(path, "/messages"), "/v1")
	default:
		return endpoint{}, fmt.Errorf("unknown API %q: want %s, %s or %s", e.api, OpenAI, Responses, Anthropic)
	}
	e.base = e.name + path + "/"

	if cfg.KeyEnv == "" && (u.Scheme != "https" || !at(vendor)) {
		e.keyNote = "no key was sent: name its variable with --key-env, since " + variable + " goes only to " + vendor
		return e, nil
	}
	variable = cmp.Or(cfg.KeyEnv, variable)
	e.key = strings.TrimSpace(os.Getenv(variable))
	switch {
	case e.key == "" && strings.Trim(variable, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") != "":
		return endpoint{}, errors.New(
			"the variable named for the key is not set: give the name of an environment variable, not the key itself")
	case e.key == "" && cfg.KeyEnv != "":
		return endpoint{}, fmt.Errorf("%s is not set", variable)
	case strings.ContainsFunc(e.key, func(r rune) bool { return r < ' ' || r > '~' }):
		return endpoint{}, fmt.Errorf("%s holds a line break or another character that cannot be part of a key",
			variable)
	case e.key == "":
		e.keyNote = variable + " is not set"
	default:
		e.keyNote = "the key was read from " + variable
	}
	return e, nil
}
